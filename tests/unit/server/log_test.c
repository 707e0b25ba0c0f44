/* The rules of the log, with moved time. In base64, YQ is "a", Yg is "b" and Yw is "c". */
#include <stdio.h>

#include "conversation.h"

#define READS(key_and_flags, expected) assert_string_equal(conversation_read(talk, key_and_flags), expected)
#define SAYS(requests, expected) assert_string_equal(conversation_say(talk, requests), expected)

/* With a reader at the start of the log "n". */
static struct conversation *begin(void **state)
{
    struct conversation *talk = *state;
    READS("n", "0 0-0");
    return talk;
}

/* The reader hears nothing until that time, and then this. */
static void changes_at(struct conversation *talk, uint64_t now_ms, const char *expected)
{
    conversation_set_time(talk, now_ms - 1);
    READS("n", "HD");
    READS("n", "HD");
    conversation_set_time(talk, now_ms);
    READS("n", expected);
}

static void a_reader_gets_the_notes_after_its_position(void **state)
{
    struct conversation *talk = begin(state);
    SAYS("lt n C7 NYQ== O1|lt n NYg C8|lt n C7|lt n C9 E|lt other C7", "HD O1|HD|HD|HD|HD|");
    READS("n", "0 0-3 7>0(1:a 3:*) 8>0(2:b)");
    READS("n Ox", "HD Ox");
    conversation_say(talk, "lt n C8 NYw");
    READS("n", "0 3-4 8>2(4:c)");
}

static void an_unknown_position_gets_no_notes(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n C7");
    talk->reading.epoch++;
    READS("n", "0 1-1");
    talk->reading.to++;
    READS("n", "0 1-1");
    assert_memory_equal(conversation_say(talk, "lg n O5"), "VA ", 3);
    READS("other", "0 0-0");
}

static void wanted_tables_reach_further_back(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n C7 NYQ|lt n C8|lt n C7 NYg");
    conversation_read(talk, "n");
    READS("n W7", "0 3-3 7>3()");
    READS("n W7 S1", "0 3-3 7>1(3:b)");
    conversation_say(talk, "lt n C8|lt n C7 NYw");
    READS("n W000000000000000700000000000000090000000000000007 S0", "0 3-5 7>0(1:a 3:b 5:c) 9>0() 8>2(4:*)");
    conversation_say(talk, "lt n C7");
    READS("n W7 Sff", "0 5-6 7>5(6:*)");
}

static void a_note_is_repeated_unless_it_is_final(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n C7 NYQ|lt n C8 NYg F");
    conversation_read(talk, "n");
    changes_at(talk, 6000, "0 2-3 7>1(3:a)");
    conversation_set_time(talk, 100000);
    READS("n", "HD");
    assert_int_equal(fixture_counter(talk->client, COUNTER_log_repeats), 1);
}

static void a_repeat_has_its_head_if_that_fits(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n C7 NYQ RaGk");
    READS("n", "0 0-1 7>0(1:a)");
    changes_at(talk, 6000, "0 1-2 7>1(2:hia)");

    for (size_t length = 2998; length <= 2999; length++) {
        conversation_say(talk, "lt n C8 RaGk N%s", conversation_note(0, length));
        conversation_read(talk, "n");
        conversation_set_time(talk, length == 2998 ? 12000 : 18000);
        conversation_read(talk, "n");
        assert_int_equal(talk->reading.notes[0].length, length == 2998 ? 3000 : 2999);
    }
}

static void an_announcement_is_open_until_anybody_ticks_it(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "la n I1 C7 NYQ|la n I1 C8|la n I1 C7 NYg");
    READS("n", "0 0-3 open(8:* 7:b)");
    conversation_set_time(talk, 1000000);
    READS("n", "HD");
    talk->session++;
    conversation_say(talk, "lt n I1 C8 E");
    READS("n", "0 3-4 open(7:b)");
    conversation_say(talk, "lt n I1 C7 NYw");
    READS("n", "0 4-5 7>0(5:c)");
}

static void an_announcement_outlives_its_connection_by_a_minute(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "la n I1 C7 NYQ");
    conversation_read(talk, "n");
    conversation_set_time(talk, 5000);
    conversation_hang_up(talk);
    changes_at(talk, 65000, "0 1-2 7>0(2:a)");
    changes_at(talk, 71000, "0 2-3 7>2(3:a)");
    assert_int_equal(fixture_counter(talk->client, COUNTER_log_expired), 1);
}

static void giving_up_starts_the_minute_and_announcing_again_ends_it(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "la n I1 C7|la n I1 C7 NYQ G|la n I2 C8");
    conversation_set_time(talk, 5000);
    conversation_hang_up(talk);
    conversation_say(talk, "la n I2 C8 NYg");
    conversation_read(talk, "n");
    changes_at(talk, 60000, "0 4-5 open(8:b) 7>0(5:a)");
    conversation_set_time(talk, 1000000);
    READS("n", "0 5-6 open(8:b) 7>5(6:a)");
}

static void an_announcement_after_its_own_tick_is_ignored(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n I1 C7|la n I1 C7|la n I1 C7 G|la n I1 C8|la other I1 C7");
    READS("n", "0 0-2 open(8:*) 7>0(1:*)");
    READS("other", "0 1-1 open(7:*)");
}

static void flags_move_the_position_when_they_flip(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lf n B0 T100|lf n T-1 B4|lf n B2 T0");
    READS("n", "0 0-2 flags=17");
    conversation_say(talk, "lf n B0 T5");
    changes_at(talk, 5000, "0 2-3 flags=16");
    conversation_say(talk, "lf n B4 T0");
    READS("n", "0 3-4");
}

static void a_server_is_young_for_a_minute(void **state)
{
    conversation_close(state);
    struct conversation *talk = *state = conversation_create(1);
    READS("n", "0 0-0 flags=32");
    fixture_set_time(talk->client, 59999);
    READS("n", "HD");
    fixture_set_time(talk->client, 60000);
    READS("n", "0 0-1");
}

static void each_refusal_raises_the_floor_twice(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n C7 F");
    logs_turn_away(talk->client);
    READS("n W7 S0", "2 2-2 flags=64 7>2()");
    conversation_set_time(talk, 1000);
    logs_turn_away(talk->client);
    conversation_set_time(talk, 5000);
    logs_turn_away(talk->client);
    READS("n", "3 3-3 flags=64");
    changes_at(talk, 6000, "4 4-4 flags=64");
    changes_at(talk, 7000, "5 5-5 flags=64");
    changes_at(talk, 11000, "6 6-6 flags=64");
    changes_at(talk, 65000, "6 6-7");
}

static void a_flush_raises_the_floor_and_no_more(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "lt n C7 NYQ|la n I1 C8|lf n B1 T-1|flush_all");
    READS("n", "4 4-4 flags=2 open(8:*)");
    conversation_say(talk, "flush_all 10");
    changes_at(talk, 6000, "4 4-5 flags=2 open(8:*) 7>4(5:a)");
    changes_at(talk, 10000, "6 6-6 flags=2 open(8:*)");
}

static void logs_and_items_do_not_meet(void **state)
{
    struct conversation *talk = begin(state);
    SAYS("ms n 1|1|ma n|md n|ms n 1|2", "HD|HD|HD|HD|");
    READS("n", "HD");
    SAYS("lt n C7|mg n v", "HD|VA 1|2|");
}

static void busy_tables_get_what_quiet_ones_leave_of_a_reply(void **state)
{
    struct conversation *talk = begin(state);
    struct log_position start = {talk->reading.epoch, 0};
    conversation_say(talk, "lt n Cff N%s", conversation_note(0, 3000));
    char wanted[256] = "n S0 W";
    for (unsigned clock = 0; clock < 10; clock++) {
        for (unsigned count = 0; count < 100; count++)
            conversation_say(talk, "lt n C%x F N%s", clock, conversation_note(count, 997));
        sprintf(strchr(wanted, '\0'), "%016x", clock);
    }
    conversation_fetch(talk, "n", start);
    assert_int_equal(conversation_table(talk, 0xff)->after, 0);
    for (unsigned clock = 0; clock < 10; clock++) {
        const struct reading_table *table = conversation_table(talk, clock);
        assert_in_range(table->count, 2, 3);
        assert_int_equal(table->after + table->count, 101 + 100 * clock);
    }
    conversation_fetch(talk, "n S0 W3", start);
    assert_int_equal(conversation_table(talk, 3)->count, 65);
    conversation_fetch(talk, wanted, start);
    size_t count = 0;
    for (unsigned clock = 0; clock < 10; clock++) {
        assert_in_range(conversation_table(talk, clock)->count, 40, 65);
        count += conversation_table(talk, clock)->count;
    }
    assert_int_equal(count, (512 << 10) / 1000);
}

static void too_many_tables_raise_from(void **state)
{
    conversation_close(state);
    struct conversation *talk = *state = conversation_create(64);
    conversation_read(talk, "n");
    for (unsigned clock = 1; clock <= 16400; clock++)
        conversation_say(talk, "lt n C%x F", clock);
    conversation_read(talk, "n");
    assert_int_equal(talk->reading.table_count, 16384);
    assert_int_equal(talk->reading.from, 16);
    assert_int_equal(talk->reading.floor, 0);
}

static void the_worst_tables_announcements_collapse(void **state)
{
    struct conversation *talk = begin(state);
    conversation_say(talk, "la n I1 C1 NYQ");
    for (unsigned id = 0; id < 64; id++)
        conversation_say(talk, "la n I%x C2 NYg", id);
    conversation_read(talk, "n");
    assert_int_equal(talk->reading.open_count, 65);
    conversation_say(talk, "la n Iff C2");
    for (unsigned id = 0; id < 22; id++)
        conversation_say(talk, "la n I%x C3 N%s", id, conversation_note(1, 3000));
    READS("n", "0 65-88 open(3:* 2:* 1:a)");
}

static void announcements_that_cannot_be_listed_make_the_log_overfull(void **state)
{
    struct conversation *talk = begin(state);
    for (unsigned clock = 0; clock < 5957; clock++)
        conversation_say(talk, "la n I1 Cffffffff%08x NYQ", clock);
    conversation_read(talk, "n");
    assert_true(talk->reading.open_count == 5957 && talk->reading.flags == 0);
    conversation_say(talk, "la n I1 C7");
    READS("n", "0 5957-5959 flags=128");
    conversation_say(talk, "lt n I1 C7 E");
    conversation_read(talk, "n");
    assert_true(talk->reading.flags == 0 && talk->reading.floor == talk->reading.to);
}

static void a_bad_command_is_named_and_does_nothing(void **state)
{
    struct conversation *talk = begin(state);
    static const char *const cases[][2] = {
        {"la n C7", "required"},      {"la n I1", "required"},
        {"lt n", "required"},         {"lf n B1", "required"},
        {"lf n B5 T1", "B needs"},    {"lf n B1 T-2", "T needs"},
        {"lg n P12", "P needs"},      {"lg n Wxy", "W needs"},
        {"lg n S", "S needs"},        {"lt n Cx", "C needs"},
        {"la n Ix C7", "I needs"},    {"lt n C7 N!", "N needs"},
        {"lt n C7 G", "invalid"},     {"lt n C7 Fx", "invalid"},
        {"lg n p", "invalid"},        {"lt n C7 C7", "duplicate"},
        {"lt n C7 E NYQ", "exclude"}, {"lt n C7 RYWFhYWFhYWFhYWFhYWFhYWE", "R needs"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++)
        assert_non_null(strstr(conversation_say(talk, "%s", cases[index][0]), cases[index][1]));
    assert_non_null(strstr(conversation_say(talk, "lt n C7 N%s", conversation_note(0, 3001)), "N needs"));
    assert_non_null(strstr(conversation_say(talk, "lg n W%0*d", 261 * 16, 0), "W needs"));
    assert_memory_equal(conversation_say(talk, "lg n W%0*d", 260 * 16, 0), "VA ", 3);
    assert_non_null(strstr(conversation_say(talk, "lg %0251d", 0), "bad command line"));
    READS("n", "HD");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, conversation_open, conversation_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_reader_gets_the_notes_after_its_position),
        TEST(an_unknown_position_gets_no_notes),
        TEST(wanted_tables_reach_further_back),
        TEST(a_note_is_repeated_unless_it_is_final),
        TEST(a_repeat_has_its_head_if_that_fits),
        TEST(an_announcement_is_open_until_anybody_ticks_it),
        TEST(an_announcement_outlives_its_connection_by_a_minute),
        TEST(giving_up_starts_the_minute_and_announcing_again_ends_it),
        TEST(an_announcement_after_its_own_tick_is_ignored),
        TEST(flags_move_the_position_when_they_flip),
        TEST(a_server_is_young_for_a_minute),
        TEST(each_refusal_raises_the_floor_twice),
        TEST(a_flush_raises_the_floor_and_no_more),
        TEST(logs_and_items_do_not_meet),
        TEST(busy_tables_get_what_quiet_ones_leave_of_a_reply),
        TEST(too_many_tables_raise_from),
        TEST(the_worst_tables_announcements_collapse),
        TEST(announcements_that_cannot_be_listed_make_the_log_overfull),
        TEST(a_bad_command_is_named_and_does_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
