/* See journal_memory.h. */
#include "journal_memory.h"

#include <stdlib.h>

#include "mover.h"

#define MALLOC_OVERHEAD 16
#define HEADROOM ((int64_t)32 << 10)
#define PAGES_PER_JOURNAL_PAGE 4

static bool reserve(struct store *store, int64_t size, int64_t to_leave)
{
    int64_t room = store->journal_room;
    while (room >= size + to_leave) {
        if (atomic_compare_exchange_weak(&store->journal_room, &room, room - size))
            return true;
    }
    return false;
}

void *journal_memory_take(struct store_client *client, size_t size)
{
    int64_t cost = (int64_t)size + MALLOC_OVERHEAD;
    if (reserve(client->store, cost, 0)) {
        void *memory = malloc(size);
        if (memory) {
            counter_add(client->counters, 0, COUNTER_journal_bytes, cost);
            return memory;
        }
        client->store->journal_room += cost;
    }
    store_count(client, 0, COUNTER_journal_no_memory);
    return NULL;
}

void journal_memory_give(struct store_client *client, void *memory, size_t size)
{
    int64_t cost = (int64_t)size + MALLOC_OVERHEAD;
    free(memory);
    client->store->journal_room += cost;
    counter_add(client->counters, 0, COUNTER_journal_bytes, -cost);
}

bool journal_memory_is_short(const struct store *store)
{
    return store->journal_room < HEADROOM;
}

static uint32_t pages_allowed(const struct store *store)
{
    return store->page_limit / PAGES_PER_JOURNAL_PAGE;
}

bool journal_memory_is_excessive(const struct store *store)
{
    return store->journal_pages > pages_allowed(store);
}

bool journal_memory_grow(struct store_client *client)
{
    struct store *store = client->store;
    pthread_mutex_lock(&store->limit_lock);
    bool grown_meanwhile = !journal_memory_is_short(store);
    bool grown = !grown_meanwhile && store->journal_pages < pages_allowed(store) && mover_shelve_page(client);
    if (grown) {
        store->journal_pages++;
        store->journal_room += (int64_t)STORE_PAGE_SIZE;
    }
    pthread_mutex_unlock(&store->limit_lock);
    return grown || grown_meanwhile;
}

bool journal_memory_shrink(struct store *store)
{
    pthread_mutex_lock(&store->limit_lock);
    bool shrunk = store->journal_pages > 0 && reserve(store, STORE_PAGE_SIZE, 4 * HEADROOM);
    if (shrunk)
        store->journal_pages--;
    pthread_mutex_unlock(&store->limit_lock);
    return shrunk;
}
