/*
 * A worker's memory for unfinished requests and unsent replies.
 *
 * Once half of it is in use it is short: reads become small, a large value waits in its socket until there is
 * room for all of it, and holders that have stalled are closed. So busy clients are only slowed down. Clients
 * that trickle could keep it short for ever, so the wait is limited, and past the whole budget the holder
 * that was active longest ago is closed, stalled or not. One that has announced a write is closed only then,
 * and only if all holders have.
 */
#ifndef SELECTCACHED_BUDGET_H
#define SELECTCACHED_BUDGET_H

#include "connection.h"

#define BUDGET_STALL_MS 1000
#define BUDGET_PATIENCE_MS 2000

struct budget {
    size_t limit;
    size_t used;
    struct connection_list holders; /* in the order of their last activity */
    struct connection_list waiters; /* in the order of their arrival */
};

void budget_init(struct budget *budget, size_t limit);
/* How much to read from a connection whose next request is of unknown length. */
size_t budget_read_size(const struct budget *budget);
/* After a turn: counts what the connection holds, or sets its `waiting`, and then it must not be read. */
void budget_note(struct budget *budget, struct connection *connection);
void budget_forget(struct budget *budget, struct connection *connection);
/* A connection that has to be closed, or NULL. */
struct connection *budget_next_to_close(const struct budget *budget, uint64_t now_ms);
/* Ends a connection's wait and returns it, or returns NULL. */
struct connection *budget_next_to_resume(struct budget *budget, uint64_t now_ms);

#endif
