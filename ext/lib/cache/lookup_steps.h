/* What the files of the look-up share. Private to them. */
#ifndef SC_CACHE_LOOKUP_STEPS_H
#define SC_CACHE_LOOKUP_STEPS_H

#include "lib/cache/lookup.h"

static inline sc_lookup_status sc_lookup_status_of(sc_verdict verdict)
{
    return sc_verdict_holds(verdict)              ? SC_LOOKUP_FOUND
           : verdict.kind == SC_VERDICT_UNDER_WAY ? SC_LOOKUP_UNDER_WAY
                                                  : SC_LOOKUP_OUTDATED;
}

static inline bool sc_lookup_is_halted(const sc_lookup *lookup)
{
    return !lookup->is_of_catalog && sc_cluster_is_halted(lookup->cluster);
}

/* lookup_recall.c: the first sets `found`, and the second judges that. */
bool sc_lookup_find_on_host(sc_lookup *lookup);
sc_lookup_status sc_lookup_judge_on_host(sc_lookup *lookup, sc_moment now);

/* lookup_fetch.c */

void sc_lookup_name_entry(const sc_cluster *cluster, const sc_seal *seal, sc_key *key);

/* Makes ready for requests about the entry, with an empty batch. */
void sc_lookup_address(sc_lookup *lookup);

/* Judges an entry that has arrived since the fetch began. The second opens it into `entry` first. */
sc_lookup_status sc_lookup_try_entry(sc_lookup *lookup, sc_entry *entry);
sc_lookup_status sc_lookup_try_reply(sc_lookup *lookup, const sc_reply *reply);

/* Keeps the one that holds, which is `entry` or the copy's, and releases the leases. */
sc_lookup_status sc_lookup_take(sc_lookup *lookup, sc_entry *entry);

/* lookup_claim.c: tries for the host's lease, and unless another worker has that, adds the requests for the
 * server's. True if it added them. */
bool sc_lookup_ask_for_leases(sc_lookup *lookup);

/* lookup.c */

/* Stores `entry` on its cache server for `life` seconds, and releases the lease there. False if it is too
 * large.
 */
bool sc_lookup_send(sc_lookup *lookup, uint32_t life);

/* Puts `entry` on the host, or into the worker's memory. True for the first. */
bool sc_lookup_keep(sc_lookup *lookup);

#endif
