#include "network.h"

#include <assert.h>
#include <errno.h>

#include "connection.h"
#include "lib/base/memory.h"
#include "machine.h"

/* Far below any timeout, as a sound server that is given up on would be a second fault. */
static const sc_moment LONGEST_LATENCY = 20 * SC_MILLISECOND;

static const sc_moment START_UP_TIME = 20 * SC_MILLISECOND;
static const sc_moment KEEP_ALIVE_TIME = 20 * SC_SECOND; /* until both ends give a silent connection up */

static struct {
    machine *machines[SERVERS]; /* NULL while dead */
    server_condition conditions[SERVERS];
    connection **connections; /* by socket */
    size_t count, capacity;
    bool is_stock[SERVERS];
    sc_moment listens_at[SERVERS];
    sc_moment troubled_at[SERVERS]; /* when it was last anything but sound */
    bool has_sole_clock_server;
} network;

uint64_t network_losses;

static sc_moment after_latency(const connection *link)
{
    return world_now() + world_delay(link->latency, LONGEST_LATENCY);
}

static bool is_cut(const connection *link)
{
    server_condition condition = network.conditions[link->server];
    return condition == SERVER_CUT_OFF || (condition == SERVER_CUT_OFF_FROM_FIRST_HOST && link->host == 0);
}

static void wake_client(const connection *link)
{
    if (link->client != NULL) {
        world_wake(link->client->waiter);
    }
}

static void break_off(void *subject, size_t failure)
{
    connection *link = subject;
    machine_hang_up(network.machines[link->server], link->session);
    link->session = NULL;
    link->failure = (int)failure;
    wake_client(link);
}

/* Returns where the bytes that get through end. */
static size_t maybe_lose(connection *link, stream *way, size_t from)
{
    size_t end = way->bytes.length;
    if (way->is_broken || from == end) {
        return from;
    }
    if (network.conditions[link->server] != SERVER_LOSSY || !world_one_in(4)) {
        return end;
    }
    bool is_reset = world_one_in(2);
    TRACE("a connection to s%u %s", link->server, is_reset ? "is reset" : "falls silent");
    way->is_broken = true;
    network_losses++;
    world_at(after_latency(link) + (is_reset ? USUAL_LATENCY : KEEP_ALIVE_TIME), break_off, link, ECONNRESET);
    return from + (world_one_in(2) ? 0 : world_below((uint32_t)(end - from)));
}

/* Sometimes in two pieces, so that other connections' commands come between those of one batch. */
static void transmit(connection *link, stream *way, size_t from, void (*arrive)(void *link, size_t count))
{
    for (size_t sent = from, end = maybe_lose(link, way, from); sent < end;) {
        sent = sent == from && world_rarely(4) ? from + 1 + world_below((uint32_t)(end - from)) : end;
        sc_moment arrival = after_latency(link);
        way->last_arrival = arrival > way->last_arrival ? arrival : way->last_arrival;
        world_at(way->last_arrival, arrive, link, sent);
    }
}

static void replies_arrive(void *subject, size_t count)
{
    connection *link = subject;
    if (!is_cut(link) && count > link->replies.arrived) {
        link->replies.arrived = count;
        wake_client(link);
    }
}

static void requests_arrive(void *subject, size_t count)
{
    connection *link = subject;
    stream *requests = &link->requests;
    if (link->session == NULL || is_cut(link) || network.conditions[link->server] == SERVER_PAUSED ||
        count <= requests->taken) {
        return;
    }
    sc_text fresh = {requests->bytes.data + requests->taken, count - requests->taken};
    size_t answered = link->replies.bytes.length;
    requests->taken = count;
    machine_serve(network.machines[link->server], link->session, fresh, &link->replies.bytes);
    transmit(link, &link->replies, answered, replies_arrive);
}

static void close_arrives(void *subject, size_t unused)
{
    (void)unused;
    connection *link = subject;
    if (!is_cut(link) && network.conditions[link->server] != SERVER_PAUSED) {
        break_off(link, ECONNRESET);
    }
}

static void send_close(connection *link)
{
    sc_moment arrival = after_latency(link);
    if (link->session != NULL && !link->requests.is_broken) {
        world_at(arrival > link->requests.last_arrival ? arrival : link->requests.last_arrival, close_arrives,
                 link, 0);
    }
}

static void shake_hands(void *subject, size_t unused)
{
    (void)unused;
    connection *link = subject;
    if (link->client == NULL || link->session != NULL || link->failure != 0 ||
        link->requests.bytes.length > 0 || is_cut(link)) {
        return;
    }
    if (network.machines[link->server] == NULL || network.conditions[link->server] == SERVER_UNREACHABLE) {
        break_off(link, ECONNREFUSED);
    } else if (world_now() < network.listens_at[link->server]) {
        world_at(network.listens_at[link->server], shake_hands, link, 0);
    } else if (network.conditions[link->server] == SERVER_FULL) {
        sc_buffer_append_text(&link->replies.bytes, machine_turn_away(network.machines[link->server]));
        link->replies.arrived = link->replies.bytes.length;
        break_off(link, ECONNRESET);
    } else {
        link->session = machine_accept(network.machines[link->server]);
        wake_client(link);
    }
}

int connection_open(process *client, unsigned server)
{
    connection *link = sc_allocate(sizeof(*link));
    *link = (connection){.client = client, .host = client->host, .server = server};
    network.connections = sc_grow(network.connections, &network.capacity, network.count + 1, sizeof(link));
    network.connections[network.count] = link;
    link->latency = world_rarely(6) ? 30 * USUAL_LATENCY : USUAL_LATENCY;
    world_at(after_latency(link), shake_hands, link, 0);
    return (int)network.count++;
}

connection *connection_at(int socket)
{
    return socket >= 0 && (size_t)socket < network.count ? network.connections[socket] : NULL;
}

void connection_send(connection *link, sc_text bytes)
{
    size_t from = link->requests.bytes.length;
    sc_buffer_append_text(&link->requests.bytes, bytes);
    if (network.is_stock[link->server]) {
        machine_hide_own_commands(&link->requests.bytes, from);
    }
    transmit(link, &link->requests, from, requests_arrive);
}

void connection_close(connection *link)
{
    if (link->client != NULL) {
        link->client = NULL;
        send_close(link);
    }
}

static void reset_connections(unsigned server)
{
    for (size_t i = 0; i < network.count; i++) {
        connection *link = network.connections[i];
        if (link->server == server && link->session != NULL) {
            break_off(link, ECONNRESET);
        }
    }
}

/* What was held up moves again, but what a client sent before it gave up may be lost. */
static void resume_traffic(unsigned server)
{
    for (size_t i = 0; i < network.count; i++) {
        connection *link = network.connections[i];
        if (link->server != server || link->failure != 0) {
            continue;
        }
        if (!(link->client == NULL && is_cut(link) && world_rarely(2))) {
            world_at(after_latency(link), shake_hands, link, 0);
            transmit(link, &link->requests, link->requests.taken, requests_arrive);
            transmit(link, &link->replies, link->replies.arrived, replies_arrive);
        }
        if (link->client == NULL) {
            send_close(link);
        }
    }
}

void server_become(unsigned server, server_condition condition)
{
    static const char *const names[] = {
        "sound", "dead", "paused", "cut off", "cut off from the first host", "unreachable", "lossy", "full"};
    TRACE("s%u is %s", server, names[condition]);
    if (condition == SERVER_DEAD || condition == SERVER_UNREACHABLE) {
        reset_connections(server);
    }
    if (condition == SERVER_DEAD) {
        machine_stop(network.machines[server]);
        network.machines[server] = NULL;
    } else if (network.machines[server] == NULL) {
        network.machines[server] = machine_start(server);
        network.listens_at[server] = world_now() + START_UP_TIME;
    }
    if (network.conditions[server] != SERVER_SOUND) {
        network.troubled_at[server] = world_now();
    }
    resume_traffic(server);
    network.conditions[server] = condition;
}

void server_use_stock(unsigned server)
{
    assert(network.count == 0);
    network.is_stock[server] = true;
}

bool server_is_stock(unsigned server)
{
    return network.is_stock[server];
}

void network_note_sole_clock_server(void)
{
    network.has_sole_clock_server = true;
}

/* A client stays away from a server for some time after its trouble has ended. */
static bool may_have_missed(unsigned server, sc_moment since)
{
    sc_moment ended = network.troubled_at[server];
    return network.conditions[server] != SERVER_SOUND || (ended != 0 && ended + 3 * SC_SECOND >= since);
}

bool network_may_lack_announcement(sc_moment since)
{
    return may_have_missed(0, since) && (network.has_sole_clock_server || may_have_missed(1, since));
}

const char *server_tell(unsigned server, const char *line)
{
    return machine_tell(network.machines[server], line);
}

void network_begin(void)
{
    memset(&network, 0, sizeof(network));
    network_losses = 0;
    for (unsigned server = 0; server < SERVERS; server++) {
        network.machines[server] = machine_start(server);
    }
}

void network_end(void)
{
    for (size_t i = 0; i < network.count; i++) {
        connection *link = network.connections[i];
        machine_hang_up(network.machines[link->server], link->session);
        sc_buffer_free(&link->requests.bytes);
        sc_buffer_free(&link->replies.bytes);
        free(link);
    }
    free(network.connections);
    for (unsigned server = 0; server < SERVERS; server++) {
        machine_stop(network.machines[server]);
    }
}
