/* Reads binlog events of MariaDB and MySQL. It does no I/O. Rows that are not understood change their whole
 * table, and an event that is unknown or malformed changes everything, the catalog included. */
#ifndef FOLLOW_EVENTS_H
#define FOLLOW_EVENTS_H

#include "follow/writes.h"

enum {
    FOLLOW_EVENT_HEADER_SIZE = 19,
    FOLLOW_EVENT_SIZE_OFFSET = 9,
};

/* Set the first two and zero the rest. */
typedef struct {
    sc_text version;  /* the server's */
    follow_mark mark; /* the end of the latest event */
    bool has_checksums;
    uint16_t flags;     /* of the latest event */
    uint64_t insert_id; /* for the next statement, or 0 */
    sc_map tables;      /* of the current statement, by table id */
    sc_map plain;       /* see follow_definition_add() */
    sc_statement statement;
} follow_events;

void follow_events_read(follow_events *events, sc_text event, follow_writes *writes);
void follow_events_free(follow_events *events);

#endif
