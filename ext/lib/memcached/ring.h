/* Which server holds a key, exactly as php-memcached decides it. */
#ifndef SC_MEMCACHED_RING_H
#define SC_MEMCACHED_RING_H

#include "lib/memcached/pool.h"

typedef struct sc_ring sc_ring;

typedef enum {
    SC_DISTRIBUTION_KETAMA,
    SC_DISTRIBUTION_MODULO,
} sc_distribution;

/* `servers` is a comma-separated list of addresses (address.h); it may be
 * empty. NULL, with the cause, if it is malformed or names a server twice. Nothing is resolved or connected
 * yet. The pool remembers its latest rings, so asking for the same one again is cheap. */
sc_ring *sc_ring_create(sc_pool *pool, sc_text servers, sc_distribution distribution, sc_error *error);
void sc_ring_destroy(sc_ring *ring);

size_t sc_ring_size(const sc_ring *ring);
sc_node *sc_ring_node(const sc_ring *ring, size_t index);  /* in the order of the list */
sc_node *sc_ring_locate(const sc_ring *ring, sc_text key); /* the ring must not be empty */

#endif
