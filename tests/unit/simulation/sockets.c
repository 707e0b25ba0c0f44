/* A process's side of the network. */
#include <errno.h>

#include "connection.h"
#include "network.h"

static const sc_moment LONGEST_STALL = 600 * SC_MILLISECOND;

static const char *simulated_resolve(void *context, const sc_address *address, sc_endpoints *found)
{
    (void)context;
    found->items[found->count++].length = (socklen_t)(address->host[1] - '0');
    return NULL;
}

static int simulated_connect(void *context, const sc_endpoint *endpoint)
{
    process *client = context;
    return client->is_killed ? -ECONNREFUSED : connection_open(client, endpoint->length);
}

/* A process may lose its processor at any time. */
static void maybe_stall(process *client)
{
    process_step(client);
    if (world_rarely(16)) {
        process_sleep(client, world_delay(USUAL_LATENCY, LONGEST_STALL));
    }
}

static ssize_t simulated_write(void *context, int socket, sc_text bytes)
{
    process *client = context;
    connection *link = connection_at(socket);
    maybe_stall(client);
    if (client->is_killed || link->session == NULL) {
        return client->is_killed ? -EPIPE : link->failure != 0 ? -link->failure : -EAGAIN;
    }
    connection_send(link, bytes);
    return (ssize_t)bytes.length;
}

static ssize_t simulated_read(void *context, int socket, char *room, size_t size)
{
    process_step(context);
    connection *link = connection_at(socket);
    stream *replies = &link->replies;
    size_t count = replies->arrived - replies->taken < size ? replies->arrived - replies->taken : size;
    if (((process *)context)->is_killed || count == 0) {
        return ((process *)context)->is_killed ? -ECONNRESET : link->failure != 0 ? -link->failure : -EAGAIN;
    }
    memcpy(room, replies->bytes.data + replies->taken, count);
    replies->taken += count;
    return (ssize_t)count;
}

static void simulated_close(void *context, int socket)
{
    (void)context;
    connection_close(connection_at(socket));
}

void network_close_all(const process *client)
{
    for (int socket = 0; connection_at(socket) != NULL; socket++) {
        if (connection_at(socket)->client == client) {
            connection_close(connection_at(socket));
        }
    }
}

static bool find_ready(const process *client, struct pollfd *sockets, size_t count)
{
    bool any = false;
    for (struct pollfd *each = sockets; each < sockets + count; each++) {
        const connection *link = connection_at(each->fd);
        bool ready = link != NULL && (client->is_killed || link->failure != 0 ||
                                      link->replies.arrived > link->replies.taken ||
                                      (link->session != NULL && (each->events & POLLOUT) != 0));
        each->revents = ready ? each->events : 0;
        any |= ready;
    }
    return any;
}

static void simulated_poll(void *context, struct pollfd *sockets, size_t count, int milliseconds)
{
    process *client = context;
    sc_moment deadline = world_now() + milliseconds * SC_MILLISECOND;
    client->waiter = world_self();
    while (!find_ready(client, sockets, count) && world_now() < deadline) {
        world_doze(deadline - world_now());
    }
    client->waiter = NULL;
    if (milliseconds > 0) {
        maybe_stall(client);
    }
}

sc_transport network_transport(void)
{
    return (sc_transport){.resolve = simulated_resolve,
                          .connect = simulated_connect,
                          .write = simulated_write,
                          .read = simulated_read,
                          .close = simulated_close,
                          .poll = simulated_poll};
}
