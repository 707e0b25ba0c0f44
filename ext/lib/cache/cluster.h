/* A worker's way to the cache servers. */
#ifndef SC_CACHE_CLUSTER_H
#define SC_CACHE_CLUSTER_H

#include "lib/clocks/readings.h"
#include "lib/memcached/ring.h"

typedef struct {
    sc_pool *pool;
    sc_ring *ring; /* NULL while no server is named */
    sc_clocks *clocks;
    sc_readings *readings;
    const char *key_namespace;
    uint32_t lease_ms;
    uint32_t catalog_ttl; /* of records and profiles */
} sc_cluster;

/* Ticks whole clocks and waits. False if no server confirmed. */
bool sc_cluster_tick(const sc_cluster *cluster, sc_text clocks);

/* Puts up or takes down the sign of a pause. False unless every clock server confirmed. */
bool sc_cluster_set_paused(const sc_cluster *cluster, bool paused);

typedef struct {
    bool answers, keeps_journals;
    bool is_paused, has_follower; /* these mean something only on a clock server */
} sc_server_signs;

sc_server_signs sc_cluster_examine(const sc_cluster *cluster, sc_node *node);

/* Whether a write to one of the clocks' tables may have committed, and be neither announced nor ticked. */
bool sc_cluster_may_hide_write(const sc_cluster *cluster, sc_text clocks);

#endif
