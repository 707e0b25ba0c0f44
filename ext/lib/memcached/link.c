#include "lib/memcached/link.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    LEAST_READ = 64 * 1024,
};

static void add_endpoint(sc_link *link, const void *address, socklen_t length)
{
    sc_endpoint *endpoint = &link->endpoints[link->endpoint_count++];
    memcpy(&endpoint->address, address, length);
    endpoint->length = length;
}

const char *sc_link_resolve(sc_link *link, const sc_address *address)
{
    link->endpoint_count = 0;
    if (address->port == 0) {
        struct sockaddr_un local = {.sun_family = AF_UNIX};
        memcpy(local.sun_path, address->host, strnlen(address->host, sizeof(local.sun_path) - 1));
        add_endpoint(link, &local, sizeof(local));
        return NULL;
    }
    char port[sizeof("65535")];
    snprintf(port, sizeof(port), "%u", (unsigned)address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(address->host, port, &hints, &found);
    if (status != 0) {
        return gai_strerror(status);
    }
    for (struct addrinfo *each = found; each != NULL && link->endpoint_count < SC_MOST_ENDPOINTS;
         each = each->ai_next) {
        add_endpoint(link, each->ai_addr, each->ai_addrlen);
    }
    freeaddrinfo(found);
    return NULL;
}

static void close_socket(sc_link *link)
{
    if (link->socket < 0) {
        return;
    }
    close(link->socket);
    link->socket = -1;
    if (!link->connected) {
        link->endpoint++; /* also after a timeout, so that one silent address does not hide the others */
    }
    link->connected = false;
}

static int start_connecting(sc_link *link, const sc_endpoint *endpoint)
{
    link->socket = socket(endpoint->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->socket < 0) {
        link->endpoint++;
        return errno;
    }
    if (endpoint->address.ss_family != AF_UNIX) {
        setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
    if (connect(link->socket, (const struct sockaddr *)&endpoint->address, endpoint->length) == 0 ||
        errno == EINPROGRESS || errno == EINTR) {
        return 0;
    }
    int failure = errno;
    close_socket(link);
    return failure;
}

/* Returns `failure` if no endpoint is left. */
static int try_other_endpoints(sc_link *link, int failure)
{
    close_socket(link);
    while (failure != 0 && link->untried > 0) {
        link->untried--;
        failure = start_connecting(link, &link->endpoints[link->endpoint % link->endpoint_count]);
    }
    return failure;
}

int sc_link_open(sc_link *link)
{
    link->untried = link->endpoint_count;
    return try_other_endpoints(link, EDESTADDRREQ);
}

/* A socket that is still connecting answers EAGAIN, and one that could not connect answers with the cause. */
int sc_link_write(sc_link *link)
{
    while (link->written < link->output.length) {
        ssize_t count = send(link->socket, link->output.data + link->written,
                             link->output.length - link->written, MSG_NOSIGNAL);
        if (count >= 0) {
            link->connected = true;
            link->written += (size_t)count;
        } else if (errno == EAGAIN) {
            return 0;
        } else if (errno != EINTR) {
            int failure = link->connected ? errno : try_other_endpoints(link, errno);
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
    ssize_t count = recv(link->socket, end, input->capacity - input->length, 0);
    if (count > 0) {
        input->length += (size_t)count;
        return 0;
    }
    if (count == 0) {
        return ECONNRESET;
    }
    return errno == EAGAIN || errno == EINTR ? 0 : errno;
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
