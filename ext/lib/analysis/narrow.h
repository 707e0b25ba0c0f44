/* Which rows and columns one statement reads or changes. No I/O. Whatever is not fully understood stays as
 * wide as its table. */
#ifndef SC_ANALYSIS_NARROW_H
#define SC_ANALYSIS_NARROW_H

#include "lib/catalog/resolve.h"

/* A door's way to read its own parameters and results. */
typedef struct sc_codec sc_codec;

/* The one row that an UPDATE or DELETE is about to change, as it was read under the write's own lock. */
typedef struct {
    uint64_t columns;   /* those that are wanted */
    sc_buffer question; /* from sc_narrowing_old_row_question() */
    sc_buffer cells;    /* from sc_old_row_take(); empty if there was no row */
} sc_old_row;

/* An sc_row_visitor. */
void sc_old_row_take(void *old_row, const sc_text *columns, size_t count);

typedef struct {
    sc_text sql; /* one statement */
    sc_text parameters;
    const sc_codec *codec;     /* NULL: neither parameters nor results can be read */
    const sc_dialect *dialect; /* zeroed until the server has been asked */
    sc_text schema;
    sc_records records;
    const sc_footprint *footprint; /* of this statement; its indirect tables stay whole */
    const sc_old_row *old_row;     /* NULL unless it is wanted; empty until it has been read */
} sc_narrow_input;

/* From an OK packet. */
typedef struct {
    uint64_t affected_rows;
    uint64_t insert_id;
} sc_write_outcome;

typedef struct sc_narrowing sc_narrowing;

/* The result is owned, and borrows only the codec. NULL, which all functions below take, stands for whole
 * tables. Not for a connection with temporary tables, which may hide those of the catalog. */
sc_narrowing *sc_narrow(const sc_narrow_input *input);
void sc_narrowing_destroy(sc_narrowing *narrowing);

/* The dialect was zeroed, and the true one could change the answer: ask the server and narrow again. Until
 * then the answers are whole tables. */
bool sc_narrowing_needs_dialect(const sc_narrowing *narrowing);

/* The SELECT that reads and locks the old row, if that is wanted and the write picks it by its primary key.
 * Otherwise it is empty. */
sc_text sc_narrowing_old_row_question(const sc_narrowing *narrowing);

/* The columns of the table that a read pins, unless they make up a key. Their old values may spare it. */
uint64_t sc_narrowing_wanted_columns(const sc_narrowing *narrowing, sc_text table);

/* Whether the server reads a transactional table's rows for the SELECT, whatever the tables hold. */
typedef enum {
    SC_ACCESS_UNSURE,
    SC_ACCESS_NEVER,  /* as for `WHERE 1 = 0` */
    SC_ACCESS_ALWAYS, /* as for `WHERE id = 1`, unless sql_select_limit is 0 */
} sc_access;

sc_access sc_narrowing_access(const sc_narrowing *narrowing);

/* Whether a result that has a row proves that a transactional table was read. `SELECT COUNT(*) ... WHERE 1 =
 * 0` gives one without. `result` is in the door's format, or has NULL data. */
bool sc_narrowing_row_proves_reading(const sc_narrowing *narrowing, sc_text result);

/* The rows that the outermost SELECT skips. False if that is not known. */
bool sc_narrowing_offset(const sc_narrowing *narrowing, uint64_t *offset);

/* Whether a result of so many rows is a plain list that its LIMIT, if it has one, has not cut short. */
bool sc_narrowing_reaches_end(const sc_narrowing *narrowing, uint64_t rows);

/* `table` is a name from the footprint. `result` is in the door's format; with NULL data nothing is concluded
 * from the rows that it shows. This and the next replace the contents of `out`. */
void sc_narrowing_uses(const sc_narrowing *narrowing, sc_text table, sc_text result, sc_buffer *out);

/* Without `outcome` (before it runs, after an error or a result set): what it may change. False if it surely
 * changed nothing in this table. */
bool sc_narrowing_note(const sc_narrowing *narrowing, sc_text table, const sc_write_outcome *outcome,
                       sc_buffer *out);

#endif
