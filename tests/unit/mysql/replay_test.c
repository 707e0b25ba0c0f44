#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/memory.h"
#include "lib/mysql/replay.h"

#define COLUMN(type) SC_TEXT("\3def\0\0\0\1n\0\x0c\x3f\0\x15\0\0\0" type "\0\0\0\0\0")
#define END SC_TEXT("\xfe\0\0\2\0")
#define ONE SC_TEXT("\1")

typedef struct {
    const char *name;
    sc_response_kind kind;
    sc_text payloads[10];
} transcript;

enum {
    IN_TRANSACTION = 0x0001,
    AUTOCOMMIT = 0x0002,
    NO_INDEX_USED = 0x0020,
};

static sc_buffer frame(const transcript *response)
{
    sc_buffer bytes = {0};
    for (const sc_text *payload = response->payloads; payload->data != NULL; payload++) {
        char header[SC_PACKET_HEADER_SIZE] = {(char)payload->length, 0, 0, 77};
        sc_buffer_append(&bytes, header, sizeof(header));
        sc_buffer_append_text(&bytes, *payload);
    }
    return bytes;
}

static bool accepts(sc_text bytes, sc_response_kind kind)
{
    sc_buffer packets = {0};
    bool accepted = sc_replay_recorded(&packets, bytes, kind, AUTOCOMMIT);
    assert_int_equal(packets.length, accepted ? bytes.length : 0);
    sc_buffer_free(&packets);
    return accepted;
}

static void only_a_whole_response_is_accepted(void **state)
{
    (void)state;
    const transcript sound[] = {
        {"text",
         SC_RESPONSE_TO_QUERY,
         {ONE, COLUMN("\xfd"), END, SC_TEXT("\2hi"), SC_TEXT("\xfb"), SC_TEXT("\0"), END}},
        {"binary",
         SC_RESPONSE_TO_EXECUTE,
         {ONE, COLUMN("\2"), END, SC_TEXT("\0\0\7\0"), SC_TEXT("\0\4"), END}},
        {"prepare",
         SC_RESPONSE_TO_PREPARE,
         {SC_TEXT("\0\1\0\0\0\1\0\1\0\0\0\0"), COLUMN("\6"), END, COLUMN("\3"), END}},
    };
    for (size_t i = 0; i < SC_COUNT(sound); i++) {
        sc_buffer bytes = frame(&sound[i]);
        size_t whole = bytes.length;
        sc_buffer_append_byte(&bytes, 0);
        for (size_t length = 0; length <= bytes.length; length++) {
            assert_int_equal(accepts((sc_text){bytes.data, length}, sound[i].kind), length == whole);
        }
        sc_buffer_free(&bytes);
    }
}

static void what_would_mislead_mysqlnd_is_refused(void **state)
{
    (void)state;
    const transcript unsound[] = {
        {"a request for a file", SC_RESPONSE_TO_QUERY, {SC_TEXT("\xfbrows.csv")}},
        {"an OK", SC_RESPONSE_TO_QUERY, {SC_TEXT("\0\1\0\2\0\0\0")}},
        {"an error", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\3"), END, SC_TEXT("\xff\1\1no")}},
        {"more results", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\3"), END, SC_TEXT("\xfe\0\0\x0a\0")}},
        {"a short EOF", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\3"), END, SC_TEXT("\xfe")}},
        {"too few columns", SC_RESPONSE_TO_QUERY, {SC_TEXT("\2"), COLUMN("\3"), END, END}},
        {"a name past its packet", SC_RESPONSE_TO_QUERY, {ONE, SC_TEXT("\3def\x40"), END, END}},
        {"an unknown type", SC_RESPONSE_TO_EXECUTE, {ONE, COLUMN("\x64"), END, END}},
        {"an empty row", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\3"), END, SC_TEXT(""), END}},
        {"text past its packet", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\xfd"), END, SC_TEXT("\3hi"), END}},
        {"a value too many", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\xfd"), END, SC_TEXT("\1x\1y"), END}},
        {"a short number", SC_RESPONSE_TO_EXECUTE, {ONE, COLUMN("\x08"), END, SC_TEXT("\0\0\1\0\0\0"), END}},
        {"a short date", SC_RESPONSE_TO_EXECUTE, {ONE, COLUMN("\x0c"), END, SC_TEXT("\0\0\1\1"), END}},
    };
    for (size_t i = 0; i < SC_COUNT(unsound); i++) {
        sc_buffer bytes = frame(&unsound[i]);
        if (accepts(sc_buffer_text(&bytes), unsound[i].kind)) {
            fail_msg("accepted %s", unsound[i].name);
        }
        sc_buffer_free(&bytes);
    }
}

static void a_replay_is_renumbered_and_has_the_connections_flags(void **state)
{
    (void)state;
    transcript recorded = {"", SC_RESPONSE_TO_QUERY, {ONE, COLUMN("\3"), END, SC_TEXT("\xfe\0\0\x22\0")}};
    sc_buffer bytes = frame(&recorded);
    sc_buffer packets = {0};

    assert_true(sc_replay_recorded(&packets, sc_buffer_text(&bytes), recorded.kind, IN_TRANSACTION));
    assert_int_equal(packets.data[3], 1);
    const char last[] = {5, 0, 0, 4, (char)SC_MARK_EOF, 0, 0, IN_TRANSACTION | NO_INDEX_USED, 0};
    assert_memory_equal(packets.data + packets.length - sizeof(last), last, sizeof(last));
    sc_buffer_free(&bytes);
    sc_buffer_free(&packets);
}

static void a_made_up_count_is_a_sound_response(void **state)
{
    (void)state;
    char name[400];
    memset(name, 'n', sizeof(name));
    sc_buffer packets = {0};
    for (sc_response_kind kind = SC_RESPONSE_TO_QUERY; kind <= SC_RESPONSE_TO_EXECUTE; kind++) {
        sc_replay_count(&packets, (sc_text){name, sizeof(name)}, UINT64_MAX, kind, AUTOCOMMIT, 1);
        assert_int_equal(sc_replay_warnings(&packets), 1);
        assert_true(accepts(sc_buffer_text(&packets), kind));
    }
    sc_buffer_free(&packets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_whole_response_is_accepted),
        cmocka_unit_test(what_would_mislead_mysqlnd_is_refused),
        cmocka_unit_test(a_replay_is_renumbered_and_has_the_connections_flags),
        cmocka_unit_test(a_made_up_count_is_a_sound_response),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
