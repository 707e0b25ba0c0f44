#include "lib/memcached/link.h"

#include <errno.h>
#include <unistd.h>

enum {
    LEAST_READ = 64 * 1024,
};

const char *sc_link_resolve(sc_link *link, const sc_address *address)
{
    link->endpoints.count = 0;
    return link->transport->resolve(link->transport->context, address, &link->endpoints);
}

static void close_socket(sc_link *link)
{
    if (link->socket < 0) {
        return;
    }
    link->transport->close(link->transport->context, link->socket);
    link->socket = -1;
    if (!link->connected) {
        link->endpoint++; /* also after a timeout, so that one silent address does not hide the others */
    }
    link->connected = false;
}

static int start_connecting(sc_link *link)
{
    const sc_endpoint *endpoint = &link->endpoints.items[link->endpoint % link->endpoints.count];
    int socket = link->transport->connect(link->transport->context, endpoint);
    if (socket < 0) {
        link->endpoint++;
        return -socket;
    }
    link->socket = socket;
    return 0;
}

/* Returns `failure` if no endpoint is left. */
static int try_other_endpoints(sc_link *link, int failure)
{
    close_socket(link);
    while (failure != 0 && link->untried > 0) {
        link->untried--;
        failure = start_connecting(link);
    }
    return failure;
}

int sc_link_open(sc_link *link)
{
    link->opener = getpid();
    link->untried = link->endpoints.count;
    return try_other_endpoints(link, EDESTADDRREQ);
}

/* Empties `bytes` if the socket takes them all. */
static int flush(sc_link *link, sc_buffer *bytes, size_t *written)
{
    while (*written < bytes->length) {
        sc_text rest = {bytes->data + *written, bytes->length - *written};
        ssize_t count = link->transport->write(link->transport->context, link->socket, rest);
        if (count >= 0) {
            link->connected = true;
            *written += (size_t)count;
        } else if (count == -EAGAIN) {
            return 0;
        } else if (count != -EINTR) {
            int failure = link->connected ? (int)-count : try_other_endpoints(link, (int)-count);
            if (failure != 0) {
                return failure;
            }
        }
    }
    sc_buffer_clear(bytes);
    *written = 0;
    return 0;
}

static bool seal_next(sc_link *link)
{
    sc_text rest = sc_buffer_text(&link->output);
    rest = (sc_text){rest.data + link->written, rest.length - link->written};
    if (!sc_tunnel_seal(link->tunnel, &rest, &link->sealed, &link->tunnel_error)) {
        return false;
    }
    if (rest.length == 0) {
        sc_buffer_clear(&link->output);
    }
    link->written = link->output.length - rest.length;
    return true;
}

int sc_link_write(sc_link *link)
{
    if (link->tunnel == NULL) {
        return flush(link, &link->output, &link->written);
    }
    for (;;) {
        int failure = flush(link, &link->sealed, &link->sealed_written);
        /* A server that refuses our certificate says so and hangs up, while we think the handshake done. */
        if (failure != 0 && sc_link_read(link) == SC_LINK_TUNNEL_BROKE) {
            return SC_LINK_TUNNEL_BROKE;
        }
        if (failure != 0 || link->sealed.length > 0) {
            return failure;
        }
        if (!seal_next(link)) {
            return SC_LINK_TUNNEL_BROKE;
        }
        if (link->sealed.length == 0) {
            return 0;
        }
    }
}

int sc_link_read(sc_link *link)
{
    if (!link->connected) {
        return 0;
    }
    sc_buffer *input = &link->input;
    char *end = sc_buffer_reserve(input, LEAST_READ);
    ssize_t count =
        link->transport->read(link->transport->context, link->socket, end, input->capacity - input->length);
    if (count > 0) {
        link->received += (size_t)count;
        if (link->tunnel != NULL) {
            sc_text sealed = {end, (size_t)count};
            return sc_tunnel_open(link->tunnel, sealed, input, &link->tunnel_error) ? 0
                                                                                    : SC_LINK_TUNNEL_BROKE;
        }
        input->length += (size_t)count;
        return 0;
    }
    if (count == 0) {
        return ECONNRESET;
    }
    return count == -EAGAIN || count == -EINTR ? 0 : (int)-count;
}

void sc_link_consume(sc_link *link, size_t count)
{
    sc_buffer *input = &link->input;
    if (count == input->length) {
        sc_buffer_clear(input);
    } else if (count > 0) {
        input->length -= count;
        memmove(input->data, input->data + count, input->length);
    }
}

void sc_link_close(sc_link *link)
{
    if (link->tunnel != NULL && link->connected && link->opener == getpid()) {
        sc_tunnel_end(link->tunnel, &link->sealed);
        flush(link, &link->sealed, &link->sealed_written);
    }
    close_socket(link);
    sc_buffer_free(&link->output);
    sc_buffer_free(&link->input);
    sc_buffer_free(&link->sealed);
    sc_tunnel_destroy(link->tunnel);
    link->tunnel = NULL;
    link->written = link->sealed_written = 0;
}
