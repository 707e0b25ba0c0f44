/*
 * The frame of every operation on a key. It is atomic, because it runs under that key's shard lock.
 *
 * Moving a page needs other shards' locks. So an operation that finds no room changes nothing, lets go of its
 * lock, makes room, and starts again:
 *
 *     do {
 *         operation_begin(&operation);
 *         status = ...;
 *     } while (operation_end(&operation, status));
 */
#ifndef SELECTCACHED_OPERATION_H
#define SELECTCACHED_OPERATION_H

#include "items.h"

struct operation {
    struct store_client *client;
    struct store_key key;
    struct slot slot;
    struct item *item; /* the key's valid item, if any */
    unsigned attempts;
    uint32_t evictions; /* of the class that had no room, at the latest attempt */
};

struct operation operation_on(struct store_client *client, struct store_key key);
/* Takes the lock and finds the item. An expired or flushed one is removed. */
void operation_begin(struct operation *operation);
/* Lets go of the lock. Returns whether it has made room for another try. */
bool operation_end(struct operation *operation, enum store_status status);
/* Counts under the class of the operation's item, if it has one. */
void operation_count(const struct operation *operation, enum counter counter);
/* Replaces the operation's item, or creates it. */
enum store_status operation_write(struct operation *operation, const struct item_draft *draft,
                                  const char *value);
/* A whole operation: removes the key's item, if it has one. */
void operation_remove(struct store_client *client, struct store_key key);

#endif
