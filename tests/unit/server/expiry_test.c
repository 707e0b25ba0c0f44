/* Expiry, flushes and the sweep, with the time passed in. */
#include "fixture.h"

static void maintain(struct store_client *client)
{
    while (store_maintain(client))
        continue;
}

static void items_expire_at_their_relative_or_absolute_time(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(2));
    const int64_t exptimes[] = {10,
                                FIXTURE_UNIX_TIME + 10,
                                0,
                                30 * 86400,
                                5000000000,
                                INT64_MAX,
                                -1,
                                30 * 86400 + 1,
                                FIXTURE_UNIX_TIME};
    for (unsigned key = 0; key < 9; key++)
        fixture_set(client, key, 10, exptimes[key]);

    fixture_set_time(client, 9999);
    for (unsigned key = 0; key < 9; key++)
        assert_int_equal(fixture_get(client, key), key < 6);
    fixture_set_time(client, 10000);
    for (unsigned key = 0; key < 9; key++)
        assert_int_equal(fixture_get(client, key), key >= 2 && key < 6);
    fixture_close(client);
}

static void a_flush_spares_what_is_stored_right_after_it(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(2));
    fixture_set(client, 1, 10, 0);
    store_flush(client, 0);
    fixture_set(client, 2, 10, 0);
    assert_false(fixture_get(client, 1));
    assert_true(fixture_get(client, 2));
    fixture_close(client);
}

static void a_delayed_flush_takes_everything_stored_before_its_time(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(2));
    fixture_set(client, 1, 10, 0);
    store_flush(client, store_expiry(client, 5));
    fixture_set_time(client, 4999);
    fixture_set(client, 2, 10, 0);
    assert_true(fixture_get(client, 1));

    fixture_set_time(client, 5000);
    fixture_set(client, 3, 10, 0);
    fixture_set_time(client, 9000);
    assert_false(fixture_get(client, 1) || fixture_get(client, 2));
    assert_true(fixture_get(client, 3));
    fixture_close(client);
}

static void expired_items_give_their_pages_back_unasked(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(16));
    for (unsigned key = 0; key < 10000; key++)
        fixture_set(client, key, 1000, key % 20 == 0 ? 0 : 5);
    maintain(client);
    assert_int_equal(fixture_counter(client, COUNTER_crawler_items_checked), 0);

    fixture_set_time(client, 5000);
    maintain(client);
    struct store_summary summary;
    store_summarize(client->store, &summary);
    assert_int_equal(fixture_counter(client, COUNTER_curr_items), 500);
    assert_in_range(summary.pool_pages, 12, 15);
    for (unsigned key = 0; key < 10000; key += 20)
        assert_true(fixture_get(client, key));
    fixture_close(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_expire_at_their_relative_or_absolute_time),
        cmocka_unit_test(a_flush_spares_what_is_stored_right_after_it),
        cmocka_unit_test(a_delayed_flush_takes_everything_stored_before_its_time),
        cmocka_unit_test(expired_items_give_their_pages_back_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
