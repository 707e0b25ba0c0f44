/* Size classes, the page pool and the queues of chunks. See slabs.h for the design. */
#include "slabs.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#define STEPS_PER_COARSE_CLASS 4
/* On average a class strands half a page, so that is what opening one has to save. */
#define WASTE_TO_OPEN ((int64_t)STORE_PAGE_SIZE / 2)

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void add_class(struct slabs *slabs, size_t size, bool coarse)
{
    size_t unit = (size_t)1 << slabs->unit_shift;
    size_t per_page = STORE_PAGE_SIZE / round_up(size, unit);
    /* Whatever would be left over at the end of a page may as well be part of the chunks. */
    size_t chunk_size = STORE_PAGE_SIZE / per_page / unit * unit;

    if (chunk_size > slabs->classes[slabs->last_class].chunk_size)
        slabs->last_class++;
    struct slab_class *class = &slabs->classes[slabs->last_class];
    class->chunk_size = (uint32_t)chunk_size;
    class->chunks_per_page = (uint32_t)per_page;
    class->coarse |= coarse;
}

static void plan_classes(struct slabs *slabs, const struct store_config *config)
{
    size_t unit = (size_t)1 << slabs->unit_shift;
    size_t size = round_up(ITEM_HEADER_SIZE + config->smallest_payload, unit);
    /* A small factor needs all the class numbers for its coarse classes. */
    double coarse_count = log((double)STORE_PAGE_SIZE / (double)size) / log(config->growth_factor);
    size_t steps = STEPS_PER_COARSE_CLASS;
    while (steps > 1 && coarse_count * (double)steps >= SLABS_CLASS_LIMIT)
        steps--;

    add_class(slabs, size, true);
    while (size < STORE_PAGE_SIZE / 2 && slabs->last_class + steps + 1 < SLABS_CLASS_LIMIT) {
        size_t next =
            round_up((size_t)fmin((double)size * config->growth_factor, STORE_PAGE_SIZE / 2.0), unit);
        if (next == size)
            next += unit;
        for (size_t step = 1; step <= steps; step++)
            add_class(slabs, size + (next - size) * step / steps, step == steps);
        size = next;
    }
    add_class(slabs, STORE_PAGE_SIZE, true);

    unsigned class_id = 1;
    for (size_t index = 0; index < sizeof slabs->class_by_size; index++) {
        while (slabs->classes[class_id].chunk_size < index * SLABS_LOOKUP_STEP)
            class_id++;
        slabs->class_by_size[index] = (uint8_t)class_id;
    }
}

bool slabs_init(struct slabs *slabs, const struct store_config *config)
{
    size_t bytes = config->page_count * STORE_PAGE_SIZE;
    slabs->unit_shift = 3;
    while (bytes >> slabs->unit_shift >= UINT32_MAX)
        slabs->unit_shift++;
    plan_classes(slabs, config);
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

static unsigned tightest_class(const struct slabs *slabs, size_t size)
{
    size_t listed = size < SLABS_LOOKUP_MAX ? size : SLABS_LOOKUP_MAX;
    unsigned id = slabs->class_by_size[(listed + SLABS_LOOKUP_STEP - 1) / SLABS_LOOKUP_STEP];
    while (id < slabs->last_class && slabs->classes[id].chunk_size < size)
        id++;
    return id;
}

unsigned slabs_choose_class(struct slabs *slabs, size_t size)
{
    unsigned tightest = tightest_class(slabs, size);
    if (slabs->classes[tightest].page_count > 0 || slabs->classes[tightest].waste > WASTE_TO_OPEN)
        return tightest;

    unsigned id = tightest;
    while (slabs->classes[id].page_count == 0 && !slabs->classes[id].coarse)
        id++;
    if (slabs->pool_count > 0)
        return id;
    /* Opening a class would now cost a page of other items, so a larger chunk is the lesser evil. */
    for (unsigned larger = id; larger <= slabs->last_class; larger++) {
        const struct slab_class *class = &slabs->classes[larger];
        if (class->page_count > 0 && class->chunk_size - slabs->classes[id].chunk_size < WASTE_TO_OPEN / 4)
            return larger;
    }
    return id;
}

void slabs_note_fit(struct slabs *slabs, unsigned class_id, size_t size, int direction)
{
    struct slab_class *tightest = &slabs->classes[tightest_class(slabs, size)];
    int64_t waste = slabs->classes[class_id].chunk_size - tightest->chunk_size;
    if (waste > 0)
        tightest->waste += direction * waste;
}

void slabs_pool_page(struct slabs *slabs, uint32_t page)
{
    pthread_mutex_lock(&slabs->pool_lock);
    slabs->pages[page].next = slabs->pool_first;
    slabs->pool_first = page;
    slabs->pool_count++;
    pthread_mutex_unlock(&slabs->pool_lock);
}

static bool grow_from_pool(struct slabs *slabs, unsigned class_id)
{
    if (slabs->pool_count == 0)
        return false;
    pthread_mutex_lock(&slabs->pool_lock);
    uint32_t page = slabs->pool_first;
    bool grown = slabs->pool_count > 0 && slabs_attach_page(slabs, class_id, page);
    if (grown) {
        slabs->pool_first = slabs->pages[page].next;
        slabs->pool_count--;
    }
    pthread_mutex_unlock(&slabs->pool_lock);
    return grown;
}

bool slabs_attach_page(struct slabs *slabs, unsigned class_id, uint32_t page)
{
    struct slab_class *class = &slabs->classes[class_id];
    if (class->page_count == class->page_capacity) {
        uint32_t capacity = class->page_capacity * 2 + 8;
        uint32_t *pages = realloc(class->pages, capacity * sizeof *pages);
        if (!pages)
            return false;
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
    return class->fresh_count > 0 || grow_from_pool(slabs, class_id) ? take_fresh(class) : NULL;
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
