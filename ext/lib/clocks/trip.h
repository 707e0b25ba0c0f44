/* One wait for both clock servers: what they are owed, a message, and a reading. It is the only place that
 * chooses between the log and tokens for what is sent. */
#ifndef SC_CLOCKS_TRIP_H
#define SC_CLOCKS_TRIP_H

#include "lib/clocks/clocks.h"
#include "lib/clocks/debts.h"
#include "lib/clocks/log.h"
#include "lib/clocks/tokens.h"

typedef struct {
    sc_node *node;
    sc_debts debts;
    _Atomic uint64_t unshared_debts; /* if the board has no cell for them */
    bool debt_is_logged;
    bool uses_tokens;
    bool answered; /* in the latest reading, and was owed nothing then */
    sc_log_copy log;
    sc_token_copy tokens;
} sc_clock_server;

struct sc_clocks {
    sc_pool *pool;
    sc_batch *batch;
    sc_clock_server servers[SC_CLOCK_SERVERS];
    size_t server_count;
    char *key_namespace;
    uint64_t board_key; /* a hash of the namespace and the servers */
    sc_logger log;

    /* The latest reading. */
    sc_moment reuse, read_at;
    sc_moment needed_after; /* one that is asked for later than this will do next */
    bool is_reusable;
    bool keeps_pause;   /* which the servers have lost */
    uint64_t overheard; /* the place in the host's feed of replies */
    sc_buffer reply;

    sc_moment wait; /* what a reading has lately taken */

    /* A reading that was asked for ahead of its use. */
    sc_batch *ahead;
    sc_moment ahead_at;   /* 0 if none is under way */
    sc_moment offered_at; /* when one could last have been asked for */
    bool would_have_served;

    /* A tick that was not waited for. */
    sc_batch *hurried;
    sc_announcement hurried_write;
    pid_t hurried_by; /* a child of it leaves the reply to it */

    /* The latest tick, if every server confirmed it. */
    uint64_t ticked; /* a hash of its clocks */
    sc_moment ticked_at;
};

typedef struct {
    const sc_message *message; /* or NULL */
    /* For a tick: the announcement that it closes. A server that may lack that is told all its changes. */
    const sc_announcement *closed;
    bool reads;
    sc_text names;     /* that the reading is for */
    sc_batch *company; /* other requests for the first wait, or NULL */

    bool is_confirmed[SC_CLOCK_SERVERS]; /* the result: that server has taken the message */
} sc_trip;

/* A tick, or a write that is given up, which a server does not confirm comes to be owed to it. */
void sc_trip_run(sc_clocks *clocks, sc_trip *trip);

/* Sends the message, and waits for no reply. */
void sc_trip_send(sc_clocks *clocks, sc_batch *batch, const sc_message *message);

/* Takes the reply to a tick that hurried, if there is one. */
void sc_trip_collect(sc_clocks *clocks);

/* Asks for a reading, and does not wait. The second takes it in, if `waits` or it has arrived, and is true if
 * every server answered. No other trip heeds it. */
void sc_trip_ask_ahead(sc_clocks *clocks);
bool sc_trip_take_ahead(sc_clocks *clocks, bool waits);

/* Takes in the replies that other workers of the host have had, and forgets a reading that was asked for
 * ahead. */
void sc_trip_overhear(sc_clocks *clocks);

/* The number of the server's present connection, from 1. */
static inline uint64_t sc_clock_server_connection(const sc_clock_server *server)
{
    return sc_node_breaks(server->node) + 1;
}

/* readings.c: runs the trip with a reading. False if no server answered that. */
bool sc_reading_take(sc_clocks *clocks, sc_trip *trip);

/* flags.c: after each reading. */
void sc_flags_keep_pause(sc_clocks *clocks);

#endif
