#include "fixture.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#include "server/store/internal.h"

#define PATTERN_SIZE ((size_t)4 << 20)
#define PATTERN_STARTS 65521

static char pattern[PATTERN_SIZE];

struct store_config fixture_config(size_t pages)
{
    return (struct store_config){.page_count = pages,
                                 .item_size_max = 3 * STORE_PAGE_SIZE,
                                 .smallest_payload = 20,
                                 .growth_factor = 1.25,
                                 .evict = true,
                                 .client_count = 1};
}

struct store_client *fixture_open(struct store_config config)
{
    static uint32_t state;
    for (size_t index = state ? PATTERN_SIZE : 0; index < PATTERN_SIZE; index++) {
        state = state * 1664525 + 1013904223;
        pattern[index] = (char)(state >> 24);
    }
    struct store *store = store_create(&config);
    assert_non_null(store);
    fixture_set_time(store_client(store, 0), 0);
    return store_client(store, 0);
}

static size_t check_queue(struct store *store, unsigned class_id, enum item_place place)
{
    const struct slab_queue *queue = &store->slabs.classes[class_id].queues[place];
    size_t count = 0;
    size_t chunks = 0;
    item_ref newer = 0;
    for (item_ref ref = queue->newest; ref;
         newer = ref, ref = slabs_item(&store->slabs, ref)->older, count++) {
        struct item *item = slabs_item(&store->slabs, ref);
        assert(item->newer == newer && item->place == place &&
               slabs_class_of(&store->slabs, item) == class_id);
        chunks++;
        if (place == PLACE_FREE)
            continue;
        struct store_key key = {item->key, item->key_length, false};
        assert(table_find(&store->table, table_slot_of(&store->table, item), key) == item);
        assert(item_loans(item) == 0);
        chunks += (item_size(item) - ITEM_HEADER_SIZE - 1) / (STORE_PAGE_SIZE - ITEM_HEADER_SIZE);
    }
    assert_int_equal(queue->oldest, newer);
    assert_int_equal(queue->count, count);
    return chunks;
}

struct store_client *fixture_run_threads(unsigned count, size_t pages, void *(*job)(void *client))
{
    struct store_config config = fixture_config(pages);
    config.client_count = count;
    struct store_client *client = fixture_open(config);
    pthread_t threads[FIXTURE_THREADS_MAX];
    assert_true(count <= FIXTURE_THREADS_MAX);
    for (unsigned index = 0; index < count; index++)
        assert_int_equal(pthread_create(&threads[index], NULL, job, store_client(client->store, index)), 0);
    for (unsigned index = 0; index < count; index++)
        pthread_join(threads[index], NULL);
    return client;
}

void fixture_close(struct store_client *client)
{
    struct store *store = client->store;
    size_t pages = store->slabs.pool_count + store->slabs.shelved_count;
    size_t items = 0;
    for (unsigned id = 1; id <= store->slabs.last_class; id++) {
        const struct slab_class *class = &store->slabs.classes[id];
        size_t chunks = class->fresh_count;
        for (enum item_place place = 0; place < PLACE_QUEUE_COUNT; place++)
            chunks += check_queue(store, id, place);
        assert_int_equal(chunks, class->page_count * class->chunks_per_page);
        pages += class->page_count;
        items += class->queues[PLACE_PROBATION].count + class->queues[PLACE_PROTECTED].count;
    }
    assert_int_equal(pages, store->config.page_count);
    assert_int_equal(items, fixture_counter(client, COUNTER_curr_items));
    store_destroy(store);
}

void fixture_set_time(struct store_client *client, uint64_t elapsed_ms)
{
    store_set_time(client, elapsed_ms, FIXTURE_UNIX_TIME + (int64_t)elapsed_ms / 1000);
}

struct store_key fixture_key(unsigned number)
{
    static _Thread_local char key[21];
    return (struct store_key){key, (size_t)snprintf(key, sizeof key, "key:%016u", number), false};
}

static const char *value_for(unsigned number, size_t length)
{
    return pattern + (number + length) % PATTERN_STARTS;
}

enum store_status fixture_set(struct store_client *client, unsigned number, size_t length, int64_t exptime)
{
    struct store_put request = {
        .value = value_for(number, length), .length = length, .expires = store_expiry(client, exptime)};
    request.flags = length % 2 ? number : 0;
    uint64_t cas;
    return store_put(client, fixture_key(number), &request, &cas);
}

bool fixture_borrow(struct store_client *client, unsigned number, struct store_view *view)
{
    return store_get(client, fixture_key(number), &(struct store_get){.want_value = true}, view) == STORE_OK;
}

void fixture_return(struct store_client *client, unsigned number, const struct store_view *view)
{
    assert(view->flags == (view->length % 2 ? number : 0));
    for (size_t offset = 0, length = view->length; offset < view->length; offset += length) {
        const char *piece =
            view->loan ? store_loan_piece(client->store, view->loan, offset, &length) : view->value;
        assert(memcmp(piece, value_for(number, view->length) + offset, length) == 0);
    }
    if (view->loan)
        store_loan_return(client, view->loan);
}

bool fixture_get(struct store_client *client, unsigned number)
{
    struct store_view view;
    bool hit = fixture_borrow(client, number, &view);
    if (hit)
        fixture_return(client, number, &view);
    return hit;
}

bool fixture_read_through(struct store_client *client, unsigned number, size_t length)
{
    if (fixture_get(client, number))
        return true;
    assert_int_equal(fixture_set(client, number, length, 0), STORE_OK);
    return false;
}

uint64_t fixture_counter(struct store_client *client, enum counter counter)
{
    uint64_t sums[COUNTER_COUNT] = {0};
    for (unsigned row = 0; row < COUNTER_ROWS; row++)
        store_add_counters(client->store, row, sums);
    return sums[counter];
}
