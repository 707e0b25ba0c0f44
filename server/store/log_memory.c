/*
 * The memory of the logs, and the index that finds things in it.
 *
 * It comes from malloc(), and for each megabyte of it one page of the store is taken out of use, up to a
 * quarter of them. Only a small first part is not paid for, so that the smallest store can have logs too.
 */
#include <stdlib.h>
#include <xxhash.h>

#include "log_state.h"
#include "mover.h"

#define UNPAID ((size_t)256 << 10)
#define HEADROOM ((size_t)32 << 10)
#define MALLOC_OVERHEAD 16
#define PAGES_PER_LOG_PAGE 4

static uint32_t pages_allowed(const struct store *store)
{
    return store->page_limit / PAGES_PER_LOG_PAGE;
}

static size_t room(const struct logs *logs)
{
    return UNPAID + logs->store->log_pages * STORE_PAGE_SIZE - logs->used;
}

size_t log_memory_limit(const struct logs *logs)
{
    return UNPAID + pages_allowed(logs->store) * STORE_PAGE_SIZE;
}

void *log_memory_take(struct logs *logs, size_t size)
{
    size_t cost = size + MALLOC_OVERHEAD;
    void *memory = cost <= room(logs) ? calloc(1, size) : NULL;
    if (!memory) {
        logs_count(logs, COUNTER_log_no_memory, 1);
        return NULL;
    }
    logs->used += cost;
    logs_count(logs, COUNTER_log_bytes, (int64_t)cost);
    return memory;
}

void log_memory_give(struct logs *logs, void *memory, size_t size)
{
    size_t cost = size + MALLOC_OVERHEAD;
    free(memory);
    logs->used -= cost;
    logs_count(logs, COUNTER_log_bytes, -(int64_t)cost);
}

bool log_memory_suffices(struct logs *logs)
{
    struct store *store = logs->store;
    if (room(logs) < HEADROOM && store->log_pages < pages_allowed(store)) {
        pthread_mutex_lock(&store->limit_lock);
        if (mover_shelve_page(logs->client))
            store->log_pages++;
        pthread_mutex_unlock(&store->limit_lock);
    }
    return room(logs) >= HEADROOM;
}

bool log_memory_is_excessive(const struct logs *logs)
{
    return logs->store->log_pages > pages_allowed(logs->store);
}

bool log_memory_return_page(struct logs *logs)
{
    if (logs->store->log_pages == 0 || room(logs) < STORE_PAGE_SIZE + 4 * HEADROOM)
        return false;
    logs->store->log_pages--;
    return true;
}

static struct log_entry **link_to(const struct logs *logs, uint64_t parent, uint64_t number)
{
    uint64_t name[] = {parent, number};
    uint64_t hash = XXH3_64bits_withSeed(name, sizeof name, logs->store->config.hash_seed);
    struct log_entry **link = &logs->buckets[hash & logs->mask];
    while (*link && ((*link)->parent != parent || (*link)->number != number))
        link = &(*link)->next;
    return link;
}

void *log_entry_find(const struct logs *logs, uint64_t parent, uint64_t number)
{
    return *link_to(logs, parent, number);
}

void *log_entry_create(struct logs *logs, uint64_t parent, uint64_t number, size_t size)
{
    struct log_entry *entry = log_memory_take(logs, size);
    if (entry) {
        *entry = (struct log_entry){NULL, parent, number};
        *link_to(logs, parent, number) = entry;
    }
    return entry;
}

void log_entry_destroy(struct logs *logs, struct log_entry *entry, size_t size)
{
    *link_to(logs, entry->parent, entry->number) = entry->next;
    log_memory_give(logs, entry, size);
}

struct note *note_create(struct logs *logs, struct log_table *table, const char *bytes, size_t length)
{
    struct note *note = log_memory_take(logs, sizeof *note + length);
    if (note) {
        note->table = table;
        note->length = (uint16_t)length;
        memcpy(note->bytes, bytes, length);
    }
    return note;
}

void note_destroy(struct logs *logs, struct note *note)
{
    log_memory_give(logs, note, sizeof *note + note->length);
}

size_t note_cost(size_t length)
{
    return sizeof(struct note) + length + MALLOC_OVERHEAD;
}
