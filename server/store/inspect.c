/* Read-only views of the store. A reset of the counters only moves a baseline, since each belongs to its
 * thread. */
#include "inspect.h"

#include "items.h"

void store_summarize(struct store *store, struct store_summary *summary)
{
    size_t buckets = store->table.bucket_count;
    *summary = (struct store_summary){
        .last_class = store->slabs.last_class,
        .page_limit = store->page_limit,
        .pool_pages = store->slabs.pool_count,
        .hash_buckets = buckets,
        .hash_bytes = buckets * (sizeof(item_ref) + sizeof(uint16_t)),
        .automove = store->automove,
    };
}

static uint32_t tail_idle_seconds(const struct store_client *client, const struct slab_queue *queue)
{
    const struct item *tail = slabs_item(&client->store->slabs, queue->oldest);
    return tail ? item_idle_ticks(tail, client->ticks) / ITEM_TICKS_PER_SECOND : 0;
}

void store_summarize_class(struct store_client *client, unsigned class_id,
                           struct store_class_summary *summary)
{
    struct slab_class *class = &client->store->slabs.classes[class_id];
    pthread_mutex_lock(&class->lock);
    *summary = (struct store_class_summary){
        .chunk_size = class->chunk_size,
        .chunks_per_page = class->chunks_per_page,
        .pages = class->page_count,
        .freed_chunks = class->queues[PLACE_FREE].count,
        .fresh_chunks = class->fresh_count,
        .probation_items = class->queues[PLACE_PROBATION].count,
        .protected_items = class->queues[PLACE_PROTECTED].count,
        .probation_idle_seconds = tail_idle_seconds(client, &class->queues[PLACE_PROBATION]),
        .protected_idle_seconds = tail_idle_seconds(client, &class->queues[PLACE_PROTECTED]),
        .evicted_idle_seconds = class->evicted_idle_seconds,
    };
    pthread_mutex_unlock(&class->lock);
}

static uint64_t total(const struct store *store, unsigned row, unsigned counter)
{
    uint64_t sum = 0;
    for (unsigned index = 0; index < store->config.client_count; index++)
        sum += store->clients[index].counters->rows[row][counter];
    return sum;
}

void store_add_counters(struct store *store, unsigned row, uint64_t sums[COUNTER_COUNT])
{
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        uint64_t baseline = store->baseline->rows[row][counter];
        int64_t amount = (int64_t)(total(store, row, counter) - baseline);
        /* Sheets are read one after another, so a level near zero can appear to be below it. */
        sums[counter] += amount > 0 ? (uint64_t)amount : 0;
    }
}

void store_reset_counters(struct store *store)
{
    for (unsigned row = 0; row <= store->slabs.last_class; row++) {
        for (unsigned counter = COUNTER_FIRST_EVENT; counter < COUNTER_COUNT; counter++)
            store->baseline->rows[row][counter] = total(store, row, counter);
    }
}

bool store_visit_part(struct store_client *client, uint32_t part, store_visitor *visitor, void *context)
{
    struct store *store = client->store;
    if (part >= store->table.shard_count)
        return false;
    struct shard *shard = &store->table.shards[part];
    pthread_mutex_lock(&shard->lock);
    for (size_t bucket = 0; bucket <= shard->mask; bucket++) {
        const struct item *item = slabs_item(&store->slabs, shard->buckets[bucket]);
        for (; item; item = slabs_item(&store->slabs, item->chain)) {
            struct store_view view;
            items_describe(client, item, &view);
            if (table_is_valid(shard, item, client->now))
                visitor(context, (struct store_key){item->key, item->key_length, view.binary_key}, &view);
        }
    }
    pthread_mutex_unlock(&shard->lock);
    return true;
}
