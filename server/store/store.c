/*
 * The store's life and its clock: creation, expiry times, flushes, and the sweep for invalid items.
 *
 * A flush only records each shard's latest CAS value; the sweep then frees the items. Each shard knows when
 * its first item expires, so the sweep costs nothing while nothing does.
 */
#include <stdlib.h>

#include "items.h"
#include "logs.h"
#include "mover.h"

/* The clock starts above ALREADY_EXPIRED, which in turn differs from STORE_NEVER_EXPIRES. */
#define ALREADY_EXPIRED 1
#define FIRST_SECOND 2
#define RELATIVE_EXPIRY_MAX ((int64_t)60 * 60 * 24 * 30)
#define SWEEP_ITEMS_PER_CALL 16384

static bool create_clients(struct store *store)
{
    store->baseline = calloc(1, sizeof *store->baseline);
    store->clients = calloc(store->config.client_count, sizeof *store->clients);
    if (!store->baseline || !store->clients)
        return false;
    for (unsigned index = 0; index < store->config.client_count; index++) {
        struct store_client *client = &store->clients[index];
        client->store = store;
        client->now = FIRST_SECOND;
        client->random = store->config.hash_seed + index;
        client->counters = calloc(1, sizeof *client->counters);
        if (!client->counters)
            return false;
    }
    return true;
}

struct store *store_create(const struct store_config *config)
{
    struct store *store = aligned_alloc(_Alignof(struct store), sizeof *store);
    if (!store)
        return NULL;
    memset(store, 0, sizeof *store);
    store->config = *config;
    store->automove = true;
    store->page_limit = (uint32_t)config->page_count;
    pthread_mutex_init(&store->flush_lock, NULL);
    pthread_mutex_init(&store->mover_lock, NULL);
    pthread_mutex_init(&store->limit_lock, NULL);
    store->started_ms = LOG_NEVER;
    store->logs = logs_create(store);
    if (slabs_init(&store->slabs, config) && table_init(&store->table, &store->slabs, config) &&
        store->logs && create_clients(store))
        return store;
    store_destroy(store);
    return NULL;
}

void store_destroy(struct store *store)
{
    if (store->logs)
        logs_destroy(store->logs);
    for (unsigned index = 0; store->clients && index < store->config.client_count; index++)
        free(store->clients[index].counters);
    free(store->clients);
    free(store->baseline);
    table_destroy(&store->table);
    slabs_destroy(&store->slabs);
    free(store);
}

struct store_client *store_client(struct store *store, unsigned index)
{
    return &store->clients[index];
}

static bool flush_is_due(const struct store_client *client)
{
    uint32_t when = client->store->flush_at;
    return when != 0 && when <= client->now;
}

/* Every thread comes here before it serves a request past the deadline, so none can see a half-done flush. */
static void flush_if_due(struct store_client *client)
{
    struct store *store = client->store;
    if (!flush_is_due(client))
        return;
    for (uint32_t index = 0; index < store->table.shard_count; index++) {
        struct shard *shard = &store->table.shards[index];
        pthread_mutex_lock(&shard->lock);
        shard->flushed_cas = shard->last_cas;
        shard->sweep_at = 0;
        pthread_mutex_unlock(&shard->lock);
    }
    logs_flush(client);
    store->flush_at = 0;
}

void store_flush(struct store_client *client, uint32_t when)
{
    pthread_mutex_lock(&client->store->flush_lock);
    client->store->flush_at = when == 0 ? ALREADY_EXPIRED : when;
    flush_if_due(client);
    pthread_mutex_unlock(&client->store->flush_lock);
}

void store_set_time(struct store_client *client, uint64_t elapsed_ms, int64_t unix_time)
{
    client->now = (uint32_t)(elapsed_ms / 1000) + FIRST_SECOND;
    client->ticks = (uint32_t)(elapsed_ms * ITEM_TICKS_PER_SECOND / 1000);
    client->now_ms = elapsed_ms;
    client->unix_time = unix_time;
    if (client->store->started_ms == LOG_NEVER)
        client->store->started_ms = elapsed_ms;
    if (flush_is_due(client)) {
        pthread_mutex_lock(&client->store->flush_lock);
        flush_if_due(client);
        pthread_mutex_unlock(&client->store->flush_lock);
    }
}

uint32_t store_expiry(const struct store_client *client, int64_t exptime)
{
    if (exptime == 0)
        return STORE_NEVER_EXPIRES;
    int64_t seconds = exptime > RELATIVE_EXPIRY_MAX ? exptime - client->unix_time : exptime;
    if (seconds <= 0)
        return ALREADY_EXPIRED;
    return seconds < UINT32_MAX - client->now ? client->now + (uint32_t)seconds : UINT32_MAX;
}

/* Returns how many items it freed. Needs the shard's lock. */
static size_t sweep_shard(struct store_client *client, struct shard *shard)
{
    struct store *store = client->store;
    uint32_t count_before = shard->item_count;
    uint32_t next_expiry = UINT32_MAX;
    for (size_t bucket = 0; bucket <= shard->mask; bucket++) {
        struct item *next;
        for (struct item *item = slabs_item(&store->slabs, shard->buckets[bucket]); item; item = next) {
            next = slabs_item(&store->slabs, item->chain);
            if (!table_is_valid(shard, item, client->now)) {
                items_count_invalid(client, item, COUNTER_crawler_reclaimed);
                items_remove(client, (struct slot){shard, bucket}, item);
            } else if (item->expires != STORE_NEVER_EXPIRES && item->expires < next_expiry) {
                next_expiry = item->expires;
            }
        }
    }
    shard->sweep_at = next_expiry;
    counter_add(client->counters, 0, COUNTER_crawler_items_checked, count_before);
    return count_before - shard->item_count;
}

/* Returns whether the sweep was cut short while it was finding plenty to free. */
static bool sweep(struct store_client *client)
{
    struct store *store = client->store;
    size_t checked = 0;
    size_t freed = 0;
    for (uint32_t turn = 0; turn < store->table.shard_count; turn++) {
        struct shard *shard = &store->table.shards[store->sweep_cursor++ % store->table.shard_count];
        if (shard->sweep_at > client->now)
            continue;
        pthread_mutex_lock(&shard->lock);
        checked += shard->item_count;
        freed += sweep_shard(client, shard);
        pthread_mutex_unlock(&shard->lock);
        if (checked >= SWEEP_ITEMS_PER_CALL)
            return freed >= checked / 10;
    }
    return false;
}

bool store_maintain(struct store_client *client)
{
    return mover_approach_limit(client) || logs_maintain(client) || sweep(client) ||
           mover_release_spare(client);
}
