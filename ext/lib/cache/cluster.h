/* A worker's way to the cache servers. */
#ifndef SC_CACHE_CLUSTER_H
#define SC_CACHE_CLUSTER_H

#include "lib/cache/host.h"
#include "lib/clocks/clocks.h"
#include "lib/memcached/ring.h"

typedef struct {
    sc_pool *pool;
    sc_ring *ring; /* NULL while no server is named */
    sc_clocks *clocks;
    sc_host host;
    const char *key_namespace;
    uint32_t lease_ms;
    uint32_t catalog_ttl; /* of records and profiles */
    bool requires_follower;
} sc_cluster;

/* Whether no rows may be served or stored, by the latest reading. */
static inline bool sc_cluster_is_halted(const sc_cluster *cluster)
{
    sc_clock_state state = sc_clocks_state(cluster->clocks);
    return state.is_paused || state.has_conflict || (cluster->requires_follower && !state.has_follower);
}

#endif
