/* Decides who may buffer, who waits and who is closed. See budget.h. */
#include "budget.h"

#include <poll.h>

/* A connection may always keep this much, so that none is closed over half a command line. */
#define ALLOWANCE 4096
#define FULL_READ 65536

void budget_init(struct budget *budget, size_t limit)
{
    *budget = (struct budget){.limit = limit};
    TAILQ_INIT(&budget->holders);
    TAILQ_INIT(&budget->waiters);
}

static bool is_short(const struct budget *budget)
{
    return budget->used > budget->limit / 2;
}

size_t budget_read_size(const struct budget *budget)
{
    return is_short(budget) ? ALLOWANCE : FULL_READ;
}

/* A value counts in full from its header on, so whoever may begin one can finish it. */
static size_t demand(const struct session *session)
{
    size_t input = session->input.capacity > session->needed ? session->input.capacity : session->needed;
    return input + session->output.bytes.capacity;
}

static void hold(struct budget *budget, struct connection *connection, size_t bytes)
{
    connection->held = bytes;
    budget->used += bytes;
    TAILQ_INSERT_TAIL(&budget->holders, connection, budget_link);
}

void budget_forget(struct budget *budget, struct connection *connection)
{
    if (connection->waiting || connection->held > 0)
        TAILQ_REMOVE(connection->waiting ? &budget->waiters : &budget->holders, connection, budget_link);
    budget->used -= connection->held;
    connection->held = 0;
    connection->waiting = false;
}

void budget_note(struct budget *budget, struct connection *connection)
{
    const struct session *session = &connection->session;
    connection->waiting = connection->held == 0 && connection->state == CONNECTION_READING &&
                          session->needed > FULL_READ && is_short(budget);
    if (connection->waiting) {
        TAILQ_INSERT_TAIL(&budget->waiters, connection, budget_link);
        return;
    }
    budget_forget(budget, connection);
    if (demand(session) > ALLOWANCE)
        hold(budget, connection, demand(session));
}

/* If its socket is ready, the delay is the server's. */
static bool is_stalled(const struct connection *connection, uint64_t now_ms)
{
    struct pollfd socket = {connection->descriptor, connection_waits_for_input(connection) ? POLLIN : POLLOUT,
                            0};
    return connection->active_at_ms + BUDGET_STALL_MS <= now_ms && poll(&socket, 1, 0) == 0;
}

struct connection *budget_next_to_close(const struct budget *budget, uint64_t now_ms)
{
    if (!is_short(budget))
        return NULL;
    struct connection *oldest = TAILQ_FIRST(&budget->holders);
    /* The last one may stay, so that a request of any allowed size can always finish. */
    bool overdrawn = budget->used > budget->limit && TAILQ_NEXT(oldest, budget_link);
    struct connection *plain = oldest;
    while (plain && plain->session.writer.has_announced)
        plain = TAILQ_NEXT(plain, budget_link);
    if (overdrawn)
        return plain ? plain : oldest;
    return plain && is_stalled(plain, now_ms) ? plain : NULL;
}

struct connection *budget_next_to_resume(struct budget *budget, uint64_t now_ms)
{
    struct connection *first = TAILQ_FIRST(&budget->waiters);
    if (!first || (is_short(budget) && now_ms < first->active_at_ms + BUDGET_PATIENCE_MS))
        return NULL;
    budget_forget(budget, first);
    /* Without room it counts in full only after its next turn, in which it may well finish. */
    hold(budget, first, is_short(budget) ? ALLOWANCE : demand(&first->session));
    return first;
}
