/* A socket to one server, with the bytes on their way out and in. It knows no protocol, and blocks only to
 * look a name up. Until a byte has been written, a refusal moves it on to the host's next address. */
#ifndef SC_MEMCACHED_LINK_H
#define SC_MEMCACHED_LINK_H

#include "lib/base/buffer.h"
#include "lib/memcached/transport.h"

typedef struct {
    const sc_transport *transport;
    int socket;     /* -1 while closed */
    bool connected; /* it has taken a byte */
    sc_buffer output;
    size_t written; /* of `output` */
    sc_buffer input;

    sc_endpoints endpoints;
    size_t endpoint; /* the one in use, or to be tried first */
    size_t untried;
} sc_link;

/* Replaces the endpoints. Returns NULL, or the cause of finding none. */
const char *sc_link_resolve(sc_link *link, const sc_address *address);

/* Starts to connect. Returns 0 or an errno. */
int sc_link_open(sc_link *link);

/* Writes as much output as the socket takes. Returns 0 or an errno. */
int sc_link_write(sc_link *link);

/* Appends to the input what one read gives, which may be nothing. Returns 0 or an errno; the end of the
 * stream is ECONNRESET. */
int sc_link_read(sc_link *link);

/* Removes the first `count` bytes of the input. */
void sc_link_consume(sc_link *link, size_t count);

/* Drops all bytes. It says nothing to the server, so a forked child can close its copy of a socket. */
void sc_link_close(sc_link *link);

#endif
