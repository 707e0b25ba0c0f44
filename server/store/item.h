/*
 * The layout of an item in its chunk: a 36-byte header, the key, two optional words, and the value.
 *
 * The header is small because links are 32-bit offsets into the arena, the size class is a property of the
 * page, and the words that most items do not need (client flags, loan count) are left out.
 */
#ifndef SELECTCACHED_ITEM_H
#define SELECTCACHED_ITEM_H

#include <string.h>

#include "store.h"

#define ITEM_TICKS_PER_SECOND 64

/* A chunk's place in the arena; 0 is none. */
typedef uint32_t item_ref;

enum item_place {
    PLACE_PROBATION, /* the LRU's two segments */
    PLACE_PROTECTED,
    PLACE_FREE,
    PLACE_QUEUE_COUNT,
    PLACE_LENT = PLACE_QUEUE_COUNT, /* removed from the cache, but still being read */
    PLACE_CONTINUATION,             /* a further page of a value that is larger than one */
    PLACE_RETIRED,                  /* free, on a page that is leaving its class */
};

enum item_mark {
    MARK_FETCHED = 1 << 0,
    MARK_STALE = 1 << 1,
    MARK_WON = 1 << 2,
    MARK_BINARY_KEY = 1 << 3,
    MARK_REMOVED = 1 << 4,
};

struct item {
    /* Guarded by the lock of the key's shard. */
    uint64_t cas;
    item_ref chain;
    uint32_t expires;
    uint32_t length : 31; /* these two give the layout, and stay as they are while the item is lent */
    uint32_t has_flags : 1;
    /* Guarded by the lock of the class. */
    item_ref newer;
    item_ref older;
    /* Written under the shard's lock and read as a hint under the class's, so a hit takes no class lock. */
    _Atomic uint32_t used_at;
    _Atomic uint8_t hits;

    uint8_t marks;      /* shard lock */
    uint8_t place;      /* class lock */
    uint8_t key_length; /* the key is written under both locks, so either is enough to read it */
    char key[];
};

#define ITEM_HEADER_SIZE offsetof(struct item, key)

static inline size_t item_size_for(size_t key_length, bool has_flags, size_t length)
{
    return ITEM_HEADER_SIZE + key_length + (has_flags ? sizeof(uint32_t) : 0) +
           (length >= STORE_LEND_MIN ? sizeof(uint32_t) : 0) + length;
}

static inline size_t item_size(const struct item *item)
{
    return item_size_for(item->key_length, item->has_flags, item->length);
}

static inline char *item_value(struct item *item)
{
    return (char *)item + (item_size(item) - item->length);
}

static inline uint32_t item_flags(const struct item *item)
{
    uint32_t flags = 0;
    if (item->has_flags)
        memcpy(&flags, item->key + item->key_length, sizeof flags);
    return flags;
}

static inline uint32_t item_loans(struct item *item)
{
    uint32_t loans = 0;
    if (item->length >= STORE_LEND_MIN)
        memcpy(&loans, item_value(item) - sizeof loans, sizeof loans);
    return loans;
}

/* Only for a value of at least STORE_LEND_MIN bytes. */
static inline void item_set_loans(struct item *item, uint32_t loans)
{
    memcpy(item_value(item) - sizeof loans, &loans, sizeof loans);
}

static inline unsigned item_hits(const struct item *item)
{
    return atomic_load_explicit(&item->hits, memory_order_relaxed);
}

static inline void item_set_hits(struct item *item, unsigned hits)
{
    atomic_store_explicit(&item->hits, (uint8_t)hits, memory_order_relaxed);
}

/* Another thread's clock may be a little ahead, which must not read as a very long time. */
static inline uint32_t item_idle_ticks(const struct item *item, uint32_t ticks)
{
    uint32_t idle = ticks - atomic_load_explicit(&item->used_at, memory_order_relaxed);
    return idle > INT32_MAX ? 0 : idle;
}

#endif
