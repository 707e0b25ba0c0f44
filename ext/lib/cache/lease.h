/* Lets one of many workers that miss the same key compute its value while the others wait for it. A lease
 * only saves work: nothing is wrong if it is lost, or held twice.
 *
 * It lies on the value's cache server, or on the host's board, and names its holder. Nobody waits for a
 * holder of their own host that has died or is stopped, and selectcached drops a lease with its holder's
 * connection. A holder that stores nothing leaves a *waiver*, under which all compute at once until one does
 * store. */
#ifndef SC_CACHE_LEASE_H
#define SC_CACHE_LEASE_H

#include "lib/memcached/batch.h"
#include "lib/memcached/keys.h"

typedef enum {
    SC_LEASE_UNSOUGHT,
    SC_LEASE_UNKNOWN, /* the server did not say, or the holder has just let go */
    SC_LEASE_TAKEN,   /* by another */
    SC_LEASE_HELD,
    SC_LEASE_WAIVED,
} sc_lease_state;

/* The caller fills in the first group, and leaves the rest zeroed. */
typedef struct {
    sc_pool *pool;
    const char *key_namespace;
    uint32_t milliseconds; /* for which it lasts */
    sc_key key;            /* of kind SC_KEY_LEASE */
    sc_node *node;         /* holds both keys. NULL for the board, which needs neither of the next two */
    sc_batch *batch;
    sc_key value_key;

    sc_lease_state state;
    sc_buffer seen; /* the holder and its label, when it is taken */
    sc_notice notice;
} sc_lease;

/* Tries for the lease. On a server that only adds requests to the batch, which must be empty: the caller
 * adds the one for the value, waits, and calls the second. */
void sc_lease_ask(sc_lease *lease);
void sc_lease_hear(sc_lease *lease);

static inline bool sc_lease_may_compute(const sc_lease *lease)
{
    return lease->state == SC_LEASE_HELD || lease->state == SC_LEASE_WAIVED;
}

typedef enum {
    SC_OFFER_NONE, /* there is no value, or only one that was refused before */
    SC_OFFER_REFUSED,
    SC_OFFER_ACCEPTED,
} sc_offer;

typedef struct {
    /* Looks at the value. The reply is NULL for the board, and lasts until the batch is next used. */
    sc_offer (*examine)(void *context, const sc_reply *reply);
    /* Whether a holder that left this label is worth waiting for. NULL if any is. Those who find that it is
     * not all go on to one other lease. */
    bool (*awaits)(void *context, sc_text label);
    void *context;
    sc_text label; /* to leave with the lease */
    sc_moment deadline;
} sc_lease_terms;

/* True if a value was accepted. Otherwise the caller computes it: the lease is held or waived, or the holder
 * is this very thread or has stored what will not do, or the deadline passed, or the caller may not sleep, or
 * the server failed. It overwrites the batch. */
bool sc_lease_await(sc_lease *lease, const sc_lease_terms *terms);

/* These end the caller's part, and do not wait. The first is for when the value is stored, and for when it
 * was not computed after all: then another takes over. It sends what is in the batch first. */
void sc_lease_release(sc_lease *lease);
void sc_lease_waive(sc_lease *lease);

/* Stores the value on the server, and releases. */
void sc_lease_fulfil(sc_lease *lease, sc_text value, uint32_t ttl);

/* Frees what it has seen of other holders, and leaves it as it is otherwise. */
void sc_lease_free(sc_lease *lease);

#endif
