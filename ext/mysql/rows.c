#include "mysql/rows.h"

enum {
    ROW_COUNT_OFFSET = 1
};

static void write_fixed(char *out, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        out[i] = (char)(number >> (8 * i));
    }
}

static void put_fixed(sc_buffer *out, uint64_t number, size_t size)
{
    write_fixed(sc_buffer_reserve(out, size), number, size);
    out->length += size;
}

void sc_rows_begin(sc_buffer *out, uint32_t column_count)
{
    out->length = 0;
    sc_buffer_append_byte(out, SC_ROWS_VERSION);
    put_fixed(out, 0, sizeof(uint32_t));
    sc_buffer_put_number(out, column_count);
}

void sc_rows_put(sc_buffer *out, sc_cell cell)
{
    if (cell.kind == SC_CELL_STRING) {
        sc_buffer_put_number(out, (uint64_t)cell.string.length << 2 | cell.kind);
        sc_buffer_append_text(out, cell.string);
    } else if (cell.kind == SC_CELL_INTEGER && cell.integer >= 0 && cell.integer < INT64_MAX >> 2) {
        sc_buffer_put_number(out, (uint64_t)(cell.integer + 1) << 2 | cell.kind);
    } else {
        sc_buffer_put_number(out, cell.kind);
        if (cell.kind != SC_CELL_NULL) {
            put_fixed(out, (uint64_t)cell.integer, sizeof(uint64_t));
        }
    }
}

void sc_rows_finish(sc_buffer *out, uint32_t row_count)
{
    write_fixed(out->data + ROW_COUNT_OFFSET, row_count, sizeof(uint32_t));
}

bool sc_rows_open(sc_rows *rows, sc_text bytes)
{
    sc_reader reader = {bytes, false};
    uint64_t version = sc_reader_fixed(&reader, 1);
    uint64_t row_count = sc_reader_fixed(&reader, sizeof(uint32_t));
    uint64_t column_count = sc_reader_number(&reader);
    if (version != SC_ROWS_VERSION || row_count > SC_ROWS_MOST_ROWS || column_count > SC_ROWS_MOST_COLUMNS ||
        (column_count == 0 && row_count > 0)) {
        return false;
    }
    sc_reader names = reader;
    for (uint64_t i = 0; i < column_count && !reader.failed; i++) {
        sc_reader_field(&reader);
    }
    *rows = (sc_rows){names, reader, (uint32_t)row_count, (uint32_t)column_count};
    return !reader.failed && row_count * column_count <= reader.rest.length;
}
