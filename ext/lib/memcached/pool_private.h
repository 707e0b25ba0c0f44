/* What rings and batches need of their pool. */
#ifndef SC_MEMCACHED_POOL_PRIVATE_H
#define SC_MEMCACHED_POOL_PRIVATE_H

#include <sys/types.h>

#include "lib/base/map.h"
#include "lib/memcached/round.h"
#include "lib/memcached/upkeep.h"

struct sc_pool {
    sc_node_shared shared;
    sc_map nodes; /* by label */
    sc_map rings; /* by distribution and list */
    pid_t owner;  /* of the connections */
    sc_round round;
};

/* The address's node, created if it is new. */
sc_node *sc_pool_node(sc_pool *pool, const sc_address *address);

void sc_pool_forget_rings(sc_pool *pool);

/* Lets each node probe its server. The pool must be claimed, and its round empty. */
void sc_pool_probe(sc_pool *pool);

#endif
