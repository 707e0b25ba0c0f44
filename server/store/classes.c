/* The sizes of the classes, and which one an item goes to. See slabs.h for the design. */
#include <math.h>

#include "slabs.h"

#define STEPS_PER_COARSE_CLASS 4
/* Large items are usually few, so from this size on coarse classes are this many factors apart. */
#define SPARSE_FROM 8192
#define SPARSE_STRIDE 2
/* On average a class strands half a page, so opening one has to save as much. */
#define SAVING_TO_OPEN ((int64_t)STORE_PAGE_SIZE / 2)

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
    unsigned sparse_steps = 0;
    while (size < STORE_PAGE_SIZE / 2 && slabs->last_class + steps + 1 < SLABS_CLASS_LIMIT) {
        size_t next =
            round_up((size_t)fmin((double)size * config->growth_factor, STORE_PAGE_SIZE / 2.0), unit);
        if (next == size)
            next += unit;
        bool coarse =
            next < SPARSE_FROM || next == STORE_PAGE_SIZE / 2 || ++sparse_steps % SPARSE_STRIDE == 0;
        for (size_t step = 1; step <= steps; step++)
            add_class(slabs, size + (next - size) * step / steps, coarse && step == steps);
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

static bool is_open(const struct slab_class *class)
{
    return class->page_count > 0 && !class->closing;
}

/* The items in larger classes that would come to this one. */
static int64_t potential_items(const struct slabs *slabs, unsigned class_id)
{
    int64_t count = slabs->classes[class_id].guests;
    for (unsigned id = class_id - 1; id > 0 && !is_open(&slabs->classes[id]); id--)
        count += slabs->classes[id].guests;
    return count;
}

/* The next larger open class, unless its chunks are absurdly large for these items; then 0. */
static unsigned next_open(const struct slabs *slabs, unsigned class_id)
{
    for (unsigned id = class_id + 1; id <= slabs->last_class; id++) {
        if (slabs->classes[id].chunk_size - slabs->classes[class_id].chunk_size > SAVING_TO_OPEN / 4)
            break;
        if (is_open(&slabs->classes[id]))
            return id;
    }
    return 0;
}

/* The class that takes the items of a closed one. */
static unsigned host_of(const struct slabs *slabs, unsigned class_id)
{
    unsigned host = class_id;
    while (!is_open(&slabs->classes[host]) && !slabs->classes[host].coarse)
        host++;
    if (is_open(&slabs->classes[host]) || slabs->pool_count > 0)
        return host;
    unsigned larger = next_open(slabs, host);
    return larger ? larger : host;
}

unsigned slabs_choose_class(struct slabs *slabs, size_t size)
{
    unsigned tightest = tightest_class(slabs, size);
    /* The very first item opens its own class, so a cache with one kind of item wastes nothing. */
    if (is_open(&slabs->classes[tightest]) || slabs->pool_count == slabs->page_count)
        return tightest;
    unsigned host = host_of(slabs, tightest);
    int64_t waste_each = slabs->classes[host].chunk_size - slabs->classes[tightest].chunk_size;
    return potential_items(slabs, tightest) * waste_each > SAVING_TO_OPEN ? tightest : host;
}

bool slabs_should_close(const struct slabs *slabs, unsigned class_id)
{
    const struct slab_class *class = &slabs->classes[class_id];
    unsigned host = class->page_count == 1 ? next_open(slabs, class_id) : 0;
    int64_t items = (int64_t)(class->chunks_per_page - slabs_unused_chunks(class));
    return host &&
           (items + potential_items(slabs, class_id)) * slabs->classes[host].chunk_size <= SAVING_TO_OPEN;
}

void slabs_note_fit(struct slabs *slabs, unsigned class_id, size_t size, int direction)
{
    unsigned tightest = tightest_class(slabs, size);
    if (tightest != class_id)
        slabs->classes[tightest].guests += direction;
}
