/* Orders of events that random schedules reach only rarely, each set up step by step. */
#include "fixture.h"
#include "memo.h"

#define MISSING 2
#define INSERT(value) ((statement){.verb = INSERT_IGNORE, .id = MISSING, .qty = (value)})

static void use_servers_everywhere(const char *servers, const char *clock_servers)
{
    use_servers(&reader, servers, clock_servers);
    use_servers(&writer, servers, clock_servers);
    use_servers(&other, servers, clock_servers);
}

/* The loser's insert changes nothing, and returns before the winner has ticked. */
static void lose_the_race_to_insert(void)
{
    warm(&reader, ROW(MISSING));
    world_sleep(100 * SC_MILLISECOND);
    worker_run(&other, INSERT(8));
    expect_anew(&reader, ROW(MISSING), "7 ;");
}

TEST(a_lost_race_to_insert_shows_a_winner_on_stock_memcached)
{
    begin_slow_write(INSERT(7));
    lose_the_race_to_insert();
}

TEST(a_lost_race_to_insert_shows_a_winner_whose_announcement_was_lost)
{
    use_servers_everywhere("s1", "s0");
    world_sleep(61 * SC_SECOND);
    begin_slow_write(INSERT(7));
    server_become(0, SERVER_DEAD);
    server_become(0, SERVER_SOUND);
    lose_the_race_to_insert();
}

/* The write commits within 100 ms, and is not ticked yet. */
static void expect_commit_in_snapshot(void)
{
    cache_transactions(&reader);
    warm(&reader, ROW(0));
    assert_int_equal(history_latest(), 0);
    world_sleep(100 * SC_MILLISECOND);
    worker_run(&reader, JUST(BEGIN));
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
}

TEST(a_snapshot_shows_a_commit_that_was_not_announced)
{
    begin_slow_write(SET_ROW(0, 7));
    expect_commit_in_snapshot();
}

TEST(a_snapshot_shows_a_commit_that_a_young_server_never_heard_of)
{
    use_servers_everywhere("s1", "s0");
    begin_slow_write(SET_ROW(0, 7));
    server_become(0, SERVER_DEAD);
    server_become(0, SERVER_SOUND);
    expect_commit_in_snapshot();
}

TEST(a_snapshot_shows_a_commit_whose_writer_was_turned_away)
{
    use_servers_everywhere("s2", "s0,s1");
    world_sleep(61 * SC_SECOND);
    cache_transactions(&reader);
    warm(&reader, ROW(0));
    server_become(0, SERVER_FULL);
    server_become(1, SERVER_FULL);
    writer.link.slowness = 100 * SC_MILLISECOND;
    writer.link.lateness = SC_SECOND;
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(20 * SC_MILLISECOND);
    expect_commit_in_snapshot();
}

TEST(a_killed_writer_on_stock_memcached_is_seen_after_six_seconds)
{
    begin_slow_write(SET_ROW(0, 7));
    worker_kill(&writer);
    warm(&reader, ROW(0));
    world_sleep(6 * SC_SECOND);
    expect_anew(&reader, ROW(0), "7 ;");
}

TEST(either_clock_server_may_be_the_one_that_missed_a_tick)
{
    for (unsigned server = 0; server < 2; server++) {
        warm(&reader, ROW(server));
        server_become(server, SERVER_CUT_OFF_FROM_FIRST_HOST);
        worker_run(&writer, SET_ROW(server, 7));
        expect_anew(&reader, ROW(server), "7 ;");
        server_become(server, SERVER_SOUND);
        world_sleep(70 * SC_SECOND);
    }
}

static void write_both_tables_and_resume(void *unused)
{
    (void)unused;
    world_sleep(SC_MILLISECOND);
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
    worker_run(&writer, (statement){.verb = SET_QTY, .table = 1, .qty = 7});
    worker_run(&writer, JUST(COMMIT));
    world_sleep(20 * SC_MILLISECOND);
    server_become(2, SERVER_SOUND);
}

/* The page reads the clocks before a commit, and then gets an entry that has the same stamp and shows it. */
TEST(an_entry_that_shows_a_commit_ends_the_reuse_of_an_older_reading)
{
    use_servers_everywhere("s2", "s0,s1");
    warm(&other, ROW(1));
    warm(&reader, ROW(1));
    warm(&reader, ROW_OF_B(0));
    worker_run(&writer, SET_ROW(1, 1));
    worker_run(&writer, (statement){.verb = SET_QTY, .table = 1, .id = 1, .qty = 1});
    other.link.slowness = 20 * SC_MILLISECOND;
    begin_running(&other, ROW(0));
    world_sleep(5 * SC_MILLISECOND);
    server_become(2, SERVER_PAUSED);
    world_spawn(write_both_tables_and_resume, NULL);
    expect_anew(&reader, ROW(0), "7 ;");
    assert_int_equal(reader.engine->last.outcome, SC_OUTCOME_HIT);
    assert_string_equal(worker_run(&reader, ROW_OF_B(0)).text, "7 ;");
}

TEST(a_write_waits_until_its_announcement_is_confirmed)
{
    worker_run(&writer, SET_ROW(1, 6));
    server_become(0, SERVER_PAUSED);
    server_become(1, SERVER_PAUSED);
    begin_running(&writer, SET_ROW(0, 7));
    world_sleep(100 * SC_MILLISECOND);
    assert_int_equal(history_latest(), 1);
    server_become(0, SERVER_SOUND);
    server_become(1, SERVER_SOUND);
    world_join();
    assert_int_equal(history_latest(), 2);
}

TEST(a_commit_is_seen_before_it_returns)
{
    warm(&reader, ROW(0));
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
    writer.link.lateness = SC_SECOND;
    begin_running(&writer, JUST(COMMIT));
    world_sleep(100 * SC_MILLISECOND);
    expect_anew(&reader, ROW(0), "7 ;");
}

static void write_soon(void *unused)
{
    (void)unused;
    world_sleep(20 * SC_MILLISECOND);
    worker_run(&writer, SET_ROW(0, 7));
}

/* The reader's next query gets the old row, which changes while the reply is on its way. */
static void write_during_next_read(void)
{
    warm(&reader, ROW(2));
    reader.link.lateness = 100 * SC_MILLISECOND;
    world_spawn(write_soon, NULL);
}

TEST(a_write_during_a_fill_outdates_it)
{
    write_during_next_read();
    expect_anew(&reader, ROW(0), "0 ;");
    expect_anew(&reader, ROW(0), "7 ;");
}

TEST(a_write_between_the_reads_of_a_memo_outdates_it)
{
    recipe both = {"both rows", NULL, {ROW(0), ROW(1)}, 2};
    write_during_next_read();
    assert_string_equal(worker_memoize(&reader, &both).text, "0 ;|0 ;|");
    worker_next_page(&reader);
    assert_string_equal(worker_memoize(&reader, &both).text, "7 ;|0 ;|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STOCK_TEST(a_lost_race_to_insert_shows_a_winner_on_stock_memcached),
        SCENE_TEST(a_lost_race_to_insert_shows_a_winner_whose_announcement_was_lost),
        STOCK_TEST(a_snapshot_shows_a_commit_that_was_not_announced),
        SCENE_TEST(a_snapshot_shows_a_commit_that_a_young_server_never_heard_of),
        SCENE_TEST(a_snapshot_shows_a_commit_whose_writer_was_turned_away),
        STOCK_TEST(a_killed_writer_on_stock_memcached_is_seen_after_six_seconds),
        SCENE_TEST(either_clock_server_may_be_the_one_that_missed_a_tick),
        SCENE_TEST(an_entry_that_shows_a_commit_ends_the_reuse_of_an_older_reading),
        SCENE_TEST(a_write_waits_until_its_announcement_is_confirmed),
        SCENE_TEST(a_commit_is_seen_before_it_returns),
        SCENE_TEST(a_write_during_a_fill_outdates_it),
        SCENE_TEST(a_write_between_the_reads_of_a_memo_outdates_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
