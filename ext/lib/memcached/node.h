/* One server: its connection, the requests that it has yet to answer, and its health. Private to this folder.
 *
 * Replies come in the order of the requests, so each goes to the oldest that is unanswered. On any fault the
 * connection is closed and all of them fail together: no late reply can meet a newer request. */
#ifndef SC_MEMCACHED_NODE_H
#define SC_MEMCACHED_NODE_H

#include "lib/memcached/health.h"
#include "lib/memcached/protocol.h"
#include "lib/memcached/replies.h"
#include "lib/memcached/wire.h"

/* What the nodes of a pool have in common. */
typedef struct {
    const sc_transport *transport;
    sc_moment timeout;
    char *credentials;
    sc_trust trust;
    sc_logger log;
    sc_pool_counters counters;
} sc_node_shared;

/* A request's place among all that its node was ever given. */
typedef uint64_t sc_ticket;

typedef struct {
    sc_protocol_question question;
    sc_replies *replies; /* NULL once nobody wants the reply */
    size_t index;
    size_t size; /* of the request */
} sc_unanswered;

struct sc_node {
    sc_node_shared *shared;
    sc_address address;

    sc_wire wire;
    bool logging_in;
    bool proven;      /* this connection has carried a reply */
    bool speculative; /* it was given requests during a back-off, and has yet to answer them */
    sc_moment probed; /* when it was given a probe whose answer would still count, or 0 */

    sc_unanswered *queue; /* a ring, indexed by ticket */
    size_t queue_capacity;
    sc_ticket oldest;
    sc_ticket next;
    size_t unanswered_bytes;
    uint64_t breaks; /* connections closed so far */

    sc_health health;

    size_t seat; /* in the pool's current round, plus one; 0 outside of it */
};

sc_node *sc_node_create(sc_node_shared *shared, const sc_address *address);
void sc_node_destroy(sc_node *node);

/* Queues a request on a prepared node. Its reply will go to `index` of `replies`. */
sc_ticket sc_node_enqueue(sc_node *node, const sc_request *request, sc_replies *replies, size_t index);

/* The unanswered request's reply is to be dropped. */
void sc_node_disown(sc_node *node, sc_ticket ticket);

/* Neither blocks. The second delivers replies, and returns the number of bytes that it read. */
void sc_node_write(sc_node *node);
size_t sc_node_read(sc_node *node);

/* Closes the connection, fails what is unanswered, and backs off. */
void sc_node_fail(sc_node *node, const char *cause);
void sc_node_time_out(sc_node *node);

/* Closes the connection without blaming the server. What is unanswered gets `status`. */
void sc_node_hang_up(sc_node *node, sc_reply_status status);

/* To be called when it has answered everything in time. */
void sc_node_succeed(sc_node *node);

/* True when more should not be sent until it has caught up. */
bool sc_node_is_behind(const sc_node *node);

static inline bool sc_node_has_output(const sc_node *node)
{
    return node->wire.output.length > 0 || node->wire.sealed.length > 0;
}

static inline bool sc_node_is_idle(const sc_node *node)
{
    return node->oldest == node->next && !sc_node_has_output(node);
}

#endif
