/* The one way to all that is cached: results, memos, records and profiles. Its steps, until one finds an
 * entry whose basis holds:
 *
 *     recall   from the worker's memory, or from the host tier
 *     fetch    from the entry's cache server, with a new reading, and try for the leases in the same wait
 *     claim    keep the leases, of the host and of that server, or wait for whoever has them
 *     store    the answer that the caller then computed, with the stamp of that reading; or abandon
 *
 * A quick query *skips* the fetch and the claim, and has the stamp of whatever reading is at hand. What is
 * fetched or stored is kept on the host too. A memo that was recalled or fetched in vain may be *revived*. */
#ifndef SC_CACHE_LOOKUP_H
#define SC_CACHE_LOOKUP_H

#include "lib/cache/cluster.h"
#include "lib/cache/ingredients.h"
#include "lib/cache/lease.h"
#include "lib/cache/local.h"

/* The caller fills in the first group, and leaves the rest zeroed. It can be used again and again. */
typedef struct {
    const sc_cluster *cluster;
    sc_local *memory;
    /* A record or profile, which holds no rows. It is served during a pause, and a clock server keeps it
     * while its own server is down. */
    bool is_of_catalog;
    bool wants_memory; /* its entries belong in the worker's memory, even if the host tier has them */
    bool is_private;   /* it is kept nowhere else */
    sc_buffer identity;
    uint32_t ttl, now_ttl; /* the second, if shorter, for an entry that uses the present time */
    bool needs_true_time;  /* such an entry is stored, but never served */
    uint32_t max_stale;
    /* These are needed from the fetch on. */
    bool is_shared;  /* nobody else can guess the identity; any other entry stays off the cache servers */
    bool will_claim; /* the fetch tries for the leases, which saves the claim a wait */
    sc_owned_basis basis; /* the uses are needed from the claim on, and the fetch sets the stamp */
    sc_entry_labels labels;
    sc_moment asked;  /* when the computing began; the fetch and the claim set it */
    sc_saving saving; /* for the entry; see sc_lookup_time() */
    uint32_t age;     /* seconds, under the TTL, that the answer is old already; the fetch makes it 0 */
    const sc_ingredients *ingredients; /* a memo's, for the store */

    const sc_entry *found; /* or stored. One that was recalled lasts as long as `local`, or `copy` */
    sc_local_entry *local; /* the entry in the memory, whether or not it holds, until that changes; or NULL */
    bool is_excused;       /* it is within `max_stale` */
    bool waited;           /* the recall needed a new reading */
    sc_moment earlier_run; /* the saving of the latest entry that was recalled; clear it for a new identity */
    sc_verdict verdict;    /* after OUTDATED or UNDER_WAY */

    sc_host_copy copy;
    sc_entry entry;
    sc_lease lease, host_lease; /* the first owns the batch */
    uint64_t refused_reply;     /* a hash of it */
    sc_moment refused_arrival;  /* of an entry on the host */
    uint64_t tried_list;        /* a hash of the ingredients of a memo that was not revived */
    sc_seal seal;
    sc_buffer opened, bytes;
    bool is_untidy;          /* those may hold an entry */
    sc_buffer list, revived; /* a memo's ingredients and value */
} sc_lookup;

typedef enum {
    SC_LOOKUP_FOUND,
    SC_LOOKUP_ABSENT,
    SC_LOOKUP_EXPIRED, /* it is older than this reader's TTL */
    SC_LOOKUP_OUTDATED,
    SC_LOOKUP_UNDER_WAY, /* a write that may outdate it is announced */
    SC_LOOKUP_NO_SERVER, /* the entry's own did not answer */
    SC_LOOKUP_NO_CLOCKS, /* nothing may be stored after this one or those below */
    SC_LOOKUP_HALTED,    /* see sc_cluster_is_halted() */
} sc_lookup_status;

/* The entry that a recall would judge, or NULL. No I/O. */
const sc_entry *sc_lookup_peek(sc_lookup *lookup);

/* An entry that does not hold stays in the worker's memory, for the caller to drop. */
sc_lookup_status sc_lookup_recall(sc_lookup *lookup, sc_moment now);

static inline bool sc_lookup_is_from_host(const sc_lookup *lookup)
{
    return lookup->found == &lookup->copy.entry;
}

/* In place of the fetch and the claim; false if that will not do. It never waits. */
bool sc_lookup_skip(sc_lookup *lookup);

/* For a record or profile, it tries the host tier first. */
sc_lookup_status sc_lookup_fetch(sc_lookup *lookup);
sc_lookup_status sc_lookup_claim(sc_lookup *lookup);

/* Takes the status of a memo's recall or fetch. One that is EXPIRED or OUTDATED is FOUND after all if its
 * ingredients still give the same rows. If they do not, the status and the verdict are those of an ingredient
 * that is to blame, or it is ABSENT for a value that has been tried already. */
sc_lookup_status sc_lookup_revive(sc_lookup *lookup, sc_lookup_status status, bool is_fetched);

/* For a memo that was not revived; see revival.h. It may then be recalled and revived once more. */
void sc_lookup_list_doubts(sc_lookup *lookup, sc_buffer *identities);

/* The list of the memo that was found. */
sc_text sc_lookup_ingredients(sc_lookup *lookup);

/* Between the claim and the store. If the identity is another, the old one is abandoned. */
void sc_lookup_rename(sc_lookup *lookup, sc_text identity);

/* Sets the saving by the run that has just ended, which takes at least `least` whenever it is run. Beyond
 * that, only an earlier run can bear it out. */
void sc_lookup_time(sc_lookup *lookup, sc_saving run, sc_moment least);

/* Does not wait. False if the answer is too large for a cache server. */
bool sc_lookup_store(sc_lookup *lookup, sc_text result, uint64_t found_rows, unsigned traits);

/* Stores a hint in place of the entry, with or without a fetch before it. The caller stamps the basis. */
void sc_lookup_replace(sc_lookup *lookup, sc_text result);

/* One of these must follow a fetch or claim that found nothing, unless the answer is stored. After the first,
 * another worker takes over. After the second, which is for an answer that cannot be stored, nobody waits for
 * the entry until one has been. Neither does anything a second time. */
void sc_lookup_withdraw(sc_lookup *lookup);
void sc_lookup_abandon(sc_lookup *lookup);

/* The most seconds that this reader allows an entry with these labels. */
static inline uint32_t sc_lookup_ttl(const sc_lookup *lookup, sc_entry_labels labels)
{
    return labels.uses_present_time && lookup->now_ttl < lookup->ttl ? lookup->now_ttl : lookup->ttl;
}

/* The same for serving it, which may be 0. */
static inline uint32_t sc_lookup_serving_ttl(const sc_lookup *lookup, sc_entry_labels labels)
{
    return labels.uses_present_time && lookup->needs_true_time ? 0 : sc_lookup_ttl(lookup, labels);
}

/* When the entry that was found or stored expires for this reader. */
sc_moment sc_lookup_expiry(const sc_lookup *lookup);

/* After a fetch that said OUTDATED, and before the claim: what the entry held. */
bool sc_lookup_outdated_result(sc_lookup *lookup, sc_text *result);

/* Removes the entry from the worker, the host and its cache server, without waiting. */
void sc_lookup_discard(sc_lookup *lookup);

/* Gives back the memory of a large entry. */
void sc_lookup_tidy(sc_lookup *lookup);
void sc_lookup_free(sc_lookup *lookup);

/* Replaces the clocks and uses: the basis holds until a DDL touches one of `subjects`, or the whole catalog.
 */
void sc_basis_on_catalog(sc_owned_basis *basis, sc_text subjects);

#endif
