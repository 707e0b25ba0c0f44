/* What one account can see of one schema: tables and engines, views, triggers, cascading keys, routines,
 * grants.
 *
 * A catalog is stored as a list of records, each a kind and some texts, mostly as information_schema gives
 * them. What the texts mean is decided when they are decoded. */
#ifndef SC_CATALOG_CATALOG_H
#define SC_CATALOG_CATALOG_H

#include "lib/catalog/record.h"

/* With their fields. A record must follow those of the tables and keys that it names. "Code" is three fields:
 * the text, which is empty if it is hidden, its sql_mode and its character set. */
typedef enum {
    SC_RECORD_END,
    SC_RECORD_SCHEMA,    /* name, @@version, @@lower_case_table_names */
    SC_RECORD_NEIGHBOUR, /* the name of a schema that the account can see */
    SC_RECORD_TABLE,     /* name, type, engine */
    SC_RECORD_VIEW,      /* name, text */
    SC_RECORD_TRIGGER,   /* code, table, event, timing */
    SC_RECORD_ROUTINE,   /* code, name, type */
    SC_RECORD_KEY,     /* child schema, child table, constraint, child column, parent table, parent column */
    SC_RECORD_RULES,   /* child schema, child table, constraint, update rule, delete rule */
    SC_RECORD_DERIVED, /* table, a column that changes unassigned, and a SELECT of it if reads compute it */
    SC_RECORD_GRANT,   /* "SELECT" or "TRIGGER", and the table; none for the whole schema */
    SC_RECORD_KINDS,
} sc_record_kind;

enum {
    SC_MOST_RECORD_FIELDS = 6,
};

/* Appends one record. Fields past `count` are empty. */
void sc_catalog_put(sc_buffer *out, sc_record_kind kind, const sc_text *fields, size_t count);

#endif
