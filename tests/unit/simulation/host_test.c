/* The host tier, quick misses, readings asked ahead, and noise in all that a host's workers share. */
#include "fixture.h"

static bool misses_without_waiting(worker *self, statement read)
{
    uint64_t before = waits_of(self);
    return !hits(self, read) && waits_of(self) == before;
}

/* Its host learns that the cache servers rarely have this shape. */
static void make_quick(statement read, statement write)
{
    for (write.qty = 1; write.qty <= 3; write.qty++) {
        write_and_tick(write);
        hits_anew(&reader, read);
    }
}

TEST(a_worker_finds_what_another_ran)
{
    assert_false(hits_anew(&reader, ROW(0)));
    assert_true(hits_anew(&other, ROW(0)));
    assert_int_equal(other.engine->last.reason, SC_REASON_FROM_HOST);
}

/* The other's rows are newer than their stamp, which is older than the reader's reading. */
TEST(an_entry_is_served_only_by_a_reading_from_after_it_arrived)
{
    write_and_tick(SET_ROW(1, 1));
    begin_slow_read_before_reading();
    write_and_tick(SET_ROW(1, 8));
    write_and_tick(SET_ROW(0, 7));
    world_join();
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
    assert_string_equal(worker_run(&reader, ROW(1)).text, "8 ;");
}

TEST(a_renewal_by_a_later_reading_costs_no_wait)
{
    warm(&reader, ROW(0));
    write_and_tick(SET_ROW(1, 8));
    assert_true(hits_anew(&other, ROW(0)));
    uint64_t before = waits_of(&reader);
    assert_true(hits(&reader, ROW(0)));
    assert_int_equal(waits_of(&reader), before);
}

static void ask_ahead(worker *self)
{
    worker_next_page(self);
    world_sleep(MICROSECOND);
    sc_clocks_ask_ahead(self->engine->cluster.clocks, true);
    world_sleep(SC_MILLISECOND);
}

TEST(a_reading_asked_ahead_saves_the_wait)
{
    warm(&reader, ROW(0));
    ask_ahead(&reader);
    uint64_t before = waits_of(&reader);
    assert_true(hits(&reader, ROW(0)));
    assert_int_equal(waits_of(&reader), before);
}

TEST(but_does_not_serve_after_a_contact)
{
    warm(&reader, ROW(0));
    ask_ahead(&reader);
    write_and_tick(SET_ROW(0, 7));
    process_enter(&reader.process);
    sc_engine_end_reuse(reader.engine);
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
}

TEST(a_quick_miss_has_a_stamp_from_before_its_query)
{
    make_quick(ROW(0), SET_ROW(0, 0));
    take_reading(&other);
    reader.link.lateness = 20 * SC_MILLISECOND;
    uint64_t before = waits_of(&reader);
    begin_running(&reader, ROW(1));
    world_sleep(2 * SC_MILLISECOND);
    write_and_tick(SET_ROW(1, 7));
    take_reading(&other);
    world_join();
    assert_int_equal(waits_of(&reader), before);
    expect_anew(&reader, ROW(1), "7 ;");
}

/* The reader's record is from before the DDL, and the reading that it borrows from after. It waits only to
 * fetch the record anew. */
TEST(and_from_no_later_than_the_confirmation_of_its_records)
{
    make_quick(ROW(0), SET_ROW(0, 0));
    take_reading(&other);
    worker_next_page(&reader);
    assert_true(misses_without_waiting(&reader, ROW(2)));
    write_and_tick(JUST(CREATE_TRIGGER));
    take_reading(&other);
    worker_next_page(&reader);
    assert_false(misses_without_waiting(&reader, ROW(1)));
}

TEST(a_new_query_waits_once_with_its_lease)
{
    warm(&reader, ROW(0));
    uint64_t before = waits_of(&reader);
    assert_false(hits_anew(&reader, (statement){.verb = COUNT_KIND}));
    assert_int_equal(waits_of(&reader), before + 1);
}

static void begin_slow_read(worker *self, statement read)
{
    self->link.slowness = 500 * SC_MILLISECOND;
    begin_running(self, read);
    world_sleep(20 * SC_MILLISECOND);
}

TEST(a_waiter_on_the_holders_host_polls_no_server)
{
    warm(&other, ROW_OF_B(0));
    warm(&other, (statement){.verb = COUNT_KIND});
    begin_slow_read(&reader, ROW(0));
    uint64_t before = waits_of(&other), reads = database_reads;
    hits_anew(&other, ROW(0));
    assert_int_equal(database_reads, reads + 1);
    assert_int_equal(waits_of(&other), before + 1);
}

TEST(a_crowd_does_not_wait_for_rows_that_are_outdated_already)
{
    reader.link.lateness = SC_SECOND;
    begin_running(&reader, ROW(0));
    world_sleep(20 * SC_MILLISECOND);
    write_and_tick(SET_ROW(0, 7));
    sc_moment start = world_now();
    begin_running(&writer, ROW(0));
    expect_anew(&other, ROW(0), "7 ;");
    assert_true(world_now() - start < 100 * SC_MILLISECOND);
    world_join();
    assert_int_equal(database_reads, 2);
}

static void outlive_the_holder(worker *waiter)
{
    begin_slow_read(&reader, ROW(0));
    process_kill(&reader.process);
    sc_moment start = world_now();
    expect_anew(waiter, ROW(0), "0 ;");
    assert_true(world_now() - start < 100 * SC_MILLISECOND);
}

TEST(a_lease_ends_with_its_holder_on_its_own_host)
{
    outlive_the_holder(&other);
}

TEST(a_lease_ends_with_its_holder_on_other_hosts)
{
    outlive_the_holder(&writer);
}

/* Whatever it holds, the next reads are right, and hits are back after a second. */
TEST(noise_in_all_shared_memory_costs_hits_for_a_moment)
{
    for (int round = 1; round <= 40; round++) {
        warm(&reader, ROW(0));
        write_and_tick(SET_ROW(0, round));
        host_make_noise(reader.process.host, round % 4 == 0 ? 1 : 1 + world_below(64));
        sc_moment start = world_now();
        assert_false(hits_anew(&other, ROW(0)));
        hits_anew(&reader, ROW(0));
        assert_true(world_now() - start < 100 * SC_MILLISECOND);
        for (unsigned server = 0; server < 2; server++) {
            assert_true(sc_clocks_server_state(reader.engine->cluster.clocks, server).answers);
        }
        world_sleep(SC_SECOND);
    }
    worker_stop(&other);
    worker_start(&other, "a new worker", reader.process.host, &reader.settings);
    warm(&other, ROW(1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_worker_finds_what_another_ran),
        HOST_TEST(an_entry_is_served_only_by_a_reading_from_after_it_arrived),
        HOST_TEST(a_renewal_by_a_later_reading_costs_no_wait),
        HOST_TEST(a_reading_asked_ahead_saves_the_wait),
        HOST_TEST(but_does_not_serve_after_a_contact),
        HOST_TEST(a_quick_miss_has_a_stamp_from_before_its_query),
        HOST_TEST(and_from_no_later_than_the_confirmation_of_its_records),
        HOST_TEST(a_new_query_waits_once_with_its_lease),
        HOST_TEST(a_waiter_on_the_holders_host_polls_no_server),
        HOST_TEST(a_crowd_does_not_wait_for_rows_that_are_outdated_already),
        HOST_TEST(a_lease_ends_with_its_holder_on_its_own_host),
        STOCK_TEST(a_lease_ends_with_its_holder_on_its_own_host),
        HOST_TEST(a_lease_ends_with_its_holder_on_other_hosts),
        HOST_TEST(noise_in_all_shared_memory_costs_hits_for_a_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
