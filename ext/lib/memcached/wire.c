#include "lib/memcached/wire.h"

#include <errno.h>
#include <unistd.h>

enum {
    LEAST_READ = 64 * 1024,
};

const char *sc_wire_resolve(sc_wire *wire, const sc_address *address)
{
    wire->endpoints.count = 0;
    return wire->transport->resolve(wire->transport->context, address, &wire->endpoints);
}

static void close_socket(sc_wire *wire)
{
    if (wire->socket < 0) {
        return;
    }
    wire->transport->close(wire->transport->context, wire->socket);
    wire->socket = -1;
    if (!wire->connected) {
        wire->endpoint++; /* also after a timeout, so that one silent address does not hide the others */
    }
    wire->connected = false;
}

static int start_connecting(sc_wire *wire)
{
    const sc_endpoint *endpoint = &wire->endpoints.items[wire->endpoint % wire->endpoints.count];
    int socket = wire->transport->connect(wire->transport->context, endpoint);
    if (socket < 0) {
        wire->endpoint++;
        return -socket;
    }
    wire->socket = socket;
    return 0;
}

/* Returns `failure` if no endpoint is left. */
static int try_other_endpoints(sc_wire *wire, int failure)
{
    close_socket(wire);
    while (failure != 0 && wire->untried > 0) {
        wire->untried--;
        failure = start_connecting(wire);
    }
    return failure;
}

int sc_wire_open(sc_wire *wire)
{
    wire->opener = getpid();
    wire->untried = wire->endpoints.count;
    return try_other_endpoints(wire, EDESTADDRREQ);
}

/* Empties `bytes` if the socket takes them all. */
static int flush(sc_wire *wire, sc_buffer *bytes, size_t *written)
{
    while (*written < bytes->length) {
        sc_text rest = {bytes->data + *written, bytes->length - *written};
        ssize_t count = wire->transport->write(wire->transport->context, wire->socket, rest);
        if (count >= 0) {
            wire->connected = true;
            *written += (size_t)count;
        } else if (count == -EAGAIN) {
            return 0;
        } else if (count != -EINTR) {
            int failure = wire->connected ? (int)-count : try_other_endpoints(wire, (int)-count);
            if (failure != 0) {
                return failure;
            }
        }
    }
    sc_buffer_clear(bytes);
    *written = 0;
    return 0;
}

static bool seal_next(sc_wire *wire)
{
    sc_text rest = sc_buffer_text(&wire->output);
    rest = (sc_text){rest.data + wire->written, rest.length - wire->written};
    if (!sc_tunnel_seal(wire->tunnel, &rest, &wire->sealed, &wire->tunnel_error)) {
        return false;
    }
    if (rest.length == 0) {
        sc_buffer_clear(&wire->output);
    }
    wire->written = wire->output.length - rest.length;
    return true;
}

int sc_wire_write(sc_wire *wire)
{
    if (wire->tunnel == NULL) {
        return flush(wire, &wire->output, &wire->written);
    }
    for (;;) {
        int failure = flush(wire, &wire->sealed, &wire->sealed_written);
        /* A server that refuses our certificate says so and hangs up, while we think the handshake done. */
        if (failure != 0 && sc_wire_read(wire) == SC_WIRE_TUNNEL_BROKE) {
            return SC_WIRE_TUNNEL_BROKE;
        }
        if (failure != 0 || wire->sealed.length > 0) {
            return failure;
        }
        if (!seal_next(wire)) {
            return SC_WIRE_TUNNEL_BROKE;
        }
        if (wire->sealed.length == 0) {
            return 0;
        }
    }
}

int sc_wire_read(sc_wire *wire)
{
    if (!wire->connected) {
        return 0;
    }
    sc_buffer *input = &wire->input;
    char *end = sc_buffer_reserve(input, LEAST_READ);
    ssize_t count =
        wire->transport->read(wire->transport->context, wire->socket, end, input->capacity - input->length);
    if (count > 0) {
        wire->received += (size_t)count;
        if (wire->tunnel != NULL) {
            sc_text sealed = {end, (size_t)count};
            return sc_tunnel_open(wire->tunnel, sealed, input, &wire->tunnel_error) ? 0
                                                                                    : SC_WIRE_TUNNEL_BROKE;
        }
        input->length += (size_t)count;
        return 0;
    }
    if (count == 0) {
        return ECONNRESET;
    }
    return count == -EAGAIN || count == -EINTR ? 0 : (int)-count;
}

void sc_wire_consume(sc_wire *wire, size_t count)
{
    sc_buffer *input = &wire->input;
    if (count == input->length) {
        sc_buffer_clear(input);
    } else if (count > 0) {
        input->length -= count;
        memmove(input->data, input->data + count, input->length);
    }
}

void sc_wire_close(sc_wire *wire)
{
    if (wire->tunnel != NULL && wire->connected && wire->opener == getpid()) {
        sc_tunnel_end(wire->tunnel, &wire->sealed);
        flush(wire, &wire->sealed, &wire->sealed_written);
    }
    close_socket(wire);
    sc_buffer_free(&wire->output);
    sc_buffer_free(&wire->input);
    sc_buffer_free(&wire->sealed);
    sc_tunnel_destroy(wire->tunnel);
    wire->tunnel = NULL;
    wire->written = wire->sealed_written = 0;
}
