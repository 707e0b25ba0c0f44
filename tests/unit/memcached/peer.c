#include "peer.h"

#include <netdb.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/memcached/node.h"
#include "lib/memcached/ring.h"

sc_pool *pool;
sc_batch *batch;
peer first, second;
int log_lines;
char last_log_line[1024];

static void record(const char *message)
{
    log_lines++;
    snprintf(last_log_line, sizeof(last_log_line), "%s", message);
}

void configure(uint32_t timeout_ms, const char *credentials)
{
    sc_pool_configure(pool, &(sc_pool_settings){timeout_ms, credentials, record, {0}});
}

int set_up_peers(void **state)
{
    (void)state;
    memset(sc_system_transport()->silences, 0, sizeof(sc_silences));
    pool = sc_pool_create(sc_system_transport());
    batch = sc_batch_create(pool);
    log_lines = 0;
    configure(LONG_TIMEOUT_MS, "");
    return peer_listen(&first, "127.0.0.1", 0) && peer_listen(&second, "127.0.0.1", 0) ? 0 : -1;
}

int tear_down_peers(void **state)
{
    (void)state;
    peer_close(&first);
    peer_close(&second);
    configure(SHORT_TIMEOUT_MS, "");
    sc_batch_destroy(batch);
    sc_pool_destroy(pool);
    return 0;
}

sc_node *node_named(const char *name)
{
    sc_error error;
    sc_ring *ring = sc_ring_create(pool, sc_text_of(name), SC_DISTRIBUTION_MODULO, &error);
    assert_non_null(ring);
    sc_node *node = sc_ring_node(ring, 0);
    sc_ring_destroy(ring);
    return node;
}

void end_back_off(sc_node *node)
{
    node->health.backed_off_until = 0;
    sc_silence_end(node->health.silence);
}

bool peer_listen(peer *server, const char *address, unsigned port)
{
    sc_wire wire = {.transport = sc_system_transport()};
    sc_address wanted = {.port = address[0] == '/' ? 0 : 1};
    snprintf(wanted.host, sizeof(wanted.host), "%s", address);
    assert_null(sc_wire_resolve(&wire, &wanted));
    sc_endpoint *endpoint = &wire.endpoints.items[0];
    struct sockaddr *bound = (struct sockaddr *)&endpoint->address;
    in_port_t *bound_port = &((struct sockaddr_in *)bound)->sin_port; /* in the same place for IPv6 */
    if (wanted.port != 0) {
        *bound_port = htons((uint16_t)port);
    }
    *server = (peer){.listener = socket(bound->sa_family, SOCK_STREAM, 0), .connection = -1};
    if (bind(server->listener, bound, endpoint->length) != 0 || listen(server->listener, 64) != 0) {
        return false;
    }
    getsockname(server->listener, bound, &endpoint->length);
    server->port = ntohs(*bound_port);
    char name[128];
    snprintf(name, sizeof(name), bound->sa_family == AF_INET6 ? "[%s]:%u" : "%s:%u", address, server->port);
    server->node = node_named(wanted.port == 0 ? address : name);
    return true;
}

void peer_accept(peer *server)
{
    struct timeval patience = {.tv_sec = LONG_TIMEOUT_MS / 1000};
    peer_hang_up(server);
    setsockopt(server->listener, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    server->connection = accept(server->listener, NULL, NULL);
    assert_true(server->connection >= 0);
    setsockopt(server->connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
}

void peer_expect(peer *server, const char *bytes)
{
    char received[1024] = "";
    assert_int_equal(recv(server->connection, received, strlen(bytes), MSG_WAITALL), strlen(bytes));
    assert_string_equal(received, bytes);
}

void peer_say(peer *server, const char *bytes)
{
    send(server->connection, bytes, strlen(bytes), MSG_NOSIGNAL);
}

void peer_hang_up(peer *server)
{
    close(server->connection);
    server->connection = -1;
}

void peer_close(peer *server)
{
    peer_hang_up(server);
    close(server->listener);
    server->listener = -1;
}

size_t add_get(sc_node *node, const char *key)
{
    return sc_batch_add(batch,
                        &(sc_request){.operation = SC_OPERATION_GET, .node = node, .key = sc_text_of(key)});
}

size_t add_urgent_set(sc_node *node, sc_text value)
{
    return sc_batch_add(batch, &(sc_request){SC_OPERATION_SET, node, SC_TEXT("k"), value, .urgent = true});
}

void send_get(sc_node *node)
{
    sc_batch_clear(batch);
    add_get(node, "k");
    sc_batch_send(batch);
}

sc_reply_status get_status(sc_node *node)
{
    sc_batch_clear(batch);
    add_get(node, "k");
    sc_batch_wait(batch);
    return sc_batch_reply(batch, 0).status;
}

void prove(peer *server)
{
    send_get(server->node);
    peer_accept(server);
    peer_expect(server, "mg k v O0\r\n");
    peer_say(server, "EN O0\r\n");
    sc_batch_wait(batch);
    assert_status(0, SC_REPLY_NO);
    sc_batch_clear(batch);
}

void time_out(peer *server)
{
    configure(SHORT_TIMEOUT_MS, "");
    assert_int_equal(get_status(server->node), SC_REPLY_FAILED);
    server->node->health.backed_off_until += 1000 * SC_SECOND; /* however slow the machine is */
    configure(LONG_TIMEOUT_MS, "");
    peer_accept(server);
    sc_batch_clear(batch);
}
