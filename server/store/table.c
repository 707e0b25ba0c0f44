/*
 * Shards with chained buckets. See table.h for the design.
 *
 * A hash is used in three parts: the low 32 bits choose the bucket, the next 16 the shard, and the top 16 are
 * the fingerprint of a ghost.
 */
#include "table.h"

#include <stdlib.h>
#include <xxhash.h>

#define SHARDS_PER_PAGE 8
#define SHARDS_MIN 64
#define SHARDS_MAX 65536
#define FIRST_BUCKET_COUNT 4
/*
 * Shards count CAS values from a random point in this span, spread over a second one. That leaves each 2^52
 * writes below 2^53, up to which a client can hold them in a float.
 */
#define CAS_SPAN ((uint64_t)1 << 51)

static bool allocate_buckets(struct shard *shard, size_t count)
{
    item_ref *buckets = calloc(count, sizeof *shard->buckets + sizeof *shard->ghosts);
    if (!buckets)
        return false;
    shard->buckets = buckets;
    shard->ghosts = (uint16_t *)(buckets + count);
    shard->mask = (uint32_t)(count - 1);
    return true;
}

bool table_init(struct table *table, struct slabs *slabs, const struct store_config *config)
{
    uint32_t count = SHARDS_MIN;
    while (count < config->page_count * SHARDS_PER_PAGE && count < SHARDS_MAX)
        count *= 2;
    table->shards = aligned_alloc(_Alignof(struct shard), count * sizeof *table->shards);
    if (!table->shards)
        return false;
    memset(table->shards, 0, count * sizeof *table->shards);
    table->slabs = slabs;
    table->shard_count = count;
    table->seed = config->hash_seed;
    table->bucket_count = (size_t)count * FIRST_BUCKET_COUNT;

    for (uint32_t index = 0; index < count; index++) {
        struct shard *shard = &table->shards[index];
        pthread_mutex_init(&shard->lock, NULL);
        shard->last_cas = config->cas_seed % CAS_SPAN + index * (CAS_SPAN / count);
        shard->sweep_at = UINT32_MAX;
        if (!allocate_buckets(shard, FIRST_BUCKET_COUNT))
            return false;
    }
    return true;
}

void table_destroy(struct table *table)
{
    for (uint32_t index = 0; index < table->shard_count; index++)
        free(table->shards[index].buckets);
    free(table->shards);
}

struct slot table_slot(const struct table *table, const char *key, size_t length)
{
    uint64_t hash = XXH3_64bits_withSeed(key, length, table->seed);
    return (struct slot){&table->shards[(hash >> 32) & (table->shard_count - 1)], hash};
}

static item_ref *bucket_of(struct slot slot)
{
    return &slot.shard->buckets[slot.hash & slot.shard->mask];
}

struct item *table_find(const struct table *table, struct slot slot, struct store_key key)
{
    struct item *item = slabs_item(table->slabs, *bucket_of(slot));
    while (item && (item->key_length != key.length || memcmp(item->key, key.bytes, key.length) != 0))
        item = slabs_item(table->slabs, item->chain);
    return item;
}

static void push(const struct table *table, struct slot slot, struct item *item)
{
    item_ref *bucket = bucket_of(slot);
    item->chain = *bucket;
    *bucket = slabs_ref(table->slabs, item);
}

/* Without memory to grow, chains just get longer. */
static void grow(struct table *table, struct shard *shard)
{
    item_ref *old_buckets = shard->buckets;
    size_t old_count = (size_t)shard->mask + 1;
    if (!allocate_buckets(shard, old_count * 2))
        return;
    for (size_t index = 0; index < old_count; index++) {
        struct item *item = slabs_item(table->slabs, old_buckets[index]);
        while (item) {
            struct item *next = slabs_item(table->slabs, item->chain);
            push(table, table_slot_of(table, item), item);
            item = next;
        }
    }
    free(old_buckets);
    table->bucket_count += old_count;
}

void table_insert(struct table *table, struct slot slot, struct item *item)
{
    push(table, slot, item);
    if (++slot.shard->item_count > slot.shard->mask + 1)
        grow(table, slot.shard);
}

static item_ref *link_to(const struct table *table, struct slot slot, const struct item *item)
{
    item_ref ref = slabs_ref(table->slabs, item);
    item_ref *link = bucket_of(slot);
    while (*link != ref)
        link = &slabs_item(table->slabs, *link)->chain;
    return link;
}

void table_remove(struct table *table, struct slot slot, struct item *item)
{
    *link_to(table, slot, item) = item->chain;
    slot.shard->item_count--;
}

void table_relink(struct table *table, struct slot slot, struct item *item, struct item *copy)
{
    *link_to(table, slot, item) = slabs_ref(table->slabs, copy);
}

uint64_t table_next_cas(struct shard *shard)
{
    return ++shard->last_cas;
}

void table_set_expiry(struct shard *shard, struct item *item, uint32_t expires)
{
    item->expires = expires;
    if (expires != STORE_NEVER_EXPIRES && expires < shard->sweep_at)
        shard->sweep_at = expires;
}

static uint16_t fingerprint(struct slot slot)
{
    return (uint16_t)(slot.hash >> 48) | 1;
}

void table_leave_ghost(struct slot slot)
{
    slot.shard->ghosts[slot.hash & slot.shard->mask] = fingerprint(slot);
}

bool table_take_ghost(struct slot slot)
{
    uint16_t *ghost = &slot.shard->ghosts[slot.hash & slot.shard->mask];
    if (*ghost != fingerprint(slot))
        return false;
    *ghost = 0;
    return true;
}
