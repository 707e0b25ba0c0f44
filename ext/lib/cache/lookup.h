/* The read-through rule, for all that is kept on cache servers under clocks: read the clocks, accept an entry
 * only if its basis holds, and otherwise take a lease, compute the answer, and store it with the stamps from
 * before it was computed. */
#ifndef SC_CACHE_LOOKUP_H
#define SC_CACHE_LOOKUP_H

#include "lib/cache/entry.h"
#include "lib/cache/lease.h"
#include "lib/cache/seal.h"
#include "lib/clocks/readings.h"
#include "lib/memcached/ring.h"

/* A worker's way to the cache servers. */
typedef struct {
    sc_pool *pool;
    sc_ring *ring; /* NULL while no server is named */
    sc_clocks *clocks;
    sc_readings *readings;
    const char *key_namespace;
    uint32_t lease_ms;
} sc_cluster;

/* A zeroed one is ready, and it can be used again and again. The caller fills in the first group. */
typedef struct {
    sc_buffer identity;
    bool is_shared; /* nobody else can guess the identity; any other entry stays off the cache servers */
    sc_owned_basis basis; /* the clocks; the uses are needed from the claim on, and the stamps are set here */
    uint32_t ttl;
    uint32_t max_stale;
    unsigned traits; /* of the entry that is to be stored */
    bool fails_over; /* to a clock server, while the entry's own is down */

    sc_entry entry;     /* after FOUND or storing; its result is unpacked */
    sc_verdict verdict; /* after OUTDATED; its clock lasts until the look-up is next used */
    sc_moment asked;    /* when the computing began */
    uint32_t age;       /* seconds, under the TTL, that the answer is old already; each find makes it 0 */
    sc_lease lease;

    sc_seal seal;
    sc_batch *batch;
    sc_buffer stamps, opened, bytes;
} sc_lookup;

typedef enum {
    SC_LOOKUP_FOUND,
    SC_LOOKUP_ABSENT,
    SC_LOOKUP_EXPIRED, /* it is older than this reader's TTL */
    SC_LOOKUP_OUTDATED,
    SC_LOOKUP_NO_SERVER, /* the entry's own did not answer */
    SC_LOOKUP_NO_CLOCKS, /* nothing may be stored after this one or the next */
    SC_LOOKUP_IN_DOUBT,
} sc_lookup_status;

/* Takes a new reading in the same wait. Whoever serves a found entry must end the reuse of that. */
sc_lookup_status sc_lookup_find(const sc_cluster *cluster, sc_lookup *lookup);

/* After OUTDATED, and before the claim: what the entry held. */
bool sc_lookup_outdated_result(sc_lookup *lookup, sc_text *result);

/* After a miss: waits for another process's answer (FOUND), or says that the caller should compute it. */
sc_lookup_status sc_lookup_claim(const sc_cluster *cluster, sc_lookup *lookup);

/* Describes the answer in the look-up's entry, and sends it off without waiting. False if it is too large. */
bool sc_lookup_store(sc_lookup *lookup, sc_text result, uint64_t found_rows);

/* Does nothing unless the lease is held. */
void sc_lookup_abandon(sc_lookup *lookup);

/* Removes an entry from its cache server, without waiting. */
void sc_lookup_discard(const sc_cluster *cluster, sc_text identity);

/* Gives back the memory of a large entry. */
void sc_lookup_tidy(sc_lookup *lookup);
void sc_lookup_free(sc_lookup *lookup);

#endif
