/* One wait on several nodes at once. Private to this folder.
 *
 * Each node has its own patience. It starts at the timeout, grows with the bytes that travel, so that size
 * alone never runs it out while a trickle soon does, and is spent only while this process waits. */
#ifndef SC_MEMCACHED_ROUND_H
#define SC_MEMCACHED_ROUND_H

#include "lib/memcached/node.h"

typedef enum {
    SC_ROUND_SENT,     /* until healthy nodes have taken their requests, and are not too far behind */
    SC_ROUND_ANSWERED, /* until healthy nodes have answered; if none has, until one that is not silent has */
    SC_ROUND_GLANCED,  /* only as far as it goes without waiting */
} sc_round_goal;

typedef struct {
    sc_node *node;
    bool backed_off; /* when it joined */
    bool prepared;   /* sc_node_prepare() has been called */
    bool open;       /* it carries requests of this round; if not, the seat is passed over */

    bool active; /* it has neither reached the goal nor failed */
    bool forgiven;
    uint64_t breaks;
    sc_moment patience;
} sc_seat;

typedef struct {
    const sc_transport *transport;
    sc_seat *seats;
    size_t count;
    size_t capacity;
    struct pollfd *polled; /* one for each seat */
    bool answered;         /* some server has answered, so those that are backed off from need not */
} sc_round;

/* The node's seat, new or not; valid until another node joins. */
sc_seat *sc_round_join(sc_round *round, sc_node *node);

/* Leaves the round empty. True if it had to wait. */
bool sc_round_run(sc_round *round, sc_round_goal goal);

void sc_round_free(sc_round *round);

#endif
