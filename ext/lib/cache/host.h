/* The host tier: entries in memory that the workers of a host share. Nobody waits for a lock, since there is
 * none. Entries are appended to a feed and never changed, a reader verifies what it has copied, and all else
 * is only a hint. So a worker may be killed or stopped at any instruction, and noise costs only hits.
 *
 * The newest entries overwrite the oldest. One that is used late in its turn is appended again. */
#ifndef SC_CACHE_HOST_H
#define SC_CACHE_HOST_H

#include "lib/base/feed.h"
#include "lib/cache/entry.h"
#include "lib/memcached/ring.h"

typedef struct sc_host_slot sc_host_slot;

/* A worker's way to it. A zeroed one keeps nothing. */
typedef struct {
    sc_feed feed;
    sc_host_slot *slots;
    size_t bucket_count;
    uint64_t scope; /* only workers that agree in it get each other's entries */
    const sc_ring *ring;
} sc_host;

/* `memory` is zeroed at first, and the same for all who share the tier. */
sc_host sc_host_open(void *memory, size_t size, uint64_t scope, const sc_ring *ring);

/* Copies an entry whose result is unpacked, in place of any with its identity. False if it needs more than an
 * eighth of the tier. */
bool sc_host_keep(const sc_host *host, const sc_entry *entry);

/* How much of its feed is in use. Entries that were replaced or dropped count until they are overwritten. */
size_t sc_host_bytes(const sc_host *host);

/* An entry as a worker found it. A zeroed one is ready. */
typedef struct {
    sc_entry entry;   /* its texts are in `bytes`, but for its ingredients, which a hit does not need */
    sc_stamp renewed; /* it is known to have held up to here */
    sc_buffer bytes;
    sc_host_slot *slot;
    uint64_t place;
} sc_host_copy;

bool sc_host_find(const sc_host *host, sc_text identity, sc_host_copy *copy);

/* By sc_map_hash() of the identity, so it may be another's. */
bool sc_host_find_by_hash(const sc_host *host, uint64_t hash, sc_host_copy *copy);

bool sc_host_has_ingredients(const sc_host_copy *copy);

/* Replaces the contents of `list`, with nothing if they have been overwritten. */
void sc_host_read_ingredients(const sc_host *host, const sc_host_copy *copy, sc_buffer *list);

/* The first is for an entry that holds, with the stamp that it has now. Neither harms one that has since
 * taken its place. */
void sc_host_renew(const sc_host *host, const sc_host_copy *copy);
void sc_host_drop(const sc_host_copy *copy);

#endif
