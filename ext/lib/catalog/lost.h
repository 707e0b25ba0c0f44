/* Tables that are no longer as they were when a write of the binlog ran. Such a write may have changed two
 * kinds of table that no event names: those that its keys cascaded to, and the MyISAM tables under a MERGE
 * table. */
#ifndef SC_CATALOG_LOST_H
#define SC_CATALOG_LOST_H

#include "lib/catalog/resolve.h"

/* With an empty schema, a subject of every MyISAM table's record. */
#define SC_SUBJECT_MYISAM SC_TEXT("<myisam>")

/* Whether the account would see the table, and does not: it is temporary, or was dropped or renamed. */
bool sc_table_is_gone(const sc_records *records, sc_text schema, sc_text name);

/* Adds the table, and all that any write to a table of that name could cascade to. A key outlives its parent
 * if that is dropped while foreign_key_checks is off. */
void sc_resolve_lost(const sc_resolver *resolver, sc_text schema, sc_text name, sc_footprint *footprint);

#endif
