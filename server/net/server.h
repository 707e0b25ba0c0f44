/*
 * The running server. The master thread accepts connections, hands each to a worker in turn, and does the
 * store's upkeep. Each worker has its own event loop.
 */
#ifndef SELECTCACHED_SERVER_H
#define SELECTCACHED_SERVER_H

#include <event2/event.h>
#include <openssl/types.h>

#include "../protocol/service.h"

#define SERVER_LISTENERS_MAX 64

struct listeners {
    int sockets[SERVER_LISTENERS_MAX];
    SSL_CTX *tls[SERVER_LISTENERS_MAX]; /* of each; NULL for none */
    unsigned count;
};

struct server {
    struct service service;
    struct worker *workers;
    unsigned worker_count;
    int64_t origin_ms; /* of the store's clock, on the system's */

    /* The master thread's own. */
    const struct listeners *listeners;
    struct store_client *client;
    struct event_base *base;
    struct event *upkeep;
    struct event *accept_events[SERVER_LISTENERS_MAX];
    unsigned next_worker;
    int reserve_descriptor; /* given up to accept, and so refuse, a connection at the descriptor limit */
};

/* Opens the sockets that the settings name. On failure it says why, and leaves none open. */
bool listeners_open(struct listeners *listeners, const struct settings *settings, SSL_CTX *tls);
void listeners_close(struct listeners *listeners, const struct settings *settings);

/*
 * Serves until SIGTERM or SIGINT. `service` needs its settings, credentials, and a store with a client for
 * each worker and one more. Returns false, having said why, if it cannot start.
 */
bool server_run(const struct service *service, const struct listeners *listeners);

/* Sets the client's time, and returns it in milliseconds. */
uint64_t server_tell_time(const struct server *server, struct store_client *client);
/* Writes a line to standard error if the verbosity is at least `level`. */
void server_log(const struct server *server, unsigned level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
