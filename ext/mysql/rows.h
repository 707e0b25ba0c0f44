/* A result as Database stores it. Every result takes this form on its way to PHP, so a hit and a miss cannot
 * differ.
 *
 *     version (1 byte), row count (4), column count (number), each column's name (field), then the cells by
 * row
 *
 * A cell begins with a number whose low two bits are its kind. The other bits are a string's length, or an
 * integer plus one. A float follows in eight bytes, and so does an integer that is negative or too large for
 * that. The reader is inline because a hit from a server spends its time in it. */
#ifndef SC_MYSQL_ROWS_H
#define SC_MYSQL_ROWS_H

#include "lib/base/buffer.h"
#include "lib/base/reader.h"

enum {
    SC_ROWS_VERSION = 'A',
    SC_ROWS_MOST_COLUMNS = 65535,
    SC_ROWS_MOST_ROWS = 1 << 25, /* what a PHP array holds on any platform */
};

typedef enum {
    SC_CELL_STRING,
    SC_CELL_INTEGER,
    SC_CELL_FLOAT,
    SC_CELL_NULL,
} sc_cell_kind;

typedef struct {
    sc_cell_kind kind;
    union {
        sc_text string;
        int64_t integer;
        double real;
    };
} sc_cell;

typedef struct {
    sc_reader names; /* read with sc_reader_field() */
    sc_reader cells; /* read with sc_rows_next() */
    uint32_t row_count;
    uint32_t column_count;
} sc_rows;

/* To write a result: begin, put each name as a field, put each cell, finish. */
void sc_rows_begin(sc_buffer *out, uint32_t column_count);
void sc_rows_put(sc_buffer *out, sc_cell cell);
void sc_rows_finish(sc_buffer *out, uint32_t row_count);

/* False if the head is malformed. Otherwise the counts promise no more cells than there are bytes. */
bool sc_rows_open(sc_rows *rows, sc_text bytes);

/* Whether the cells read so far were all there, and nothing follows them. */
static inline bool sc_rows_ended_well(const sc_rows *rows)
{
    return !rows->cells.failed && rows->cells.rest.length == 0;
}

__attribute__((always_inline)) static inline sc_cell sc_rows_next(sc_rows *rows)
{
    uint64_t head = sc_reader_number(&rows->cells);
    uint64_t rest = head >> 2;
    switch ((sc_cell_kind)(head & 3)) {
    case SC_CELL_STRING:
        return (sc_cell){.kind = SC_CELL_STRING, .string = sc_reader_bytes(&rows->cells, rest)};
    case SC_CELL_INTEGER:
        rest = rest > 0 ? rest - 1 : sc_reader_fixed(&rows->cells, sizeof(uint64_t));
        return (sc_cell){.kind = SC_CELL_INTEGER, .integer = (int64_t)rest};
    case SC_CELL_FLOAT:
        /* The union turns the bits into the float. */
        rest = sc_reader_fixed(&rows->cells, sizeof(double));
        return (sc_cell){.kind = SC_CELL_FLOAT, .integer = (int64_t)rest};
    default:
        return (sc_cell){.kind = SC_CELL_NULL};
    }
}

#endif
