/* When a tick is not waited for. Each test changes one thing about a write that may hurry. */
#include "fixture.h"

static sc_clocks *clocks;
static sc_announcement announcement;
static sc_changes done;

static void announce(sc_text names)
{
    warm(&writer, ROW(0));
    clocks = writer.engine->cluster.clocks;
    sc_changes_add_whole(&announcement.changes, names);
    sc_changes_add_whole(&done, names);
    sc_clocks_announce(clocks, &announcement);
}

static bool hurries(void)
{
    sc_tick_terms terms = {.is_last = true, .may_hurry = true};
    bool has_waited = sc_clocks_conclude(clocks, &announcement, &done, terms);
    sc_changes_free(&done);
    return !has_waited;
}

#define TABLE_A SC_TEXT("shop.a\0")

TEST(a_quick_write_hurries)
{
    announce(TABLE_A);
    world_sleep(9 * SC_MILLISECOND);
    assert_true(hurries());
}

TEST(a_slow_one_does_not)
{
    announce(TABLE_A);
    world_sleep(10 * SC_MILLISECOND);
    assert_false(hurries());
}

TEST(nor_does_one_that_a_server_has_not_confirmed)
{
    world_sleep(61 * SC_SECOND); /* so that the other server knows all writes */
    server_become(1, SERVER_UNREACHABLE);
    announce(TABLE_A);
    assert_false(hurries());
}

TEST(nor_does_one_whose_connection_has_been_replaced)
{
    announce(TABLE_A);
    server_become(1, SERVER_UNREACHABLE);
    server_become(1, SERVER_SOUND);
    sc_clocks_read(clocks, TABLE_A, NULL);
    assert_true(sc_clocks_server_state(clocks, 1).answers);
    assert_false(hurries());
}

TEST(nor_does_one_that_changed_more_than_it_announced)
{
    announce(TABLE_A);
    sc_changes_add_whole(&done, SC_TEXT("shop.b\0"));
    assert_false(hurries());
}

TEST(nor_does_ddl)
{
    announce(SC_CLOCKS_CATALOG);
    assert_false(hurries());
}

/* Unpaid, the announcement would hold the row back for a minute. */
TEST(a_hurried_tick_that_is_lost_is_owed)
{
    announce(TABLE_A);
    server_become(1, SERVER_UNREACHABLE);
    assert_true(hurries());
    worker_end_page(&writer);
    server_become(1, SERVER_SOUND);
    world_sleep(3 * SC_SECOND);
    warm(&writer, ROW(0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_quick_write_hurries),
        SCENE_TEST(a_slow_one_does_not),
        SCENE_TEST(nor_does_one_that_a_server_has_not_confirmed),
        SCENE_TEST(nor_does_one_whose_connection_has_been_replaced),
        SCENE_TEST(nor_does_one_that_changed_more_than_it_announced),
        SCENE_TEST(nor_does_ddl),
        SCENE_TEST(a_hurried_tick_that_is_lost_is_owed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
