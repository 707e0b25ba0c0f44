/* Finds out when hosts of one namespace have no clock server in common, so that one's ticks miss the other.
 *
 * About once a second, a busy host swaps its list of clock servers for the *roster*, the list that was left
 * last on each of its servers. It also leaves a *badge* for its list on its own clock servers. Another list
 * is harmless if its badge is on one of ours: that server is shared, however each host spells it. If not,
 * there is a conflict: the worker raises its flag, ticks everything, and logs both lists.
 *
 * A list from a server is only hashed and shown. Nothing ever connects to it. */
#ifndef SC_OBSERVE_AGREEMENT_H
#define SC_OBSERVE_AGREEMENT_H

#include "lib/clocks/clocks.h"
#include "lib/memcached/ring.h"

typedef struct sc_agreement sc_agreement;

/* It copies what it needs of its arguments. `clocks` must have a server; `log` may be NULL. */
sc_agreement *sc_agreement_create(sc_pool *pool, sc_clocks *clocks, const sc_ring *ring,
                                  const char *key_namespace, sc_logger log);

/* This and the next three take NULL. */
void sc_agreement_destroy(sc_agreement *check);

/* For before and after a statement, so that the replies arrive during its own wait. The first starts a check
 * if one is due. They wait only on meeting another list, unless the last such list was harmless. */
void sc_agreement_begin(sc_agreement *check, sc_moment now);
void sc_agreement_follow(sc_agreement *check);

/* Waits for a check that is under way: for the end of a script, which makes no other. */
void sc_agreement_finish(sc_agreement *check);

/* Whether hosts disagree, and then on which lists. It waits, takes a reading, and disturbs no host. */
bool sc_agreement_is_broken(sc_agreement *check, sc_error *lists);

#endif
