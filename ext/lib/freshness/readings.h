/* What this worker has read of the clocks, and for how long it may reuse that.
 *
 * A stamp is the tokens of a set of clocks, in the set's order, one from each clock server; zeros stand for a
 * server that did not answer. A request's first reading also takes in the clocks that the worker used lately,
 * so that a warm page waits on the network once. */
#ifndef SC_FRESHNESS_READINGS_H
#define SC_FRESHNESS_READINGS_H

#include "lib/base/moment.h"
#include "lib/freshness/clocks.h"

enum {
    SC_STAMP_SIZE = SC_CLOCK_SERVERS * SC_TOKEN_SIZE, /* for one clock */
};

typedef struct sc_readings sc_readings;

/* It borrows the clocks and the settings, and follows changes in the latter. */
sc_readings *sc_readings_create(sc_pool *pool, sc_clocks *clocks, const sc_settings *settings);
void sc_readings_destroy(sc_readings *readings);

void sc_readings_begin_request(sc_readings *readings);

/* Ends the reuse if clock_reuse_ms is over. Within one statement a reading is always reused. */
void sc_readings_begin_statement(sc_readings *readings, sc_moment now);

/* Ends the reuse: the caller is about to see, or has seen, something that may be newer. */
void sc_readings_forget(sc_readings *readings);

/* Gives the stamp of `names`, reading the clocks that cannot be reused and starting those that are missing.
 * The requests in `company`, unless it is NULL, are answered in the same wait.
 * False if for some clock no server answered. */
bool sc_readings_take(sc_readings *readings, sc_text names, sc_batch *company, sc_buffer *stamp);

/* sc_clocks_tick(), which ends the reuse; in the same wait it reads the catalog's clock. */
bool sc_readings_tick(sc_readings *readings, sc_text names);

/* These two speak of the time of the last sc_readings_take(). */
bool sc_readings_lack_follower(const sc_readings *readings);
bool sc_readings_in_doubt(sc_readings *readings, sc_text names);

/* Whether `stored` agrees with every token that a server gave in `current`. */
bool sc_stamp_holds(sc_text stored, sc_text current);

#endif
