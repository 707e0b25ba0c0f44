/* Finds out when hosts of one namespace have no clock server in common, so that one's ticks miss the other.
 *
 * About once a second, a busy worker swaps its list of clock servers for the *roster*, the list that was left
 * last on each of its servers. It also leaves a *badge* for its list on its own clock servers. Another list
 * is harmless if its badge is on one of ours: that server is shared, however each host spells it. If not,
 * there is a conflict: the worker puts up SC_SIGN_CONFLICT, ticks everything, and logs both lists.
 *
 * A list from a server is only hashed and shown. Nothing ever connects to it. */
#ifndef SC_CLOCKS_ROSTER_H
#define SC_CLOCKS_ROSTER_H

#include "lib/clocks/clocks.h"
#include "lib/memcached/ring.h"

typedef struct sc_roster sc_roster;

/* It copies what it needs of its arguments. `clocks` must have a server; `log` may be NULL. */
sc_roster *sc_roster_create(sc_pool *pool, const sc_clocks *clocks, const sc_ring *ring,
                            const char *key_namespace, sc_logger log);

/* This and the next three take NULL. */
void sc_roster_destroy(sc_roster *roster);

/* For before and after a statement, so that the replies arrive during its own wait. The first starts a check
 * if one is due. They wait only on meeting another list, unless the last such list was harmless. */
void sc_roster_begin(sc_roster *roster, sc_moment now);
void sc_roster_follow(sc_roster *roster);

/* Waits for a check that is under way: for the end of a script, which makes no other. */
void sc_roster_finish(sc_roster *roster);

/* Whether a read could be a hit now. It waits, and changes nothing on the servers. False, with the cause, if
 * no clock server answers, if there is a conflict, or if a follower is needed and none is up to date. */
bool sc_roster_inspect(sc_roster *roster, bool needs_follower, sc_error *error);

#endif
