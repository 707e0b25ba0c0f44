/* Where a read finds its rows, and what that costs. */
#include "fixture.h"

TEST(a_miss_fills_a_cache_server_for_all_workers)
{
    assert_false(hits_anew(&reader, ROW(0)));
    assert_true(hits_anew(&other, ROW(0)));
    assert_int_equal(other.engine->totals.local_hits, 0);
    assert_false(hits_anew(&other, ROW(1)));
}

TEST(a_warm_page_waits_once_and_again_after_the_database)
{
    warm(&reader, ROW(0));
    warm(&reader, ROW_OF_B(0));
    uint64_t before = waits_of(&reader);
    assert_true(hits_anew(&reader, ROW(0)) && hits(&reader, ROW_OF_B(0)));
    assert_int_equal(reader.engine->totals.local_hits, 2);
    assert_int_equal(waits_of(&reader) - before, 1);

    assert_false(hits(&reader, ROW(1)));
    before = waits_of(&reader);
    assert_true(hits(&reader, ROW(0)) && hits(&reader, ROW_OF_B(0)));
    assert_int_equal(waits_of(&reader) - before, 1);
}

TEST(a_reading_is_reused_no_longer_than_the_setting_says)
{
    warm(&reader, ROW(0));
    uint64_t before = waits_of(&reader);
    world_sleep(45 * SC_MILLISECOND);
    assert_true(hits(&reader, ROW(0)));
    assert_int_equal(waits_of(&reader), before);
    world_sleep(5 * SC_MILLISECOND);
    assert_true(hits(&reader, ROW(0)));
    assert_int_equal(waits_of(&reader), before + 1);
}

TEST(an_entry_lives_for_its_ttl)
{
    warm(&reader, ROW(0));
    world_sleep(297 * SC_SECOND);
    assert_true(hits_anew(&reader, ROW(0)) && hits_anew(&other, ROW(0)));
    world_sleep(3 * SC_SECOND);
    assert_false(hits_anew(&other, ROW(0)));
}

TEST(a_crowd_runs_a_read_once)
{
    begin_running(&reader, ROW(0));
    begin_running(&writer, ROW(0));
    begin_running(&other, ROW(0));
    world_join();
    assert_int_equal(database_reads, 1);
}

TEST(an_entry_that_is_newer_than_the_reading_is_not_filled_again)
{
    warm(&reader, ROW(1));
    worker_run(&writer, SET_ROW(0, 7));
    assert_false(hits_anew(&other, ROW(0)));
    world_sleep(SC_MILLISECOND);
    assert_true(hits(&reader, ROW(0)));
}

TEST(nothing_is_served_while_no_clock_server_answers)
{
    warm(&reader, ROW(0));
    server_become(0, SERVER_DEAD);
    assert_true(hits_anew(&reader, ROW(0)));
    server_become(1, SERVER_PAUSED);
    assert_false(hits_anew(&reader, ROW(0)));
    assert_int_equal(reader.engine->last.outcome, SC_OUTCOME_BYPASS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_miss_fills_a_cache_server_for_all_workers),
        SCENE_TEST(a_warm_page_waits_once_and_again_after_the_database),
        SCENE_TEST(a_reading_is_reused_no_longer_than_the_setting_says),
        SCENE_TEST(an_entry_lives_for_its_ttl),
        SCENE_TEST(a_crowd_runs_a_read_once),
        SCENE_TEST(an_entry_that_is_newer_than_the_reading_is_not_filled_again),
        SCENE_TEST(nothing_is_served_while_no_clock_server_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
