/* Lets one of many processes that miss the same key compute its value while the others wait for it.
 * A lease only saves work: nothing is wrong if it is lost, or held twice. */
#ifndef SC_STORE_LEASE_H
#define SC_STORE_LEASE_H

#include "lib/memcached/batch.h"
#include "lib/memcached/keys.h"

typedef struct {
    sc_node *node;    /* holds both keys */
    sc_key value_key; /* where the value goes */
    sc_key lease_key; /* of kind SC_KEY_LEASE */
    bool held;
} sc_lease;

/* Says whether the value that arrived will do. The reply lasts until the batch is next used. */
typedef bool (*sc_lease_judge)(void *context, const sc_reply *reply);

/* True if a value arrived that `judge` accepted. Otherwise the caller computes it: it got the lease, or the
 * holder gave up, or `wait_ms` passed, or the server failed. Uses and overwrites `batch`. */
bool sc_lease_await(sc_lease *lease, sc_batch *batch, uint32_t wait_ms, sc_lease_judge judge, void *context);

/* Each ends the wait of the others, and waits for nothing itself. */
void sc_lease_fulfil(sc_lease *lease, sc_batch *batch, sc_text value, uint32_t ttl);
void sc_lease_abandon(sc_lease *lease, sc_batch *batch);

#endif
