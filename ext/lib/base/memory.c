#include "lib/base/memory.h"

#include <stdio.h>

static void *or_abort(void *block)
{
    if (block == NULL) {
        (void)fputs("selectcache: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *sc_allocate(size_t size)
{
    return or_abort(calloc(1, size > 0 ? size : 1));
}

void *sc_reallocate(void *block, size_t size)
{
    return or_abort(realloc(block, size > 0 ? size : 1));
}

void *sc_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity && items != NULL) {
        return items;
    }
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = doubled > needed ? doubled : needed;
    return or_abort(reallocarray(items, *capacity, item_size));
}
