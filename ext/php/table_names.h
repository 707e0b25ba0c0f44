/* Tables as people name them to invalidate() and in selectcache.exclude_tables. A name that matches no table
 * would have no effect and raise no error, so what looks like a slip is refused. */
#ifndef SC_PHP_TABLE_NAMES_H
#define SC_PHP_TABLE_NAMES_H

#include "lib/base/error.h"
#include "lib/sql/tables.h"

/* Reads one "schema.table". */
bool sc_table_names_read(sc_text written, sc_table_name *name, sc_error *error);

/* Checks patterns between commas, each with or without a schema. */
bool sc_table_names_check_patterns(sc_text list, sc_error *error);

#endif
