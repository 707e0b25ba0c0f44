#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "follow/echoes.h"

static follow_echoes echoes;
static uint64_t visible_offset;

static follow_visibility probe(void *context, const follow_mark *mark)
{
    (void)context;
    return mark->position.offset <= visible_offset ? FOLLOW_VISIBLE : FOLLOW_NOT_YET_VISIBLE;
}

/* A write to a table of its own, which arrives at time 0. */
static void add(uint64_t offset, follow_visibility visibility)
{
    char name[32];
    snprintf(name, sizeof(name), "shop.t%u", (unsigned)offset);
    sc_changes changes = {0};
    sc_changes_add(&changes, sc_text_of(name), SC_TEXT("a note"));
    follow_echoes_add(&echoes, &changes, &(follow_mark){.position.offset = offset}, visibility, false, 0);
    sc_changes_free(&changes);
}

static size_t count_notes(sc_changes *due)
{
    size_t count = due->count;
    for (size_t i = 0; i < count; i++) {
        assert_true(sc_text_equal(sc_buffer_text(&due->items[i]->note), SC_TEXT("a note")));
    }
    sc_changes_free(due);
    return count;
}

static size_t count_due(sc_moment milliseconds)
{
    sc_changes due = {0};
    follow_echoes_collect(&echoes, probe, NULL, milliseconds * SC_MILLISECOND, &due);
    return count_notes(&due);
}

static size_t count_settled(void)
{
    sc_changes due = {0};
    follow_echoes_settle(&echoes, &due);
    return count_notes(&due);
}

static void a_visible_change_needs_no_echo(void **state)
{
    (void)state;
    add(1, FOLLOW_VISIBLE);
    assert_true(follow_echoes_are_over(&echoes, 0));
}

static void an_echo_waits_until_its_change_is_visible(void **state)
{
    (void)state;
    visible_offset = 0;
    add(1, FOLLOW_NOT_YET_VISIBLE);
    add(2, FOLLOW_NOT_YET_VISIBLE);
    assert_int_equal(count_due(9000), 0);
    visible_offset = 1;
    assert_int_equal(count_due(9001), 1);
    assert_false(follow_echoes_are_over(&echoes, 0));
    visible_offset = 2;
    assert_int_equal(count_due(9002), 1);
    assert_true(follow_echoes_are_over(&echoes, 0));
}

static void without_an_answer_three_timed_echoes_precede_a_settled_one(void **state)
{
    (void)state;
    add(1, FOLLOW_VISIBILITY_UNKNOWN);
    for (sc_moment time = 0; time < 300; time++) {
        assert_int_equal(count_due(time), time == 10 || time == 40 || time == 250);
    }
    assert_true(follow_echoes_are_over(&echoes, 0));
    assert_int_equal(count_settled(), 1);
    assert_int_equal(count_settled(), 0);
}

static void a_full_queue_loses_no_clock(void **state)
{
    (void)state;
    for (uint64_t offset = 1; offset <= 500; offset++) {
        add(offset, FOLLOW_NOT_YET_VISIBLE);
    }
    visible_offset = 499;
    assert_int_equal(count_due(1), FOLLOW_MOST_ECHOES - 1);
    visible_offset = 500;
    assert_int_equal(count_due(2), 500 - (FOLLOW_MOST_ECHOES - 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_visible_change_needs_no_echo),
        cmocka_unit_test(an_echo_waits_until_its_change_is_visible),
        cmocka_unit_test(without_an_answer_three_timed_echoes_precede_a_settled_one),
        cmocka_unit_test(a_full_queue_loses_no_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
