/* Size classes, eviction, loans and page moves. */
#include "fixture.h"

static size_t chunk_size_of(struct store_client *client, unsigned key)
{
    struct store_view view;
    struct store_class_summary class;
    assert_int_equal(store_get(client, fixture_key(key), &(struct store_get){0}, &view), STORE_OK);
    store_summarize_class(client, view.class_id, &class);
    return class.chunk_size;
}

static unsigned count_hits(struct store_client *client, unsigned first, unsigned count)
{
    unsigned hits = 0;
    for (unsigned key = first; key < first + count; key++)
        hits += fixture_get(client, key);
    return hits;
}

static void fill(struct store_client *client, unsigned first, unsigned count, size_t length)
{
    for (unsigned key = first; key < first + count; key++)
        assert_int_equal(fixture_set(client, key, length, 0), STORE_OK);
}

static void a_fine_class_opens_once_it_saves_memory(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(8));
    fill(client, 20000, 1, 5);
    fill(client, 0, 12000, 200);
    assert_int_equal(chunk_size_of(client, 0), 304);
    assert_int_equal(chunk_size_of(client, 11999), 36 + 20 + 200);
    assert_int_equal(count_hits(client, 0, 12000), 12000);
    fixture_close(client);
}

static void a_nearly_empty_class_gives_up_its_page_but_not_its_items(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(4));
    struct store_view before;
    struct store_view after;
    fill(client, 0, 1, 1100);
    fill(client, 10000, 11, 21);
    count_hits(client, 10000, 10);
    assert_true(fixture_borrow(client, 10010, &before));
    fill(client, 0, 3500, 1100);

    assert_int_equal(chunk_size_of(client, 10000), chunk_size_of(client, 3499));
    assert_int_equal(count_hits(client, 10000, 10), 10);
    assert_true(fixture_borrow(client, 10010, &after));
    assert_int_equal(after.cas, before.cas);
    assert_in_range(count_hits(client, 0, 3500), 3450, 3500);
    fixture_close(client);
}

static void every_size_fits_with_any_growth_factor(void **state)
{
    (void)state;
    const double factors[] = {1.001, 1.05, 1.25, 2, 1000};
    for (size_t index = 0; index < sizeof factors / sizeof factors[0]; index++) {
        struct store_config config = fixture_config(6);
        config.growth_factor = factors[index];
        struct store_client *client = fixture_open(config);
        for (size_t length = 0; length < 3000000; length += length / 3 + 1) {
            assert_int_equal(fixture_set(client, length % 7, length, 0), STORE_OK);
            assert_true(fixture_get(client, length % 7));
        }
        fixture_close(client);
    }
}

static void the_oldest_unread_items_are_evicted_first(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(2));
    fill(client, 0, 1000, 1100);
    fixture_get(client, 0);
    fill(client, 1000, 1000, 1100);
    assert_true(fixture_get(client, 0));
    assert_int_equal(count_hits(client, 1, 200), 0);
    assert_int_equal(count_hits(client, 300, 1700), 1700);
    fixture_close(client);
}

static void a_scan_does_not_flush_items_that_are_in_use(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(4));
    fill(client, 0, 2000, 1100);
    count_hits(client, 0, 2000);
    for (unsigned key = 10000; key < 20000; key++) {
        fixture_set_time(client, key - 10000);
        fixture_read_through(client, key, 1100);
    }
    assert_int_equal(count_hits(client, 0, 2000), 2000);
    fixture_close(client);
}

static void items_that_are_read_late_displace_old_favourites(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(4));
    fill(client, 0, 3500, 1100);
    count_hits(client, 0, 3500);
    fill(client, 5000, 500, 1100);
    fixture_set_time(client, 3600 * 1000);
    fill(client, 10000, 3000, 1100);
    assert_int_equal(count_hits(client, 10000, 3000), 3000);
    fixture_close(client);
}

static void pages_follow_a_shift_in_item_size(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(8));
    fill(client, 0, 9000, 1100);
    count_hits(client, 0, 9000);
    fixture_set_time(client, 2000);
    for (unsigned request = 0; request < 2 * 600; request++)
        fixture_read_through(client, 100000 + request % 600, 10000);
    assert_in_range(count_hits(client, 100000, 600), 570, 600);
    fixture_close(client);
}

static void a_page_move_keeps_the_items_that_are_in_use(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(4));
    fill(client, 0, 3500, 1100);
    for (unsigned key = 0; key < 3500; key += 5)
        fixture_get(client, key);
    fill(client, 10000, 1, 900000);
    assert_true(fixture_counter(client, COUNTER_slab_reassign_rescues) > 0);
    for (unsigned key = 0; key < 3500; key += 5)
        assert_true(fixture_get(client, key));
    fixture_close(client);
}

static void a_lent_value_outlives_its_item(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(8));
    struct store_view view;
    fill(client, 1, 1, 2500000);
    assert_true(fixture_borrow(client, 1, &view));
    fill(client, 1, 5, 2500001);
    fill(client, 10, 1000, 9000);
    fixture_return(client, 1, &view);
    fixture_close(client);
}

static void only_when_all_is_lent_is_there_no_memory(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(3));
    struct store_view views[3];
    fill(client, 0, 3, 900000);
    for (unsigned key = 0; key < 3; key++)
        assert_true(fixture_borrow(client, key, &views[key]));
    assert_int_equal(fixture_set(client, 3, 900000, 0), STORE_NO_MEMORY);
    assert_int_equal(fixture_set(client, 3, 10, 0), STORE_NO_MEMORY);

    fixture_return(client, 1, &views[1]);
    assert_int_equal(fixture_set(client, 3, 900000, 0), STORE_OK);
    assert_false(fixture_get(client, 1));
    assert_int_equal(count_hits(client, 0, 4), 3);
    fixture_return(client, 0, &views[0]);
    fixture_return(client, 2, &views[2]);
    fixture_close(client);
}

static void without_evictions_nothing_valid_is_lost(void **state)
{
    (void)state;
    struct store_config config = fixture_config(2);
    config.evict = false;
    struct store_client *client = fixture_open(config);
    unsigned stored = 0;
    while (fixture_set(client, stored, 1100, 5) == STORE_OK)
        stored++;
    assert_int_equal(fixture_set(client, stored, 10, 0), STORE_NO_MEMORY);
    assert_int_equal(fixture_set(client, 0, 1101, 5), STORE_OK);
    assert_int_equal(count_hits(client, 0, stored), stored);

    fixture_set_time(client, 5000);
    assert_int_equal(fixture_set(client, stored, 1100, 0), STORE_OK);
    assert_int_equal(fixture_counter(client, COUNTER_evictions), 0);
    fixture_close(client);
}

static void a_lowered_limit_is_met_and_can_be_lifted(void **state)
{
    (void)state;
    struct store_client *client = fixture_open(fixture_config(8));
    assert_false(store_limit_pages(client->store, 9));
    fill(client, 0, 8, 900000);
    for (unsigned limit = 3; limit <= 8; limit += 5) {
        assert_true(store_limit_pages(client->store, limit));
        while (store_maintain(client))
            continue;
        fill(client, 0, 20, 900000);
        assert_int_equal(count_hits(client, 0, 20), limit);
    }
    fixture_close(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fine_class_opens_once_it_saves_memory),
        cmocka_unit_test(a_nearly_empty_class_gives_up_its_page_but_not_its_items),
        cmocka_unit_test(every_size_fits_with_any_growth_factor),
        cmocka_unit_test(the_oldest_unread_items_are_evicted_first),
        cmocka_unit_test(a_scan_does_not_flush_items_that_are_in_use),
        cmocka_unit_test(items_that_are_read_late_displace_old_favourites),
        cmocka_unit_test(pages_follow_a_shift_in_item_size),
        cmocka_unit_test(a_page_move_keeps_the_items_that_are_in_use),
        cmocka_unit_test(a_lent_value_outlives_its_item),
        cmocka_unit_test(only_when_all_is_lent_is_there_no_memory),
        cmocka_unit_test(without_evictions_nothing_valid_is_lost),
        cmocka_unit_test(a_lowered_limit_is_met_and_can_be_lifted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
