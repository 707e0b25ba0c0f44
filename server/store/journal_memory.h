/*
 * The memory of the journals. It comes from malloc(), and for each megabyte of it one page of the store is
 * taken out of use, up to a quarter of them. Only a small first part is not paid for, so that the smallest
 * store can have journals too.
 */
#ifndef SELECTCACHED_JOURNAL_MEMORY_H
#define SELECTCACHED_JOURNAL_MEMORY_H

#include "store.h"

#define JOURNAL_MEMORY_UNPAID ((int64_t)256 << 10)

/* Returns NULL if the pages taken so far do not cover it. */
void *journal_memory_take(struct store_client *client, size_t size);
void journal_memory_give(struct store_client *client, void *memory, size_t size);

/* Whether less is left than a few requests may need. */
bool journal_memory_is_short(const struct store *store);
/* Whether the journals have more pages than they may, since the store's limit was lowered. */
bool journal_memory_is_excessive(const struct store *store);

/* These two need no lock to be held, and return whether they could. */
bool journal_memory_grow(struct store_client *client);
bool journal_memory_shrink(struct store *store);

#endif
