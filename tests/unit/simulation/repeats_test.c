/* Whom the repeat of a note spares. `other` writes here, since it is on the primary's host. */
#include "fixture.h"
#include "lib/base/memory.h"
#include "memo.h"

static const sc_moment LAG = 4 * SC_SECOND;

/* Under a login for which the host has no answer yet. */
static void lead(worker *self, route way)
{
    self->link.route = way;
    worker_log_in(self, "led");
}

static void write_on_primary(statement write)
{
    worker_next_page(&other);
    worker_run(&other, write);
    worker_end_page(&other);
}

/* Leaves the reader with an entry from between the write and its repeat, and lets the repeat pass. */
static void refill_after_write(const char *rows)
{
    warm(&reader, ROW(0));
    write_on_primary(SET_ROW(0, 5));
    warm(&reader, ROW(0));
    expect_anew(&reader, ROW(0), rows);
    world_sleep(7 * SC_SECOND);
}

static void expect_healing(route way)
{
    way.reads_lag = LAG;
    lead(&reader, way);
    refill_after_write("0 ;");
    expect_anew(&reader, ROW(0), "5 ;");
}

TEST(rows_from_the_server_that_took_the_write_outlast_its_repeat)
{
    refill_after_write("5 ;");
    assert_true(hits_anew(&reader, ROW(0)));
    assert_true(hits_anew(&other, ROW(0)));
}

TEST(those_from_another_server_do_not)
{
    expect_healing((route){.is_to_replica = true});
}

TEST(nor_do_those_through_a_balancer_that_last_led_to_the_primary)
{
    expect_healing((route){.address = "127.0.0.1:3307"});
}

TEST(nor_through_one_that_has_the_servers_port_on_another_address)
{
    expect_healing((route){.bound_to = "127.0.0.2"});
}

TEST(nor_through_one_that_has_the_port_of_a_server_elsewhere)
{
    expect_healing((route){.is_elsewhere = true});
}

TEST(nor_through_a_proxy_that_splits_reads)
{
    expect_healing((route){.is_proxied = true});
}

TEST(nor_if_the_write_went_through_a_balancer)
{
    lead(&other, (route){.address = "127.0.0.1:3307"});
    expect_healing((route){0}); /* the server at this address is then the one that lags */
}

TEST(nor_if_both_did)
{
    lead(&other, (route){.address = "127.0.0.1:3307"});
    expect_healing((route){.address = "127.0.0.1:3307"});
}

TEST(the_catalog_and_everything_are_repeated_for_all)
{
    warm(&reader, ROW(0));
    sc_instance instance = sc_session_link(reader.session)->instance;
    assert_int_not_equal(sc_instance_source(instance), SC_SOURCE_UNKNOWN);
    const sc_text names[] = {SC_CLOCK_CATALOG, SC_CLOCK_EVERYTHING};
    for (size_t i = 0; i < SC_COUNT(names); i++) {
        sc_changes done = {0};
        sc_changes_add(&done, names[i], SC_TEXT(""));
        process_enter(&writer.process);
        sc_clocks_conclude(writer.engine->cluster.clocks, &(sc_announcement){0}, &done,
                           (sc_tick_terms){.source = sc_instance_source(instance)});
        sc_changes_free(&done);
        warm(&reader, ROW(0));
        world_sleep(7 * SC_SECOND);
        assert_false(hits_anew(&reader, ROW(0)));
    }
}

TEST(a_memo_from_one_source_outlasts_the_repeat)
{
    const recipe both = {.key = "both", .reads = {ROW(0), ROW_OF_B(0)}, .read_count = 2};
    warm(&reader, ROW(0));
    write_on_primary(SET_ROW(0, 5));
    worker_next_page(&reader);
    worker_memoize(&reader, &both);
    world_sleep(7 * SC_SECOND);
    worker_next_page(&reader);
    assert_string_equal(worker_memoize(&reader, &both).text, "5 ;|0 ;|");
    assert_int_equal(scene.memo_hits, 1);
}

TEST(bases_of_two_sources_join_into_one_of_none)
{
    const sc_source orders[][3] = {{64, 128, 64}, {64, 64, 128}, {SC_SOURCE_UNKNOWN, 64, 64}};
    for (size_t i = 0; i < SC_COUNT(orders); i++) {
        sc_basis_union all = {0};
        sc_owned_basis joined = {0};
        for (size_t j = 0; j < SC_COUNT(orders[i]); j++) {
            sc_basis_union_add(&all, (sc_basis){SC_TEXT("shop.a\0"), .source = orders[i][j]});
        }
        sc_basis_union_finish(&all, &joined);
        assert_int_equal(joined.source, SC_SOURCE_UNKNOWN);
        sc_basis_free(&joined);
    }
}

/* The judge fails a read from the replica that lacks a write from before the repeat's time. */
TEST(a_lagging_replica_and_its_primary_keep_their_promises_under_random_writes)
{
    lead(&reader, (route){.is_to_replica = true, .reads_lag = LAG});
    size_t lagging = 0;
    for (int step = 1; step <= 400; step++) {
        int id = (int)world_below(2);
        if (world_one_in(4)) {
            write_on_primary(SET_ROW(id, step));
        }
        worker_next_page(&other);
        worker_next_page(&reader);
        result present = worker_run(&other, ROW(id));
        result given = worker_run(&reader, ROW(id));
        lagging += !results_equal(&present, &given);
        world_sleep(world_below(3000) * SC_MILLISECOND);
    }
    print_message("%zu of 400 reads from the replica lagged\n", lagging);
    assert_in_range(lagging, 50, 350);
    assert_true(scene.hits > 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(rows_from_the_server_that_took_the_write_outlast_its_repeat),
        HOST_TEST(rows_from_the_server_that_took_the_write_outlast_its_repeat),
        SCENE_TEST(those_from_another_server_do_not),
        STOCK_TEST(those_from_another_server_do_not),
        SCENE_TEST(nor_do_those_through_a_balancer_that_last_led_to_the_primary),
        SCENE_TEST(nor_through_one_that_has_the_servers_port_on_another_address),
        SCENE_TEST(nor_through_one_that_has_the_port_of_a_server_elsewhere),
        SCENE_TEST(nor_through_a_proxy_that_splits_reads),
        SCENE_TEST(nor_if_the_write_went_through_a_balancer),
        SCENE_TEST(nor_if_both_did),
        SCENE_TEST(the_catalog_and_everything_are_repeated_for_all),
        SCENE_TEST(a_memo_from_one_source_outlasts_the_repeat),
        SCENE_TEST(bases_of_two_sources_join_into_one_of_none),
        SCENE_TEST(a_lagging_replica_and_its_primary_keep_their_promises_under_random_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
