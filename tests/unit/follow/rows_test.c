#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <zlib.h>

#include "follow/rows.h"
#include "lib/base/memory.h"

enum {
    INSERT = FOLLOW_ROWS_AFTER,
    UPDATE = FOLLOW_ROWS_BEFORE | FOLLOW_ROWS_AFTER,
    DELETE = FOLLOW_ROWS_BEFORE,
};

/* TINYINT, VARCHAR(20) and BLOB. */
#define THREE_COLUMNS SC_TEXT("\3\x01\x0f\xfc\3\x14\0\2")

static void describe_cell(sc_buffer *out, follow_cell cell)
{
    sc_text text = cell.state == FOLLOW_CELL_VALUE  ? cell.bytes
                   : cell.state == FOLLOW_CELL_NULL ? SC_TEXT("null")
                                                    : SC_TEXT("*");
    sc_buffer_append(out, text.data, strnlen(text.data, text.length));
}

/* Each column as its value, and if it changed, ">" and the new one. A value that is not known is "*". */
static const char *describe(sc_text map, bool mariadb, unsigned contents, sc_text body)
{
    static sc_buffer description;
    description.length = 0;
    follow_layout layout;
    follow_layout_read(&layout, &(sc_reader){.rest = map}, mariadb);
    sc_buffer bytes = {0};
    bool understood = follow_rows_keep(&layout, contents, &(sc_reader){.rest = body}, &(size_t){0}, &bytes);
    for (sc_reader rows = {.rest = sc_buffer_text(&bytes)}; rows.rest.length > 0;) {
        sc_reader row = {.rest = sc_reader_field(&rows)};
        for (follow_field field; follow_row_next(&row, &field);) {
            describe_cell(&description, field.before);
            if (field.changed) {
                sc_buffer_append_byte(&description, '>');
                describe_cell(&description, field.after);
            }
            sc_buffer_append_byte(&description, row.rest.length > 0 ? ' ' : ';');
        }
    }
    sc_buffer_append_byte(&description, '\0');
    sc_buffer_free(&bytes);
    follow_layout_free(&layout);
    return understood ? description.data : "not understood";
}

#define ASSERT_ROWS(contents, body, expected)                                                                \
    assert_string_equal(describe(THREE_COLUMNS, false, contents, SC_TEXT(body)), expected)

static void full_images_tell_values_and_changed_columns(void **state)
{
    (void)state;
    ASSERT_ROWS(INSERT, "\3\7\0A\2hi\1\0x\4B\2hi", "*>A *>hi *>x;*>B *>hi *>null;");
    ASSERT_ROWS(DELETE, "\3\7\0A\2hi\1\0x", "A hi x;");
    ASSERT_ROWS(UPDATE, "\3\7\7\0A\2hi\1\0x\0A\2ho\1\0x", "A hi>ho x;");
    ASSERT_ROWS(UPDATE, "\3\7\7\4A\0\6A", "A >null null;");
    ASSERT_ROWS(INSERT | FOLLOW_ROWS_EXTRA_HEADER, "\5\0xyz\3\7\6A", "*>A *>null *>null;");
}

static void what_an_image_leaves_out_is_unknown_and_unchanged(void **state)
{
    (void)state;
    ASSERT_ROWS(UPDATE, "\3\1\2\0A\0\2ho", "A *>ho *;");
    ASSERT_ROWS(UPDATE, "\3\3\3\0A\2hi\0B\2hi", "A>B hi *;");
    ASSERT_ROWS(INSERT, "\3\5\2A", "*>A * *>null;");
    ASSERT_ROWS(DELETE, "\3\1\0A\0B", "A * *;B * *;");
}

static void a_json_difference_is_a_change_unless_it_is_empty(void **state)
{
    (void)state;
    sc_text map = SC_TEXT("\3\xf5\xf5\x01\2\1\1");
    unsigned contents = UPDATE | FOLLOW_ROWS_PARTIAL_JSON;
    assert_string_equal(describe(map, false, contents, SC_TEXT("\3\7\7\0\1j\1kA\1\2\0\1j\1kA")), "* *>* A;");
    assert_string_equal(describe(map, false, contents, SC_TEXT("\3\6\6\0\1kA\1\2\0\1kA")), "* *>* A;");
    assert_string_equal(describe(map, false, contents, SC_TEXT("\3\6\6\0\1kA\1\2\0\0A")), "* * A;");
    assert_string_equal(describe(map, false, contents, SC_TEXT("\3\6\6\0\1kA\0\0\1kB")), "* * A>B;");
    assert_string_equal(describe(map, false, contents, SC_TEXT("\3\6\6\0\1kA\2\0\1kB")), "not understood");
}

static void compressed_rows_read_as_plain_ones(void **state)
{
    (void)state;
    char body[64] = "\3\7\x81\x08";
    uLongf size = sizeof(body) - 4;
    assert_int_equal(compress((Bytef *)body + 4, &size, (const Bytef *)"\0A\2hi\1\0x", 8), Z_OK);
    unsigned contents = INSERT | FOLLOW_ROWS_COMPRESSED;
    assert_string_equal(describe(THREE_COLUMNS, true, contents, (sc_text){body, size + 4}), "*>A *>hi *>x;");
    assert_string_equal(describe(THREE_COLUMNS, true, contents, (sc_text){body, size + 3}), "not understood");
}

static void every_type_is_passed_over_by_its_size(void **state)
{
    (void)state;
    const struct {
        char type;
        sc_text metadata;
        size_t size; /* of a value whose bytes are all zero */
    } types[] = {
        {2, SC_TEXT(""), 2},               /* SMALLINT */
        {9, SC_TEXT(""), 3},               /* MEDIUMINT */
        {3, SC_TEXT(""), 4},               /* INT */
        {8, SC_TEXT(""), 8},               /* BIGINT */
        {4, SC_TEXT("\4"), 4},             /* FLOAT */
        {5, SC_TEXT("\x08"), 8},           /* DOUBLE */
        {'\xf6', SC_TEXT("\6\2"), 3},      /* DECIMAL(6,2) */
        {'\xf6', SC_TEXT("\x41\x1e"), 30}, /* DECIMAL(65,30) */
        {16, SC_TEXT("\1\1"), 2},          /* BIT(9) */
        {16, SC_TEXT("\0\x08"), 8},        /* BIT(64) */
        {13, SC_TEXT(""), 1},              /* YEAR */
        {10, SC_TEXT(""), 3},              /* DATE */
        {19, SC_TEXT("\3"), 5},            /* TIME(3) */
        {17, SC_TEXT("\0"), 4},            /* TIMESTAMP */
        {18, SC_TEXT("\6"), 8},            /* DATETIME(6) */
        {12, SC_TEXT(""), 8},              /* DATETIME before MySQL 5.6 */
        {'\xfe', SC_TEXT("\xf7\2"), 2},    /* ENUM */
        {'\xfe', SC_TEXT("\xf8\x08"), 8},  /* SET */
        {'\xfe', SC_TEXT("\xfe\xff"), 1},  /* CHAR of 255 bytes */
        {'\xfe', SC_TEXT("\xce\xfc"), 2},  /* CHAR of 1020 bytes */
        {15, SC_TEXT("\0\1"), 2},          /* VARCHAR of 256 bytes */
        {'\x8d', SC_TEXT("\xff\0"), 1},    /* VARCHAR COMPRESSED */
        {'\x8c', SC_TEXT("\2"), 2},        /* BLOB COMPRESSED */
        {'\xfc', SC_TEXT("\3"), 3},        /* MEDIUMBLOB */
        {'\xf5', SC_TEXT("\4"), 4},        /* JSON */
        {'\xff', SC_TEXT("\4"), 4},        /* GEOMETRY */
        {'\xf2', SC_TEXT("\4"), 4},        /* VECTOR */
    };
    for (size_t i = 0; i < SC_COUNT(types); i++) {
        char map[8] = {2, types[i].type, 1, (char)types[i].metadata.length};
        memcpy(map + 4, types[i].metadata.data, types[i].metadata.length);
        char body[40] = {2, 3};
        body[3 + types[i].size] = 'Z';
        const char *row = describe((sc_text){map, 4 + types[i].metadata.length}, false, DELETE,
                                   (sc_text){body, 4 + types[i].size});
        assert_non_null(strstr(row, " Z;"));
    }
}

static void damage_and_unknown_types_are_not_understood(void **state)
{
    (void)state;
    ASSERT_ROWS(INSERT, "\3\7\0A\2hi\1\0", "not understood");
    ASSERT_ROWS(INSERT, "\2\3\0A\2hi", "not understood");
    ASSERT_ROWS(INSERT, "\3\7", "not understood");
    ASSERT_ROWS(INSERT, "\3\0A", "not understood");
    sc_text row = SC_TEXT("\1\1\0abcd");
    assert_string_equal(describe(SC_TEXT("\1\7\0"), false, DELETE, row), "*;");
    assert_string_equal(describe(SC_TEXT("\1\7\0"), true, DELETE, row), "not understood");
    assert_string_equal(describe(SC_TEXT("\1\x63\0"), false, DELETE, row), "not understood");
    assert_string_equal(describe(SC_TEXT("\1\3\1x"), false, DELETE, row), "not understood");
}

static void long_values_are_compared_and_not_kept(void **state)
{
    (void)state;
    char body[3 + 2 * 259] = {3, 4, 4, [5] = 1, [5 + 259] = 1};
    assert_string_equal(describe(THREE_COLUMNS, false, UPDATE, (sc_text){body, sizeof(body)}), "* * *;");
    body[sizeof(body) - 1] = 'x';
    assert_string_equal(describe(THREE_COLUMNS, false, UPDATE, (sc_text){body, sizeof(body)}), "* * *>*;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_images_tell_values_and_changed_columns),
        cmocka_unit_test(what_an_image_leaves_out_is_unknown_and_unchanged),
        cmocka_unit_test(a_json_difference_is_a_change_unless_it_is_empty),
        cmocka_unit_test(compressed_rows_read_as_plain_ones),
        cmocka_unit_test(every_type_is_passed_over_by_its_size),
        cmocka_unit_test(damage_and_unknown_types_are_not_understood),
        cmocka_unit_test(long_values_are_compared_and_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
