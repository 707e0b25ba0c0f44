#include "peer.h"

#include "lib/base/memory.h"
#include "lib/memcached/ring.h"

enum {
    KEYS = 10000,
};

static sc_ring *ring_of(const char *servers, sc_distribution distribution)
{
    sc_error error;
    sc_ring *ring = sc_ring_create(pool, sc_text_of(servers), distribution, &error);
    assert_non_null(ring);
    return ring;
}

TEST(lists_are_read_as_people_type_them)
{
    const char *names[] = {"a:11211",     "Cache-2.example:11212", "c:1",
                           "[::1]:11211", "[fe80::1%lo]:5",        "/run/a:b"};
    sc_ring *ring = ring_of(" a ,Cache-2.example : 11212,\n c:1:0,, [::1] , [fe80::1%lo]:5:3, /run/a:b,",
                            SC_DISTRIBUTION_KETAMA);
    assert_int_equal(sc_ring_size(ring), SC_COUNT(names));
    for (size_t i = 0; i < SC_COUNT(names); i++) {
        assert_string_equal(sc_node_name(sc_ring_node(ring, i)), names[i]);
    }
    sc_ring_destroy(ring);

    ring = ring_of(" , ", SC_DISTRIBUTION_KETAMA);
    assert_int_equal(sc_ring_size(ring), 0);
    sc_ring_destroy(ring);
}

TEST(a_bad_list_is_refused_with_the_cause)
{
    char long_path[200] = "/";
    memset(long_path + 1, 'x', sizeof(long_path) - 2);
    const char *cases[][2] = {
        {"a:0", "port"},
        {"a:65536", "port"},
        {"a:", "port"},
        {"a:1 b:1", "commas"},
        {"a b", "commas"},
        {"a:1:-1", "weight"},
        {"a:1:2:3", "host:port"},
        {":11211", "missing"},
        {"::1", "brackets"},
        {"[::1", "IPv6"},
        {"[a]:1", "IPv6"},
        {"[::1]x", "host:port"},
        {"tcp://a:1", "tls://host"},
        {"tls:///run/socket", "needs a host"},
        {"tls://", "missing"},
        {"tls://tls://a", "tls://host"},
        {"a,tls://a", "twice"},
        {"a,A:11211:2", "twice"},
        {long_path, "too long"},
        {"run/socket", "absolute"},
    };
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        sc_error error;
        assert_null(sc_ring_create(pool, sc_text_of(cases[i][0]), SC_DISTRIBUTION_KETAMA, &error));
        if (strstr(error.message, cases[i][1]) == NULL) {
            fail_msg("%s: %s", cases[i][0], error.message);
        }
    }
}

static int percent_moved(const char *before, const char *after, sc_distribution distribution)
{
    sc_ring *rings[] = {ring_of(before, distribution), ring_of(after, distribution)};
    int moved = 0;
    for (int i = 0; i < KEYS; i++) {
        char key[32];
        snprintf(key, sizeof(key), "key-%d", i);
        moved += sc_ring_locate(rings[0], sc_text_of(key)) != sc_ring_locate(rings[1], sc_text_of(key));
    }
    sc_ring_destroy(rings[0]);
    sc_ring_destroy(rings[1]);
    return 100 * moved / KEYS;
}

TEST(a_fourth_server_moves_a_quarter_of_the_keys_under_ketama_only)
{
    assert_in_range(percent_moved("a,b,c", "a,b,c,d", SC_DISTRIBUTION_KETAMA), 20, 30);
    assert_in_range(percent_moved("a,b,c", "a,b,c,d", SC_DISTRIBUTION_MODULO), 70, 80);
}

TEST(an_address_keeps_its_place_with_tls_but_not_its_connection)
{
    sc_ring *plain = ring_of("a,b:1:3,[::1]", SC_DISTRIBUTION_KETAMA);
    sc_ring *encrypted = ring_of("tls://a, TLS:// b:1:3, tls://[::1]", SC_DISTRIBUTION_KETAMA);
    for (int i = 0; i < KEYS; i++) {
        sc_text key = {(const char *)&i, sizeof(i)};
        assert_string_equal(sc_node_name(sc_ring_locate(plain, key)),
                            sc_node_name(sc_ring_locate(encrypted, key)));
        assert_ptr_not_equal(sc_ring_locate(plain, key), sc_ring_locate(encrypted, key));
    }
    sc_ring_destroy(plain);
    sc_ring_destroy(encrypted);
}

TEST(weights_count_under_ketama_only)
{
    assert_in_range(percent_moved("a", "a,b:11211:3", SC_DISTRIBUTION_KETAMA), 68, 82);
    assert_in_range(percent_moved("a", "a,b:11211:3", SC_DISTRIBUTION_MODULO), 45, 55);
}

TEST(a_ring_is_built_once_and_outlives_being_forgotten)
{
    sc_ring *held = ring_of("a,b", SC_DISTRIBUTION_KETAMA);
    sc_ring *again = ring_of("a,b", SC_DISTRIBUTION_KETAMA);
    assert_ptr_equal(held, again);
    sc_ring_destroy(again);
    sc_node *home = sc_ring_locate(held, SC_TEXT("k"));
    for (int weight = 1; weight < 200; weight++) {
        char servers[32];
        snprintf(servers, sizeof(servers), "a:1:%d", weight);
        node_named(servers);
    }
    assert_ptr_equal(sc_ring_locate(held, SC_TEXT("k")), home);
    sc_ring_destroy(held);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PEER_TEST(lists_are_read_as_people_type_them),
        PEER_TEST(a_bad_list_is_refused_with_the_cause),
        PEER_TEST(a_fourth_server_moves_a_quarter_of_the_keys_under_ketama_only),
        PEER_TEST(an_address_keeps_its_place_with_tls_but_not_its_connection),
        PEER_TEST(weights_count_under_ketama_only),
        PEER_TEST(a_ring_is_built_once_and_outlives_being_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
