#include "lib/base/arena.h"

#include "lib/base/memory.h"

enum {
    CHUNK_SIZE = 4000,
};

struct sc_arena_chunk {
    sc_arena_chunk *next;
    uint64_t room[];
};

void *sc_arena_allocate(sc_arena *arena, size_t size)
{
    size = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    if (arena->chunks == NULL || size > arena->unused_size) {
        arena->unused_size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        sc_arena_chunk *chunk = sc_allocate(sizeof(sc_arena_chunk) + arena->unused_size);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->unused = (char *)chunk->room;
    }
    void *block = arena->unused;
    arena->unused += size;
    arena->unused_size -= size;
    return block;
}

sc_text sc_arena_copy(sc_arena *arena, sc_text text)
{
    char *copy = sc_arena_allocate(arena, text.length);
    return (sc_text){text.length > 0 ? memcpy(copy, text.data, text.length) : copy, text.length};
}

void sc_arena_free(sc_arena *arena)
{
    for (sc_arena_chunk *chunk = arena->chunks, *next; chunk != NULL; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (sc_arena){0};
}
