/* Same rows, same value: what revives a memo, and what must not. */
#include "fixture.h"
#include "memo.h"

#define SET_ROW_OF_B(number, value) ((statement){.verb = SET_QTY, .table = 1, .id = (number), .qty = (value)})

static const recipe both = {"both tables", NULL, {ROW(0), ROW_OF_B(0)}, 2};
static const recipe outer = {"around it", &both, {ROW_OF_B(1)}, 1};

static bool is_found(worker *self, const recipe *code)
{
    uint64_t hits_before = scene.memo_hits;
    uint64_t memos_before = scene.memos;
    world_sleep(SC_MILLISECOND);
    worker_next_page(self);
    worker_memoize(self, code);
    return scene.memos == memos_before + 1 && scene.memo_hits == hits_before + 1;
}

static void warm_memo(const recipe *code)
{
    is_found(&reader, code);
    is_found(&reader, code);
    assert_true(is_found(&reader, code));
}

static void change_and_change_back(void)
{
    write_and_tick(SET_ROW(0, 7));
    write_and_tick(SET_ROW(0, 0));
}

TEST(a_read_that_gives_the_same_rows_again_revives_it_once)
{
    warm_memo(&both);
    change_and_change_back();
    warm(&other, ROW(0));
    assert_true(is_found(&reader, &both));
    assert_true(is_found(&reader, &both));
    assert_int_equal(scene.revivals, 1);
    write_and_tick(SET_ROW(0, 8));
    assert_false(is_found(&reader, &both));
}

TEST(other_rows_do_not)
{
    warm_memo(&both);
    write_and_tick(SET_ROW(0, 7));
    warm(&other, ROW(0));
    assert_false(is_found(&reader, &both));
}

TEST(nor_do_the_same_rows_in_an_entry_that_is_outdated_too)
{
    warm_memo(&both);
    change_and_change_back();
    warm(&other, ROW(0));
    write_and_tick(SET_ROW(0, 8));
    assert_false(is_found(&reader, &both));
}

TEST(nor_while_a_write_to_them_is_announced)
{
    warm_memo(&both);
    change_and_change_back();
    warm(&other, ROW(0));
    begin_slow_write(SET_ROW(0, 8));
    world_sleep(200 * SC_MILLISECOND);
    assert_false(is_found(&reader, &both));
}

TEST(the_reads_of_an_inner_memo_that_was_found_count)
{
    warm_memo(&both);
    warm_memo(&outer);
    change_and_change_back();
    warm(&other, ROW(0));
    assert_true(is_found(&reader, &outer));
    write_and_tick(SET_ROW(0, 8));
    assert_false(is_found(&reader, &outer));
}

static void write_soon(void *unused)
{
    (void)unused;
    world_sleep(50 * SC_MILLISECOND);
    write_and_tick(SET_ROW(0, 7));
}

TEST(no_entry_stands_for_a_read_that_gave_two_answers)
{
    recipe twice = {"one row twice", NULL, {ROW(0), ROW(0)}, 2};
    warm(&reader, ROW(2));
    reader.link.lateness = 100 * SC_MILLISECOND;
    world_spawn(write_soon, NULL);
    assert_string_equal(worker_memoize(&reader, &twice).text, "0 ;|7 ;|");
    write_and_tick(SET_ROW(0, 0));
    warm(&other, ROW(0));
    assert_false(is_found(&reader, &twice));
}

/* The other's entry has a stamp from before the two last writes, and the rows from after them. */
TEST(an_entry_counts_only_by_a_reading_from_after_it_arrived)
{
    warm_memo(&both);
    write_and_tick(SET_ROW_OF_B(1, 1));
    write_and_tick(SET_ROW(0, 7));
    begin_slow_read_before_reading();
    write_and_tick(SET_ROW_OF_B(0, 8));
    write_and_tick(SET_ROW(0, 0));
    world_join();
    assert_string_equal(worker_memoize(&reader, &both).text, "0 ;|8 ;|");
}

static void expect_drop_by(sc_text clocks)
{
    warm_memo(&both);
    worker_begin_call(&writer, "invalidate()");
    assert_true(sc_engine_tick(writer.engine, clocks));
    warm(&other, ROW(0));
    warm(&other, ROW_OF_B(0));
    assert_false(is_found(&reader, &both));
}

TEST(invalidate_drops_it_whatever_the_rows)
{
    expect_drop_by(SC_TEXT("shop.a\0"));
}

TEST(so_does_a_change_to_everything)
{
    expect_drop_by(SC_TEXT("everything\0"));
}

/* Reads and memos have a TTL of 300 s. */
static void compute_200_seconds_after_its_reads(const recipe *code)
{
    warm(&reader, ROW(0));
    warm(&reader, ROW_OF_B(0));
    world_sleep(200 * SC_SECOND);
    warm_memo(code);
    world_sleep(110 * SC_SECOND);
}

TEST(it_ends_with_a_read_that_nobody_runs_again)
{
    compute_200_seconds_after_its_reads(&both);
    warm(&other, ROW(0));
    assert_false(is_found(&reader, &both));
}

TEST(it_outlives_its_reads_and_not_its_own_ttl)
{
    compute_200_seconds_after_its_reads(&both);
    warm(&other, ROW(0));
    warm(&other, ROW_OF_B(0));
    assert_true(is_found(&reader, &both));
    world_sleep(200 * SC_SECOND);
    assert_false(is_found(&reader, &both));
}

TEST(nor_that_of_an_inner_memo)
{
    warm_memo(&both);
    compute_200_seconds_after_its_reads(&outer);
    warm(&other, ROW(0));
    warm(&other, ROW_OF_B(0));
    assert_false(is_found(&reader, &outer));
}

#define EVERYWHERE(name) SCENE_TEST(name), HOST_TEST(name), STOCK_TEST(name)

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVERYWHERE(a_read_that_gives_the_same_rows_again_revives_it_once),
        EVERYWHERE(other_rows_do_not),
        EVERYWHERE(nor_do_the_same_rows_in_an_entry_that_is_outdated_too),
        HOST_TEST(nor_while_a_write_to_them_is_announced),
        EVERYWHERE(the_reads_of_an_inner_memo_that_was_found_count),
        EVERYWHERE(no_entry_stands_for_a_read_that_gave_two_answers),
        HOST_TEST(an_entry_counts_only_by_a_reading_from_after_it_arrived),
        EVERYWHERE(invalidate_drops_it_whatever_the_rows),
        EVERYWHERE(so_does_a_change_to_everything),
        EVERYWHERE(it_ends_with_a_read_that_nobody_runs_again),
        EVERYWHERE(it_outlives_its_reads_and_not_its_own_ttl),
        EVERYWHERE(nor_that_of_an_inner_memo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
