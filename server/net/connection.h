/* A client's connection, which belongs to one worker. */
#ifndef SELECTCACHED_CONNECTION_H
#define SELECTCACHED_CONNECTION_H

#include <event2/event_struct.h>
#include <sys/queue.h>

#include "../protocol/session.h"

enum connection_state {
    CONNECTION_READING,
    CONNECTION_WRITING, /* has replies to send or requests to finish, and reads nothing meanwhile */
    CONNECTION_CLOSING, /* sends what is left, then closes */
};

struct connection {
    TAILQ_ENTRY(connection) link;
    struct worker *worker;
    int descriptor;
    enum connection_state state;
    uint64_t active_at_ms;
    struct event event;
    struct session session;

    /* Its standing with the worker's budget. */
    TAILQ_ENTRY(connection) budget_link;
    size_t held;
    bool waiting;
};

TAILQ_HEAD(connection_list, connection);

/* Reads, answers and sends as much as one turn allows. Returns false if it is finished. */
bool connection_serve(struct connection *connection);

#endif
