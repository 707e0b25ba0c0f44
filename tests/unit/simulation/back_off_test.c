/* How the workers of a host share what they learn of a server that has stopped answering. */
#include "fixture.h"
#include "lib/memcached/batch.h"

enum {
    CLIENTS = 128,
    HUNG = 0,
    SOUND = 1,
};

static const sc_moment TIMEOUT = 250 * SC_MILLISECOND;

typedef struct {
    process process;
    sc_pool *pool;
    sc_node *nodes[2];
} client;

static client clients[CLIENTS + 1]; /* the last is on another host */
static unsigned turn;
static unsigned delayed_pages;

static int set_up(void **state)
{
    (void)state;
    scene_begin(1, false);
    turn = delayed_pages = 0;
    for (client *each = clients; each <= clients + CLIENTS; each++) {
        sc_error error;
        process_start(&each->process, each == clients + CLIENTS, "a client");
        each->pool = sc_pool_create(&each->process.transport);
        sc_pool_configure(each->pool, &(sc_pool_settings){.timeout_ms = TIMEOUT / SC_MILLISECOND});
        sc_ring *ring = sc_ring_create(each->pool, SC_TEXT("s0,s1"), SC_DISTRIBUTION_MODULO, &error);
        each->nodes[HUNG] = sc_ring_node(ring, HUNG);
        each->nodes[SOUND] = sc_ring_node(ring, SOUND);
        sc_ring_destroy(ring);
    }
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    for (client *each = clients; each <= clients + CLIENTS; each++) {
        sc_pool_destroy(each->pool);
    }
    scene_end();
    return 0;
}

/* Asks both servers, and works for 2 ms. True if the first answered. */
static bool serve_page(client *self, sc_request request)
{
    sc_moment start = world_now();
    sc_batch *batch = sc_batch_create(self->pool);
    for (size_t i = 0; i < 2; i++) {
        request.node = self->nodes[i];
        sc_batch_add(batch, &request);
    }
    sc_batch_wait(batch);
    sc_reply_status status = sc_batch_reply(batch, HUNG).status;
    sc_batch_destroy(batch);
    delayed_pages += world_now() - start > SC_MILLISECOND;
    world_sleep(2 * SC_MILLISECOND);
    sc_pool_attend(self->pool);
    return status == SC_REPLY_DONE || status == SC_REPLY_NO;
}

static bool read_page(client *self)
{
    return serve_page(self, (sc_request){.operation = SC_OPERATION_GET, .key = SC_TEXT("k")});
}

/* Ten pages a second, by each client in turn. Returns how many of them heard from the first server. */
static unsigned serve_for(sc_moment duration)
{
    unsigned answered = 0;
    for (sc_moment end = world_now() + duration; world_now() < end; world_sleep(100 * SC_MILLISECOND)) {
        answered += read_page(&clients[turn++ % CLIENTS]);
    }
    return answered;
}

TEST(a_minute_of_silence_delays_seven_pages)
{
    server_become(HUNG, SERVER_PAUSED);
    serve_for(60 * SC_SECOND);
    assert_in_range(turn, 500, 600);
    assert_int_equal(delayed_pages, 7); /* the first, and after 1, 2, 4, 8, 16 and 16 s more */
}

TEST(another_host_finds_out_for_itself)
{
    server_become(HUNG, SERVER_CUT_OFF_FROM_FIRST_HOST);
    read_page(&clients[0]);
    assert_true(sc_node_is_backed_off(clients[1].nodes[HUNG]));
    assert_true(read_page(&clients[CLIENTS]));
    assert_true(sc_node_is_backed_off(clients[1].nodes[HUNG]));
}

TEST(a_refusal_is_not_shared)
{
    server_become(HUNG, SERVER_DEAD);
    assert_false(read_page(&clients[0]));
    server_become(HUNG, SERVER_SOUND);
    assert_true(read_page(&clients[1]));
}

static void read_at_once(void *self)
{
    read_page(self);
}

TEST(only_one_of_a_crowd_gives_the_trial)
{
    server_become(HUNG, SERVER_PAUSED);
    read_page(&clients[0]);
    world_sleep(SC_SECOND);
    for (size_t i = 1; i <= 10; i++) {
        world_spawn(read_at_once, &clients[i]);
    }
    world_join();
    assert_int_equal(delayed_pages, 2);
}

TEST(a_probe_ends_a_long_silence_early_and_delays_no_page)
{
    for (server_condition condition = SERVER_PAUSED; condition <= SERVER_CUT_OFF; condition++) {
        server_become(HUNG, condition);
        serve_for(18 * SC_SECOND);
        server_become(HUNG, SERVER_SOUND);
        delayed_pages = 0;
        serve_for(1200 * SC_MILLISECOND);
        assert_int_equal(serve_for(SC_SECOND), 10);
        assert_int_equal(delayed_pages, 0);
    }
}

TEST(an_urgent_request_goes_out_even_from_a_worker_that_never_connected)
{
    server_become(HUNG, SERVER_PAUSED);
    read_page(&clients[0]);
    serve_page(&clients[1], (sc_request){.operation = SC_OPERATION_SET,
                                         .key = SC_TEXT("k"),
                                         .value = SC_TEXT("1"),
                                         .urgent = true});
    assert_int_equal(delayed_pages, 1);
    server_become(HUNG, SERVER_SOUND);
    world_sleep(SC_MILLISECOND);
    assert_string_equal(server_tell(HUNG, "mg k v"), "VA 1\r\n1\r\n");
}

TEST(a_trial_that_is_never_finished_holds_nobody_up)
{
    server_become(HUNG, SERVER_PAUSED);
    read_page(&clients[0]);
    server_become(HUNG, SERVER_SOUND);
    world_sleep(SC_SECOND);
    sc_batch *batch = sc_batch_create(clients[1].pool);
    sc_batch_add(
        batch,
        &(sc_request){.operation = SC_OPERATION_GET, .node = clients[1].nodes[HUNG], .key = SC_TEXT("k")});
    sc_batch_send(batch);
    sc_batch_destroy(batch);
    assert_false(read_page(&clients[2]));
    world_sleep(2 * TIMEOUT);
    assert_true(read_page(&clients[3]));
}

int main(void)
{
#define CLIENT_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_minute_of_silence_delays_seven_pages),
        CLIENT_TEST(another_host_finds_out_for_itself),
        CLIENT_TEST(a_refusal_is_not_shared),
        CLIENT_TEST(only_one_of_a_crowd_gives_the_trial),
        CLIENT_TEST(a_probe_ends_a_long_silence_early_and_delays_no_page),
        CLIENT_TEST(an_urgent_request_goes_out_even_from_a_worker_that_never_connected),
        CLIENT_TEST(a_trial_that_is_never_finished_holds_nobody_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
