#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "follow/events.h"

enum {
    QUERY = 2,
    ROTATE = 4,
    XID = 16,
    TABLE_MAP = 19,
    INCIDENT = 26,
    WRITE_ROWS = 30,
    GTID = 33,
    PAYLOAD = 40
};

#define MAP_OF_ITEM SC_TEXT("\7\0\0\0\0\0\0\0\4shop\0\4item\0\1\1\0\0")
#define ROWS_OF_ITEM SC_TEXT("\7\0\0\0\0\0\0\0\2\0\1\1\0A")
#define QUERY_OF(sql) SC_TEXT("\0\0\0\0\0\0\0\0\4\0\0\0\0shop\0" sql)

static follow_events events;
static follow_writes writes;

static void feed(unsigned char type, uint32_t end, sc_text body)
{
    unsigned char header[FOLLOW_EVENT_HEADER_SIZE] = {[4] = type};
    for (size_t i = 0; i < 4; i++) {
        header[FOLLOW_EVENT_SIZE_OFFSET + i] = (unsigned char)((sizeof(header) + body.length) >> 8 * i);
        header[FOLLOW_EVENT_SIZE_OFFSET + 4 + i] = (unsigned char)(end >> 8 * i);
    }
    sc_buffer event = {0};
    sc_buffer_append(&event, header, sizeof(header));
    sc_buffer_append_text(&event, body);
    follow_events_read(&events, sc_buffer_text(&event), &writes);
    sc_buffer_free(&event);
}

static int reset(void **state)
{
    (void)state;
    follow_events_free(&events);
    follow_writes_clear(&writes);
    events = (follow_events){.version = SC_TEXT("8.4.2")};
    return 0;
}

static void assert_not_understood(unsigned char type, sc_text body)
{
    reset(NULL);
    feed(type, 100, body);
    assert_true(writes.everything && writes.catalog);
}

static void what_is_not_understood_changes_everything(void **state)
{
    (void)state;
    assert_not_understood(99, SC_TEXT(""));
    assert_not_understood(INCIDENT, SC_TEXT("\1\0"));
    assert_not_understood(WRITE_ROWS, ROWS_OF_ITEM);
    assert_not_understood(TABLE_MAP, SC_TEXT("\7\0\0\0\0\0\0\0\4sh"));
    assert_not_understood(QUERY, SC_TEXT("\0\0"));
    assert_not_understood(QUERY, QUERY_OF("FROBNICATE item"));
    assert_not_understood(PAYLOAD, SC_TEXT("\2\1\0\0not zstd"));
}

static void a_table_map_and_transaction_control_change_nothing(void **state)
{
    (void)state;
    feed(QUERY, 100, QUERY_OF("BEGIN"));
    feed(TABLE_MAP, 200, MAP_OF_ITEM);
    feed(QUERY, 300, QUERY_OF("SAVEPOINT a"));
    feed(XID, 400, SC_TEXT("12345678"));
    assert_true(follow_writes_is_empty(&writes));
}

static void repeated_writes_take_the_room_of_one(void **state)
{
    (void)state;
    feed(TABLE_MAP, 100, MAP_OF_ITEM);
    for (uint32_t i = 0; i < 10000; i++) {
        feed(WRITE_ROWS, 200 + i, ROWS_OF_ITEM);
    }
    feed(QUERY, 20000, QUERY_OF("UPDATE item SET qty = 1"));
    feed(QUERY, 20100, QUERY_OF("UPDATE item SET qty = 2 WHERE id = 3"));
    assert_int_equal(writes.by_key.count, 2);
    assert_in_range(writes.size, 1, 1000);
    assert_false(writes.everything);
    assert_int_equal(writes.last.position.offset, 20100);
}

static bool lacks_details(void *context, const follow_write *write)
{
    (void)context;
    return write->lacks_details;
}

static void rows_that_are_not_understood_change_only_their_table(void **state)
{
    (void)state;
    feed(TABLE_MAP, 100, MAP_OF_ITEM);
    feed(WRITE_ROWS, 200, ROWS_OF_ITEM);
    follow_writes_settle(&writes, lacks_details, NULL);
    assert_int_equal(writes.by_key.count, 1);
    feed(WRITE_ROWS, 300, SC_TEXT("\7\0\0\0\0\0\0\0\2\0\1\1\0"));
    follow_writes_settle(&writes, lacks_details, NULL);
    assert_true(follow_writes_is_empty(&writes));
}

static void too_many_different_writes_become_everything(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 10000; i++) {
        sc_name table = {SC_TEXT("shop"), {(const char *)&i, sizeof(i)}, SC_NAME_INSERT};
        follow_writes_add_rows(&writes, &table, SC_TEXT(""));
    }
    assert_true(writes.everything);
    assert_in_range(writes.by_key.count, 1, 8192);
}

static void the_position_follows_rotation_and_passes_four_gigabytes(void **state)
{
    (void)state;
    feed(ROTATE, 0, SC_TEXT("\4\0\0\0\0\0\0\0my.binlog.000012"));
    const uint32_t ends[] = {0x60000000, 0, 0xc0000000, 0x10};
    for (size_t i = 0; i < 4; i++) {
        feed(XID, ends[i], SC_TEXT("12345678"));
    }
    assert_int_equal(events.mark.position.file, 12);
    assert_int_equal(events.mark.position.offset, 0x100000010);
}

static void a_change_is_marked_with_its_gtid(void **state)
{
    (void)state;
    feed(GTID, 100,
         SC_TEXT("\0\x01\x23\x45\x67\x89\xab\xcd\xef\x01\x23\x45\x67\x89\xab\xcd\xef\x2a\0\0\0\0\0\0\0"));
    feed(QUERY, 200, QUERY_OF("DELETE FROM item"));
    assert_string_equal(writes.last.gtid, "01234567-89ab-cdef-0123-456789abcdef:42");
}

#define TEST(name) cmocka_unit_test_setup(name, reset)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_is_not_understood_changes_everything),
        TEST(a_table_map_and_transaction_control_change_nothing),
        TEST(repeated_writes_take_the_room_of_one),
        TEST(rows_that_are_not_understood_change_only_their_table),
        TEST(too_many_different_writes_become_everything),
        TEST(the_position_follows_rotation_and_passes_four_gigabytes),
        TEST(a_change_is_marked_with_its_gtid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
