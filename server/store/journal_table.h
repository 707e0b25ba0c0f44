/*
 * Where journals are found, and what the rest of the store tells them.
 *
 * A journal is *busy* while it has a timer, and *idle* otherwise. Only busy ones are looked at when time
 * passes, and only idle ones are evicted. Call everything here with no lock held.
 */
#ifndef SELECTCACHED_JOURNAL_TABLE_H
#define SELECTCACHED_JOURNAL_TABLE_H

#include <pthread.h>

#include "journal.h"

#define JOURNAL_SHARDS 32

TAILQ_HEAD(journal_list, journal);

struct journal_shard {
    _Alignas(64) pthread_mutex_t lock;
    struct journal_list idle; /* the next to be evicted comes first */
    struct journal_list busy;
    uint64_t due_ms;
    /* Of sets that found no room for a journal. Every new journal of the shard inherits it. */
    struct journal_aftermath unplaced;
};

struct journal_table {
    struct journal_shard shards[JOURNAL_SHARDS];
    struct journal **buckets; /* bucket N belongs to shard N % JOURNAL_SHARDS */
    size_t mask;
    _Atomic uint64_t due_ms; /* no timer fires before this */
    _Alignas(64) _Atomic uint64_t created;
    _Atomic unsigned eviction_cursor;
};

bool journal_table_init(struct journal_table *table, const struct store_config *config);
/* `client` is used only if there are journals. */
void journal_table_destroy(struct journal_table *table, struct store_client *client);

void journal_table_fire_timers(struct store_client *client);
/* After a plain write to any key, whether or not it found an item. `set` is NULL unless it was one. */
void journal_table_note_write(struct store_client *client, struct store_key key, const struct store_put *set);
void journal_table_note_flush(struct store_client *client);
/* Gives the store back a page that the journals do not need or may not have. Returns whether more is waiting.
 */
bool journal_table_maintain(struct store_client *client);

#endif
