/* Locking, and making room. See operation.h. */
#include "operation.h"

#include "mover.h"

/* Beyond one for each page of the value, for when other threads take the room first. */
#define SPARE_ATTEMPTS 64

struct operation operation_on(struct store_client *client, struct store_key key)
{
    return (struct operation){
        .client = client, .key = key, .slot = table_slot(&client->store->table, key.bytes, key.length)};
}

void operation_begin(struct operation *operation)
{
    struct store_client *client = operation->client;
    struct shard *shard = operation->slot.shard;
    client->busy_shard = NULL;
    pthread_mutex_lock(&shard->lock);
    struct item *item = table_find(&client->store->table, operation->slot, operation->key);
    if (item && !table_is_valid(shard, item, client->now)) {
        store_count(client, 0, table_is_flushed(shard, item) ? COUNTER_get_flushed : COUNTER_get_expired);
        items_remove(client, operation->slot, item);
        item = NULL;
    }
    operation->item = item;
}

/* In a class of few items, all of them may be locked for a moment, which is no reason to fail. */
static bool wait_for_busy_shard(struct store_client *client)
{
    struct shard *shard = client->busy_shard;
    if (!shard)
        return false;
    client->busy_shard = NULL;
    pthread_mutex_lock(&shard->lock);
    pthread_mutex_unlock(&shard->lock);
    return true;
}

/* Such an attempt does not count: there is room, and only the luck of the locks gave it to another. */
static bool was_overtaken(struct operation *operation)
{
    const struct store_client *client = operation->client;
    uint32_t before = operation->evictions;
    operation->evictions = client->store->slabs.classes[client->starved_class].evictions;
    return client->busy_shard && operation->evictions != before;
}

static bool make_room(struct operation *operation)
{
    struct store_client *client = operation->client;
    unsigned class_id = client->starved_class;
    operation->attempts += !was_overtaken(operation);
    if (operation->attempts <= SPARE_ATTEMPTS + client->store->config.item_size_max / STORE_PAGE_SIZE) {
        if (wait_for_busy_shard(client) || mover_rescue(client, class_id) || wait_for_busy_shard(client))
            return true;
        if (client->store->config.evict && client->recall_loans &&
            client->recall_loans(client->recall_context)) {
            store_count(client, class_id, COUNTER_tailrepairs);
            return true;
        }
    }
    store_count(client, class_id, COUNTER_store_no_memory);
    return false;
}

bool operation_end(struct operation *operation, enum store_status status)
{
    struct store_client *client = operation->client;
    pthread_mutex_unlock(&operation->slot.shard->lock);
    if (client->pressed_class != 0) {
        mover_rebalance(client, client->pressed_class);
        client->pressed_class = 0;
    }
    return status == STORE_NO_MEMORY && make_room(operation);
}

void operation_count(const struct operation *operation, enum counter counter)
{
    struct store_client *client = operation->client;
    store_count(client, operation->item ? slabs_class_of(&client->store->slabs, operation->item) : 0,
                counter);
}

enum store_status operation_write(struct operation *operation, const struct item_draft *draft,
                                  const char *value)
{
    struct item *item = items_replace(operation->client, operation->slot, draft, operation->item);
    if (!item)
        return STORE_NO_MEMORY;
    items_write(operation->client->store, item, 0, value, draft->length);
    operation->item = item;
    return STORE_OK;
}

void operation_remove(struct store_client *client, struct store_key key)
{
    struct operation operation = operation_on(client, key);
    operation_begin(&operation);
    if (operation.item)
        items_remove(client, operation.slot, operation.item);
    operation_end(&operation, STORE_OK);
}
