/*
 * A worker thread: an event loop over its own connections.
 *
 * It keeps them in the order of their last activity. The front of that list is where it finds idle
 * connections to time out, and stalled ones to close when they hold items that a write needs.
 */
#ifndef SELECTCACHED_WORKER_H
#define SELECTCACHED_WORKER_H

#include <pthread.h>

#include "budget.h"
#include "server.h"

struct worker {
    /* Shared with the master. */
    _Alignas(64) pthread_mutex_t arrivals_lock;
    struct connection_list arrivals;
    bool stopping;
    int wake_descriptor;

    /* Held while it handles an event. Another worker takes it only to recall loans, which is rare. */
    pthread_mutex_t lock;
    struct connection_list connections;
    struct connection *current;

    /* Its own. */
    struct server *server;
    struct store_client *client;
    pthread_t thread;
    struct event_base *base;
    struct event wake_event;
    struct buffer spare_input;
    struct buffer spare_output;
    struct budget budget;
    uint64_t now_ms;
};

bool worker_start(struct worker *worker, struct server *server, struct store_client *client);
/* Closes its connections and waits for the thread to end. */
void worker_stop(struct worker *worker);
/* Called by the master. If it succeeds, the worker owns the descriptor. `tls` may be NULL. */
bool worker_hand_over(struct worker *worker, int descriptor, SSL_CTX *tls);

#endif
