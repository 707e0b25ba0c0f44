/* Transactions, and statements that do not end well. */
#include "fixture.h"

TEST(a_transaction_invalidates_at_its_commit)
{
    warm(&reader, ROW(0));
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
    assert_true(hits_anew(&reader, ROW(0)));
    worker_run(&writer, JUST(COMMIT));
    assert_false(hits_anew(&reader, ROW(0)));
}

TEST(reads_in_a_transaction_bypass_by_default)
{
    warm(&reader, ROW(0));
    worker_run(&reader, JUST(BEGIN));
    assert_false(hits(&reader, ROW(0)));
    worker_run(&reader, JUST(COMMIT));
    assert_true(hits(&reader, ROW(0)));
}

TEST(a_hit_opens_the_snapshot_and_later_reads_keep_to_it)
{
    cache_transactions(&reader);
    warm(&reader, ROW(0));
    warm(&reader, ROW(1));
    worker_run(&reader, JUST(BEGIN));
    assert_true(hits(&reader, ROW(1)));
    assert_true(reader.link.has_snapshot);
    worker_run(&writer, SET_ROW(0, 7));
    warm(&other, ROW(0));
    world_sleep(SC_SECOND);
    assert_string_equal(worker_run(&reader, ROW(0)).text, "0 ;");
    assert_true(hits(&reader, ROW(1)));
}

TEST(a_transaction_neither_misses_nor_shares_its_own_changes)
{
    cache_transactions(&writer);
    warm(&writer, ROW(0));
    warm(&writer, ROW(1));
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
    assert_string_equal(worker_run(&writer, ROW(0)).text, "7 ;");
    assert_true(hits(&writer, ROW(1)));
    worker_next_page(&reader);
    assert_string_equal(worker_run(&reader, ROW(0)).text, "0 ;");
}

TEST(nor_does_one_that_reads_committed_rows)
{
    cache_transactions(&writer);
    worker_run(&writer, JUST(READ_COMMITTED));
    worker_run(&reader, JUST(READ_COMMITTED));
    warm(&writer, ROW(1));
    worker_run(&writer, JUST(BEGIN));
    worker_run(&writer, SET_ROW(0, 7));
    assert_string_equal(worker_run(&writer, ROW(0)).text, "7 ;");
    assert_true(hits(&writer, ROW(1)));
    world_sleep(SC_MILLISECOND);
    expect_anew(&reader, ROW(0), "0 ;");
}

TEST(a_snapshot_does_not_share_its_old_rows)
{
    cache_transactions(&reader);
    warm(&reader, ROW(1));
    worker_run(&reader, JUST(BEGIN));
    worker_run(&reader, ROW(1));
    worker_run(&writer, SET_ROW(0, 7));
    assert_string_equal(worker_run(&reader, ROW(0)).text, "0 ;");
    world_sleep(SC_MILLISECOND);
    expect_anew(&other, ROW(0), "7 ;");
}

TEST(nothing_is_stored_for_a_minute_after_a_lost_write)
{
    warm(&reader, ROW(0));
    writer.loses_next_write = true;
    worker_run(&writer, SET_ROW(0, 7));
    world_sleep(55 * SC_SECOND);
    assert_false(hits_anew(&reader, ROW(0)));
    assert_false(hits_anew(&reader, ROW(0)));
    warm(&reader, ROW_OF_B(0));
    world_sleep(7 * SC_SECOND);
    warm(&reader, ROW(0));
}

TEST(a_rollback_costs_no_hit_and_a_commit_does)
{
    warm(&reader, ROW(0));
    warm(&writer, ROW(0));
    for (int commits = 0; commits < 2; commits++) {
        worker_run(&writer, JUST(BEGIN));
        worker_run(&writer, SET_ROW(0, 7));
        write_and_tick(JUST(commits ? COMMIT : ROLLBACK));
        assert_int_equal(hits_anew(&reader, ROW(0)), !commits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_rollback_costs_no_hit_and_a_commit_does),
        SCENE_TEST(a_transaction_invalidates_at_its_commit),
        SCENE_TEST(reads_in_a_transaction_bypass_by_default),
        SCENE_TEST(a_hit_opens_the_snapshot_and_later_reads_keep_to_it),
        SCENE_TEST(a_transaction_neither_misses_nor_shares_its_own_changes),
        SCENE_TEST(nor_does_one_that_reads_committed_rows),
        SCENE_TEST(a_snapshot_does_not_share_its_old_rows),
        SCENE_TEST(nothing_is_stored_for_a_minute_after_a_lost_write),
        STOCK_TEST(nothing_is_stored_for_a_minute_after_a_lost_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
