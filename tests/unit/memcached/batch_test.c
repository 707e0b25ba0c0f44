/* Which reply goes to which request, and what a failure does. */
#include "peer.h"

#include "lib/base/memory.h"
#include "lib/memcached/node.h"

TEST(requests_to_two_servers_share_one_wait)
{
    add_get(first.node, "a");
    add_get(second.node, "b");
    add_get(first.node, "c");
    sc_batch_send(batch);
    peer_accept(&first);
    peer_accept(&second);
    peer_expect(&first, "mg a v O0\r\nmg c v O1\r\n");
    peer_expect(&second, "mg b v O0\r\n");
    peer_say(&first, "VA 1 O0\r\nA\r\nEN O1\r\n");
    peer_say(&second, "VA 1 O0\r\nB\r\n");
    assert_status(0, SC_REPLY_PENDING);
    sc_batch_wait(batch);
    assert_value(0, "A");
    assert_value(1, "B");
    assert_status(2, SC_REPLY_NO);
    assert_int_equal(sc_pool_count(pool).waits, 1);
}

TEST(the_reply_to_a_cleared_request_is_dropped)
{
    send_get(first.node);
    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, "VA 3 O0\r\nold\r\nVA 3 O1\r\nnew\r\n");
    sc_batch_wait(batch);
    assert_value(0, "new");
}

TEST(a_reply_reaches_its_own_batch_and_stays_in_place)
{
    sc_batch *earlier = batch;
    send_get(first.node);
    batch = sc_batch_create(pool);
    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, "VA 3 O0\r\none\r\nVA 3 O1\r\ntwo\r\n");
    sc_batch_wait(batch);
    assert_value(0, "two");
    sc_batch_destroy(batch);

    batch = earlier;
    sc_text value = sc_batch_reply(batch, 0).value;
    for (int tag = 2; tag < 200; tag++) {
        char reply[64];
        snprintf(reply, sizeof(reply), "VA 10 O%d\r\n0123456789\r\n", tag);
        add_get(first.node, "k");
        peer_say(&first, reply);
        sc_batch_wait(batch);
    }
    assert_value(198, "0123456789");
    assert_true(sc_text_equal(value, SC_TEXT("one")));
}

TEST(a_late_reply_never_meets_the_next_request)
{
    time_out(&first);
    peer_say(&first, "VA 4 O0\r\nlate\r\n");
    end_back_off(first.node);
    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, "VA 5 O1\r\nright\r\n");
    sc_batch_wait(batch);
    assert_value(0, "right");
}

TEST(a_repeated_reply_fails_the_connection)
{
    add_get(first.node, "a");
    add_get(first.node, "b");
    sc_batch_send(batch);
    peer_accept(&first);
    peer_say(&first, "VA 6 O0\r\nsecret\r\nVA 6 O0\r\nsecret\r\n");
    sc_batch_wait(batch);
    assert_status(1, SC_REPLY_FAILED);
    assert_value(1, "");
    assert_non_null(strstr(last_log_line, "protocol"));
}

TEST(a_dead_server_costs_one_wait_and_one_line_of_log)
{
    time_out(&first);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(get_status(first.node), SC_REPLY_FAILED);
    }
    assert_int_equal(sc_pool_count(pool).waits, 1);
    assert_int_equal(sc_pool_count(pool).failures, 1);

    end_back_off(first.node);
    time_out(&first);
    assert_int_equal(log_lines, 1);

    end_back_off(first.node);
    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, "EN O2\r\n");
    sc_batch_wait(batch);
    assert_int_equal(log_lines, 2);
    assert_non_null(strstr(last_log_line, "available again"));
}

TEST(a_refusal_fails_at_once)
{
    peer_close(&first);
    assert_int_equal(get_status(first.node), SC_REPLY_FAILED);
    assert_non_null(strstr(last_log_line, "refused"));
}

TEST(only_a_connection_that_had_worked_is_reset)
{
    prove(&first);
    peer_hang_up(&first);
    assert_int_equal(get_status(first.node), SC_REPLY_RESET);
    assert_false(sc_node_is_backed_off(first.node));

    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, "VA 10 O2\r\nhalf");
    peer_hang_up(&first);
    sc_batch_wait(batch);
    assert_status(0, SC_REPLY_FAILED);
}

TEST(a_request_that_is_not_waited_for_avoids_a_closed_connection)
{
    prove(&first);
    peer_hang_up(&first);
    send_get(first.node);
    peer_accept(&first);
    peer_expect(&first, "mg k v O1\r\n");
}

TEST(an_urgent_request_reaches_a_backed_off_server_without_waiting_for_it)
{
    time_out(&first);
    prove(&second);
    add_get(first.node, "k");
    add_urgent_set(first.node, SC_TEXT("1"));
    add_urgent_set(second.node, SC_TEXT("1"));
    peer_say(&second, "HD O1\r\n");
    sc_batch_wait(batch);
    assert_status(0, SC_REPLY_FAILED);
    assert_status(1, SC_REPLY_PENDING);
    assert_status(2, SC_REPLY_DONE);
    peer_accept(&first);
    peer_expect(&first, "ms k 1 T0 O1\r\n1\r\n");
}

TEST(a_silent_server_is_not_waited_for_though_no_other_answers)
{
    time_out(&first);
    peer_close(&second);
    add_urgent_set(first.node, SC_TEXT("1"));
    add_urgent_set(second.node, SC_TEXT("1"));
    sc_batch_wait(batch);
    assert_status(0, SC_REPLY_PENDING);
    assert_status(1, SC_REPLY_FAILED);
    peer_accept(&first);
    peer_expect(&first, "ms k 1 T0 O1\r\n1\r\n");
}

TEST(urgent_requests_to_a_silent_server_take_bounded_memory)
{
    static char value[64 * 1024];
    time_out(&first);
    for (int i = 0; i < 300; i++) {
        sc_batch_clear(batch);
        add_urgent_set(first.node, (sc_text){value, sizeof(value)});
        sc_batch_send(batch);
        assert_true(first.node->unanswered_bytes < 2 * 1024 * 1024);
    }
    assert_int_equal(sc_pool_count(pool).waits, 1);
}

TEST(an_oversized_value_is_refused_unsent)
{
    add_urgent_set(first.node, (sc_text){"", SC_LARGEST_VALUE + 1});
    sc_batch_wait(batch);
    assert_status(0, SC_REPLY_REFUSED);
    assert_int_equal(sc_pool_count(pool).waits, 0);
}

TEST(a_refused_password_is_logged_without_the_password)
{
    configure(LONG_TIMEOUT_MS, "me:hush");
    send_get(first.node);
    peer_accept(&first);
    peer_expect(&first, "set login 0 -1 7\r\nme hush\r\nmg k v O0\r\n");
    peer_say(&first, "CLIENT_ERROR authentication failure\r\n");
    sc_batch_wait(batch);
    assert_status(0, SC_REPLY_FAILED);
    assert_non_null(strstr(last_log_line, "authentication failure"));
    assert_null(strstr(last_log_line, "hush"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PEER_TEST(requests_to_two_servers_share_one_wait),
        PEER_TEST(the_reply_to_a_cleared_request_is_dropped),
        PEER_TEST(a_reply_reaches_its_own_batch_and_stays_in_place),
        PEER_TEST(a_late_reply_never_meets_the_next_request),
        PEER_TEST(a_repeated_reply_fails_the_connection),
        PEER_TEST(a_dead_server_costs_one_wait_and_one_line_of_log),
        PEER_TEST(a_refusal_fails_at_once),
        PEER_TEST(only_a_connection_that_had_worked_is_reset),
        PEER_TEST(a_request_that_is_not_waited_for_avoids_a_closed_connection),
        PEER_TEST(an_urgent_request_reaches_a_backed_off_server_without_waiting_for_it),
        PEER_TEST(a_silent_server_is_not_waited_for_though_no_other_answers),
        PEER_TEST(urgent_requests_to_a_silent_server_take_bounded_memory),
        PEER_TEST(an_oversized_value_is_refused_unsent),
        PEER_TEST(a_refused_password_is_logged_without_the_password),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
