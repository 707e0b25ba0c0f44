#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "follow/notes.h"
#include "follow/rows.h"
#include "lib/analysis/values.h"
#include "lib/base/memory.h"
#include "lib/notes/region.h"

enum {
    ID,
    SKU,
    QTY,
};

static sc_column columns[4];
static sc_table table;
static sc_buffer rows;
static sc_buffer note;

static int reset(void **state)
{
    (void)state;
    columns[ID] = (sc_column){.name = SC_TEXT("id"), .data_type = SC_TEXT("tinyint")};
    columns[SKU] = (sc_column){.name = SC_TEXT("sku"),
                               .data_type = SC_TEXT("varchar"),
                               .collation = SC_TEXT("utf8mb4_general_ci"),
                               .length = 20};
    columns[QTY] = (sc_column){.name = SC_TEXT("qty"), .data_type = SC_TEXT("tinyint"), .is_unsigned = true};
    columns[3] = columns[ID];
    table = (sc_table){.columns = columns, .column_count = 3};
    return 0;
}

static void make_note(unsigned event, sc_text body)
{
    follow_layout layout;
    follow_layout_read(&layout, &(sc_reader){.rest = SC_TEXT("\3\x01\x0f\x01\2\x50\0")}, false);
    unsigned contents = (event != SC_NAME_INSERT ? FOLLOW_ROWS_BEFORE : 0) |
                        (event != SC_NAME_DELETE ? FOLLOW_ROWS_AFTER : 0);
    rows.length = 0;
    assert_true(follow_rows_keep(&layout, contents, &(sc_reader){.rest = body}, &(size_t){0}, &rows));
    follow_layout_free(&layout);
    follow_note_of_rows(&table, event, sc_buffer_text(&rows), &note);
}

/* Whether the note overlaps `SELECT output WHERE column = value`. */
static bool reaches(size_t output, size_t column, sc_value value)
{
    sc_region use = {.columns = sc_column_bit(output) | sc_column_bit(column),
                     .deciding = sc_column_bit(column)};
    sc_domain domain = sc_domain_of(&columns[column]);
    uint32_t hash;
    assert_true(sc_value_hash(&domain, value, &hash));
    sc_region_pin(&use, SC_PIN_WANTED, column, hash);
    sc_buffer uses = {0};
    sc_regions_start(&uses, sc_layout_of(&table));
    sc_uses_add(&uses, &use);
    bool overlaps = sc_overlaps(sc_buffer_text(&note), sc_buffer_text(&uses), SC_RULES_ALL);
    sc_buffer_free(&uses);
    sc_region_free(&use);
    return overlaps;
}

#define NUMBER(value) sc_value_of_signed(value)
#define STRING(value) sc_value_of_string(SC_TEXT(value))

static void an_update_reaches_the_changed_columns_of_its_rows(void **state)
{
    (void)state;
    make_note(SC_NAME_UPDATE, SC_TEXT("\3\7\7\0\7\3Nut\1\0\7\3Nut\2"));
    assert_true(reaches(QTY, ID, NUMBER(7)) && reaches(QTY, SKU, STRING("nut ")));
    assert_true(reaches(ID, QTY, NUMBER(1)) && reaches(ID, QTY, NUMBER(2)));
    assert_false(reaches(QTY, ID, NUMBER(8)) || reaches(SKU, ID, NUMBER(7)) || reaches(ID, QTY, NUMBER(3)));

    size_t count;
    sc_name *changed = follow_changed_columns(&table, sc_buffer_text(&rows), &count);
    assert_true(count == 1 && sc_text_equal(changed[0].name, SC_TEXT("qty")));
    free(changed);
}

static void the_catalog_tells_the_sign_of_an_integer(void **state)
{
    (void)state;
    make_note(SC_NAME_INSERT, SC_TEXT("\3\7\0\xff\0\xff"));
    assert_true(reaches(SKU, ID, NUMBER(-1)) && reaches(SKU, QTY, NUMBER(255)));
    assert_false(reaches(SKU, ID, NUMBER(127)) || reaches(SKU, QTY, NUMBER(1)));
}

static void a_minimal_image_pins_what_it_has(void **state)
{
    (void)state;
    make_note(SC_NAME_UPDATE, SC_TEXT("\3\1\4\0\7\0\2"));
    assert_true(reaches(QTY, ID, NUMBER(7)) && reaches(QTY, SKU, STRING("any")) &&
                reaches(ID, QTY, NUMBER(9)));
    assert_false(reaches(QTY, ID, NUMBER(8)) || reaches(SKU, ID, NUMBER(7)));

    columns[SKU].is_generated = true;
    make_note(SC_NAME_UPDATE, SC_TEXT("\3\1\4\0\7\0\2"));
    assert_true(reaches(SKU, ID, NUMBER(7)));
}

static void rows_of_another_layout_reach_the_whole_table(void **state)
{
    (void)state;
    for (table.column_count = 2; table.column_count <= 4; table.column_count++) {
        make_note(SC_NAME_DELETE, SC_TEXT("\3\7\0\7\0\1"));
        assert_int_equal(note.length > 0, table.column_count == 3);
    }
    table.column_count = 3;
    columns[SKU] = columns[ID];
    make_note(SC_NAME_DELETE, SC_TEXT("\3\7\0\7\0\1"));
    assert_int_equal(note.length, 0);
    assert_null(follow_changed_columns(&table, sc_buffer_text(&rows), &(size_t){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_update_reaches_the_changed_columns_of_its_rows, reset),
        cmocka_unit_test_setup(the_catalog_tells_the_sign_of_an_integer, reset),
        cmocka_unit_test_setup(a_minimal_image_pins_what_it_has, reset),
        cmocka_unit_test_setup(rows_of_another_layout_reach_the_whole_table, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
