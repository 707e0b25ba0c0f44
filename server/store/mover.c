/* Decides which class gives up a page. See mover.h for the design. */
#include "mover.h"

#include <math.h>

#define SAMPLE_SIZE 48
#define DONORS_TO_SAMPLE 2
/* A donor must be this many times colder, or sampling noise would send pages back and forth. */
#define COLDNESS_MARGIN 2
/* An item that has never proved useful counts as this many times older, so that a scan takes few pages. */
#define UNPROVEN_WEIGHT 4
/* Beyond this size an item counts as somewhat older, since it takes the room of many that could be hits. */
#define LARGE_CHUNK 2048.0
/* After a refusal, a class evicts this much before it asks again. */
#define EVICTION_CREDIT ((int64_t)STORE_PAGE_SIZE / 4)

/* Samples only need to be spread out, not unpredictable. */
static uint32_t random_below(struct store_client *client, uint32_t limit)
{
    client->random = client->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(((client->random >> 32) * limit) >> 32);
}

static bool is_fresh(const struct slab_class *class, const struct item *chunk)
{
    const char *start = (const char *)chunk;
    return start >= class->fresh && start < class->fresh + (size_t) class->fresh_count * class->chunk_size;
}

/* The weighted mean idle time of a sample of the class's items, in ticks. */
static double coldness(struct store_client *client, unsigned class_id)
{
    struct slabs *slabs = &client->store->slabs;
    struct slab_class *class = &slabs->classes[class_id];
    double sum = 0;
    unsigned count = 0;
    pthread_mutex_lock(&class->lock);
    for (unsigned sample = 0; class->page_count > 0 && sample < SAMPLE_SIZE; sample++) {
        uint32_t page = class->pages[random_below(client, class->page_count)];
        size_t index = random_below(client, class->chunks_per_page);
        const struct item *item = slabs_chunk(slabs, page, index * class->chunk_size);
        if (is_fresh(class, item) || item->place > PLACE_PROTECTED)
            continue;
        bool proven = item->place == PLACE_PROTECTED || item_hits(item) > 0;
        sum += (item_idle_ticks(item, client->ticks) + 1.0) * (proven ? 1 : UNPROVEN_WEIGHT);
        count++;
    }
    pthread_mutex_unlock(&class->lock);
    return count > 0 ? sum / count * cbrt(fmax(class->chunk_size / LARGE_CHUNK, 1)) : 0;
}

/* A class other than `except` that could give up a page and still have `slack` pages' worth unused, or 0. */
static unsigned class_with_spare_page(struct slabs *slabs, unsigned except, size_t slack)
{
    for (unsigned id = 1; id <= slabs->last_class; id++) {
        struct slab_class *class = &slabs->classes[id];
        if (id == except || class->page_count == 0)
            continue;
        pthread_mutex_lock(&class->lock);
        size_t unused_pages = slabs_unused_chunks(class) / class->chunks_per_page;
        bool spare = unused_pages > slack || (unused_pages > 0 && unused_pages == class->page_count);
        pthread_mutex_unlock(&class->lock);
        if (spare)
            return id;
    }
    return 0;
}

/* `to` 0 is the pool. Needs the mover's lock. */
static bool transfer(struct store_client *client, unsigned from, unsigned to)
{
    struct slabs *slabs = &client->store->slabs;
    uint32_t page;
    if (from == 0 || !mover_drain(client, from, &page))
        return false;

    if (to != 0) {
        pthread_mutex_lock(&slabs->classes[to].lock);
        slabs_attach_page(slabs, to, page);
        pthread_mutex_unlock(&slabs->classes[to].lock);
    } else {
        slabs_pool_page(slabs, page);
    }
    store_count(client, 0, COUNTER_slabs_moved);
    return true;
}

/* Needs the mover's lock. */
static bool transfer_from_sparse(struct store_client *client, unsigned to)
{
    struct slabs *slabs = &client->store->slabs;
    for (unsigned id = 1; id <= slabs->last_class; id++) {
        struct slab_class *class = &slabs->classes[id];
        if (id == to || class->page_count != 1)
            continue;
        pthread_mutex_lock(&class->lock);
        class->closing = slabs_should_close(slabs, id);
        pthread_mutex_unlock(&class->lock);
        if (class->closing) {
            mover_evacuate(client, id);
            bool moved = transfer(client, id, to);
            class->closing = false;
            return moved;
        }
    }
    return false;
}

static unsigned colder_class(struct store_client *client, unsigned class_id)
{
    struct slabs *slabs = &client->store->slabs;
    double to_beat = coldness(client, class_id) * COLDNESS_MARGIN;
    unsigned coldest = 0;
    for (unsigned sample = 0; sample < DONORS_TO_SAMPLE; sample++) {
        unsigned id = slabs->pages[random_below(client, slabs->page_count)].class_id;
        if (id == 0 || id == class_id)
            continue;
        /* Losing its last page costs a class all its items, and it would only have to take one back. */
        double score = coldness(client, id) / (slabs->classes[id].page_count == 1 ? UNPROVEN_WEIGHT : 1);
        if (score > to_beat) {
            to_beat = score;
            coldest = id;
        }
    }
    return coldest;
}

void mover_rebalance(struct store_client *client, unsigned class_id)
{
    struct store *store = client->store;
    bool moved = false;
    if (store->automove && pthread_mutex_trylock(&store->mover_lock) == 0) {
        moved = transfer(client, class_with_spare_page(&store->slabs, class_id, 0), class_id) ||
                (store->config.evict && (transfer_from_sparse(client, class_id) ||
                                         transfer(client, colder_class(client, class_id), class_id)));
        pthread_mutex_unlock(&store->mover_lock);
    }
    struct slab_class *class = &store->slabs.classes[class_id];
    pthread_mutex_lock(&class->lock);
    class->eviction_credit = moved ? 0 : EVICTION_CREDIT;
    pthread_mutex_unlock(&class->lock);
}

/* Tries every other class, the coldest first, and those with a single page last. Needs the mover's lock. */
static bool transfer_from_any(struct store_client *client, unsigned to)
{
    struct slabs *slabs = &client->store->slabs;
    if (transfer(client, class_with_spare_page(slabs, to, 0), to))
        return true;
    if (!client->store->config.evict)
        return false;
    if (transfer_from_sparse(client, to))
        return true;

    double scores[SLABS_CLASS_LIMIT] = {0};
    for (unsigned id = 1; id <= slabs->last_class; id++) {
        uint32_t pages = slabs->classes[id].page_count;
        if (id != to && pages > 0)
            scores[id] = (coldness(client, id) + 1) * (pages > 1 ? UINT32_MAX : 1);
    }
    for (;;) {
        unsigned best = 0;
        for (unsigned id = 1; id <= slabs->last_class; id++)
            best = scores[id] > scores[best] ? id : best;
        if (best == 0 || transfer(client, best, to))
            return best != 0;
        scores[best] = 0;
    }
}

bool mover_rescue(struct store_client *client, unsigned class_id)
{
    struct store *store = client->store;
    uint32_t pages_before = store->slabs.classes[class_id].page_count;
    pthread_mutex_lock(&store->mover_lock);
    bool helped_meanwhile =
        store->slabs.classes[class_id].page_count > pages_before || store->slabs.pool_count > 0;
    bool rescued = helped_meanwhile || transfer_from_any(client, class_id);
    pthread_mutex_unlock(&store->mover_lock);
    return rescued;
}

bool mover_release_spare(struct store_client *client)
{
    struct store *store = client->store;
    pthread_mutex_lock(&store->mover_lock);
    bool released = store->automove && transfer(client, class_with_spare_page(&store->slabs, 0, 1), 0);
    pthread_mutex_unlock(&store->mover_lock);
    return released;
}

bool mover_shelve_page(struct store_client *client)
{
    struct slabs *slabs = &client->store->slabs;
    /* A writer may take the page from the pool first. */
    while (!slabs_shelve_page(slabs)) {
        if (!store_move_page(client, 0, 0))
            return false;
    }
    return true;
}

bool mover_approach_limit(struct store_client *client)
{
    struct store *store = client->store;
    struct slabs *slabs = &store->slabs;
    pthread_mutex_lock(&store->limit_lock);
    uint32_t for_items = slabs->page_count - slabs->shelved_count;
    uint32_t in_use = for_items + store->log_pages;
    uint32_t limit = store->page_limit;
    if (in_use < limit)
        slabs_unshelve_page(slabs);
    bool changed = in_use < limit || (in_use > limit && for_items > 1 && mover_shelve_page(client));
    pthread_mutex_unlock(&store->limit_lock);
    return changed;
}

bool store_limit_pages(struct store *store, size_t page_count)
{
    if (page_count == 0 || page_count > store->config.page_count)
        return false;
    store->page_limit = (uint32_t)page_count;
    return true;
}

bool store_move_page(struct store_client *client, unsigned from, unsigned to)
{
    pthread_mutex_lock(&client->store->mover_lock);
    bool moved = from == 0 ? transfer_from_any(client, to) : transfer(client, from, to);
    pthread_mutex_unlock(&client->store->mover_lock);
    return moved;
}

void store_set_automove(struct store *store, bool enabled)
{
    store->automove = enabled;
}
