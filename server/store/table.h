/*
 * The hash table, as many small tables ("shards") with a lock each.
 *
 * A shard doubles on its own, and there are enough shards for that to take microseconds, so growth never
 * stops the server. A shard also issues its own CAS values and remembers its recently evicted keys
 * ("ghosts"), so neither needs anything shared.
 */
#ifndef SELECTCACHED_TABLE_H
#define SELECTCACHED_TABLE_H

#include "slabs.h"

struct shard {
    _Alignas(64) pthread_mutex_t lock;
    item_ref *buckets;
    uint32_t mask;
    uint32_t item_count;
    uint64_t flushed_cas; /* items up to this CAS value are invalid */
    uint64_t last_cas;
    uint16_t *ghosts;          /* a fingerprint per bucket; a later eviction overwrites it */
    _Atomic uint32_t sweep_at; /* no item is invalid before this time; written under the lock */
};

struct table {
    struct slabs *slabs;
    struct shard *shards;
    uint32_t shard_count;
    uint64_t seed;
    _Atomic size_t bucket_count;
};

/* Where a key belongs. */
struct slot {
    struct shard *shard;
    uint64_t hash;
};

bool table_init(struct table *table, struct slabs *slabs, const struct store_config *config);
void table_destroy(struct table *table);
struct slot table_slot(const struct table *table, const char *key, size_t length);

/* The rest need the shard's lock. */

/* Finds invalid items too. */
struct item *table_find(const struct table *table, struct slot slot, struct store_key key);
void table_insert(struct table *table, struct slot slot, struct item *item);
void table_remove(struct table *table, struct slot slot, struct item *item);
/* Links `copy`, which has the chain link of `item`, in its stead. */
void table_relink(struct table *table, struct slot slot, struct item *item, struct item *copy);
uint64_t table_next_cas(struct shard *shard);
void table_set_expiry(struct shard *shard, struct item *item, uint32_t expires);
void table_leave_ghost(struct slot slot);
/* Whether the key was evicted lately. May err, rarely. */
bool table_take_ghost(struct slot slot);

static inline struct slot table_slot_of(const struct table *table, const struct item *item)
{
    return table_slot(table, item->key, item->key_length);
}

static inline bool table_is_flushed(const struct shard *shard, const struct item *item)
{
    return item->cas <= shard->flushed_cas;
}

static inline bool table_is_valid(const struct shard *shard, const struct item *item, uint32_t now)
{
    return (item->expires == STORE_NEVER_EXPIRES || item->expires > now) && !table_is_flushed(shard, item);
}

#endif
