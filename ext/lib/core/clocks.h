/* The clocks. Each is a key on both clock servers whose value is a random token that never repeats; a write
 * replaces it (a tick). A stamp is the tokens of a set of clocks as they were read at one time.
 *
 * A set of clocks is an sc_tables: a table's clock has the table's name, and the two names below, which hold
 * no dot, cannot be a table's. */
#ifndef SC_CORE_CLOCKS_H
#define SC_CORE_CLOCKS_H

#include "lib/core/settings.h"
#include "lib/sql/tables.h"

/* Every result depends on both. Catalogs depend on the second alone. */
#define SC_CLOCK_EVERYTHING SC_TEXT("everything")
#define SC_CLOCK_CATALOG SC_TEXT("catalog")

typedef struct sc_clocks sc_clocks;

/* NULL if the settings name no server. */
sc_clocks *sc_clocks_create(sc_pool *pool, const sc_settings *settings);
void sc_clocks_destroy(sc_clocks *clocks);

/* Ticks and waits. A tick that a server did not confirm is owed to it, and goes ahead of whatever is sent to it
 * next. With an empty set it only pays what is owed. False if no server confirmed. */
bool sc_clocks_tick(sc_clocks *clocks, sc_text names);
bool sc_clocks_owe(const sc_clocks *clocks);

/* Tells readers, for `seconds`, that a follower has ticked for all that the database has done. A server
 * hears it only once it has been paid. */
void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds);

#endif
