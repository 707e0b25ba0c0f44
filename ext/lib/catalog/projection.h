/* A *projection* is a view whose rows are those of one table, or some of them, and whose columns are that
 * table's under any names. `SELECT id, qty AS n FROM part WHERE qty > 0` is one. With `qty + 1`, a join, a
 * call, DISTINCT or LIMIT it is none. */
#ifndef SC_CATALOG_PROJECTION_H
#define SC_CATALOG_PROJECTION_H

#include "lib/catalog/table.h"
#include "lib/sql/tree.h"

typedef struct {
    const sc_table *view;  /* the names of its columns, one for each output */
    const sc_block *block; /* one table in a named schema, outputs that are columns, and perhaps a WHERE */
} sc_projection;

/* NULL unless the name stands for one. It lasts as long as the records. */
const sc_projection *sc_projection_find(const sc_records *records, sc_text schema, sc_text name);

#endif
