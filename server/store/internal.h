/*
 * What the parts of the store share.
 *
 * Locks are taken in this order: flush, logs, limit, mover, shard, class, pool. A get takes only its
 * key's shard lock, and so does a set whose value still fits the old chunk. Eviction goes against the order,
 * so it only tries shard locks.
 */
#ifndef SELECTCACHED_STORE_INTERNAL_H
#define SELECTCACHED_STORE_INTERNAL_H

#include "table.h"

struct store {
    struct store_config config;
    struct table table;
    struct store_client *clients;
    _Atomic bool automove;
    _Atomic uint32_t flush_at; /* 0 if no flush is to come */
    pthread_mutex_t flush_lock;
    pthread_mutex_t mover_lock;
    pthread_mutex_t limit_lock; /* for taking pages out of use and back */
    _Atomic uint32_t page_limit;
    _Atomic uint32_t log_pages;  /* of page_limit; raised under limit_lock */
    _Atomic uint64_t started_ms; /* LOG_NEVER until the time is first told */
    uint32_t sweep_cursor;
    struct counter_sheet *baseline; /* the counters at the last reset */
    struct slabs slabs;
    struct logs *logs;
};

static inline void store_count(struct store_client *client, unsigned class_id, enum counter counter)
{
    counter_add(client->counters, class_id, counter, 1);
}

#endif
