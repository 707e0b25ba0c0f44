#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "lib/notes/region.h"

enum {
    LAYOUT = 77,
    COLUMNS = 4,
};

static bool overlaps(const sc_buffer *note, const sc_buffer *uses, sc_rules rules)
{
    return sc_overlaps(sc_buffer_text(note), sc_buffer_text(uses), rules);
}

static void want(sc_buffer *uses, size_t column, uint32_t hash)
{
    sc_region use = {.columns = UINT64_MAX, .deciding = sc_column_bit(column)};
    sc_region_pin(&use, SC_PIN_WANTED, column, hash);
    sc_regions_start(uses, LAYOUT);
    sc_uses_add(uses, &use);
    sc_region_free(&use);
}

static void many_rows_lose_precision_by_steps(void **state)
{
    (void)state;
    sc_buffer note = {0};
    sc_buffer uses = {0};
    sc_region row = {0};
    sc_regions_start(&note, LAYOUT);
    for (uint32_t id = 1; id <= 20000; id++) {
        sc_region_reset(&row, SC_CHANGE_INSERT);
        sc_region_pin(&row, SC_PIN_AFTER, 0, id);
        sc_region_pin(&row, SC_PIN_AFTER, 1, id % 3);
        sc_region_pin(&row, SC_PIN_AFTER, 2, id * 7);
        sc_note_add(&note, &row);
        assert_in_range(note.length, 1, SC_LARGEST_NOTE);
        want(&uses, 0, id / 2 + 1);
        assert_true(overlaps(&note, &uses, SC_RULES_ALL));
        want(&uses, 0, 0);
        assert_true(id > 500 || !overlaps(&note, &uses, SC_RULES_ALL));
    }
    assert_true(overlaps(&note, &uses, SC_RULES_ALL));
    want(&uses, 1, 3);
    assert_false(overlaps(&note, &uses, SC_RULES_ALL));
    sc_region_free(&row);
    sc_buffer_free(&note);
    sc_buffer_free(&uses);
}

static void make_random(sc_buffer *out, bool is_note, unsigned *seed)
{
    sc_region part = {.traits = is_note ? 1 + rand_r(seed) % 3 : rand_r(seed) % 8,
                      .columns = rand_r(seed) % 16,
                      .deciding = rand_r(seed) % 16};
    for (size_t column = 0; column < COLUMNS; column++) {
        for (int values = column == 0 ? 2 : rand_r(seed) % 3; values > 0; values--) {
            sc_region_pin(&part, column == 0 ? 3 : 1 + rand_r(seed) % 3, column, rand_r(seed) % 300);
        }
    }
    sc_regions_start(out, LAYOUT);
    (is_note ? sc_note_add : sc_uses_add)(out, &part);
    sc_region_free(&part);
}

static void what_is_merged_overlaps_all_that_its_parts_did(void **state)
{
    (void)state;
    unsigned seed = 1;
    size_t overlapping = 0;
    sc_buffer probe = {0};
    sc_buffer merged = {0};
    sc_buffer next = {0};
    for (int round = 0; round < 40; round++) {
        bool notes = round % 2 == 0;
        sc_rules rules = round % 4 < 2 ? SC_RULES_ALL : SC_RULES_WITHOUT_SHOWN;
        bool expected = false;
        make_random(&probe, !notes, &seed);
        sc_regions_start(&merged, LAYOUT);
        for (int i = 0; i < (notes ? 200 : 700); i++) {
            make_random(&next, notes, &seed);
            expected |= notes ? overlaps(&next, &probe, rules) : overlaps(&probe, &next, rules);
            (notes ? sc_note_merge : sc_uses_merge)(&merged, sc_buffer_text(&next));
            assert_in_range(merged.length, 1, notes ? SC_LARGEST_NOTE : SC_LARGEST_USES);
        }
        assert_true(!expected ||
                    (notes ? overlaps(&merged, &probe, rules) : overlaps(&probe, &merged, rules)));
        overlapping += expected;
    }
    print_message("%zu of 40 merges had a part that overlapped\n", overlapping);
    assert_true(overlapping >= 10);
    sc_buffer_free(&probe);
    sc_buffer_free(&merged);
    sc_buffer_free(&next);
}

static void what_cannot_be_compared_overlaps(void **state)
{
    (void)state;
    sc_buffer note = {0};
    sc_buffer uses = {0};
    sc_region row = {.traits = SC_CHANGE_DELETE};
    sc_region_pin(&row, SC_PIN_BEFORE, 0, 1);
    sc_regions_start(&note, LAYOUT);
    sc_note_add(&note, &row);
    want(&uses, 0, 2);
    assert_false(overlaps(&note, &uses, SC_RULES_ALL));
    assert_true(sc_overlaps(SC_TEXT(""), sc_buffer_text(&uses), SC_RULES_ALL));
    assert_true(sc_overlaps(sc_buffer_text(&note), SC_TEXT(""), SC_RULES_ALL));
    assert_true(sc_overlaps((sc_text){note.data, note.length - 1}, sc_buffer_text(&uses), SC_RULES_ALL));

    sc_regions_start(&note, LAYOUT + 1);
    sc_note_add(&note, &row);
    assert_true(overlaps(&note, &uses, SC_RULES_ALL));
    sc_note_merge(&note, SC_TEXT(""));
    sc_note_add(&note, &row);
    assert_int_equal(note.length, 0);
    sc_region_free(&row);
    sc_buffer_free(&note);
    sc_buffer_free(&uses);
}

static void sets_of_names_overlap_if_they_share_one(void **state)
{
    (void)state;
    sc_buffer note = {0};
    sc_buffer uses = {0};
    sc_uses_of_names(SC_TEXT("shop.a\0shop.b\0"), &uses);
    sc_note_of_names(SC_TEXT("shop.c\0shop.b\0"), &note);
    assert_true(overlaps(&note, &uses, SC_RULES_ALL));
    sc_note_of_names(SC_TEXT("shop.c\0other.a\0"), &note);
    assert_false(overlaps(&note, &uses, SC_RULES_ALL));
    sc_note_of_names(SC_TEXT(""), &note);
    assert_false(overlaps(&note, &uses, SC_RULES_ALL));
    assert_true(sc_overlaps(sc_buffer_text(&note), SC_TEXT(""), SC_RULES_ALL));
    sc_buffer_free(&note);
    sc_buffer_free(&uses);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_rows_lose_precision_by_steps),
        cmocka_unit_test(what_is_merged_overlaps_all_that_its_parts_did),
        cmocka_unit_test(what_cannot_be_compared_overlaps),
        cmocka_unit_test(sets_of_names_overlap_if_they_share_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
