#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "lib/notes/history.h"
#include "lib/notes/region.h"

enum {
    LAYOUT = 77,
    NOTES = 400,
    FORMS = 6,
};

static void add(sc_history *history, uint64_t sequence, sc_buffer note)
{
    sc_buffer bytes = {0};
    sc_change_write(&(sc_clock_change){.author = (sc_author)sequence, .note = note}, &bytes);
    sc_history_add(history, sequence, sc_buffer_text(&bytes));
    sc_buffer_free(&bytes);
}

/* `form` decides all but the values. Column 0 has few values, and column 65 shares its bit with column 1. */
static void add_region(sc_buffer *out, bool is_note, unsigned form, unsigned *seed)
{
    static const size_t columns[] = {0, 1, 2, 65};
    sc_region region = {.traits = is_note ? 1 + rand_r(&form) % 3 : rand_r(&form) % 8,
                        .columns = rand_r(&form) % 16,
                        .deciding = rand_r(&form) % 16};
    for (size_t i = 0; i < 4; i++) {
        for (int pins = i == 1 ? 2 : rand_r(&form) % 3; pins > 0; pins--) {
            unsigned sides = rand_r(&form) % 3 == 0 ? 1 + rand_r(&form) % 2 : 3;
            for (int values = 1 + rand_r(seed) % 2; values > 0; values--) {
                sc_region_pin(&region, sides, columns[i], rand_r(seed) % (i == 0 ? 3 : 1500));
            }
        }
    }
    (is_note ? sc_note_add : sc_uses_add)(out, &region);
    sc_region_free(&region);
}

/* One in `rarity` is of another layout, and as many have a wrong byte or are cut short. */
static void make_random(sc_buffer *out, bool is_note, unsigned forms, int rarity, unsigned *seed)
{
    sc_regions_start(out, LAYOUT + (rand_r(seed) % rarity == 0));
    for (int regions = rand_r(seed) % 4; regions > 0; regions--) {
        add_region(out, is_note, forms + rand_r(seed) % FORMS, seed);
    }
    if (rand_r(seed) % rarity == 0) {
        out->data[rand_r(seed) % out->length] = (char)(rand_r(seed) % 16);
    }
    if (rand_r(seed) % rarity == 0) {
        out->length = rand_r(seed) % 2 * (rand_r(seed) % out->length);
    }
}

/* The note at `i` has the sequence 2 * i + 2. */
static bool check(sc_history *history, const sc_buffer *notes, size_t count, sc_text uses, unsigned *seed)
{
    uint64_t since = rand_r(seed) % (2 * count + 2);
    sc_rules rules = rand_r(seed) % 3;
    bool expected = false;
    for (size_t i = since / 2; i < count && !expected; i++) {
        expected = sc_overlaps(sc_buffer_text(&notes[i]), uses, rules);
    }
    sc_author author = 1;
    assert_int_equal(sc_history_count(history, since), count - since / 2);
    assert_int_equal(sc_history_overlaps(history, since, uses, SC_SOURCE_UNKNOWN, rules, &author), expected);
    if (expected) {
        assert_in_range(author, since + 1, 2 * count);
        assert_true(sc_overlaps(sc_buffer_text(&notes[author / 2 - 1]), uses, rules));
    } else {
        assert_int_equal(author, 0);
    }
    return expected;
}

static void it_answers_as_testing_every_note_does(void **state)
{
    (void)state;
    unsigned seed = 1;
    size_t indexed[2] = {0}; /* by answer */
    sc_buffer notes[NOTES] = {0};
    sc_buffer uses = {0};
    sc_history history = {0};
    for (int round = 0; round < 50; round++) {
        unsigned forms = rand_r(&seed);
        for (size_t count = 1; count <= NOTES; count++) {
            make_random(&notes[count - 1], true, forms, round % 2 == 0 ? 150 : 5000, &seed);
            add(&history, 2 * count, notes[count - 1]);
            make_random(&uses, false, rand_r(&seed), 30, &seed);
            bool answer = check(&history, notes, count, sc_buffer_text(&uses), &seed);
            indexed[answer] += history.indexed == count;
        }
        sc_history_reset(&history, 0);
    }
    print_message("of %d cases, the index was asked in %zu that overlap and %zu that do not\n", 50 * NOTES,
                  indexed[true], indexed[false]);
    assert_true(indexed[true] > 3000 && indexed[false] > 3000);
    for (size_t i = 0; i < NOTES; i++) {
        sc_buffer_free(&notes[i]);
    }
    sc_buffer_free(&uses);
}

/* An update, or a read, `WHERE shop = 1 AND id = ?`. */
static sc_text by_id(sc_buffer *out, bool is_note, uint32_t id)
{
    sc_region region = {.traits = is_note ? SC_CHANGE_UPDATE : 0, .columns = 4};
    sc_region_pin(&region, 3, 0, 1);
    sc_region_pin(&region, 3, 1, id);
    sc_regions_start(out, LAYOUT);
    (is_note ? sc_note_add : sc_uses_add)(out, &region);
    sc_region_free(&region);
    return sc_buffer_text(out);
}

static void a_read_by_id_takes_few_steps_though_all_writes_share_its_other_value(void **state)
{
    (void)state;
    sc_buffer bytes = {0};
    sc_history history = {0};
    for (uint32_t id = 1; id <= 2500; id++) {
        by_id(&bytes, true, id);
        add(&history, id, bytes);
    }
    assert_null(history.index);
    size_t steps = 0;
    for (uint32_t id = 3000; id < 3700; id++) {
        sc_author author;
        assert_false(sc_history_overlaps(&history, 0, by_id(&bytes, false, id), SC_SOURCE_UNKNOWN,
                                         SC_RULES_ALL, &author));
    }
    assert_non_null(history.index);
    for (uint32_t id = 3000; id < 3700; id++) {
        sc_index_search search = {history.bytes.data, 0, by_id(&bytes, false, id), SC_RULES_ALL,
                                  .steps = 9999};
        assert_int_equal(sc_index_find(history.index, &search), SC_INDEX_NONE);
        steps += 9999 - search.steps;
    }
    assert_in_range(steps, 700, 700 * 20);
    sc_history_reset(&history, 0);
    sc_buffer_free(&bytes);
}

static void a_repeat_spares_only_its_source_with_or_without_an_index(void **state)
{
    (void)state;
    const sc_source source = 64;
    sc_buffer note = {0};
    sc_buffer change = {0};
    sc_buffer repeat = {0};
    sc_history history = {0};
    for (uint32_t id = 1; id <= 100; id++) {
        by_id(&note, true, id);
        add(&history, id, note);
    }
    for (uint32_t id = 1; id <= 100; id++) {
        by_id(&note, true, id);
        sc_change_write(&(sc_clock_change){.author = id, .note = note}, &change);
        sc_repeat_write_head(source, &repeat);
        sc_buffer_append_text(&repeat, sc_buffer_text(&change));
        sc_history_add(&history, 100 + id, sc_buffer_text(&repeat));
    }
    for (uint32_t id = 1; id <= 100; id++) {
        sc_author author;
        sc_text uses = by_id(&note, false, id);
        assert_false(sc_history_overlaps(&history, id, uses, source, SC_RULES_ALL, &author));
        assert_true(sc_history_overlaps(&history, id - 1, uses, source, SC_RULES_ALL, &author));
        assert_true(sc_history_overlaps(&history, id, uses, SC_SOURCE_UNKNOWN, SC_RULES_ALL, &author));
        assert_true(sc_history_overlaps(&history, id, uses, 2 * source, SC_RULES_ALL, &author));
        assert_int_equal(author, id);
    }
    assert_non_null(history.index);
    sc_history_reset(&history, 0);
    sc_buffer_free(&note);
    sc_buffer_free(&change);
    sc_buffer_free(&repeat);
}

/* `form` gives the kind, the column that is set, and the sides and column of the one pin. */
static void write_of_form(sc_buffer *note, unsigned form)
{
    sc_region change = {.traits = 1 + form % 3, .columns = form / 3 % 2 == 0 ? 4 : 8};
    sc_region_pin(&change, 1 + form / 6 % 3, form / 18, 99);
    sc_regions_start(note, LAYOUT);
    sc_note_add(note, &change);
    sc_region_free(&change);
}

static void a_lone_harmful_form_is_not_taken_for_a_like_one(void **state)
{
    (void)state;
    sc_buffer note = {0};
    sc_buffer uses = {0};
    size_t overlapping = 0;
    by_id(&uses, false, 7);
    for (unsigned pair = 0; pair < 54 * 54; pair++) {
        sc_history history = {0};
        bool expected = false;
        for (uint64_t sequence = 1; sequence <= 20; sequence++) {
            write_of_form(&note, sequence == 2 ? pair % 54 : pair / 54);
            add(&history, sequence, note);
            expected |= sc_overlaps(sc_buffer_text(&note), sc_buffer_text(&uses), SC_RULES_ALL);
        }
        for (sc_author author; history.index == NULL;) {
            assert_int_equal(sc_history_overlaps(&history, 1, sc_buffer_text(&uses), SC_SOURCE_UNKNOWN,
                                                 SC_RULES_ALL, &author),
                             expected);
        }
        overlapping += expected;
        sc_history_reset(&history, 0);
    }
    print_message("%zu of %d pairs of forms overlapped\n", overlapping, 54 * 54);
    assert_in_range(overlapping, 500, 2500);
    sc_buffer_free(&note);
    sc_buffer_free(&uses);
}

static void it_drops_the_oldest_notes_and_holds_all_the_others(void **state)
{
    (void)state;
    sc_buffer bytes = {0};
    sc_history history = {0};
    sc_author author;
    for (uint32_t id = 1; id <= 30000; id++) {
        by_id(&bytes, true, id);
        add(&history, id, bytes);
        add(&history, id, bytes); /* ignored */
        assert_int_equal(sc_history_count(&history, 0), id - history.after);
        assert_in_range(history.size, 1, 4 * SC_LONGEST_HISTORY);
        if (id % 10 == 0) {
            uint32_t gone = (uint32_t)history.after;
            assert_false(sc_history_overlaps(&history, 0, by_id(&bytes, false, gone), SC_SOURCE_UNKNOWN,
                                             SC_RULES_ALL, &author));
            assert_true(sc_history_overlaps(&history, 0, by_id(&bytes, false, gone + 1), SC_SOURCE_UNKNOWN,
                                            SC_RULES_ALL, &author));
            assert_int_equal(author, gone + 1);
        }
    }
    assert_in_range(history.after, 20000, 27500);

    sc_history_reset(&history, 7);
    sc_history_add(&history, 7, SC_TEXT(""));
    assert_int_equal(history.after, 7);
    assert_int_equal(history.size, 0);
    for (uint64_t sequence = 8; sequence < 50000; sequence++) {
        sc_history_add(&history, sequence, SC_TEXT(""));
    }
    assert_true(history.after > 30000);
    sc_history_reset(&history, 0);
    sc_buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_answers_as_testing_every_note_does),
        cmocka_unit_test(a_read_by_id_takes_few_steps_though_all_writes_share_its_other_value),
        cmocka_unit_test(a_repeat_spares_only_its_source_with_or_without_an_index),
        cmocka_unit_test(a_lone_harmful_form_is_not_taken_for_a_like_one),
        cmocka_unit_test(it_drops_the_oldest_notes_and_holds_all_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
