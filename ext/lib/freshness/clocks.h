/* The clocks. Each is a key on both clock servers whose value is a random token that never repeats; a write
 * replaces it (a tick). This is the writers' side, which the follower shares; readings.h is the readers'.
 *
 * A set of clocks is an sc_tables: a table's clock has the table's name, and the two names below, which hold
 * no dot, cannot be a table's. */
#ifndef SC_FRESHNESS_CLOCKS_H
#define SC_FRESHNESS_CLOCKS_H

#include "lib/memcached/batch.h"
#include "lib/session/settings.h"
#include "lib/sql/tables.h"

/* Every result depends on both. Catalogs depend on the second alone. */
#define SC_CLOCK_EVERYTHING SC_TEXT("everything")
#define SC_CLOCK_CATALOG SC_TEXT("catalog")

/* Keys beside the clocks that mean something by being there: some table is in doubt; a follower is up to
 * date. */
#define SC_SIGN_DOUBT SC_TEXT("doubt")
#define SC_SIGN_FOLLOWER SC_TEXT("follower")

enum {
    SC_TOKEN_SIZE = 16,
};

typedef struct sc_clocks sc_clocks;

/* NULL if the settings name no server. */
sc_clocks *sc_clocks_create(sc_pool *pool, const sc_settings *settings);
void sc_clocks_destroy(sc_clocks *clocks);

size_t sc_clocks_server_count(const sc_clocks *clocks);
sc_node *sc_clocks_server(const sc_clocks *clocks, size_t index);

/* Ticks and waits for nothing: for just before a statement, in case this process does not outlive it. In a
 * rapid run of writes to the same tables, the tick after one write does this for the next. */
void sc_clocks_announce(sc_clocks *clocks, sc_text names);

/* Forbids, for a minute, storing what depends on these clocks. Tick them next. */
void sc_clocks_doubt(sc_clocks *clocks, sc_text names);

/* Ticks and waits. A tick that a server did not confirm is owed to it, and goes ahead of whatever is sent to
 * it next. With an empty set it only pays what is owed. False if no server confirmed. */
bool sc_clocks_tick(sc_clocks *clocks, sc_text names);
bool sc_clocks_owe(const sc_clocks *clocks);

/* Tells readers, for `seconds`, that a follower has ticked for all that the database has done. A server
 * hears it only if it has been paid, so tick first. */
void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds);

/* Further requests for the clock servers, to share a wait with ticks. `add` is called for each attempt, after
 * the ticks are in the batch; `take` for each server that is paid up and so may be believed. */
typedef struct {
    void (*add)(void *context, sc_batch *batch, size_t server);
    sc_reply_status (*take)(void *context, const sc_batch *batch, size_t server);
    void *context;
} sc_clock_errand;

/* sc_clocks_tick() with an errand, or NULL, added to a batch that may hold requests already. A server whose
 * connection turns out broken is tried once more, on a new one. */
bool sc_clocks_exchange(sc_clocks *clocks, sc_batch *batch, sc_text names, const sc_clock_errand *errand);

#endif
