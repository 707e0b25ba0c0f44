#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/cache/local.h"

enum {
    BUDGET = 100000,
    RESULT_SIZE = 4000,
};

static sc_text identity(const int *number)
{
    return (sc_text){(const char *)number, sizeof(*number)};
}

static sc_local_entry *keep(sc_local *local, int number, size_t size)
{
    static const char result[BUDGET];
    sc_local_keep(local, &(sc_entry){.identity = identity(&number), .result = {result, size}});
    assert_true(sc_local_measure(local).bytes <= BUDGET);
    return sc_local_find(local, identity(&number));
}

static int create(void **state)
{
    *state = sc_local_create();
    sc_local_reset(*state, BUDGET);
    return 0;
}

static int destroy(void **state)
{
    sc_local_destroy(*state);
    return 0;
}

static void the_least_recently_used_goes_first(void **state)
{
    for (int i = 0; i < 100; i++) {
        assert_non_null(keep(*state, i, RESULT_SIZE));
        assert_non_null(sc_local_find(*state, identity(&(int){0})));
    }
    assert_null(sc_local_find(*state, identity(&(int){1})));
}

static void a_large_result_replaces_the_old_one_with_nothing(void **state)
{
    assert_non_null(keep(*state, 1, RESULT_SIZE));
    assert_null(keep(*state, 1, BUDGET / 4));
    assert_int_equal(sc_local_measure(*state).bytes, 0);
}

static void a_lent_block_outlives_its_entry_until_the_request_ends(void **state)
{
    char *block = sc_local_attach(keep(*state, 1, RESULT_SIZE), 1000);
    memset(block, 'x', 1000);
    sc_local_reset(*state, BUDGET);
    assert_int_equal(block[999], 'x');
    assert_true(sc_local_measure(*state).bytes >= 1000);
    sc_local_take_back(*state);
    assert_int_equal(sc_local_measure(*state).bytes, 0);
}

static void an_endless_request_stops_lending_and_goes_on_caching(void **state)
{
    int lent = 0;
    for (int i = 0; i < 1000; i++) {
        sc_local_entry *entry = keep(*state, i, RESULT_SIZE);
        assert_non_null(entry);
        lent += sc_local_may_attach(entry) && sc_local_attach(entry, 9000) != NULL;
    }
    assert_int_equal(lent, BUDGET / 2 / 9000);
    sc_local_take_back(*state);
    assert_non_null(sc_local_attach(keep(*state, 0, RESULT_SIZE), 9000));
}

static void release(void *value)
{
    --*(int *)value;
}

static void values_give_way_to_newer_ones_and_are_all_released(void **state)
{
    int references[100] = {0};
    sc_local_use_values(*state, 30000, release);
    for (int i = 0; i < 100; i++) {
        sc_local_entry *entry = keep(*state, i, RESULT_SIZE);
        assert_false(sc_local_may_attach(entry));
        references[i] = sc_local_hold(entry, &references[i], 9000);
        assert_ptr_equal(sc_local_value(sc_local_find(*state, identity(&(int){0}))), &references[0]);
    }
    for (int i = 0; i < 100; i++) {
        assert_int_equal(references[i], i == 0 || i >= 98);
    }
    assert_false(sc_local_hold(keep(*state, 99, RESULT_SIZE), &references[99], 30001));
    assert_int_equal(references[99], 0);
    sc_local_use_values(*state, 0, NULL);
    assert_int_equal(references[0] + references[98], 0);
    sc_local_reset(*state, BUDGET);
    assert_int_equal(sc_local_measure(*state).bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(values_give_way_to_newer_ones_and_are_all_released, create, destroy),
        cmocka_unit_test_setup_teardown(the_least_recently_used_goes_first, create, destroy),
        cmocka_unit_test_setup_teardown(a_large_result_replaces_the_old_one_with_nothing, create, destroy),
        cmocka_unit_test_setup_teardown(a_lent_block_outlives_its_entry_until_the_request_ends, create,
                                        destroy),
        cmocka_unit_test_setup_teardown(an_endless_request_stops_lending_and_goes_on_caching, create,
                                        destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
