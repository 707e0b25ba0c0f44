#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/clocks/log.h"

enum {
    EPOCH = 77
};

#define ITEM "shop.item"
#define SHELF "shop.shelf"

/* Each letter stands for some rows. A table's section has a letter or a dot for each sequence after `after`.
 */
typedef struct {
    const char *clock;
    uint64_t after;
    const char *notes;
} section;

typedef struct {
    uint64_t epoch, floor, from, to, flags;
    const char *open; /* on ITEM */
    section tables[2];
} reply;

static sc_log_copy copy;
static sc_buffer bytes;

/* Its author is the letter. */
static void put_note(char letter)
{
    sc_clock_change change = {.author = (sc_author)letter};
    sc_buffer written = {0};
    sc_note_of_names((sc_text){(char[]){letter, 0}, 2}, &change.note);
    sc_change_write(&change, &written);
    sc_buffer_put_field(&bytes, sc_buffer_text(&written));
    sc_buffer_free(&written);
    sc_buffer_free(&change.note);
}

static void put_numbers(const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sc_buffer_put_number(&bytes, numbers[i]);
    }
}

#define PUT(...) put_numbers((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_section(section table)
{
    size_t count = 0;
    for (const char *letter = table.notes; *letter != 0; letter++) {
        count += *letter != '.';
    }
    PUT(sc_log_clock(sc_text_of(table.clock)), table.after, count);
    for (const char *letter = table.notes, *previous = letter; *letter != 0; letter++) {
        if (*letter != '.') {
            PUT((uint64_t)(letter + 1 - previous));
            put_note(*letter);
            previous = letter + 1;
        }
    }
}

static sc_text encode(reply body)
{
    const char *open = body.open != NULL ? body.open : "";
    size_t count = (body.tables[0].clock != NULL) + (body.tables[1].clock != NULL);
    bytes.length = 0;
    PUT(body.epoch != 0 ? body.epoch : EPOCH, body.floor, body.from, body.to, body.flags, strlen(open));
    for (; *open != 0; open++) {
        PUT(sc_log_clock(SC_TEXT(ITEM)));
        put_note(*open);
    }
    PUT(count);
    for (size_t i = 0; i < count; i++) {
        put_section(body.tables[i]);
    }
    return sc_buffer_text(&bytes);
}

#define TAKE(...) assert_true(sc_log_copy_take(&copy, encode((reply){__VA_ARGS__})))
#define OVERHEAR(...) sc_log_copy_overhear(&copy, encode((reply){__VA_ARGS__}))

static void start_at(uint64_t sequence)
{
    sc_log_copy_free(&copy);
    TAKE(.from = sequence, .to = sequence);
}

static sc_verdict judge(const char *clock, char letter, uint64_t sequence)
{
    sc_buffer uses = {0};
    sc_buffer field = {0};
    sc_uses_of_names((sc_text){(char[]){letter, 0}, 2}, &uses);
    sc_buffer_put_field(&field, sc_buffer_text(&uses));
    sc_basis basis = {.clocks = {clock, strlen(clock) + 1}, .uses = sc_buffer_text(&field)};
    sc_verdict verdict = {0};
    sc_log_copy_judge(&copy, basis, (sc_position){EPOCH, sequence}, SC_RULES_ALL, &verdict);
    sc_buffer_free(&uses);
    sc_buffer_free(&field);
    return verdict;
}

#define EXPECT(clock, letter, sequence, name)                                                                \
    assert_int_equal(judge(clock, letter, sequence).kind, SC_VERDICT_##name)

static void only_a_later_note_that_overlaps_changes_an_entry(void **state)
{
    (void)state;
    start_at(10);
    EXPECT(ITEM, 'a', 10, FRESH);
    EXPECT(ITEM, 'a', 11, NEEDS_READING);
    TAKE(.from = 10, .to = 13, .tables = {{ITEM, 4, "......a.b"}});
    assert_true(sc_log_copy_take(&copy, SC_TEXT("")));
    EXPECT(ITEM, 'a', 10, CHANGED);
    EXPECT(ITEM, 'a', 11, RENEWED);
    EXPECT(ITEM, 'b', 12, CHANGED);
    EXPECT(ITEM, 'b', 13, FRESH);
    EXPECT(ITEM, 'c', 4, RENEWED);
    EXPECT(SHELF, 'a', 10, RENEWED);
    assert_int_equal(judge(ITEM, 'b', 10).author, 'b');
    assert_int_equal(judge(ITEM, 'c', 10).notes_passed, 2);
}

static void an_announcement_holds_up_its_rows_while_it_is_listed(void **state)
{
    (void)state;
    start_at(10);
    TAKE(.from = 10, .to = 12, .open = "ab");
    EXPECT(ITEM, 'a', 10, UNDER_WAY);
    EXPECT(ITEM, 'b', 12, UNDER_WAY);
    EXPECT(ITEM, 'c', 10, RENEWED);
    EXPECT(SHELF, 'a', 12, FRESH);
    TAKE(.from = 12, .to = 13, .flags = 1 << SC_FLAG_OVERFULL);
    EXPECT(SHELF, 'a', 13, UNDER_WAY);
    TAKE(.from = 13, .to = 14);
    EXPECT(ITEM, 'a', 10, RENEWED);
}

static void nothing_holds_from_below_the_floor_or_another_epoch(void **state)
{
    (void)state;
    start_at(10);
    TAKE(.floor = 11, .from = 11, .to = 12);
    EXPECT(ITEM, 'a', 10, UNEXPLAINED);
    EXPECT(ITEM, 'a', 11, RENEWED);
    TAKE(.epoch = EPOCH + 1, .from = 12, .to = 12);
    EXPECT(ITEM, 'a', 12, UNEXPLAINED);
}

static void a_gap_between_replies_or_in_a_table_is_not_passed_over(void **state)
{
    (void)state;
    start_at(10);
    TAKE(.from = 10, .to = 11, .tables = {{ITEM, 0, "..........a"}});
    TAKE(.from = 11, .to = 15, .tables = {{ITEM, 14, "b"}});
    EXPECT(ITEM, 'c', 13, NEEDS_READING);
    EXPECT(ITEM, 'c', 14, RENEWED);
    EXPECT(SHELF, 'c', 10, RENEWED);
    TAKE(.from = 20, .to = 21);
    EXPECT(ITEM, 'c', 15, NEEDS_READING);
    EXPECT(SHELF, 'c', 19, NEEDS_READING);
    EXPECT(SHELF, 'c', 20, RENEWED);
}

static void it_looks_back_for_entries_older_than_itself(void **state)
{
    (void)state;
    start_at(10);
    EXPECT(ITEM, 'a', 7, NEEDS_READING);
    EXPECT(SHELF, 'a', 5, NEEDS_READING);
    EXPECT(ITEM, 'a', 8, NEEDS_READING);
    assert_true(copy.looks_back);
    assert_int_equal(copy.since, 5);
    assert_int_equal(copy.wanted_count, 2);
    assert_int_equal(copy.wanted[1], sc_log_clock(SC_TEXT(SHELF)));

    TAKE(.from = 10, .to = 10, .tables = {{ITEM, 3, "....a"}, {SHELF, 0, ""}});
    EXPECT(ITEM, 'a', 7, CHANGED);
    EXPECT(ITEM, 'a', 8, RENEWED);
    EXPECT(SHELF, 'a', 1, RENEWED);
    assert_false(copy.looks_back);
    assert_int_equal(copy.wanted_count, 0);
    EXPECT(ITEM, 'b', 2, NEEDS_READING);
}

static void it_does_not_ask_again_for_what_the_server_would_not_give(void **state)
{
    (void)state;
    start_at(10);
    EXPECT(ITEM, 'a', 5, NEEDS_READING);
    TAKE(.from = 10, .to = 10, .tables = {{ITEM, 7, "b"}});
    EXPECT(ITEM, 'a', 5, UNEXPLAINED);
    EXPECT(ITEM, 'a', 6, UNEXPLAINED);
    EXPECT(ITEM, 'b', 6, CHANGED);
    EXPECT(ITEM, 'a', 7, RENEWED);
    assert_false(copy.looks_back);

    OVERHEAR(.from = 10, .to = 11, .tables = {{ITEM, 2, "....c.b"}, {SHELF, 10, "a"}});
    EXPECT(ITEM, 'a', 5, RENEWED);
}

static void it_wants_only_tables_that_it_cannot_date(void **state)
{
    (void)state;
    start_at(10);
    TAKE(.from = 10, .to = 10, .tables = {{ITEM, 3, ""}});
    sc_log_copy_want(&copy, SC_TEXT(ITEM "\0" SHELF "\0" SHELF "\0"));
    assert_int_equal(copy.wanted_count, 1);
    assert_false(copy.looks_back);
    for (int i = 0; i < 2 * SC_MOST_WANTED; i++) {
        char name[16];
        sc_log_copy_want(&copy, (sc_text){name, (size_t)sprintf(name, "shop.t%d", i) + 1});
    }
    assert_int_equal(copy.wanted_count, SC_MOST_WANTED);

    TAKE(.floor = 11, .from = 11, .to = 11);
    sc_log_copy_want(&copy, SC_TEXT(SHELF "\0"));
    assert_int_equal(copy.wanted_count, 0);
}

static void it_overhears_only_what_leads_on(void **state)
{
    (void)state;
    start_at(10);
    OVERHEAR(.from = 11, .to = 12, .open = "a");
    OVERHEAR(.from = 5, .to = 9, .open = "a");
    OVERHEAR(.epoch = EPOCH + 1, .from = 10, .to = 12, .open = "a");
    EXPECT(ITEM, 'a', 10, FRESH);

    OVERHEAR(.from = 10, .to = 11, .tables = {{ITEM, 9, ".a"}});
    OVERHEAR(.from = 9, .to = 12, .tables = {{ITEM, 9, ".ab"}});
    EXPECT(ITEM, 'a', 10, CHANGED);
    EXPECT(ITEM, 'b', 11, CHANGED);
    EXPECT(ITEM, 'b', 12, FRESH);
    assert_int_equal(judge(ITEM, 'c', 10).notes_passed, 2);
}

static void overhearing_leaves_a_look_back_to_its_own_reading(void **state)
{
    (void)state;
    start_at(10);
    EXPECT(ITEM, 'a', 5, NEEDS_READING);
    OVERHEAR(.from = 10, .to = 11, .tables = {{ITEM, 9, ".b"}});
    assert_true(copy.looks_back);
    assert_int_equal(copy.wanted_count, 1);
    EXPECT(ITEM, 'a', 5, NEEDS_READING);
}

static void expect_refusal(sc_text body)
{
    sc_buffer own = {0};
    sc_buffer_assign(&own, body);
    start_at(10);
    assert_false(sc_log_copy_take(&copy, sc_buffer_text(&own)));
    EXPECT(ITEM, 'z', 10, UNEXPLAINED);
    assert_false(sc_log_copy_take(&copy, SC_TEXT("")));
    sc_buffer_free(&own);
}

#define REFUSE(...) (bytes.length = 0, PUT(__VA_ARGS__), expect_refusal(sc_buffer_text(&bytes)))

static void a_malformed_reply_leaves_it_knowing_nothing(void **state)
{
    (void)state;
    reply sound = {.from = 10, .to = 13, .open = "c", .tables = {{ITEM, 10, "a"}, {SHELF, 11, "b"}}};
    for (size_t length = encode(sound).length - 1; length > 0; length--) {
        expect_refusal((sc_text){encode(sound).data, length});
    }
    REFUSE(EPOCH, 0, 10, 11, 0, 0, 0, 0);                       /* a byte too many */
    REFUSE(0, 0, 10, 11, 0, 0, 0);                              /* no epoch */
    REFUSE(EPOCH, 11, 10, 11, 0, 0, 0);                         /* from below the floor */
    REFUSE(EPOCH, 0, 12, 11, 0, 0, 0);                          /* from after to */
    REFUSE(EPOCH, 0, 10, 11, 0, UINT64_MAX, 0);                 /* announcements without end */
    REFUSE(EPOCH, 0, 10, 11, 0, 0, UINT64_MAX);                 /* tables */
    REFUSE(EPOCH, 0, 10, 11, 0, 0, 1, 5, 10, UINT64_MAX);       /* notes */
    REFUSE(EPOCH, 0, 10, 11, 0, 0, 1, 5, 12, 0);                /* a table that is ahead */
    REFUSE(EPOCH, 0, 10, 11, 0, 0, 1, 5, 10, 1, 2, 0);          /* a note that is */
    REFUSE(EPOCH, 0, 10, 11, 0, 0, 1, 5, 10, 1, 0, 0);          /* no step */
    REFUSE(EPOCH, 0, 10, 11, 0, 0, 1, 5, 10, 1, UINT64_MAX, 0); /* a step that wraps round */
    bytes.length = 0;
    PUT(EPOCH, 0, 10, 11, 0, 0, 1, 5, 10, 1, 1, 0);
    assert_true(sc_log_copy_take(&copy, sc_buffer_text(&bytes)));
}

/* One reply, with a note of this length for each of so many new tables. */
static void take_many(uint64_t tables, size_t length)
{
    static const char note[3000];
    uint64_t from = copy.position.sequence;
    bytes.length = 0;
    PUT(EPOCH, 0, from, from + tables, 0, 0, tables);
    for (uint64_t i = 1; i <= tables; i++) {
        PUT(from + i, 0, 1, from + i);
        sc_buffer_put_field(&bytes, (sc_text){note, length});
    }
    assert_true(sc_log_copy_take(&copy, sc_buffer_text(&bytes)));
}

static void what_it_forgets_to_stay_small_is_never_taken_for_quiet(void **state)
{
    (void)state;
    start_at(10);
    TAKE(.from = 10, .to = 11, .tables = {{ITEM, 10, "a"}});
    for (int round = 0; round < 50; round++) {
        take_many(round < 10 ? 200 : 1000, round < 10 ? 3000 : 0);
        assert_in_range(copy.size, 0, 2 * 1024 * 1024);
        assert_in_range(copy.tables.count, 0, 32768);
        assert_false(sc_verdict_holds(judge(ITEM, 'a', 10)));
    }
    EXPECT(ITEM, 'a', 10, NEEDS_READING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_later_note_that_overlaps_changes_an_entry),
        cmocka_unit_test(an_announcement_holds_up_its_rows_while_it_is_listed),
        cmocka_unit_test(nothing_holds_from_below_the_floor_or_another_epoch),
        cmocka_unit_test(a_gap_between_replies_or_in_a_table_is_not_passed_over),
        cmocka_unit_test(it_looks_back_for_entries_older_than_itself),
        cmocka_unit_test(it_does_not_ask_again_for_what_the_server_would_not_give),
        cmocka_unit_test(it_wants_only_tables_that_it_cannot_date),
        cmocka_unit_test(it_overhears_only_what_leads_on),
        cmocka_unit_test(overhearing_leaves_a_look_back_to_its_own_reading),
        cmocka_unit_test(a_malformed_reply_leaves_it_knowing_nothing),
        cmocka_unit_test(what_it_forgets_to_stay_small_is_never_taken_for_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
