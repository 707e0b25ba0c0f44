/* Orders of events that random schedules reach only rarely, each set up step by step. */
#include "fixture.h"

#define MISSING 2
#define INSERT(value) ((statement){.verb = INSERT_IGNORE, .id = MISSING, .qty = (value)})

static void use_servers_everywhere(const char *servers, const char *clock_servers)
{
    use_servers(&reader, servers, clock_servers);
    use_servers(&writer, servers, clock_servers);
    use_servers(&other, servers, clock_servers);
}

static void expect_anew(worker *self, statement read, const char *rows)
{
    worker_next_page(self);
    assert_string_equal(worker_run(self, read).text, rows);
}

/* Returns while it is on its way to the database. It commits after 100 ms, and hears of that a second later.
 */
static void begin_slow_write(statement write)
{
    warm(&writer, ROW_OF_B(0));
    writer.link.slowness = 100 * SC_MILLISECOND;
    writer.link.lateness = SC_SECOND;
    begin_running(&writer, write);
    world_sleep(10 * SC_MILLISECOND);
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

TEST(a_snapshot_shows_a_commit_that_was_not_announced)
{
    cache_transactions(&reader);
    begin_slow_write(SET_ROW(0, 7));
    warm(&reader, ROW(0));
    world_sleep(100 * SC_MILLISECOND);
    worker_run(&reader, JUST(BEGIN));
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        STOCK_TEST(a_lost_race_to_insert_shows_a_winner_on_stock_memcached),
        SCENE_TEST(a_lost_race_to_insert_shows_a_winner_whose_announcement_was_lost),
        STOCK_TEST(a_snapshot_shows_a_commit_that_was_not_announced),
        STOCK_TEST(a_killed_writer_on_stock_memcached_is_seen_after_six_seconds),
        SCENE_TEST(either_clock_server_may_be_the_one_that_missed_a_tick),
        SCENE_TEST(an_entry_that_shows_a_commit_ends_the_reuse_of_an_older_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
