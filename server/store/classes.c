/* The sizes of the classes, and which one an item goes to. See slabs.h for the design. */
#include <math.h>

#include "slabs.h"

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

void slabs_plan_classes(struct slabs *slabs, const struct store_config *config)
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
    /* The very first item opens its own class, so a cache with one kind of item wastes nothing. */
    if (slabs->classes[tightest].page_count > 0 || slabs->classes[tightest].waste > WASTE_TO_OPEN ||
        slabs->pool_count == slabs->page_count)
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
