/* Allocation that cannot fail: like PHP's own persistent allocator, it ends the process when memory is out.
 * Sizes that come from a socket must be bounded before they get here. Release with free(). */
#ifndef SC_BASE_MEMORY_H
#define SC_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define SC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. */
void *sc_allocate(size_t size);
void *sc_reallocate(void *block, size_t size);

/* Returns `items`, moved if need be so that it has room for `needed` of them; updates `capacity`. */
void *sc_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
