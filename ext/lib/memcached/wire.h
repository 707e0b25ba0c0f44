/* A socket to one server, with the bytes on their way out and in. It knows no protocol, and blocks only to
 * look a name up. Until a byte has been written, a refusal moves it on to the host's next address. */
#ifndef SC_MEMCACHED_WIRE_H
#define SC_MEMCACHED_WIRE_H

#include "lib/memcached/tunnel.h"

enum {
    SC_WIRE_TUNNEL_BROKE = -1, /* in place of an errno */
};

typedef struct {
    const sc_transport *transport;
    int socket;     /* -1 while closed */
    bool connected; /* it has taken a byte */
    sc_buffer output;
    size_t written; /* of `output` */
    sc_buffer input;
    uint64_t received; /* bytes from the socket, ever */

    sc_tunnel *tunnel; /* NULL without TLS; the wire destroys it on closing */
    pid_t opener;
    sc_buffer sealed;
    size_t sealed_written;
    sc_error tunnel_error; /* after SC_WIRE_TUNNEL_BROKE */

    sc_endpoints endpoints;
    size_t endpoint; /* the one in use, or to be tried first */
    size_t untried;
} sc_wire;

/* Replaces the endpoints. Returns NULL, or the cause of finding none. */
const char *sc_wire_resolve(sc_wire *wire, const sc_address *address);

/* Starts to connect. Returns 0 or an errno. */
int sc_wire_open(sc_wire *wire);

/* Writes as much output as the socket takes. Returns 0 or an errno. */
int sc_wire_write(sc_wire *wire);

/* Appends to the input what one read gives, which may be nothing. Returns 0 or an errno; the end of the
 * stream is ECONNRESET. */
int sc_wire_read(sc_wire *wire);

static inline bool sc_wire_is_shaking_hands(const sc_wire *wire)
{
    return wire->connected && wire->tunnel != NULL && !sc_tunnel_is_established(wire->tunnel);
}

/* Whether output waits for the socket, and not for the server's part of a handshake. */
static inline bool sc_wire_waits_to_write(const sc_wire *wire)
{
    return (wire->tunnel != NULL ? wire->sealed.length : wire->output.length) > 0;
}

/* Removes the first `count` bytes of the input. */
void sc_wire_consume(sc_wire *wire, size_t count);

/* Drops all bytes. It sends TLS's close notice if the socket takes it at once. A forked child closes its copy
 * without a word. */
void sc_wire_close(sc_wire *wire);

#endif
