/* The events that hold SQL text: DDL, transaction control, and all writes in the statement format. */
#ifndef FOLLOW_QUERY_EVENT_H
#define FOLLOW_QUERY_EVENT_H

#include "follow/writes.h"
#include "lib/base/reader.h"

typedef struct {
    sc_text schema;
    sc_dialect dialect;  /* of the session that ran it */
    bool checks_keys;    /* it had foreign_key_checks on */
    bool uses_temporary; /* the event's header tells it */
    sc_text sql;
    uint64_t insert_id; /* the first that it generated, or 0; an earlier event tells it */
} follow_query;

/* False if the event is malformed. It sets only what the event's body tells. */
bool follow_query_parse(sc_reader *body, bool is_load, sc_text version, follow_query *query);

/* A write of this statement, with no details. Of DDL only the query counts. */
follow_write follow_query_write(const follow_query *query, const sc_statement *statement);

/* False if it changes nothing. `statement` is only working memory, and `plain` is for
 * follow_definition_add(). */
bool follow_query_add(const follow_query *query, sc_statement *statement, sc_map *plain,
                      follow_writes *writes);

#endif
