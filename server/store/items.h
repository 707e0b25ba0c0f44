/* The life of an item: from a chunk into the table and the LRU, and back. All need the key's shard lock. */
#ifndef SELECTCACHED_ITEMS_H
#define SELECTCACHED_ITEMS_H

#include "internal.h"

/* Everything about a new item but the bytes of its value. */
struct item_draft {
    struct store_key key;
    size_t length;
    uint32_t flags;
    uint32_t expires;
    uint8_t marks;
};

/*
 * Adds an item, for the caller to write its value. `old`, if any, is the key's present item: it is spared
 * from eviction, and the caller removes it. Returns NULL, and sets client->starved_class, if there is no
 * room.
 */
struct item *items_create(struct store_client *client, struct slot slot, const struct item_draft *draft,
                          struct item *old);
/* As items_create(), but it reuses or removes `old`, whose value is lost if it succeeds. */
struct item *items_replace(struct store_client *client, struct slot slot, const struct item_draft *draft,
                           struct item *old);
/* Writes part of the value; spaces if `bytes` is NULL. */
void items_write(const struct store *store, struct item *item, size_t offset, const char *bytes,
                 size_t length);
/* Stores an item of at most a page again, in the class that its size has now. Readers see no difference. */
void items_move(struct store_client *client, struct slot slot, struct item *item);
void items_remove(struct store_client *client, struct slot slot, struct item *item);
/* For a caller that also holds the class's lock. */
void items_remove_locked(struct store_client *client, struct slot slot, struct item *item);
/* Counts an invalid item that is about to be removed. */
void items_count_invalid(struct store_client *client, const struct item *item, enum counter counter);
void items_describe(const struct store_client *client, const struct item *item, struct store_view *view);

#endif
