#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/cache/admission.h"

#define QUICK (SC_MILLISECOND / 10)

static sc_admission admission;

static bool admit(uint64_t shape, int value, sc_moment now)
{
    return sc_admission_admit(&admission, shape, (sc_text){(char *)&shape, sizeof(shape)},
                              (sc_text){(char *)&value, sizeof(value)}, now);
}

/* How many of `count` new queries were let through, each of them to miss. */
static int miss(uint64_t shape, int count, sc_moment query_time)
{
    static int value;
    int admitted = 0;
    for (int i = 0; i < count; i++) {
        if (admit(shape, ++value, 0)) {
            sc_admission_note_miss(&admission, shape, (sc_miss){query_time, true}, 0);
            admitted++;
        }
    }
    return admitted;
}

static void a_shape_that_keeps_missing_gets_only_trials(void **state)
{
    (void)state;
    assert_int_equal(miss(1, SC_ADMISSION_DEBT_LIMIT, QUICK), SC_ADMISSION_DEBT_LIMIT);
    assert_int_equal(miss(1, 1000, QUICK), 1000 / SC_ADMISSION_TRIAL_EVERY);
    assert_true(admit(2, 0, 0));
}

static void a_rare_shape_is_tried_after_a_second(void **state)
{
    (void)state;
    miss(3, SC_ADMISSION_DEBT_LIMIT, QUICK);
    assert_false(admit(3, -1, SC_SECOND / 2));
    assert_true(admit(3, -2, SC_SECOND));
}

static void hits_end_the_rest(void **state)
{
    (void)state;
    miss(4, SC_ADMISSION_DEBT_LIMIT, QUICK);
    for (int i = 0; i < 50; i++) {
        sc_admission_note_hit(&admission, 4);
    }
    assert_int_equal(miss(4, 100, QUICK), 100);
}

static void a_repeat_is_let_through_unless_writes_outdate_the_entries(void **state)
{
    (void)state;
    miss(6, SC_ADMISSION_DEBT_LIMIT, QUICK);
    assert_false(admit(6, -1, 0));
    assert_true(admit(6, -1, 0));
    sc_admission_note_miss(&admission, 6, (sc_miss){QUICK, false}, 0);
    assert_false(admit(6, -2, 0));
    assert_false(admit(6, -2, 0));
}

static void slow_queries_never_rest(void **state)
{
    (void)state;
    assert_int_equal(miss(5, 1000, SC_SECOND), 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_that_keeps_missing_gets_only_trials),
        cmocka_unit_test(a_rare_shape_is_tried_after_a_second),
        cmocka_unit_test(hits_end_the_rest),
        cmocka_unit_test(a_repeat_is_let_through_unless_writes_outdate_the_entries),
        cmocka_unit_test(slow_queries_never_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
