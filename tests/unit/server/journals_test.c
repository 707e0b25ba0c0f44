/* Journals as a client sees them, with the time passed in. */
#include <sodium.h>

#include "conversation.h"
#include "server/store/journals.h"

#define KEY "n:clock:t"
#define ONE "I0000000000000001"
#define TWO "I0000000000000002"
/* The notes a, b and c. */
#define A "NYQ=="
#define B "NYg=="
#define C "NYw"

static void a_reader_gets_the_notes_since_its_position(void **state)
{
    struct conversation *talk = *state;
    assert_string_equal(conversation_read(talk, KEY), "0 open() notes()");
    assert_string_equal(conversation_read(talk, KEY), "HD");
    struct journal_position start = talk->position;
    assert_string_equal(conversation_say(talk, "jt " KEY " Ox " A "|jt " KEY "|jt " KEY " E"),
                        "HD Ox|HD|HD|");
    assert_string_equal(conversation_read(talk, KEY), "2 open() notes(a *)");
    conversation_say(talk, "jt " KEY " " C);
    assert_string_equal(conversation_read(talk, KEY), "3 open() notes(c)");

    talk->position = start;
    assert_string_equal(conversation_read(talk, KEY " L5"), "3 open() notes(a * c)");
    talk->position = start;
    assert_string_equal(conversation_read(talk, KEY " L4"), "3 open() notes()");
    talk->position = (struct journal_position){start.epoch + 1, 1};
    assert_string_equal(conversation_read(talk, KEY), "3 open() notes()");
    talk->position.sequence = 4;
    assert_string_equal(conversation_read(talk, KEY), "3 open() notes()");
    assert_int_equal(fixture_counter(talk->session.client, COUNTER_journal_unexplained), 3);
}

static void an_announcement_shows_until_its_tick(void **state)
{
    struct conversation *talk = *state;
    conversation_read(talk, KEY);
    conversation_say(talk, "ja " KEY " " ONE " " A "|ja " KEY " " TWO "|ja " KEY " " ONE " " B);
    assert_string_equal(conversation_read(talk, KEY), "0 open(* b) notes()");
    conversation_say(talk, "jt " KEY " " TWO " E");
    assert_string_equal(conversation_read(talk, KEY), "0 open(b) notes()");
    conversation_say(talk, "jt " KEY " " ONE " " C);
    assert_string_equal(conversation_read(talk, KEY), "1 open() notes(c)");
    assert_int_equal(fixture_counter(talk->session.client, COUNTER_journal_open), 0);
}

static void each_note_is_repeated_once(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "jt " KEY " " A "|jt " KEY " E");
    conversation_at(talk, 1000, "jt " KEY " " B);
    conversation_read(talk, KEY);
    conversation_at(talk, 5999, "mn");
    assert_string_equal(conversation_read(talk, KEY), "HD");
    conversation_at(talk, 6000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "3 open() notes(a)");
    conversation_at(talk, 100000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "4 open() notes(b)");
}

static void a_final_note_is_repeated_only_while_unsure(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "jt " KEY " F " A);
    conversation_read(talk, KEY);
    conversation_at(talk, 6000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "HD");
    conversation_say(talk, "jt " KEY " S F " A);
    conversation_at(talk, 12000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "3 open() notes(* *)");
}

static void a_lapse_is_a_tick_and_a_minute_of_being_unsure(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "ja " KEY " " ONE " " A);
    conversation_at(talk, 5999, "mn");
    assert_string_equal(conversation_read(talk, KEY), "0 open(a) notes()");
    conversation_at(talk, 6000, "jt " KEY " " TWO " " B "|jt " KEY " E");
    assert_string_equal(conversation_read(talk, KEY), "3 unsure open() notes(a * *)");
    conversation_at(talk, 65999, "mn");
    assert_string_equal(conversation_read(talk, KEY), "6 unsure open() notes(a * *)");
    conversation_at(talk, 66000, "jt " KEY " " B);
    assert_string_equal(conversation_read(talk, KEY), "7 open() notes(b)");
}

static void a_slow_writers_tick_makes_it_sure_unless_another_may_be_writing(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "ja " KEY " " ONE " " A);
    conversation_read(talk, KEY);
    conversation_at(talk, 6000, "jt " KEY " " ONE " " B);
    assert_string_equal(conversation_read(talk, KEY), "2 open() notes(a b)");

    conversation_at(talk, 20000, "ja " KEY " " ONE " " A "|ja " KEY " " TWO " " B);
    conversation_read(talk, KEY);
    conversation_at(talk, 26000, "jt " KEY " " TWO " " B);
    assert_string_equal(conversation_read(talk, KEY), "7 unsure open() notes(a * *)");

    conversation_at(talk, 90000, "ja " KEY " " ONE " " A "|ms " KEY " 1|x");
    conversation_read(talk, KEY);
    conversation_at(talk, 96000, "jt " KEY " " ONE " " A);
    assert_string_equal(conversation_read(talk, KEY), "13 unsure open() notes(* *)");
}

static void the_only_server_is_unsure_for_its_first_minute(void **state)
{
    struct conversation *talk = *state;
    conversation_at(talk, 59999, "mn");
    assert_string_equal(conversation_read(talk, KEY " S"), "0 unsure open() notes()");
    conversation_say(talk, "jt " KEY " S E|jt " KEY " " A);
    assert_string_equal(conversation_read(talk, KEY), "2 open() notes(* a)");
    conversation_at(talk, 60000, "jt " KEY " S " B);
    assert_string_equal(conversation_read(talk, KEY " S"), "3 open() notes(b)");
}

static void a_set_and_its_expiry_tick_the_whole_table(void **state)
{
    struct conversation *talk = *state;
    conversation_at(talk, 500, "ms " KEY " 1 T6|x");
    assert_string_equal(conversation_read(talk, KEY), "1 unsure open() notes()");
    conversation_at(talk, 3000, "jt " KEY " " A "|ja " KEY " " ONE " " B "|add " KEY " 0 0 1|y");
    conversation_read(talk, KEY);
    assert_string_equal(conversation_at(talk, 5999, "mg " KEY " v"), "VA 1|y|");
    assert_string_equal(conversation_at(talk, 6000, "mg " KEY " v"), "EN|");
    assert_string_equal(conversation_read(talk, KEY), "3 unsure open(b) notes(*)");
}

static void announcements_and_repeats_outlive_a_set_and_a_flush(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "jt " KEY " " A "|ja " KEY " " ONE " " B "|set " KEY " 0 1 1|x|flush_all");
    conversation_at(talk, 1000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "4 unsure open(b) notes()");
    conversation_at(talk, 6000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "6 unsure open() notes(a *)");
}

static void every_plain_write_but_add_is_a_tick(void **state)
{
    struct conversation *talk = *state;
    conversation_read(talk, KEY);
    conversation_say(talk, "add " KEY " 0 0 1|1|ms " KEY " 1 ME|2|get " KEY "|mg " KEY " v");
    assert_string_equal(conversation_read(talk, KEY), "HD");
    conversation_say(talk, "incr " KEY " 1|ma " KEY "|replace " KEY " 0 0 1|1|append " KEY " 0 0 1|1|cas " KEY
                           " 0 0 1 1|1|delete " KEY "|md " KEY);
    assert_string_equal(conversation_read(talk, KEY), "7 open() notes(* * * * * * *)");
    conversation_say(talk, "flush_all 5");
    assert_string_equal(conversation_read(talk, KEY), "HD");
    conversation_at(talk, 5000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "8 open() notes(*)");
}

static void a_plain_get_sees_every_tick_lapse_and_repeat(void **state)
{
    struct conversation *talk = *state;
    const char *add = "ms " KEY " 1 ME|x";
    conversation_say(talk, add);
    conversation_say(talk, "ja " KEY " " ONE);
    assert_string_equal(conversation_say(talk, add), "NS|");
    conversation_at(talk, 1000, "jt " KEY " " A);
    assert_string_equal(conversation_say(talk, add), "HD|");
    conversation_say(talk, "jt " KEY " E");
    assert_string_equal(conversation_say(talk, add), "HD|");
    assert_string_equal(conversation_at(talk, 5999, add), "NS|");
    assert_string_equal(conversation_at(talk, 6000, add), "HD|");
    assert_string_equal(conversation_at(talk, 6999, add), "NS|");
    assert_string_equal(conversation_at(talk, 7000, add), "HD|");
}

static void other_items_with_such_a_key_are_left_alone(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "ms a:clock 1 T5|x|ms a:clock 1|y|ms b:clock 1 T3600|z|ms clock 1|w");
    assert_string_equal(conversation_at(talk, 99000, "mg a:clock v|mg b:clock v"), "VA 1|y|VA 1|z|");
    assert_int_equal(fixture_counter(talk->session.client, COUNTER_journals), 2);
}

static const char *long_note(size_t length)
{
    static char flag[2 * JOURNAL_NOTE_MAX] = "N";
    unsigned char note[JOURNAL_NOTE_MAX + 1];
    memset(note, 'x', length);
    sodium_bin2base64(flag + 1, sizeof flag - 1, note, length, sodium_base64_VARIANT_ORIGINAL);
    return flag;
}

static void the_history_is_bounded_but_repeats_outlast_it(void **state)
{
    struct conversation *talk = *state;
    conversation_read(talk, KEY);
    for (unsigned count = 0; count < JOURNAL_HISTORY_NOTES + 1; count++)
        conversation_say(talk, "jt " KEY " %s", count == 0 ? B : A);
    assert_string_equal(conversation_read(talk, KEY " L999999"), "4097 open() notes()");
    talk->position.sequence = 1;
    assert_non_null(strstr(conversation_read(talk, KEY), "4097 open() notes(a a "));
    conversation_at(talk, 6000, "mn");
    assert_int_equal(fixture_counter(talk->session.client, COUNTER_journal_repeats), 4097);

    conversation_read(talk, KEY);
    for (unsigned count = 0; count < 88; count++)
        conversation_say(talk, "jt " KEY " %s", long_note(JOURNAL_NOTE_MAX));
    assert_string_equal(conversation_read(talk, KEY " L999999"), "8282 open() notes()");
    talk->position.sequence -= 87;
    assert_non_null(strstr(conversation_read(talk, KEY " L999999"), "notes(xxxx xxxx "));
}

static void repeats_past_their_bound_become_whole_table_ticks(void **state)
{
    struct conversation *talk = *state;
    for (unsigned count = 0; count < 32768; count++)
        conversation_say(talk, "jt " KEY " " A);
    conversation_at(talk, 1000, "jt " KEY " " B);
    conversation_at(talk, 2000, "jt " KEY " " C);
    conversation_at(talk, 6999, "mn");
    conversation_read(talk, KEY);
    conversation_at(talk, 7000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "65539 open() notes(*)");
    conversation_at(talk, 8000, "mn");
    conversation_at(talk, 9000, "mn");
    assert_string_equal(conversation_read(talk, KEY), "65540 open() notes(*)");
}

static void open_announcements_are_bounded(void **state)
{
    struct conversation *talk = *state;
    for (unsigned id = 0; id < JOURNAL_OPEN_MAX; id++)
        assert_string_equal(conversation_say(talk, "ja " KEY " I%016x %s", id, long_note(32)), "HD|");
    assert_string_equal(conversation_read(talk, KEY), "0 open(*) notes()");
    assert_string_equal(conversation_say(talk, "ja " KEY " Iffffffffffffffff|ja " KEY " " ONE),
                        "SERVER_ERROR out of memory storing object|HD|");
}

static void bad_commands_are_named_and_do_nothing(void **state)
{
    struct conversation *talk = *state;
    static const char *const cases[][2] = {
        {"jg t", "only a key that contains :clock"},
        {"jg " KEY " P12", "P needs 32 hex digits"},
        {"jg " KEY " P0000000000000000000000000000000g", "P needs 32 hex digits"},
        {"jg " KEY " L-1", "L needs a number"},
        {"jg " KEY " " A, "invalid flag"},
        {"jg " KEY " Sx", "invalid flag"},
        {"jg " KEY " S S", "duplicate flag"},
        {"jg " KEY " O123456789012345678901234567890123", "opaque token too long"},
        {"ja " KEY " " A, "ja needs the I flag"},
        {"ja " KEY " I1", "I needs 16 hex digits"},
        {"jt " KEY " N!!!!", "N needs at most 3000 bytes"},
        {"jt " KEY " E " A, "N and E exclude each other"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++)
        assert_non_null(strstr(conversation_say(talk, "%s", cases[index][0]), cases[index][1]));
    assert_non_null(
        strstr(conversation_say(talk, "jt " KEY " %s", long_note(JOURNAL_NOTE_MAX + 1)), "at most"));
    assert_int_equal(fixture_counter(talk->session.client, COUNTER_journals), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, conversation_open, conversation_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_reader_gets_the_notes_since_its_position),
        TEST(an_announcement_shows_until_its_tick),
        TEST(each_note_is_repeated_once),
        TEST(a_final_note_is_repeated_only_while_unsure),
        TEST(a_lapse_is_a_tick_and_a_minute_of_being_unsure),
        TEST(a_slow_writers_tick_makes_it_sure_unless_another_may_be_writing),
        TEST(the_only_server_is_unsure_for_its_first_minute),
        TEST(a_set_and_its_expiry_tick_the_whole_table),
        TEST(announcements_and_repeats_outlive_a_set_and_a_flush),
        TEST(every_plain_write_but_add_is_a_tick),
        TEST(a_plain_get_sees_every_tick_lapse_and_repeat),
        TEST(other_items_with_such_a_key_are_left_alone),
        TEST(the_history_is_bounded_but_repeats_outlast_it),
        TEST(repeats_past_their_bound_become_whole_table_ticks),
        TEST(open_announcements_are_bounded),
        TEST(bad_commands_are_named_and_do_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
