/* A hash map from bytes to pointers. It copies its keys and does not own its values. A zeroed one is empty.
 */
#ifndef SC_BASE_MAP_H
#define SC_BASE_MAP_H

#include "lib/base/text.h"

typedef struct sc_map_node sc_map_node;

typedef struct {
    sc_map_node **buckets;
    size_t bucket_count;
    size_t count;
} sc_map;

/* NULL when the key is absent. */
void *sc_map_get(const sc_map *map, sc_text key);

/* For a caller that has only the hash of a key, and can tell whether the value is the one that it wants. */
uint64_t sc_map_hash(sc_text key);
void *sc_map_get_by_hash(const sc_map *map, uint64_t hash);

/* `value` must not be NULL; it replaces any other. Returns the map's copy of the key, valid until it is
 * removed. */
sc_text sc_map_put(sc_map *map, sc_text key, void *value);

/* Returns the value that the key had, or NULL. */
void *sc_map_remove(sc_map *map, sc_text key);

/* Calls `visit` for every pair, in no particular order. It must not change the map. */
void sc_map_each(const sc_map *map, void (*visit)(void *context, sc_text key, void *value), void *context);

/* Leaves the map empty and ready, passing each value to `release` unless that is NULL. */
void sc_map_free(sc_map *map, void (*release)(void *value));

#endif
