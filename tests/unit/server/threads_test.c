/* Threads share a store that is far too small, while item sizes keep shifting. Every value is checked. */
#include <pthread.h>
#include <stdlib.h>

#include "fixture.h"

#define THREADS 4
#define RIVALS FIXTURE_THREADS_MAX
#define KEYS 20000

static _Atomic unsigned progress;

static unsigned steps(void)
{
    return getenv("SELECTCACHE_SLOW_TESTS") ? 2000000 : 30000;
}

static size_t random_length(unsigned *seed, unsigned step)
{
    static const size_t typical[] = {300, 2000, 12000, 700};
    if (rand_r(seed) % 2000 == 0)
        return (size_t)rand_r(seed) % 2500000;
    size_t length = typical[step / 12000 % 4];
    return length + (size_t)rand_r(seed) % length;
}

static void *work(void *context)
{
    struct store_client *client = context;
    unsigned seed = (unsigned)(client - store_client(client->store, 0));
    bool maintainer = seed == 0;
    struct store_view held = {0};
    unsigned held_key = 0;
    for (unsigned count = steps(); count > 0; count--) {
        unsigned step = progress++;
        fixture_set_time(client, step / 4);
        unsigned key = (unsigned)rand_r(&seed) % (rand_r(&seed) % 2 ? KEYS : KEYS / 100);
        int choice = rand_r(&seed) % 1000;
        if (choice < 450) {
            fixture_set(client, key, random_length(&seed, step), rand_r(&seed) % 4);
        } else if (choice < 500) {
            store_delete(client, fixture_key(key), &(struct store_delete){0});
        } else if (choice < 520) {
            if (held.loan)
                fixture_return(client, held_key, &held);
            held.loan = NULL;
            fixture_borrow(client, held_key = key, &held);
        } else if (choice == 520 && maintainer) {
            store_maintain(client);
        } else {
            fixture_get(client, key);
        }
    }
    if (held.loan)
        fixture_return(client, held_key, &held);
    return NULL;
}

static void values_stay_whole_through_evictions_and_page_moves(void **state)
{
    (void)state;
    struct store_client *client = fixture_run_threads(THREADS, 12, work);
    assert_true(fixture_counter(client, COUNTER_get_hits) > 5000);
    assert_true(fixture_counter(client, COUNTER_evictions) > 5000);
    assert_true(fixture_counter(client, COUNTER_slabs_moved) > 20);
    assert_true(fixture_counter(client, COUNTER_slab_reassign_rescues) > 0);
    fixture_close(client);
}

static void *write_large_values(void *context)
{
    struct store_client *client = context;
    unsigned first = 1000 * (unsigned)(client - store_client(client->store, 0));
    for (unsigned key = first; key < first + 300; key++)
        fixture_set(client, key, 900000, 0);
    return NULL;
}

static void writers_that_contend_for_two_chunks_do_not_fail(void **state)
{
    (void)state;
    struct store_client *client = fixture_run_threads(RIVALS, 2, write_large_values);
    assert_int_equal(fixture_counter(client, COUNTER_total_items), RIVALS * 300);
    fixture_close(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_stay_whole_through_evictions_and_page_moves),
        cmocka_unit_test(writers_that_contend_for_two_chunks_do_not_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
