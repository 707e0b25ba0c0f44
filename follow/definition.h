/* What a DDL event touches, and what it may have taken from the catalog that an earlier write set off. The
 * catalog shows the present, which may be long after the event, so only its text is believed. */
#ifndef FOLLOW_DEFINITION_H
#define FOLLOW_DEFINITION_H

#include "follow/query_event.h"

/* `plain` is kept from call to call: the tables that were seen to be created, and have had no trigger or key
 * since. Free it after any change to the catalog that is not understood. */
void follow_definition_add(const follow_query *query, const sc_statement *statement, sc_map *plain,
                           follow_writes *writes);

bool follow_definition_is_plain(const follow_query *query, const sc_name *name, const sc_map *plain);

#endif
