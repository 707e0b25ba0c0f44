/*
 * Empties one page of a class, while other threads go on using that class.
 *
 * The class's lock is held for one chunk at a time. While a page is marked as draining, chunks that are freed
 * on it retire instead of being reused, so one pass over the page is enough.
 */
#include "items.h"
#include "lru.h"
#include "mover.h"

#define PAGES_TO_TRY 4

static const struct lru_holding nothing_held = {NULL, NULL};

static bool is_in_lru(const struct item *chunk)
{
    return chunk->place == PLACE_PROBATION || chunk->place == PLACE_PROTECTED;
}

static bool make_gaps(struct store_client *client, unsigned class_id)
{
    struct slab_class *class = &client->store->slabs.classes[class_id];
    for (;;) {
        pthread_mutex_lock(&class->lock);
        bool enough = slabs_unused_chunks(class) >= class->chunks_per_page;
        bool evicted = !enough && lru_evict(client, class_id, nothing_held);
        pthread_mutex_unlock(&class->lock);
        if (!evicted)
            return enough;
    }
}

/* Needs both locks. Finding a gap may evict this very item, which empties its chunk just as well. */
static void relocate(struct store_client *client, unsigned class_id, struct slot slot, struct item *item)
{
    struct slabs *slabs = &client->store->slabs;
    struct slab_class *class = &slabs->classes[class_id];
    struct item *copy = slabs_take(slabs, class_id);
    while (!copy && lru_evict(client, class_id, (struct lru_holding){slot.shard, NULL}) && is_in_lru(item))
        copy = slabs_take(slabs, class_id);
    if (!copy)
        return;
    memcpy(copy, item, item_size(item));
    table_relink(&client->store->table, slot, item, copy);
    slabs_requeue_copy(slabs, class, copy);
    item->place = PLACE_RETIRED;
    store_count(client, class_id, COUNTER_slab_reassign_rescues);
}

static bool vacate(struct store_client *client, unsigned class_id, struct item *chunk)
{
    struct slab_class *class = &client->store->slabs.classes[class_id];
    pthread_mutex_lock(&class->lock);
    if (is_in_lru(chunk)) {
        struct slot slot = table_slot_of(&client->store->table, chunk);
        if (pthread_mutex_trylock(&slot.shard->lock) != 0) {
            /* The chunk cannot be reused meanwhile, so it will hold the same key or none. */
            pthread_mutex_unlock(&class->lock);
            pthread_mutex_lock(&slot.shard->lock);
            pthread_mutex_lock(&class->lock);
        }
        if (is_in_lru(chunk) && item_loans(chunk) == 0)
            relocate(client, class_id, slot, chunk);
        pthread_mutex_unlock(&slot.shard->lock);
    }
    bool vacant = chunk->place == PLACE_RETIRED;
    pthread_mutex_unlock(&class->lock);
    return vacant;
}

static struct item *chunk_at(struct slabs *slabs, const struct slab_class *class, uint32_t page, size_t index)
{
    return slabs_chunk(slabs, page, index * class->chunk_size);
}

/*
 * Chooses a page with a free chunk. In the last class that is an empty page, so values of several pages never
 * have to move.
 */
static bool begin(struct slabs *slabs, struct slab_class *class, uint32_t *page)
{
    pthread_mutex_lock(&class->lock);
    slabs_carve(slabs, class);
    struct item *gap = slabs_item(slabs, class->queues[PLACE_FREE].oldest);
    if (gap) {
        *page = slabs_page_of(slabs, gap);
        slabs->pages[*page].draining = true;
        for (size_t index = 0; index < class->chunks_per_page; index++) {
            struct item *chunk = chunk_at(slabs, class, *page, index);
            if (chunk->place == PLACE_FREE) {
                slabs_dequeue(slabs, class, chunk);
                chunk->place = PLACE_RETIRED;
            }
        }
    }
    pthread_mutex_unlock(&class->lock);
    return gap != NULL;
}

static void finish(struct slabs *slabs, struct slab_class *class, uint32_t page, bool emptied)
{
    pthread_mutex_lock(&class->lock);
    slabs->pages[page].draining = false;
    if (emptied)
        slabs_detach_page(slabs, class, page);
    for (size_t index = 0; !emptied && index < class->chunks_per_page; index++) {
        struct item *chunk = chunk_at(slabs, class, page, index);
        if (chunk->place == PLACE_RETIRED)
            slabs_give(slabs, class, chunk);
    }
    pthread_mutex_unlock(&class->lock);
}

bool mover_drain(struct store_client *client, unsigned class_id, uint32_t *page)
{
    struct slabs *slabs = &client->store->slabs;
    struct slab_class *class = &slabs->classes[class_id];
    for (unsigned tries = 0; tries < PAGES_TO_TRY && make_gaps(client, class_id); tries++) {
        if (!begin(slabs, class, page))
            continue;
        bool emptied = true;
        for (size_t index = 0; emptied && index < class->chunks_per_page; index++)
            emptied = vacate(client, class_id, chunk_at(slabs, class, *page, index));
        finish(slabs, class, *page, emptied);
        if (emptied)
            return true;
        store_count(client, class_id, COUNTER_slab_reassign_busy_items);
    }
    return false;
}

static bool copy_some_key(struct slabs *slabs, struct slab_class *class, char *key, size_t *length)
{
    pthread_mutex_lock(&class->lock);
    item_ref ref = class->queues[PLACE_PROBATION].oldest;
    const struct item *item = slabs_item(slabs, ref ? ref : class->queues[PLACE_PROTECTED].oldest);
    if (item) {
        *length = item->key_length;
        memcpy(key, item->key, *length);
    }
    pthread_mutex_unlock(&class->lock);
    return item != NULL;
}

void mover_evacuate(struct store_client *client, unsigned class_id)
{
    struct store *store = client->store;
    struct slab_class *class = &store->slabs.classes[class_id];
    char bytes[STORE_KEY_MAX];
    struct store_key key = {.bytes = bytes};
    for (size_t turns = class->chunks_per_page; turns > 0; turns--) {
        if (!copy_some_key(&store->slabs, class, bytes, &key.length))
            return;
        struct slot slot = table_slot(&store->table, key.bytes, key.length);
        pthread_mutex_lock(&slot.shard->lock);
        struct item *item = table_find(&store->table, slot, key);
        if (item && slabs_class_of(&store->slabs, item) == class_id)
            items_move(client, slot, item);
        pthread_mutex_unlock(&slot.shard->lock);
    }
}
