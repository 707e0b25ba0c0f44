/* Which servers keep the clocks. */
#include <assert.h>
#include <sodium.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/clocks/trip.h"
#include "lib/memcached/ring.h"

sc_clocks *sc_clocks_create(sc_pool *pool)
{
    if (sodium_init() < 0) {
        abort(); /* it fails only if a mutex does */
    }
    sc_clocks *clocks = sc_allocate(sizeof(*clocks));
    clocks->pool = pool;
    clocks->batch = sc_batch_create(pool);
    clocks->hurried = sc_batch_create(pool);
    clocks->ahead = sc_batch_create(pool);
    return clocks;
}

/* What is still owed after a last try stays with the host. */
static void leave_servers(sc_clocks *clocks)
{
    sc_trip_collect(clocks);
    if (sc_clocks_owe(clocks)) {
        sc_trip_run(clocks, &(sc_trip){0});
    }
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_log_copy_free(&clocks->servers[i].log);
        sc_token_copy_free(&clocks->servers[i].tokens);
    }
    free(clocks->key_namespace);
    sc_buffer_free(&clocks->reply);
    *clocks = (sc_clocks){.pool = clocks->pool,
                          .batch = clocks->batch,
                          .hurried = clocks->hurried,
                          .ahead = clocks->ahead,
                          .reuse = clocks->reuse};
}

void sc_clocks_destroy(sc_clocks *clocks)
{
    leave_servers(clocks);
    sc_batch_destroy(clocks->batch);
    sc_batch_destroy(clocks->hurried);
    sc_batch_destroy(clocks->ahead);
    free(clocks);
}

static uint64_t hash_of(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

static void add_server(sc_clocks *clocks, sc_node *node)
{
    sc_board *board = sc_pool_board(clocks->pool);
    sc_clock_server *server = &clocks->servers[clocks->server_count++];
    uint64_t key = hash_of(sc_node_name(node), hash_of(clocks->key_namespace, 0));
    _Atomic uint64_t *cell = sc_board_cell(board, key);
    server->node = node;
    server->debts =
        (sc_debts){sc_board_feed(board, SC_BOARD_DEBTS), cell != NULL ? cell : &server->unshared_debts};
    clocks->board_key = XXH3_64bits_withSeed(&key, sizeof(key), clocks->board_key);
}

void sc_clocks_configure(sc_clocks *clocks, const sc_clock_settings *settings)
{
    leave_servers(clocks);
    sc_clocks_end_reuse(clocks);
    clocks->key_namespace = sc_text_copy(sc_text_of(settings->key_namespace));
    clocks->log = settings->log;

    sc_text named = sc_text_of(settings->clock_servers != NULL ? settings->clock_servers : "");
    sc_text rest = named;
    sc_text item;
    sc_text list = sc_text_next_item(&rest, ',', &item) ? named : sc_text_of(settings->servers);
    sc_error error;
    sc_ring *ring = sc_ring_create(clocks->pool, list, SC_DISTRIBUTION_MODULO, &error);
    if (ring != NULL) {
        for (size_t i = 0; i < SC_CLOCK_SERVERS && i < sc_ring_size(ring); i++) {
            add_server(clocks, sc_ring_node(ring, i));
        }
        sc_ring_destroy(ring);
    }
}

size_t sc_clocks_server_count(const sc_clocks *clocks)
{
    return clocks->server_count;
}

sc_node *sc_clocks_server(const sc_clocks *clocks, size_t index)
{
    assert(index < clocks->server_count);
    return clocks->servers[index].node;
}

bool sc_clocks_are_local(const sc_clocks *clocks)
{
    sc_place farthest = SC_PLACE_UNKNOWN;
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_place place = sc_node_place(clocks->servers[i].node);
        farthest = place > farthest ? place : farthest;
    }
    return farthest == SC_PLACE_LOOPBACK;
}

bool sc_clocks_use_tokens(const sc_clocks *clocks)
{
    return clocks->servers[0].uses_tokens || clocks->servers[1].uses_tokens;
}
