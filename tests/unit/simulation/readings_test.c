/* What a worker learns from the other workers of its host, and what it must ask for itself. */
#include "fixture.h"

/* The reader's page has begun after a write to row 0, and the other has asked for a reading since. */
static void begin_page_before_another_reads(void)
{
    warm(&other, ROW_OF_B(0));
    warm(&reader, ROW(0));
    warm(&reader, ROW(1));
    write_and_tick(SET_ROW(0, 7));
    worker_next_page(&reader);
    world_sleep(SC_MILLISECOND);
    take_reading(&other);
}

TEST(a_later_reading_of_another_worker_saves_the_wait)
{
    begin_page_before_another_reads();
    uint64_t before = waits_of(&reader);
    assert_true(hits(&reader, ROW(1)));
    assert_int_equal(waits_of(&reader), before);
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
}

TEST(but_not_if_its_replies_are_gone)
{
    begin_page_before_another_reads();
    overwrite_feed(&reader, SC_BOARD_LOG_REPLIES);
    assert_string_equal(worker_run(&reader, ROW(0)).text, "7 ;");
}

TEST(a_reading_from_before_the_page_is_not_borrowed)
{
    warm(&reader, ROW(0));
    take_reading(&other);
    write_and_tick(SET_ROW(0, 7));
    expect_anew(&reader, ROW(0), "7 ;");
}

/* A worker's first reply is not passed on, so the second begins after the first write. */
TEST(a_reply_that_leaves_a_gap_is_not_taken_in)
{
    warm(&reader, ROW(0));
    write_and_tick(SET_ROW(0, 7));
    take_reading(&other);
    write_and_tick((statement){.verb = SET_QTY, .table = 1, .qty = 8});
    take_reading(&other);
    expect_anew(&reader, ROW(0), "7 ;");
}

TEST(a_new_worker_looks_back_to_the_stamp_of_an_entry)
{
    warm(&reader, ROW(0));
    warm(&reader, ROW(1));
    write_and_tick(SET_ROW(0, 7));
    assert_true(hits_anew(&other, ROW(1)));
    expect_anew(&other, ROW(0), "7 ;");
}

TEST(an_entry_from_below_the_floor_is_refused_without_looking_back)
{
    warm(&reader, ROW(0));
    sc_clocks *clocks = reader.engine->cluster.clocks;
    sc_owned_basis owned = {0};
    sc_basis_on_catalog(&owned, SC_TEXT("shop.a\0"));
    assert_true(sc_clocks_stamp_basis(clocks, &owned));
    server_tell(0, "flush_all");
    take_reading(&reader);
    sc_basis basis = sc_basis_of(&owned);
    sc_verdict_kind kind = sc_clocks_judge(clocks, &basis, SC_RULES_ALL).kind;
    sc_basis_free(&owned);
    assert_int_equal(kind, SC_VERDICT_UNEXPLAINED);
}

static void set_pause(bool paused)
{
    process_enter(&writer.process);
    assert_true(sc_clocks_pause(writer.engine->cluster.clocks, paused));
}

static void expect_pause(worker *self)
{
    hits_anew(self, ROW(0));
    assert_false(hits_anew(self, ROW(0)));
    assert_true(sc_clocks_state(self->engine->cluster.clocks).is_paused);
}

/* Only the reader's host has seen it. */
TEST(a_pause_that_the_servers_lose_is_put_back_until_it_is_ended)
{
    set_pause(true);
    expect_pause(&reader);
    for (unsigned server = 0; server < 2; server++) {
        server_become(server, SERVER_DEAD);
        server_become(server, SERVER_SOUND);
    }
    expect_pause(&other);
    expect_pause(&writer);
    set_pause(false);
    warm(&reader, ROW(0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_later_reading_of_another_worker_saves_the_wait),
        SCENE_TEST(but_not_if_its_replies_are_gone),
        SCENE_TEST(a_reading_from_before_the_page_is_not_borrowed),
        SCENE_TEST(a_reply_that_leaves_a_gap_is_not_taken_in),
        SCENE_TEST(a_new_worker_looks_back_to_the_stamp_of_an_entry),
        SCENE_TEST(an_entry_from_below_the_floor_is_refused_without_looking_back),
        SCENE_TEST(a_pause_that_the_servers_lose_is_put_back_until_it_is_ended),
        STOCK_TEST(a_pause_that_the_servers_lose_is_put_back_until_it_is_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
