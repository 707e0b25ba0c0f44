/* What a write invalidates, and what it leaves alone. */
#include "fixture.h"
#include "promises.h"

TEST(a_write_spares_other_rows_and_tables)
{
    warm(&reader, ROW(0));
    warm(&reader, ROW(1));
    warm(&reader, ROW_OF_B(0));
    worker_run(&writer, SET_ROW(0, 7));
    assert_true(hits_anew(&reader, ROW(1)) && hits(&reader, ROW_OF_B(0)) && hits_anew(&other, ROW(1)));
    assert_false(hits(&reader, ROW(0)));
}

TEST(a_quick_write_waits_once)
{
    worker_run(&writer, SET_ROW(0, 7));
    worker_next_page(&writer);
    uint64_t before = waits_of(&writer);
    worker_run(&writer, SET_ROW(0, 8));
    assert_int_equal(waits_of(&writer) - before, 1);
    warm(&reader, ROW(0));
}

TEST(a_write_of_nothing_costs_only_its_own_connection_a_second)
{
    warm(&reader, ROW(0));
    worker_run(&writer, SET_ROW(0, 0));
    assert_true(hits_anew(&reader, ROW(0)));
    assert_false(hits_anew(&writer, ROW(0)));
    world_sleep(SC_SECOND);
    assert_true(hits_anew(&writer, ROW(0)));
}

TEST(a_write_under_way_holds_back_only_what_it_overlaps)
{
    warm(&reader, ROW(0));
    warm(&reader, ROW(1));
    writer.link.slowness = SC_SECOND;
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(SC_SECOND / 2);
    assert_true(hits_anew(&reader, ROW(1)));
    assert_false(hits_anew(&reader, ROW(0)));
    assert_false(hits_anew(&reader, ROW(0)));
}

TEST(a_tick_is_repeated_once_after_six_seconds)
{
    worker_run(&writer, SET_ROW(0, 7));
    warm(&reader, ROW(0));
    warm(&reader, ROW(1));
    world_sleep(6 * SC_SECOND);
    assert_true(hits_anew(&reader, ROW(1)));
    assert_false(hits_anew(&reader, ROW(0)));
    world_sleep(60 * SC_SECOND);
    assert_true(hits_anew(&reader, ROW(0)));
}

TEST(a_killed_writer_is_seen_at_once_and_after_its_announcement_ends)
{
    warm(&reader, ROW(0));
    warm(&other, ROW(0));
    writer.link.slowness = SC_SECOND;
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(SC_SECOND / 2);
    worker_kill(&writer);
    world_join();
    worker_next_page(&reader);
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
    world_sleep(70 * SC_SECOND);
    assert_false(hits_anew(&other, ROW(0)));
    warm(&other, ROW(0));
}

static void read_until_commit(void)
{
    while (history_latest() == 0) {
        worker_next_page(&reader);
        worker_run(&reader, ROW(0));
        world_sleep(LOSS_COVER / 20);
    }
    expect_anew(&reader, ROW(0), "7 ;");
}

TEST(a_killed_writer_is_seen_however_late_it_may_commit)
{
    writer.link.slowness = LOSS_COVER - 200 * SC_MILLISECOND;
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(100 * SC_MILLISECOND);
    worker_kill(&writer);
    read_until_commit();
}

TEST(a_living_writer_is_seen_however_late_it_commits)
{
    writer.link.slowness = writer.link.lateness = LONGEST_STOP;
    begin_running(&writer, SET_ROW(0, 7));
    read_until_commit();
}

TEST(a_writer_that_both_servers_turn_away_is_seen)
{
    warm(&reader, ROW(0));
    server_become(0, SERVER_FULL);
    server_become(1, SERVER_FULL);
    worker_run(&writer, SET_ROW(0, 7));
    expect_anew(&reader, ROW(0), "7 ;");
}

/* The first server hears nothing of the write, not even late, and is then the only one. */
static void miss_a_write_and_fail_over(worker *self)
{
    warm(self, ROW(0));
    warm(self, ROW_OF_B(0));
    server_become(0, SERVER_UNREACHABLE);
    worker_run(self, SET_ROW(0, 7));
    worker_end_page(self);
    server_become(0, SERVER_SOUND);
    server_become(1, SERVER_DEAD);
    world_sleep(3 * SC_SECOND);
}

TEST(a_missed_tick_is_paid_before_its_server_is_believed)
{
    miss_a_write_and_fail_over(&writer);
    assert_true(hits_anew(&writer, ROW_OF_B(0)));
    assert_string_equal(worker_run(&writer, ROW(0)).text, "7 ;");
}

TEST(a_paid_tick_reaches_the_other_hosts)
{
    warm(&reader, ROW(0));
    warm(&reader, ROW_OF_B(0));
    miss_a_write_and_fail_over(&writer);
    hits_anew(&writer, ROW_OF_B(0));
    assert_true(hits_anew(&reader, ROW_OF_B(0)));
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
}

TEST(any_worker_of_the_host_pays_a_missed_tick)
{
    warm(&other, ROW(0));
    warm(&other, ROW_OF_B(0));
    miss_a_write_and_fail_over(&reader);
    worker_kill(&reader);
    assert_true(hits_anew(&other, ROW_OF_B(0)));
    assert_string_equal(worker_run(&other, ROW(0)).text, "7 ;");
}

TEST(a_debt_that_was_overwritten_counts_as_everything)
{
    miss_a_write_and_fail_over(&writer);
    overwrite_feed(&writer, SC_BOARD_DEBTS);
    expect_anew(&writer, ROW(0), "7 ;");
    assert_false(hits_anew(&writer, ROW_OF_B(0)));
}

TEST(a_restart_revives_nothing)
{
    warm(&reader, ROW(0));
    worker_run(&writer, SET_ROW(0, 7));
    for (unsigned server = 0; server < 2; server++) {
        server_become(server, SERVER_DEAD);
        server_become(server, SERVER_SOUND);
    }
    assert_false(hits_anew(&reader, ROW(0)));
    assert_true(hits_anew(&reader, ROW(0)));
}

static void expect_whole_table(void)
{
    warm(&reader, ROW(1));
    warm(&reader, ROW_OF_B(1));
    worker_run(&writer, SET_ROW(0, 7));
    assert_false(hits_anew(&reader, ROW(1)));
    assert_true(hits_anew(&reader, ROW_OF_B(1)));
}

TEST(a_writer_can_choose_to_invalidate_whole_tables)
{
    invalidate_tables(&writer);
    expect_whole_table();
}

TEST(a_token_invalidates_its_whole_table)
{
    expect_whole_table();
}

TEST(a_token_is_set_even_for_a_write_of_nothing)
{
    warm(&reader, ROW(1));
    worker_run(&writer, SET_ROW(0, 0));
    assert_false(hits_anew(&reader, ROW(1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_write_spares_other_rows_and_tables),
        SCENE_TEST(a_quick_write_waits_once),
        SCENE_TEST(a_write_of_nothing_costs_only_its_own_connection_a_second),
        SCENE_TEST(a_write_under_way_holds_back_only_what_it_overlaps),
        SCENE_TEST(a_tick_is_repeated_once_after_six_seconds),
        SCENE_TEST(a_killed_writer_is_seen_at_once_and_after_its_announcement_ends),
        SCENE_TEST(a_killed_writer_is_seen_however_late_it_may_commit),
        SCENE_TEST(a_living_writer_is_seen_however_late_it_commits),
        SCENE_TEST(a_writer_that_both_servers_turn_away_is_seen),
        SCENE_TEST(a_missed_tick_is_paid_before_its_server_is_believed),
        SCENE_TEST(a_paid_tick_reaches_the_other_hosts),
        SCENE_TEST(any_worker_of_the_host_pays_a_missed_tick),
        SCENE_TEST(a_debt_that_was_overwritten_counts_as_everything),
        SCENE_TEST(a_restart_revives_nothing),
        SCENE_TEST(a_writer_can_choose_to_invalidate_whole_tables),
        STOCK_TEST(a_token_invalidates_its_whole_table),
        STOCK_TEST(a_token_is_set_even_for_a_write_of_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
