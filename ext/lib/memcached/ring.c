/* The arithmetic here is libmemcached's, to the last rounding, so that both clients find the same keys. */
#include "lib/memcached/ring.h"

#include <md5.h>

#include "lib/base/memory.h"
#include "lib/base/reader.h"
#include "lib/memcached/pool_private.h"

enum {
    MOST_SERVERS = 1000,
    MOST_REMEMBERED_RINGS = 64,
    POINTS_PER_SERVER = 160,
    POINTS_PER_DIGEST = 4,
};

typedef struct {
    sc_node *node;
    uint32_t weight;
} member;

typedef struct {
    uint32_t position;
    uint32_t member;
} point;

struct sc_ring {
    size_t owners;
    member *members;
    size_t member_count;
    size_t member_capacity;
    point *points; /* sorted; none under modulo */
    size_t point_count;
    size_t point_capacity;
};

static void hash_md5(sc_text text, uint32_t positions[POINTS_PER_DIGEST])
{
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5_CTX context;
    MD5Init(&context);
    MD5Update(&context, (const uint8_t *)text.data, text.length);
    MD5Final(digest, &context);
    sc_reader reader = {.rest = {(const char *)digest, sizeof(digest)}};
    for (size_t i = 0; i < POINTS_PER_DIGEST; i++) {
        positions[i] = (uint32_t)sc_reader_fixed(&reader, sizeof(uint32_t));
    }
}

/* Jenkins's hash, with the sign extension that libmemcached has on x86. */
static uint32_t hash_one_at_a_time(sc_text text)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        hash += (uint32_t)(signed char)text.data[i];
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    hash += hash << 3;
    hash ^= hash >> 11;
    return hash + (hash << 15);
}

static void add_points(sc_ring *ring, uint32_t index, uint64_t total_weight)
{
    const sc_address *address = &ring->members[index].node->address;
    float share = (float)ring->members[index].weight / (float)total_weight;
    size_t digests = (size_t)(share * POINTS_PER_SERVER / POINTS_PER_DIGEST * (float)ring->member_count);
    ring->points = sc_grow(ring->points, &ring->point_capacity,
                           ring->point_count + digests * POINTS_PER_DIGEST, sizeof(point));
    for (size_t digest = 0; digest < digests; digest++) {
        char label[sizeof(address->name) + sizeof("-18446744073709551615")];
        if (address->port == SC_DEFAULT_PORT || address->port == 0) {
            snprintf(label, sizeof(label), "%s-%zu", address->host, digest);
        } else {
            snprintf(label, sizeof(label), "%s:%u-%zu", address->host, (unsigned)address->port, digest);
        }
        uint32_t positions[POINTS_PER_DIGEST];
        hash_md5(sc_text_of(label), positions);
        for (size_t i = 0; i < POINTS_PER_DIGEST; i++) {
            ring->points[ring->point_count++] = (point){positions[i], index};
        }
    }
}

static int compare_points(const void *left_point, const void *right_point)
{
    const point *left = left_point;
    const point *right = right_point;
    if (left->position != right->position) {
        return left->position < right->position ? -1 : 1;
    }
    return (int)left->member - (int)right->member;
}

static void place_points(sc_ring *ring)
{
    uint64_t total_weight = 0;
    for (size_t i = 0; i < ring->member_count; i++) {
        total_weight += ring->members[i].weight;
    }
    for (uint32_t i = 0; i < ring->member_count; i++) {
        add_points(ring, i, total_weight);
    }
    qsort(ring->points, ring->point_count, sizeof(point), compare_points);
}

static bool add_member(sc_ring *ring, sc_pool *pool, sc_text server, sc_error *error)
{
    sc_address address;
    if (!sc_address_parse(&address, server, error)) {
        return false;
    }
    if (ring->member_count == MOST_SERVERS) {
        SC_ERROR_SET(error, "there are more than %d cache servers", MOST_SERVERS);
        return false;
    }
    bool (*same)(sc_text, sc_text) = address.port == 0 ? sc_text_equal : sc_text_equal_folded;
    for (size_t i = 0; i < ring->member_count; i++) {
        if (same(sc_text_of(sc_node_name(ring->members[i].node)), sc_text_of(address.name))) {
            SC_ERROR_SET(error, "cache server \"%.200s\" is listed twice", address.name);
            return false;
        }
    }
    ring->members = sc_grow(ring->members, &ring->member_capacity, ring->member_count + 1, sizeof(member));
    ring->members[ring->member_count++] = (member){sc_pool_node(pool, &address), address.weight};
    return true;
}

static sc_ring *build(sc_pool *pool, sc_text servers, sc_distribution distribution, sc_error *error)
{
    sc_ring *ring = sc_allocate(sizeof(*ring));
    ring->owners = 1;
    sc_text server;
    while (sc_text_next_item(&servers, ',', &server)) {
        if (!add_member(ring, pool, server, error)) {
            sc_ring_destroy(ring);
            return NULL;
        }
    }
    if (distribution == SC_DISTRIBUTION_KETAMA && ring->member_count > 1) {
        place_points(ring);
    }
    return ring;
}

sc_ring *sc_ring_create(sc_pool *pool, sc_text servers, sc_distribution distribution, sc_error *error)
{
    sc_buffer name = {0};
    sc_buffer_put_number(&name, distribution);
    sc_buffer_append_text(&name, servers);
    sc_ring *ring = sc_map_get(&pool->rings, sc_buffer_text(&name));
    if (ring == NULL && (ring = build(pool, servers, distribution, error)) != NULL) {
        if (pool->rings.count == MOST_REMEMBERED_RINGS) {
            sc_pool_forget_rings(pool);
        }
        sc_map_put(&pool->rings, sc_buffer_text(&name), ring);
    }
    if (ring != NULL) {
        ring->owners++;
    }
    sc_buffer_free(&name);
    return ring;
}

void sc_ring_destroy(sc_ring *ring)
{
    if (ring != NULL && --ring->owners == 0) {
        free(ring->members);
        free(ring->points);
        free(ring);
    }
}

size_t sc_ring_size(const sc_ring *ring)
{
    return ring->member_count;
}

sc_node *sc_ring_node(const sc_ring *ring, size_t index)
{
    return ring->members[index].node;
}

static size_t locate_on_circle(const sc_ring *ring, sc_text key)
{
    uint32_t positions[POINTS_PER_DIGEST];
    hash_md5(key, positions);
    size_t low = 0;
    size_t high = ring->point_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ring->points[middle].position < positions[0]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return ring->points[low < ring->point_count ? low : 0].member;
}

sc_node *sc_ring_locate(const sc_ring *ring, sc_text key)
{
    size_t index =
        ring->point_count > 0 ? locate_on_circle(ring, key) : hash_one_at_a_time(key) % ring->member_count;
    return ring->members[index].node;
}
