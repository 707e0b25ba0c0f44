#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/core/shapes.h"

#define QUICK (SC_MILLISECOND / 10)

static sc_shapes shapes;

/* How many of `count` queries were let through, each of them to miss. */
static int miss(uint64_t shape, int count, sc_moment query_time)
{
    int admitted = 0;
    for (int i = 0; i < count; i++) {
        if (sc_shapes_admit(&shapes, shape, 0)) {
            sc_shapes_note_miss(&shapes, shape, query_time, 0);
            admitted++;
        }
    }
    return admitted;
}

static void a_shape_that_keeps_missing_gets_only_trials(void **state)
{
    (void)state;
    assert_int_equal(miss(1, SC_SHAPE_DEBT_LIMIT, QUICK), SC_SHAPE_DEBT_LIMIT);
    assert_int_equal(miss(1, 1000, QUICK), 1000 / SC_SHAPE_TRIAL_EVERY);
    assert_true(sc_shapes_admit(&shapes, 2, 0));
}

static void a_rare_shape_is_tried_after_a_second(void **state)
{
    (void)state;
    miss(3, SC_SHAPE_DEBT_LIMIT, QUICK);
    assert_false(sc_shapes_admit(&shapes, 3, SC_SECOND / 2));
    assert_true(sc_shapes_admit(&shapes, 3, SC_SECOND));
}

static void hits_end_the_rest(void **state)
{
    (void)state;
    miss(4, SC_SHAPE_DEBT_LIMIT, QUICK);
    for (int i = 0; i < 50; i++) {
        sc_shapes_note_hit(&shapes, 4);
    }
    assert_int_equal(miss(4, 100, QUICK), 100);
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
        cmocka_unit_test(slow_queries_never_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
