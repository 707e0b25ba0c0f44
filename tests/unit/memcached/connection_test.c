/* Names, kinds of socket, and the process around them. */
#include "peer.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/memcached/node.h"

static const char *address_of_name; /* NULL for none */
static int look_ups;

/* Stands in for the resolver, for one name. */
int getaddrinfo(const char *host, const char *port, const struct addrinfo *hints, struct addrinfo **found)
{
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    if (strcmp(host, "cache.test") != 0) {
        return real(host, port, hints, found);
    }
    look_ups++;
    if (address_of_name == NULL) {
        return EAI_NONAME;
    }
    /* No host means both loopback addresses, IPv6's first. */
    return real(strcmp(address_of_name, "both") == 0 ? NULL : address_of_name, port, hints, found);
}

static void name_the_first_server(const char *address)
{
    char name[64];
    snprintf(name, sizeof(name), "cache.test:%u", first.port);
    first.node = node_named(name);
    address_of_name = address;
    look_ups = 0;
}

TEST(a_name_is_looked_up_again_after_a_failure)
{
    name_the_first_server("127.0.0.2");
    assert_int_equal(get_status(first.node), SC_REPLY_FAILED);
    address_of_name = "127.0.0.1";
    end_back_off(first.node);
    send_get(first.node);
    peer_accept(&first);
    assert_int_equal(look_ups, 2);
}

TEST(a_failing_look_up_is_backed_off_from_even_by_urgent_requests)
{
    name_the_first_server(NULL);
    assert_int_equal(get_status(first.node), SC_REPLY_FAILED);
    first.node->health.backed_off_until += 1000 * SC_SECOND;
    size_t urgent = add_urgent_set(first.node, SC_TEXT("1"));
    sc_batch_wait(batch);
    assert_status(urgent, SC_REPLY_FAILED);
    assert_int_equal(look_ups, 1);
}

TEST(each_address_of_a_name_is_tried)
{
    name_the_first_server("both");
    prove(&first);
    assert_int_equal(log_lines, 0);
}

TEST(ipv6_works)
{
    peer_close(&first);
    if (!peer_listen(&first, "::1", 0)) {
        skip();
    }
    prove(&first);
}

TEST(unix_sockets_work_and_raise_no_signal_when_closed)
{
    char folder[] = "/tmp/selectcache-XXXXXX";
    char path[64];
    snprintf(path, sizeof(path), "%s/socket", mkdtemp(folder));
    peer_close(&first);
    assert_true(peer_listen(&first, path, 0));
    prove(&first);
    unlink(path);
    rmdir(folder);
    peer_hang_up(&first);
    assert_int_equal(get_status(first.node), SC_REPLY_RESET);
}

TEST(sockets_close_on_exec_and_may_have_high_numbers)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = 2048;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
        skip();
    }
    int fillers[1100];
    for (size_t i = 0; i < 1100; i++) {
        fillers[i] = dup(STDERR_FILENO);
    }
    prove(&first);
    assert_true(first.node->wire.socket > 1024);
    assert_true(fcntl(first.node->wire.socket, F_GETFD) & FD_CLOEXEC);
    for (size_t i = 0; i < 1100; i++) {
        close(fillers[i]);
    }
}

TEST(a_child_neither_takes_its_parents_reply_nor_closes_its_connection)
{
    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, "VA 6 O0\r\nparent\r\n");
    pid_t child = fork();
    if (child == 0) {
        sc_batch_wait(batch);
        sc_reply_status status = sc_batch_reply(batch, 0).status;
        sc_batch_destroy(batch);
        sc_pool_destroy(pool);
        _exit((int)status);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_int_equal(WEXITSTATUS(status), SC_REPLY_RESET);
    sc_batch_wait(batch);
    assert_value(0, "parent");
    send_get(first.node);
    peer_expect(&first, "mg k v O0\r\nmg k v O1\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PEER_TEST(a_name_is_looked_up_again_after_a_failure),
        PEER_TEST(a_failing_look_up_is_backed_off_from_even_by_urgent_requests),
        PEER_TEST(each_address_of_a_name_is_tried),
        PEER_TEST(ipv6_works),
        PEER_TEST(unix_sockets_work_and_raise_no_signal_when_closed),
        PEER_TEST(sockets_close_on_exec_and_may_have_high_numbers),
        PEER_TEST(a_child_neither_takes_its_parents_reply_nor_closes_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
