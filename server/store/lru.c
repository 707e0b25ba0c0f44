/* The choice of what to evict. See lru.h for the design. */
#include "lru.h"

#include "items.h"

#define PROBATION_PERCENT 10
/* Protection lapses for an item that has been idle this many times longer than probation lasts. */
#define PROTECTION_AGE_FACTOR 16
/* Bounds the work of one eviction when nearly every item has been read. */
#define SECOND_CHANCES_MAX 4096

void lru_admit(struct store_client *client, struct slab_class *class, struct item *item, bool known)
{
    item_set_hits(item, 0);
    atomic_store_explicit(&item->used_at, client->ticks, memory_order_relaxed);
    slabs_enqueue(&client->store->slabs, class, item, known ? PLACE_PROTECTED : PLACE_PROBATION);
}

static enum item_place segment_to_shrink(const struct store_client *client, const struct slab_class *class)
{
    const struct slab_queue *probation = &class->queues[PLACE_PROBATION];
    const struct slab_queue *protected = &class->queues[PLACE_PROTECTED];
    if (protected->count == 0)
        return PLACE_PROBATION;
    if (probation->count * 100 <= (probation->count + protected->count) * PROBATION_PERCENT)
        return PLACE_PROTECTED;

    /* Otherwise yesterday's favourites would keep their memory against items that are read late, as sessions
     * are. */
    const struct slabs *slabs = &client->store->slabs;
    uint64_t probation_idle = item_idle_ticks(slabs_item(slabs, probation->oldest), client->ticks);
    uint64_t protected_idle = item_idle_ticks(slabs_item(slabs, protected->oldest), client->ticks);
    return protected_idle > (probation_idle + 1) * PROTECTION_AGE_FACTOR ? PLACE_PROTECTED : PLACE_PROBATION;
}

static void move_to_head(struct slabs *slabs, struct slab_class *class, struct item *item,
                         enum item_place place)
{
    slabs_dequeue(slabs, class, item);
    slabs_enqueue(slabs, class, item, place);
}

static void give_second_chance(struct store_client *client, unsigned class_id, struct item *item)
{
    struct slabs *slabs = &client->store->slabs;
    bool promoted = item->place == PLACE_PROBATION;
    item_set_hits(item, promoted ? 0 : item_hits(item) - 1);
    move_to_head(slabs, &slabs->classes[class_id], item, PLACE_PROTECTED);
    store_count(client, class_id, promoted ? COUNTER_moves_to_warm : COUNTER_moves_within_lru);
}

static void count_eviction(struct store_client *client, unsigned class_id, const struct item *item)
{
    store_count(client, class_id, COUNTER_evictions);
    if (item->expires != STORE_NEVER_EXPIRES)
        store_count(client, class_id, COUNTER_evicted_nonzero);
    if (!(item->marks & MARK_FETCHED))
        store_count(client, class_id, COUNTER_evicted_unfetched);
    client->store->slabs.classes[class_id].evicted_idle_seconds =
        item_idle_ticks(item, client->ticks) / ITEM_TICKS_PER_SECOND;
}

static bool try_remove(struct store_client *client, unsigned class_id, struct item *item,
                       struct lru_holding holding)
{
    struct slot slot = table_slot_of(&client->store->table, item);
    if (item == holding.spared)
        return false;
    if (slot.shard != holding.shard && pthread_mutex_trylock(&slot.shard->lock) != 0) {
        client->busy_shard = slot.shard;
        return false;
    }

    bool valid = table_is_valid(slot.shard, item, client->now);
    bool lent = item_loans(item) > 0;
    bool removable = !lent && (!valid || client->store->config.evict);
    if (lent)
        store_count(client, class_id, COUNTER_lrutail_reflocked);
    if (removable) {
        if (valid) {
            count_eviction(client, class_id, item);
            table_leave_ghost(slot);
        } else {
            items_count_invalid(client, item, COUNTER_reclaimed);
        }
        items_remove_locked(client, slot, item);
    }
    if (slot.shard != holding.shard)
        pthread_mutex_unlock(&slot.shard->lock);
    return removable;
}

/* Items that cannot go are moved to the head, so that the next search does not meet them again. */
static bool evict_from(struct store_client *client, unsigned class_id, enum item_place place,
                       struct lru_holding holding)
{
    struct slabs *slabs = &client->store->slabs;
    struct slab_class *class = &slabs->classes[class_id];
    size_t tries = class->queues[place].count;
    if (!client->store->config.evict && tries > 1)
        tries = 1;
    for (; tries > 0; tries--) {
        struct item *item = slabs_item(slabs, class->queues[place].oldest);
        if (try_remove(client, class_id, item, holding))
            return true;
        move_to_head(slabs, class, item, place);
    }
    return false;
}

bool lru_evict(struct store_client *client, unsigned class_id, struct lru_holding holding)
{
    struct slabs *slabs = &client->store->slabs;
    struct slab_class *class = &slabs->classes[class_id];
    enum item_place place = segment_to_shrink(client, class);
    for (unsigned chances = 0; chances < SECOND_CHANCES_MAX; chances++) {
        struct item *tail = slabs_item(slabs, class->queues[place].oldest);
        if (!tail || item_hits(tail) == 0)
            break;
        give_second_chance(client, class_id, tail);
        place = segment_to_shrink(client, class);
    }
    return evict_from(client, class_id, place, holding) ||
           evict_from(client, class_id, place == PLACE_PROBATION ? PLACE_PROTECTED : PLACE_PROBATION,
                      holding);
}

struct item *lru_take_chunk(struct store_client *client, unsigned class_id, struct lru_holding holding)
{
    struct slabs *slabs = &client->store->slabs;
    struct slab_class *class = &slabs->classes[class_id];
    for (;;) {
        struct item *chunk = slabs_take(slabs, class_id);
        if (chunk || !lru_evict(client, class_id, holding))
            return chunk;
        atomic_store_explicit(&class->evictions, class->evictions + 1, memory_order_relaxed);
        class->eviction_credit -= class->chunk_size;
        if (class->eviction_credit < 0)
            client->pressed_class = class_id;
    }
}
