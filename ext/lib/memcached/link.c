#include "lib/memcached/link.h"

#include <errno.h>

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
    link->untried = link->endpoints.count;
    return try_other_endpoints(link, EDESTADDRREQ);
}

int sc_link_write(sc_link *link)
{
    while (link->written < link->output.length) {
        sc_text rest = {link->output.data + link->written, link->output.length - link->written};
        ssize_t count = link->transport->write(link->transport->context, link->socket, rest);
        if (count >= 0) {
            link->connected = true;
            link->written += (size_t)count;
        } else if (count == -EAGAIN) {
            return 0;
        } else if (count != -EINTR) {
            int failure = link->connected ? (int)-count : try_other_endpoints(link, (int)-count);
            if (failure != 0) {
                return failure;
            }
        }
    }
    sc_buffer_clear(&link->output);
    link->written = 0;
    return 0;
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
    close_socket(link);
    sc_buffer_free(&link->output);
    sc_buffer_free(&link->input);
    link->written = 0;
}
