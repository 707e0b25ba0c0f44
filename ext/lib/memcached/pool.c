#include "lib/memcached/pool_private.h"

#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/memcached/ring.h"

static const sc_moment TIMEOUT_UNTIL_CONFIGURED = SC_SECOND;

sc_pool *sc_pool_create(const sc_transport *transport)
{
    sc_pool *pool = sc_allocate(sizeof(*pool));
    pool->shared.transport = pool->round.transport = transport;
    pool->shared.timeout = TIMEOUT_UNTIL_CONFIGURED;
    pool->shared.credentials = sc_text_copy(SC_TEXT(""));
    pool->owner = getpid();
    return pool;
}

static void hang_up(void *context, sc_text name, void *node)
{
    (void)context;
    (void)name;
    sc_node_hang_up(node, SC_REPLY_RESET);
}

static void hang_up_if_encrypted(void *context, sc_text name, void *node)
{
    if (((sc_node *)node)->address.tls) {
        hang_up(context, name, node);
    }
}

void sc_pool_configure(sc_pool *pool, const sc_pool_settings *settings)
{
    pool->shared.timeout = settings->timeout_ms * SC_MILLISECOND;
    pool->shared.log = settings->log;
    const char *credentials = settings->credentials != NULL ? settings->credentials : "";
    if (strcmp(credentials, pool->shared.credentials) != 0) {
        free(pool->shared.credentials);
        pool->shared.credentials = sc_text_copy(sc_text_of(credentials));
        sc_map_each(&pool->nodes, hang_up, NULL);
    }
    if (sc_trust_configure(&pool->shared.trust, &settings->tls)) {
        sc_map_each(&pool->nodes, hang_up_if_encrypted, NULL);
    }
}

sc_pool_counters sc_pool_count(const sc_pool *pool)
{
    return pool->shared.counters;
}

pid_t sc_pool_owner(const sc_pool *pool)
{
    return pool->owner;
}

sc_board *sc_pool_board(const sc_pool *pool)
{
    return pool->shared.transport->board;
}

sc_moment sc_pool_now(const sc_pool *pool)
{
    return sc_transport_now(pool->shared.transport);
}

bool sc_pool_may_sleep(const sc_pool *pool)
{
    const sc_transport *transport = pool->shared.transport;
    return transport->may_sleep == NULL || transport->may_sleep(transport->context);
}

void sc_pool_sleep(const sc_pool *pool, sc_moment duration)
{
    const sc_transport *transport = pool->shared.transport;
    transport->sleep(transport->context, duration);
}

uint64_t sc_pool_process(const sc_pool *pool)
{
    const sc_transport *transport = pool->shared.transport;
    return transport->process != NULL ? transport->process(transport->context) : 0;
}

bool sc_pool_is_running(const sc_pool *pool, uint64_t process)
{
    const sc_transport *transport = pool->shared.transport;
    return transport->is_running == NULL || transport->is_running(transport->context, process);
}

sc_node *sc_pool_node(sc_pool *pool, const sc_address *address)
{
    sc_address_label label = sc_address_label_of(address);
    sc_node *node = sc_map_get(&pool->nodes, sc_text_of(label.text));
    if (node == NULL) {
        node = sc_node_create(&pool->shared, address);
        sc_map_put(&pool->nodes, sc_text_of(label.text), node);
    }
    return node;
}

void sc_pool_claim(sc_pool *pool)
{
    pid_t self = getpid();
    if (pool->owner != self) {
        pool->owner = self;
        sc_map_each(&pool->nodes, hang_up, NULL);
    }
}

static void probe(void *context, sc_text name, void *node)
{
    (void)context;
    (void)name;
    sc_node_probe(node);
}

void sc_pool_probe(sc_pool *pool)
{
    sc_map_each(&pool->nodes, probe, NULL);
}

static void attend(void *pool, sc_text name, void *node)
{
    (void)name;
    if (((sc_node *)node)->speculative) {
        sc_pool_claim(pool);
        sc_node_attend(node);
    }
}

void sc_pool_attend(sc_pool *pool)
{
    sc_map_each(&pool->nodes, attend, pool);
}

static void release_ring(void *ring)
{
    sc_ring_destroy(ring);
}

void sc_pool_forget_rings(sc_pool *pool)
{
    sc_map_free(&pool->rings, release_ring);
}

static void join_round(void *round, sc_text name, void *node)
{
    (void)name;
    if (!sc_node_is_idle(node)) {
        sc_round_join(round, node)->open = true;
    }
}

static void destroy_node(void *node)
{
    sc_node_destroy(node);
}

void sc_pool_destroy(sc_pool *pool)
{
    if (pool == NULL) {
        return;
    }
    /* Closing a socket with replies unread resets it, and the server may then drop requests that it has not
     * read. */
    sc_pool_claim(pool);
    pool->shared.log = NULL;
    sc_map_each(&pool->nodes, join_round, &pool->round);
    pool->round.answered = true;
    sc_round_run(&pool->round, SC_ROUND_ANSWERED);

    sc_pool_forget_rings(pool);
    sc_map_free(&pool->nodes, destroy_node);
    sc_round_free(&pool->round);
    sc_trust_free(&pool->shared.trust);
    free(pool->shared.credentials);
    free(pool);
}
