/* What the store can tell about itself, for `stats` and the dump commands. */
#ifndef SELECTCACHED_INSPECT_H
#define SELECTCACHED_INSPECT_H

#include "store.h"

struct store_summary {
    unsigned last_class;
    size_t page_limit;
    size_t pool_pages;
    size_t hash_buckets;
    size_t hash_bytes;
    bool automove;
};

struct store_class_summary {
    size_t chunk_size;
    size_t chunks_per_page;
    size_t pages;
    size_t freed_chunks;
    size_t fresh_chunks;
    size_t probation_items;
    size_t protected_items;
    uint32_t probation_idle_seconds; /* of each segment's tail */
    uint32_t protected_idle_seconds;
    uint32_t evicted_idle_seconds;
};

/* Runs under a lock, so it must not call the store. */
typedef void store_visitor(void *context, struct store_key key, const struct store_view *view);

void store_summarize(struct store *store, struct store_summary *summary);
void store_summarize_class(struct store_client *client, unsigned class_id,
                           struct store_class_summary *summary);
/* Adds one row of every thread's counters, since the last reset, to `sums`. */
void store_add_counters(struct store *store, unsigned row, uint64_t sums[COUNTER_COUNT]);
void store_reset_counters(struct store *store);
/*
 * Visits the valid items of one small part of the store; parts count from 0. Returns false past the last one.
 * A key that stays in the store is visited exactly once, whatever happens between calls.
 */
bool store_visit_part(struct store_client *client, uint32_t part, store_visitor *visitor, void *context);

#endif
