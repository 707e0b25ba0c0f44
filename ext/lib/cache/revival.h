/* Same rows, same value. A memo whose ingredient was overlapped, or has expired, is *revived* if an entry for
 * that same read holds and has the same fingerprint. It takes over that entry's basis and expiry. No SQL is
 * sent.
 *
 * Nothing revives it after a change to the catalog or to everything, or an invalidate() of one of its tables.
 */
#ifndef SC_CACHE_REVIVAL_H
#define SC_CACHE_REVIVAL_H

#include "lib/cache/cluster.h"
#include "lib/cache/ingredients.h"
#include "lib/cache/local.h"

/* The caller zeroes it, and frees the first two. */
typedef struct {
    sc_owned_basis basis;
    sc_ingredients ingredients;
    bool has_culprit;   /* an ingredient that could not be replaced */
    sc_verdict verdict; /* on that one; it holds if it has only expired */
} sc_revival;

/* `list` has the memo's ingredients. Entries that only the cache servers have cost one wait for all, and a
 * reading. */
bool sc_revive(const sc_cluster *cluster, sc_local *memory, const sc_entry *memo, sc_text list,
               sc_revival *result);

/* An ingredient is *in doubt* if it does not stand, and no newer entry tells whether its rows are still the
 * same. This gives the identity of each, as a field, from its old entry on this host. It gives none unless
 * running them all again might revive the memo. */
void sc_revival_list_doubts(const sc_cluster *cluster, sc_local *memory, const sc_entry *memo, sc_text list,
                            sc_buffer *identities);

#endif
