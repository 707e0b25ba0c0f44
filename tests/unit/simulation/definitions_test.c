/* DDL that changes what a read or a write means. */
#include "fixture.h"

#define ROW_OF_VIEW ((statement){.verb = READ_ROW, .table = VIEW})
#define VIEW_B ((statement){.verb = DEFINE_VIEW, .table = 1})
#define SET_B(value) ((statement){.verb = SET_QTY, .table = 1, .qty = (value)})

TEST(a_read_follows_its_view_to_another_table)
{
    warm(&reader, ROW_OF_VIEW);
    worker_run(&writer, VIEW_B);
    warm(&reader, ROW_OF_VIEW);
    worker_run(&writer, SET_ROW(0, 7));
    assert_true(hits_anew(&reader, ROW_OF_VIEW));
    worker_run(&writer, SET_B(8));
    expect_anew(&reader, ROW_OF_VIEW, "8 ;");
}

TEST(a_write_announces_what_an_earlier_trigger_reaches)
{
    worker_run(&writer, SET_ROW(0, 6));
    worker_run(&other, JUST(CREATE_TRIGGER));
    warm(&reader, ROW_OF_B(0));
    begin_slow_write(SET_ROW(0, 7));
    world_sleep(200 * SC_MILLISECOND);
    expect_anew(&reader, ROW_OF_B(0), "7 ;");
}

/* So that the race is not slowed by records that have to be loaded. */
static void prepare_race(void)
{
    worker_run(&writer, SET_ROW(0, 6));
    worker_run(&other, JUST(DROP_TRIGGER));
    world_sleep(7 * SC_SECOND);
    worker_run(&writer, SET_ROW(1, 6));
    worker_run(&other, SET_ROW(1, 5));
    warm(&reader, ROW_OF_B(0));
}

/* Returns when the DDL has. The write is announced before it, and takes so long to reach the lock. */
static void overtake_write(sc_moment lag)
{
    prepare_race();
    writer.link.lag = lag;
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(SC_MILLISECOND);
    worker_run(&other, JUST(CREATE_TRIGGER));
}

TEST(a_write_that_a_trigger_overtakes_is_seen_when_it_returns)
{
    overtake_write(100 * SC_MILLISECOND);
    world_join();
    expect_anew(&reader, ROW_OF_B(0), "7 ;");
}

TEST(a_definition_lets_a_quick_write_go_first)
{
    overtake_write(9 * SC_MILLISECOND);
    world_join();
    expect_anew(&reader, ROW_OF_B(0), "0 ;");
    assert_true(history_at(history_latest())->defined.has_trigger);
    assert_int_equal(scene.overtaken_writes, 0);
}

/* It keeps the lock for 100 ms. */
static void begin_slow_trigger(void)
{
    other.link.slowness = 100 * SC_MILLISECOND;
    begin_running(&other, JUST(CREATE_TRIGGER));
    world_sleep(20 * SC_MILLISECOND);
}

TEST(a_write_that_waits_for_a_new_trigger_is_seen_when_it_commits)
{
    prepare_race();
    begin_slow_trigger();
    writer.link.lateness = SC_SECOND;
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(300 * SC_MILLISECOND);
    expect_anew(&reader, ROW_OF_B(0), "7 ;");
}

TEST(such_a_write_is_seen_if_its_writer_dies_as_it_ticks)
{
    prepare_race();
    begin_slow_trigger();
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(10 * SC_MILLISECOND);
    uint64_t ticks = writer.engine->totals.ticks;
    while (writer.engine->totals.ticks == ticks) {
        world_sleep(10 * MICROSECOND);
    }
    worker_kill(&writer); /* its first tick has been sent, and no other will be */
    world_sleep(SC_MILLISECOND);
    expect_anew(&reader, ROW_OF_B(0), "7 ;");
}

/* The DDL has yet to tick when the write returns. */
static void write_in_transaction_behind_trigger(void)
{
    cache_transactions(&writer);
    worker_run(&writer, JUST(READ_COMMITTED));
    prepare_race();
    warm(&writer, ROW_OF_B(0));
    other.link.lateness = SC_SECOND;
    begin_slow_trigger();
    warm(&writer, ROW_OF_B(0));
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
}

TEST(a_transaction_sees_what_a_new_trigger_has_changed_for_it)
{
    write_in_transaction_behind_trigger();
    assert_string_equal(worker_run(&writer, ROW_OF_B(0)).text, "7 ;");
}

TEST(a_transaction_does_not_share_what_a_new_trigger_has_changed_for_it)
{
    statement kind_of_b = {.verb = READ_KIND, .table = 1};
    write_in_transaction_behind_trigger();
    worker_run(&writer, kind_of_b);
    assert_int_equal(writer.engine->last.outcome, SC_OUTCOME_BYPASS);
}

/* Its records are confirmed by a reading from before the trigger, and its snapshot then needs a new one. */
TEST(a_transaction_follows_a_trigger_from_just_before_it)
{
    cache_transactions(&writer);
    worker_run(&writer, SET_ROW(1, 6));
    warm(&writer, ROW(0));
    worker_run(&other, JUST(CREATE_TRIGGER));
    warm(&reader, ROW_OF_B(0));
    worker_next_page(&writer);
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
    worker_run(&writer, JUST(COMMIT));
    expect_anew(&reader, ROW_OF_B(0), "7 ;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_read_follows_its_view_to_another_table),
        SCENE_TEST(a_write_announces_what_an_earlier_trigger_reaches),
        SCENE_TEST(a_write_that_a_trigger_overtakes_is_seen_when_it_returns),
        SCENE_TEST(a_definition_lets_a_quick_write_go_first),
        SCENE_TEST(a_write_that_waits_for_a_new_trigger_is_seen_when_it_commits),
        SCENE_TEST(such_a_write_is_seen_if_its_writer_dies_as_it_ticks),
        SCENE_TEST(a_transaction_sees_what_a_new_trigger_has_changed_for_it),
        STOCK_TEST(a_transaction_sees_what_a_new_trigger_has_changed_for_it),
        SCENE_TEST(a_transaction_does_not_share_what_a_new_trigger_has_changed_for_it),
        SCENE_TEST(a_transaction_follows_a_trigger_from_just_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
