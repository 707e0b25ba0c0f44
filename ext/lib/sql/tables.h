/* A set of tables, each as "schema.table" with ASCII letters folded, in the order they were added.
 * It is stored as NUL-terminated names one after another, so it is compared and stored as plain bytes.
 * Two tables may share a name here ("a.b"."c" and "a"."b.c", or "T" and "t"): that only costs a miss. */
#ifndef SC_SQL_TABLES_H
#define SC_SQL_TABLES_H

#include "lib/base/buffer.h"

typedef sc_buffer sc_tables;

void sc_tables_add(sc_tables *tables, sc_text schema, sc_text table);

/* Adds the name of a view's own clock, which only invalidate() ticks. It has no dot, unlike a table's. */
void sc_tables_add_view(sc_tables *clocks, sc_text schema, sc_text view);

/* Adds a name that is folded and qualified already, or every name of another set. */
void sc_tables_add_name(sc_tables *tables, sc_text name);
void sc_tables_add_all(sc_tables *tables, sc_text others);

typedef struct {
    sc_text schema, table;
} sc_table_name;

/* Reads a name as a user writes it: "schema.table", perhaps with spaces and backquotes. A table alone is
 * taken to be in `default_schema`. False if a part is empty. The second also adds it. */
bool sc_table_name_read(sc_text written, sc_text default_schema, sc_table_name *name);
bool sc_tables_add_written(sc_tables *tables, sc_text written, sc_text default_schema);

/* Takes the next name off `rest`, which starts as sc_buffer_text(tables). The name is followed by a NUL. */
bool sc_tables_next(sc_text *rest, sc_text *name);

bool sc_tables_hold(sc_text tables, sc_text name);
size_t sc_tables_count(sc_text tables);

#endif
