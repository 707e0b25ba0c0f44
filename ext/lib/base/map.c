#include "lib/base/map.h"

#define XXH_INLINE_ALL /* a warm page spends much of its time here */
#include <xxhash.h>

#include "lib/base/memory.h"

struct sc_map_node {
    sc_map_node *next;
    void *value;
    uint64_t hash;
    size_t length;
    char key[];
};

static sc_text key_of(const sc_map_node *node)
{
    return (sc_text){node->key, node->length};
}

/* The link that points to the key's node, or the NULL that ends its chain. */
static sc_map_node **link_to(const sc_map *map, sc_text key, uint64_t hash)
{
    sc_map_node **link = &map->buckets[hash & (map->bucket_count - 1)];
    while (*link != NULL && ((*link)->hash != hash || !sc_text_equal(key_of(*link), key))) {
        link = &(*link)->next;
    }
    return link;
}

static void double_buckets(sc_map *map)
{
    size_t count = map->bucket_count > 0 ? map->bucket_count * 2 : 16;
    sc_map_node **buckets = sc_allocate(count * sizeof(void *));
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (sc_map_node *node = map->buckets[i], *next; node != NULL; node = next) {
            next = node->next;
            node->next = buckets[node->hash & (count - 1)];
            buckets[node->hash & (count - 1)] = node;
        }
    }
    free(map->buckets);
    map->buckets = buckets;
    map->bucket_count = count;
}

void *sc_map_get(const sc_map *map, sc_text key)
{
    if (map->count == 0) {
        return NULL;
    }
    const sc_map_node *node = *link_to(map, key, XXH3_64bits(key.data, key.length));
    return node != NULL ? node->value : NULL;
}

uint64_t sc_map_hash(sc_text key)
{
    return XXH3_64bits(key.data, key.length);
}

void *sc_map_get_by_hash(const sc_map *map, uint64_t hash)
{
    const sc_map_node *node = map->count > 0 ? map->buckets[hash & (map->bucket_count - 1)] : NULL;
    while (node != NULL && node->hash != hash) {
        node = node->next;
    }
    return node != NULL ? node->value : NULL;
}

sc_text sc_map_put(sc_map *map, sc_text key, void *value)
{
    if (map->count >= map->bucket_count) {
        double_buckets(map);
    }
    uint64_t hash = XXH3_64bits(key.data, key.length);
    sc_map_node **link = link_to(map, key, hash);
    if (*link == NULL) {
        *link = sc_allocate(sizeof(sc_map_node) + key.length);
        (*link)->hash = hash;
        (*link)->length = key.length;
        if (key.length > 0) {
            memcpy((*link)->key, key.data, key.length);
        }
        map->count++;
    }
    (*link)->value = value;
    return key_of(*link);
}

void *sc_map_remove(sc_map *map, sc_text key)
{
    if (map->count == 0) {
        return NULL;
    }
    sc_map_node **link = link_to(map, key, XXH3_64bits(key.data, key.length));
    sc_map_node *node = *link;
    if (node == NULL) {
        return NULL;
    }
    void *value = node->value;
    *link = node->next;
    map->count--;
    free(node);
    return value;
}

void sc_map_each(const sc_map *map, void (*visit)(void *context, sc_text key, void *value), void *context)
{
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (const sc_map_node *node = map->buckets[i]; node != NULL; node = node->next) {
            visit(context, key_of(node), node->value);
        }
    }
}

void sc_map_free(sc_map *map, void (*release)(void *value))
{
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (sc_map_node *node = map->buckets[i], *next; node != NULL; node = next) {
            next = node->next;
            if (release != NULL) {
                release(node->value);
            }
            free(node);
        }
    }
    free(map->buckets);
    *map = (sc_map){0};
}
