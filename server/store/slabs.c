/* The arena, the page pool and the queues of chunks. See slabs.h for the design. */
#include "slabs.h"

#include <stdlib.h>
#include <sys/mman.h>

bool slabs_init(struct slabs *slabs, const struct store_config *config)
{
    size_t bytes = config->page_count * STORE_PAGE_SIZE;
    slabs->unit_shift = 3;
    while (bytes >> slabs->unit_shift >= UINT32_MAX)
        slabs->unit_shift++;
    slabs_plan_classes(slabs, config);
    pthread_mutex_init(&slabs->pool_lock, NULL);
    for (unsigned id = 1; id <= slabs->last_class; id++)
        pthread_mutex_init(&slabs->classes[id].lock, NULL);

    slabs->pages = calloc(config->page_count, sizeof *slabs->pages);
    if (!slabs->pages)
        return false;
    void *arena =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED)
        return false;
    /* Look-ups land all over the arena, so huge pages save most of their TLB misses. Only advice. */
    madvise(arena, bytes, MADV_HUGEPAGE);
    slabs->arena = arena;
    slabs->page_count = (uint32_t)config->page_count;
    for (uint32_t page = slabs->page_count; page > 0; page--)
        slabs_pool_page(slabs, page - 1);
    return true;
}

void slabs_destroy(struct slabs *slabs)
{
    for (unsigned id = 1; id <= slabs->last_class; id++)
        free(slabs->classes[id].pages);
    if (slabs->arena)
        munmap(slabs->arena, slabs->page_count * STORE_PAGE_SIZE);
    free(slabs->pages);
}

void slabs_pool_page(struct slabs *slabs, uint32_t page)
{
    pthread_mutex_lock(&slabs->pool_lock);
    slabs->pages[page].next = slabs->pool_first;
    slabs->pool_first = page;
    slabs->pool_count++;
    pthread_mutex_unlock(&slabs->pool_lock);
}

static bool take_from_pool(struct slabs *slabs, uint32_t *page)
{
    if (slabs->pool_count == 0)
        return false;
    pthread_mutex_lock(&slabs->pool_lock);
    bool taken = slabs->pool_count > 0;
    if (taken) {
        *page = slabs->pool_first;
        slabs->pool_first = slabs->pages[*page].next;
        slabs->pool_count--;
    }
    pthread_mutex_unlock(&slabs->pool_lock);
    return taken;
}

bool slabs_shelve_page(struct slabs *slabs)
{
    uint32_t page;
    if (!take_from_pool(slabs, &page))
        return false;
    madvise(slabs_chunk(slabs, page, 0), STORE_PAGE_SIZE, MADV_DONTNEED);
    slabs->pages[page].next = slabs->shelved_first;
    slabs->shelved_first = page;
    slabs->shelved_count++;
    return true;
}

void slabs_unshelve_page(struct slabs *slabs)
{
    uint32_t page = slabs->shelved_first;
    slabs->shelved_first = slabs->pages[page].next;
    slabs->shelved_count--;
    slabs_pool_page(slabs, page);
}

bool slabs_attach_page(struct slabs *slabs, unsigned class_id, uint32_t page)
{
    struct slab_class *class = &slabs->classes[class_id];
    if (class->page_count == class->page_capacity) {
        uint32_t capacity = class->page_capacity * 2 + 8;
        uint32_t *pages = realloc(class->pages, capacity * sizeof *pages);
        if (!pages) {
            slabs_pool_page(slabs, page);
            return false;
        }
        class->pages = pages;
        class->page_capacity = capacity;
    }
    slabs_carve(slabs, class);
    class->pages[class->page_count++] = page;
    class->fresh = (char *)slabs_chunk(slabs, page, 0);
    class->fresh_count = class->chunks_per_page;
    slabs->pages[page].class_id = (uint8_t)class_id;
    return true;
}

void slabs_detach_page(struct slabs *slabs, struct slab_class *class, uint32_t page)
{
    uint32_t index = 0;
    while (class->pages[index] != page)
        index++;
    class->pages[index] = class->pages[--class->page_count];
    slabs->pages[page].class_id = 0;
}

static struct item *take_fresh(struct slab_class *class)
{
    struct item *chunk = (struct item *)class->fresh;
    class->fresh += class->chunk_size;
    class->fresh_count--;
    return chunk;
}

void slabs_carve(struct slabs *slabs, struct slab_class *class)
{
    while (class->fresh_count > 0)
        slabs_give(slabs, class, take_fresh(class));
}

struct item *slabs_take(struct slabs *slabs, unsigned class_id)
{
    struct slab_class *class = &slabs->classes[class_id];
    struct item *chunk = slabs_item(slabs, class->queues[PLACE_FREE].newest);
    if (chunk) {
        slabs_dequeue(slabs, class, chunk);
        return chunk;
    }
    uint32_t page;
    if (class->fresh_count > 0 || (take_from_pool(slabs, &page) && slabs_attach_page(slabs, class_id, page)))
        return take_fresh(class);
    return NULL;
}

void slabs_give(struct slabs *slabs, struct slab_class *class, struct item *chunk)
{
    if (slabs->pages[slabs_page_of(slabs, chunk)].draining)
        chunk->place = PLACE_RETIRED;
    else
        slabs_enqueue(slabs, class, chunk, PLACE_FREE);
}

static item_ref *link_from_newer(struct slabs *slabs, struct slab_class *class, const struct item *item)
{
    return item->newer ? &slabs_item(slabs, item->newer)->older : &class->queues[item->place].newest;
}

static item_ref *link_from_older(struct slabs *slabs, struct slab_class *class, const struct item *item)
{
    return item->older ? &slabs_item(slabs, item->older)->newer : &class->queues[item->place].oldest;
}

void slabs_requeue_copy(struct slabs *slabs, struct slab_class *class, struct item *copy)
{
    *link_from_newer(slabs, class, copy) = slabs_ref(slabs, copy);
    *link_from_older(slabs, class, copy) = slabs_ref(slabs, copy);
}

void slabs_enqueue(struct slabs *slabs, struct slab_class *class, struct item *item, enum item_place place)
{
    item->place = (uint8_t)place;
    item->newer = 0;
    item->older = class->queues[place].newest;
    slabs_requeue_copy(slabs, class, item);
    class->queues[place].count++;
}

void slabs_dequeue(struct slabs *slabs, struct slab_class *class, struct item *item)
{
    *link_from_newer(slabs, class, item) = item->older;
    *link_from_older(slabs, class, item) = item->newer;
    class->queues[item->place].count--;
}
