/* Lets one of many processes that miss the same key compute its value while the others wait for it.
 * A lease only saves work: nothing is wrong if it is lost, or held twice. */
#ifndef SC_CACHE_LEASE_H
#define SC_CACHE_LEASE_H

#include "lib/memcached/batch.h"
#include "lib/memcached/keys.h"

typedef struct {
    sc_pool *pool;
    sc_node *node;    /* holds both keys */
    sc_key value_key; /* where the value goes */
    sc_key lease_key; /* of kind SC_KEY_LEASE */
    bool held;
} sc_lease;

typedef struct {
    /* Whether the value that arrived will do. The reply lasts until the batch is next used. */
    bool (*accepts)(void *context, const sc_reply *reply);
    /* Whether a holder that left this label is worth waiting for. NULL if any is. */
    bool (*awaits)(void *context, sc_text label);
    void *context;
    sc_text label; /* to leave with the lease */
    sc_moment deadline;
} sc_lease_terms;

typedef enum {
    SC_LEASE_ACCEPTED,
    /* The caller computes the value: it got the lease, or the holder gave up or is this very thread, or the
     * deadline passed, or the caller may not sleep, or the server failed. */
    SC_LEASE_COMPUTE,
    SC_LEASE_DECLINED, /* by `awaits` */
} sc_lease_status;

/* Uses and overwrites `batch`. */
sc_lease_status sc_lease_await(sc_lease *lease, sc_batch *batch, const sc_lease_terms *terms);

/* Each ends the wait of the others, and waits for nothing itself. */
void sc_lease_fulfil(sc_lease *lease, sc_batch *batch, sc_text value, uint32_t ttl);
void sc_lease_abandon(sc_lease *lease, sc_batch *batch);

#endif
