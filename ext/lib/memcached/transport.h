/* All that the library asks of its host: sockets, time, and memory that its workers share. A pool is created
 * with one, so tests can put a network and a clock of their own in its place. */
#ifndef SC_MEMCACHED_TRANSPORT_H
#define SC_MEMCACHED_TRANSPORT_H

#include <poll.h>
#include <sys/socket.h>

#include "lib/base/board.h"
#include "lib/memcached/address.h"
#include "lib/memcached/silence.h"

enum {
    SC_MOST_ENDPOINTS = 4,
};

typedef struct {
    struct sockaddr_storage address;
    socklen_t length;
} sc_endpoint;

typedef struct {
    sc_endpoint items[SC_MOST_ENDPOINTS];
    size_t count;
} sc_endpoints;

/* Only resolve, poll and sleep may block. A negative number is an errno, negated. */
typedef struct {
    void *context;         /* the first argument of each function */
    sc_silences *silences; /* NULL if each worker is to back off alone */
    sc_board *board;

    /* Adds to `found`, which is empty. Returns NULL, or the cause of finding nothing. */
    const char *(*resolve)(void *context, const sc_address *address, sc_endpoints *found);

    /* Returns a socket. While it is connecting, a write gives EAGAIN; if it could not, the cause. */
    int (*connect)(void *context, const sc_endpoint *endpoint);

    /* As send() and recv(). */
    ssize_t (*write)(void *context, int socket, sc_text bytes);
    ssize_t (*read)(void *context, int socket, char *room, size_t size);

    /* Says nothing to the server while another process holds a copy of the socket. */
    void (*close)(void *context, int socket);

    /* As poll(). One that fails, as on a signal, is one in which nothing happened. */
    void (*poll)(void *context, struct pollfd *sockets, size_t count, int milliseconds);

    sc_moment (*now)(void *context);
    void (*sleep)(void *context, sc_moment duration);
    bool (*may_sleep)(void *context); /* whether the present caller may; NULL if every caller may */

    /* A name for the calling process, and whether the one of that name on this host may be making progress:
     * it is not known to be dead or stopped. Both are NULL if nothing can be known. */
    uint64_t (*process)(void *context);
    bool (*is_running)(void *context, uint64_t process);
} sc_transport;

/* The operating system's. Its silences and board are shared by all threads, and by all processes that are
 * forked after the first call. */
const sc_transport *sc_system_transport(void);

static inline sc_moment sc_transport_now(const sc_transport *transport)
{
    return transport->now(transport->context);
}

#endif
