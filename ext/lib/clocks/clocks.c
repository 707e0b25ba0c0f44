/* Which servers keep the clocks, and under which keys. */
#include "lib/clocks/clocks_private.h"

#include <assert.h>
#include <sodium.h>

#include "lib/base/memory.h"
#include "lib/memcached/ring.h"

sc_clocks *sc_clocks_create(sc_pool *pool)
{
    if (sodium_init() < 0) {
        abort(); /* it fails only if a mutex does */
    }
    sc_clocks *clocks = sc_allocate(sizeof(*clocks));
    clocks->pool = pool;
    clocks->batch = sc_batch_create(pool);
    return clocks;
}

static void free_server(void *value)
{
    sc_clock_server *server = value;
    sc_changes_free(&server->debt);
    free(server);
}

void sc_clocks_destroy(sc_clocks *clocks)
{
    if (clocks != NULL) {
        sc_map_free(&clocks->known_servers, free_server);
        sc_batch_destroy(clocks->batch);
        free(clocks->key_namespace);
        free(clocks);
    }
}

static sc_clock_server *server_at(sc_clocks *clocks, sc_node *node)
{
    sc_buffer name = {0};
    sc_buffer_printf(&name, "%s %s", clocks->key_namespace, sc_node_name(node));
    sc_clock_server *server = sc_map_get(&clocks->known_servers, sc_buffer_text(&name));
    if (server == NULL) {
        server = sc_allocate(sizeof(*server));
        sc_map_put(&clocks->known_servers, sc_buffer_text(&name), server);
    }
    server->node = node;
    sc_buffer_free(&name);
    return server;
}

void sc_clocks_configure(sc_clocks *clocks, const sc_clock_settings *settings)
{
    if (sc_clocks_owe(clocks)) {
        sc_clocks_exchange(clocks, NULL, NULL, NULL); /* these servers may not be spoken to again */
    }
    free(clocks->key_namespace);
    clocks->key_namespace = sc_text_copy(sc_text_of(settings->key_namespace));
    clocks->ignores_journals = settings->ignores_journals;
    clocks->log = settings->log;
    clocks->ticked = 0;
    clocks->server_count = 0;

    sc_text named = sc_text_of(settings->clock_servers != NULL ? settings->clock_servers : "");
    sc_text rest = named;
    sc_text item;
    sc_text list = sc_text_next_item(&rest, ',', &item) ? named : sc_text_of(settings->servers);
    sc_error error;
    sc_ring *ring = sc_ring_create(clocks->pool, list, SC_DISTRIBUTION_MODULO, &error);
    if (ring != NULL) {
        for (size_t i = 0; i < SC_CLOCK_SERVERS && i < sc_ring_size(ring); i++) {
            clocks->servers[clocks->server_count++] = server_at(clocks, sc_ring_node(ring, i));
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
    return clocks->servers[index]->node;
}

bool sc_clocks_are_local(const sc_clocks *clocks)
{
    sc_place farthest = SC_PLACE_UNKNOWN;
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_place place = sc_node_place(clocks->servers[i]->node);
        farthest = place > farthest ? place : farthest;
    }
    return farthest == SC_PLACE_LOOPBACK;
}

bool sc_clocks_has_journals(const sc_clocks *clocks, size_t server)
{
    const sc_clock_server *keeper = clocks->servers[server];
    return !clocks->ignores_journals &&
           !(keeper->lacks_journals && keeper->breaks == sc_node_breaks(keeper->node));
}

void sc_clocks_key(const sc_clocks *clocks, const char *kind, sc_text name, sc_key *key)
{
    sc_key_from_name(key, clocks->key_namespace, kind, name);
}

sc_journal sc_clocks_journal(const sc_clocks *clocks, size_t server, const sc_key *key)
{
    return (sc_journal){clocks->servers[server]->node, sc_key_text(key), clocks->server_count == 1};
}

bool sc_clocks_owe(const sc_clocks *clocks)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (clocks->servers[i]->debt.count > 0) {
            return true;
        }
    }
    return false;
}
