/* A client's connection, which belongs to one worker. */
#ifndef SELECTCACHED_CONNECTION_H
#define SELECTCACHED_CONNECTION_H

#include <event2/event_struct.h>
#include <openssl/types.h>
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
    SSL *tls;            /* NULL for none */
    bool tls_must_write; /* before it can read on */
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

/* If not, it waits for room to write. */
static inline bool connection_waits_for_input(const struct connection *connection)
{
    return connection->state == CONNECTION_READING && !connection->tls_must_write;
}

/* Reads, answers and sends as much as one turn allows. Returns false if it is finished. */
bool connection_serve(struct connection *connection);

#endif
