/* What counts as a timeout. Here poll() and the clock are the test's own, so that time passes as each case
 * says and the machine's load does not matter. */
#include "peer.h"

#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/moment.h"

static const sc_moment TIMEOUT = SHORT_TIMEOUT_MS * SC_MILLISECOND;

static sc_moment now;
static int polls;

/* Acts as the server during one poll, and says how long that took. */
static sc_moment (*during_poll)(void);

int clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){now / SC_SECOND, now % SC_SECOND};
    return 0;
}

int poll(struct pollfd *polled, nfds_t count, int milliseconds)
{
    sc_moment taken = 0;
    if (milliseconds > 0 && during_poll != NULL) {
        taken = during_poll();
        polls++;
    }
    if (taken < 0) {
        now -= taken;
        errno = EINTR;
        return -1;
    }
    int ready =
        (int)syscall(SYS_ppoll, polled, count, &(struct timespec){.tv_nsec = 100 * SC_MILLISECOND}, NULL, 0);
    now += ready > 0 || taken > 0 ? taken : milliseconds * SC_MILLISECOND;
    return ready;
}

/* Waits for a GET whose reply starts with `header`, and returns how long that took. */
static sc_moment wait_with(const char *header, sc_moment (*server)(void))
{
    configure(SHORT_TIMEOUT_MS, "");
    send_get(first.node);
    peer_accept(&first);
    peer_say(&first, header);
    sc_moment start = now;
    polls = 0;
    during_poll = server;
    sc_batch_wait(batch);
    during_poll = NULL;
    return now - start;
}

TEST(silence_costs_one_timeout)
{
    assert_in_range(wait_with("", NULL), TIMEOUT, TIMEOUT + SC_MILLISECOND);
    assert_status(0, SC_REPLY_FAILED);
}

static sc_moment drip(void)
{
    peer_say(&first, "x");
    return SC_MILLISECOND;
}

TEST(a_dripping_server_costs_one_timeout)
{
    assert_in_range(wait_with("VA 1000000 O0\r\n", drip), TIMEOUT, TIMEOUT + 2 * SC_MILLISECOND);
    assert_status(0, SC_REPLY_FAILED);
}

static sc_moment stream_at_ten_megabytes_a_second(void)
{
    static char piece[10001];
    memset(piece, 'x', sizeof(piece) - 1);
    peer_say(&first, polls < 100 ? piece : polls == 100 ? "\r\n" : "");
    return SC_MILLISECOND;
}

TEST(a_large_value_may_take_longer_than_the_timeout)
{
    assert_true(wait_with("VA 1000000 O0\r\n", stream_at_ten_megabytes_a_second) > 2 * TIMEOUT);
    assert_int_equal(sc_batch_reply(batch, 0).value.length, 1000000);
}

static sc_moment answer_while_the_client_is_descheduled(void)
{
    peer_say(&first, polls == 0 ? "ha" : "lf\r\n");
    return polls == 0 ? 10 * SC_SECOND : SC_MILLISECOND;
}

TEST(a_client_that_was_not_running_does_not_blame_the_server)
{
    wait_with("VA 4 O0\r\n", answer_while_the_client_is_descheduled);
    assert_value(0, "half");
}

static sc_moment interrupt(void)
{
    return -SC_MILLISECOND;
}

TEST(signals_neither_end_a_wait_nor_prolong_it)
{
    assert_in_range(wait_with("", interrupt), TIMEOUT, TIMEOUT + SC_MILLISECOND);
    assert_status(0, SC_REPLY_FAILED);
}

TEST(the_socket_gets_a_last_look)
{
    wait_with("EN O0\r\n", interrupt);
    assert_status(0, SC_REPLY_NO);
}

TEST(a_back_off_lasts_one_second_and_then_two)
{
    peer_close(&first);
    for (int seconds = 1; seconds <= 2; seconds++) {
        assert_int_equal(get_status(first.node), SC_REPLY_FAILED);
        now += seconds * SC_SECOND - 1;
        add_urgent_set(first.node, SC_TEXT("1"));
        sc_batch_wait(batch);
        assert_true(sc_node_is_backed_off(first.node));
        now++;
        assert_false(sc_node_is_backed_off(first.node));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PEER_TEST(silence_costs_one_timeout),
        PEER_TEST(a_dripping_server_costs_one_timeout),
        PEER_TEST(a_large_value_may_take_longer_than_the_timeout),
        PEER_TEST(a_client_that_was_not_running_does_not_blame_the_server),
        PEER_TEST(signals_neither_end_a_wait_nor_prolong_it),
        PEER_TEST(the_socket_gets_a_last_look),
        PEER_TEST(a_back_off_lasts_one_second_and_then_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
