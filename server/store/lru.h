/*
 * Eviction: an LRU per size class, in two segments, so that a scan cannot flush it.
 *
 * A new item starts in probation. If it is read before it reaches the tail it moves to the protected segment;
 * otherwise it is evicted and leaves a ghost, and a key that returns while its ghost lasts is protected at
 * once. A hit only marks the item. The move to the head happens when it reaches the tail, so readers never
 * take the class's lock. These are the ideas of S3-FIFO (Yang et al., SOSP 2023).
 */
#ifndef SELECTCACHED_LRU_H
#define SELECTCACHED_LRU_H

#include "internal.h"

#define LRU_HITS_MAX 15

/* What the evicting thread holds already. Either may be NULL. */
struct lru_holding {
    struct shard *shard;
    const struct item *spared;
};

/* These three need the class's lock. */

void lru_admit(struct store_client *client, struct slab_class *class, struct item *item, bool known);
/* Removes the item nearest the tail that nobody references. Returns false if there is none. */
bool lru_evict(struct store_client *client, unsigned class_id, struct lru_holding holding);
/* An unused chunk, evicting for it if need be, or NULL. */
struct item *lru_take_chunk(struct store_client *client, unsigned class_id, struct lru_holding holding);

static inline void lru_note_use(const struct store_client *client, struct item *item)
{
    /* Storing only what changed keeps a popular item's cache line shared between cores. */
    if (item_hits(item) < LRU_HITS_MAX)
        item_set_hits(item, item_hits(item) + 1);
    if (item_idle_ticks(item, client->ticks) > 0)
        atomic_store_explicit(&item->used_at, client->ticks, memory_order_relaxed);
}

/* An item that was rewritten in place may be at the tail, where its new value must not be the next to go. */
static inline void lru_note_rewrite(struct item *item)
{
    if (item_hits(item) == 0)
        item_set_hits(item, 1);
}

#endif
