/*
 * The slab allocator: one arena of 1 MB pages, each cut into the chunks of one size class.
 *
 * Fine classes waste little of a chunk but strand part of a page each, which a small cache cannot afford. So
 * there are coarse classes, a growth factor apart, and three fine ones between each two. A fine class stays
 * closed, and its items use the next larger open one, until that wastes more than opening it would. Once
 * memory is full the same goes for coarse classes, and one that has little in its only page is closed again.
 */
#ifndef SELECTCACHED_SLABS_H
#define SELECTCACHED_SLABS_H

#include <pthread.h>

#include "item.h"

#define SLABS_CLASS_LIMIT COUNTER_ROWS
#define SLABS_LOOKUP_MAX 16384
#define SLABS_LOOKUP_STEP 8

struct slab_queue {
    item_ref newest;
    item_ref oldest;
    size_t count;
};

struct slab_class {
    /* Read without the lock, by every write. */
    _Alignas(64) uint32_t chunk_size;
    uint32_t chunks_per_page;
    bool coarse;
    _Atomic bool closing;
    _Atomic uint32_t page_count; /* written under the lock */

    _Alignas(64) pthread_mutex_t lock;
    struct slab_queue queues[PLACE_QUEUE_COUNT];
    char *fresh; /* the newest page's chunks that were never used */
    uint32_t fresh_count;
    uint32_t *pages;
    uint32_t page_capacity;
    int64_t eviction_credit; /* bytes to evict before it next asks for a page */
    uint32_t evicted_idle_seconds;
    _Atomic uint32_t evictions; /* to make room for a write; written under the lock */
    _Atomic int64_t guests;     /* items of this size that sit in a larger class */
};

struct slab_page {
    _Atomic uint8_t class_id; /* 0 in the pool */
    bool draining;            /* class lock */
    uint32_t next;            /* in the pool, or in a value of several pages */
};

struct slabs {
    char *arena;
    unsigned unit_shift; /* an item_ref counts units of 8 bytes, or larger ones from 32 GB on */
    uint32_t page_count;
    struct slab_page *pages;
    unsigned last_class; /* classes count from 1; the last has one chunk per page */
    uint8_t class_by_size[SLABS_LOOKUP_MAX / SLABS_LOOKUP_STEP + 1];

    pthread_mutex_t pool_lock; /* innermost, and taken once per page, not per item */
    _Atomic uint32_t pool_count;
    uint32_t pool_first;
    /* Pages out of use, under a lowered limit or for logs. Guarded by the store's limit_lock. */
    uint32_t shelved_count;
    uint32_t shelved_first;

    struct slab_class classes[SLABS_CLASS_LIMIT];
};

bool slabs_init(struct slabs *slabs, const struct store_config *config);
void slabs_destroy(struct slabs *slabs);

/* A part of slabs_init(). */
void slabs_plan_classes(struct slabs *slabs, const struct store_config *config);
/* The class in which to store an item of this size now. */
unsigned slabs_choose_class(struct slabs *slabs, size_t size);
/* Notes that an item of this size came to (+1) or left (-1) that class. */
void slabs_note_fit(struct slabs *slabs, unsigned class_id, size_t size, int direction);
/* Gives a page that no class owns to the pool. */
void slabs_pool_page(struct slabs *slabs, uint32_t page);
/* Takes a page of the pool out of use and gives its memory to the system. Returns false if the pool is empty.
 */
bool slabs_shelve_page(struct slabs *slabs);
void slabs_unshelve_page(struct slabs *slabs);

/* The rest need the class's lock. */

/* Whether the class's items would fill so little of the next one that its only page is better used elsewhere.
 */
bool slabs_should_close(const struct slabs *slabs, unsigned class_id);
/* A freed chunk, else a fresh one, else one of a page from the pool, else NULL. It is in no queue. */
struct item *slabs_take(struct slabs *slabs, unsigned class_id);
/* Frees a chunk that is in no queue. */
void slabs_give(struct slabs *slabs, struct slab_class *class, struct item *chunk);
void slabs_enqueue(struct slabs *slabs, struct slab_class *class, struct item *item, enum item_place place);
void slabs_dequeue(struct slabs *slabs, struct slab_class *class, struct item *item);
/* Puts `copy`, which has the links of a queued item, in that item's position. */
void slabs_requeue_copy(struct slabs *slabs, struct slab_class *class, struct item *copy);
/* Turns the fresh chunks into freed ones, so that every chunk of the class has a header. */
void slabs_carve(struct slabs *slabs, struct slab_class *class);
/* If it fails, the page goes to the pool. */
bool slabs_attach_page(struct slabs *slabs, unsigned class_id, uint32_t page);
void slabs_detach_page(struct slabs *slabs, struct slab_class *class, uint32_t page);

static inline struct item *slabs_item(const struct slabs *slabs, item_ref ref)
{
    return ref ? (struct item *)(slabs->arena + ((size_t)(ref - 1) << slabs->unit_shift)) : NULL;
}

static inline item_ref slabs_ref(const struct slabs *slabs, const struct item *item)
{
    return (item_ref)((size_t)((const char *)item - slabs->arena) >> slabs->unit_shift) + 1;
}

static inline uint32_t slabs_page_of(const struct slabs *slabs, const struct item *item)
{
    return (uint32_t)((size_t)((const char *)item - slabs->arena) / STORE_PAGE_SIZE);
}

static inline struct item *slabs_chunk(const struct slabs *slabs, uint32_t page, size_t offset)
{
    return (struct item *)(slabs->arena + page * STORE_PAGE_SIZE + offset);
}

static inline unsigned slabs_class_of(const struct slabs *slabs, const struct item *item)
{
    return atomic_load_explicit(&slabs->pages[slabs_page_of(slabs, item)].class_id, memory_order_relaxed);
}

static inline size_t slabs_unused_chunks(const struct slab_class *class)
{
    return class->queues[PLACE_FREE].count + class->fresh_count;
}

#endif
