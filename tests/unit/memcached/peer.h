/* A listening socket on which a test plays the cache server, and a pool to talk to it. */
#ifndef TESTS_MEMCACHED_PEER_H
#define TESTS_MEMCACHED_PEER_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/memcached/batch.h"

enum {
    SHORT_TIMEOUT_MS = 40,
    LONG_TIMEOUT_MS = 20000,
};

typedef struct {
    int listener;
    int connection;
    unsigned port;
    sc_node *node;
} peer;

extern sc_pool *pool;
extern sc_batch *batch;
extern peer first, second; /* on 127.0.0.1 */
extern int log_lines;
extern char last_log_line[1024];

int set_up_peers(void **state);
int tear_down_peers(void **state);
#define TEST(name) static void name(void **state __attribute__((unused)))
#define PEER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_peers, tear_down_peers)

void configure(uint32_t timeout_ms, const char *credentials);
sc_node *node_named(const char *name);
void end_back_off(sc_node *node);

/* `address` is an IP address or a socket's path. Port 0 is any. False if the host has no such address. */
bool peer_listen(peer *server, const char *address, unsigned port);
void peer_accept(peer *server);
void peer_expect(peer *server, const char *bytes);
void peer_say(peer *server, const char *bytes);
void peer_hang_up(peer *server);
void peer_close(peer *server);

size_t add_get(sc_node *node, const char *key);
size_t add_urgent_set(sc_node *node, sc_text value);

/* Clears the batch and sends a GET of "k". */
void send_get(sc_node *node);

/* Clears the batch, and waits for a GET of "k". */
sc_reply_status get_status(sc_node *node);

/* Has a GET answered on a new connection, which uses up tag 0. */
void prove(peer *server);

/* Lets a GET time out, which uses up tag 0, and takes its connection away. The long timeout is back
 * afterwards. */
void time_out(peer *server);

#define assert_status(index, expected) assert_int_equal(sc_batch_reply(batch, index).status, expected)
#define assert_value(index, expected)                                                                        \
    assert_true(sc_text_equal(sc_batch_reply(batch, index).value, SC_TEXT(expected)))

#endif
