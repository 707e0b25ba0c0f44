/* The promise, checked in seeded schedules. SELECTCACHE_SIMULATION=FIRST-LAST chooses the seeds; with one
 * seed, all that happens is printed. An argument chooses tests by a pattern. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"
#include "schedule.h"

enum {
    USUAL_SEEDS = 120,
    MOST_SHOWN = 5,
};

static uint64_t first_seed = 1, last_seed = USUAL_SEEDS;

typedef struct {
    tally sum;
    uint64_t broken;
} survey;

#define COUNTS(X)                                                                                            \
    X(reads)                                                                                                 \
    X(hits)                                                                                                  \
    X(host_hits)                                                                                             \
    X(renewals)                                                                                              \
    X(transaction_hits)                                                                                      \
    X(memos)                                                                                                 \
    X(memo_hits)                                                                                             \
    X(revivals)                                                                                              \
    X(writes)                                                                                                \
    X(empty_writes)                                                                                          \
    X(lost_writes)                                                                                           \
    X(overtaken_writes) X(excused_writes) X(definitions) X(kills) X(stops) X(long_waits) X(broken_connections)

static void add(tally *sum, const tally *one)
{
#define ADD(count) sum->count += one->count;
    COUNTS(ADD)
}

static survey run_seeds(mix chosen)
{
    survey found = {0};
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        schedule_run(chosen, seed);
        add(&found.sum, &scene);
        if (scene.violation[0] != '\0' && ++found.broken <= MOST_SHOWN && chosen != MIX_UNSEEN_WRITER) {
            print_message("seed %" PRIu64 ": %s\n", seed, scene.violation);
        }
    }
    print_message("%" PRIu64 " schedules, %" PRIu64 " broken", last_seed - first_seed + 1, found.broken);
#define SHOW(count) print_message(", %" PRIu64 " " #count, found.sum.count);
    COUNTS(SHOW)
    print_message("\n");
    return found;
}

/* A cache that served nothing would keep the promise too. */
static void expect_share(uint64_t part, uint64_t whole, uint64_t percent)
{
    if (last_seed - first_seed + 1 >= USUAL_SEEDS) {
        assert_in_range(100 * part / whole, percent, 100);
    }
}

static tally expect_promise(mix chosen)
{
    survey found = run_seeds(chosen);
    assert_int_equal(found.broken, 0);
    expect_share(found.sum.hits, found.sum.reads, 10);
    return found.sum;
}

TEST(by_rows)
{
    tally sum = expect_promise(MIX_ROWS);
    expect_share(sum.host_hits, sum.hits, 25);
    expect_share(sum.renewals, sum.hits, 8);
    expect_share(sum.empty_writes, sum.writes, 10);
    expect_share(sum.kills, sum.writes, 1);
    expect_share(sum.stops, sum.writes, 1);
    expect_share(sum.memo_hits, sum.memos, 10);
    expect_share(sum.revivals, sum.memo_hits, 3);
}

TEST(by_tables)
{
    tally sum = expect_promise(MIX_TABLES);
    expect_share(sum.revivals, sum.memo_hits, 5);
}

TEST(by_rows_and_by_tables)
{
    expect_promise(MIX_BOTH);
}

TEST(in_transactions)
{
    tally sum = expect_promise(MIX_TRANSACTIONS);
    expect_share(sum.transaction_hits, sum.hits, 20);
}

TEST(with_one_clock_server_that_restarts)
{
    expect_promise(MIX_ONE_CLOCK_SERVER);
}

TEST(on_stock_memcached)
{
    tally sum = expect_promise(MIX_STOCK);
    expect_share(sum.revivals, sum.memo_hits, 5);
}

TEST(while_definitions_change)
{
    tally sum = expect_promise(MIX_DEFINITIONS);
    expect_share(sum.overtaken_writes, sum.definitions, 5);
    expect_share(sum.overtaken_writes - sum.excused_writes, sum.overtaken_writes, 25);
}

TEST(after_a_failover_to_a_server_that_missed_writes)
{
    tally sum = expect_promise(MIX_FAILOVER);
    expect_share(sum.broken_connections, sum.writes, 1);
}

TEST(an_unseen_writer_is_caught)
{
    expect_share(run_seeds(MIX_UNSEEN_WRITER).broken, last_seed - first_seed + 1, 30);
}

TEST(a_seed_replays_exactly)
{
    schedule_run(MIX_BOTH, first_seed);
    tally before = scene;
    sc_moment end = world_now();
    schedule_run(MIX_BOTH, first_seed);
    assert_memory_equal(&before, &scene, sizeof(tally));
    assert_int_equal(end, world_now());
}

int main(int count, char **arguments)
{
    const char *seeds = getenv("SELECTCACHE_SIMULATION");
    int given = seeds != NULL ? sscanf(seeds, "%" SCNu64 " - %" SCNu64, &first_seed, &last_seed) : 2;
    if (given < 1 || (given == 2 && last_seed < first_seed)) {
        fputs("SELECTCACHE_SIMULATION must be a seed, or a range such as 1-100000\n", stderr);
        return EXIT_FAILURE;
    }
    world_traces = given == 1;
    last_seed = world_traces ? first_seed : last_seed;
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_rows),
        cmocka_unit_test(by_tables),
        cmocka_unit_test(by_rows_and_by_tables),
        cmocka_unit_test(in_transactions),
        cmocka_unit_test(with_one_clock_server_that_restarts),
        cmocka_unit_test(on_stock_memcached),
        cmocka_unit_test(while_definitions_change),
        cmocka_unit_test(after_a_failover_to_a_server_that_missed_writes),
        cmocka_unit_test(an_unseen_writer_is_caught),
        cmocka_unit_test(a_seed_replays_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
