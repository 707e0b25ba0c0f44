/* Many small allocations that are freed at once. A zeroed one is empty and ready. */
#ifndef SC_BASE_ARENA_H
#define SC_BASE_ARENA_H

#include "lib/base/text.h"

typedef struct sc_arena_chunk sc_arena_chunk;

typedef struct {
    sc_arena_chunk *chunks;
    char *unused;
    size_t unused_size;
} sc_arena;

/* Zeroed, and aligned for pointers and 64-bit numbers. */
void *sc_arena_allocate(sc_arena *arena, size_t size);
sc_text sc_arena_copy(sc_arena *arena, sc_text text);
void sc_arena_free(sc_arena *arena);

#endif
