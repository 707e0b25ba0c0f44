/* The host tier, with real processes. Every part of an entry follows from its key and its version, so a
 * reader can tell whether it got one that somebody stored. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/cache/host.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

enum {
    SIZE = 256 * 1024,
    TINY = 16 * 1024,
    LONGEST_RESULT = 1200,
    KEYS = 24,
    WORKERS = 4,
    SEEDS = 6,
    BLOWS = 60,
};

static struct {
    _Atomic uint64_t versions, hits, renewed_hits, wrong;
    _Atomic uint64_t steps[WORKERS];
    _Alignas(64) char tier[SIZE];
} * shared;

static sc_ring *ring;
static sc_host host;
static sc_host_copy copy;
static uint64_t seed;

static uint64_t mix(uint64_t number)
{
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
    number = (number ^ number >> 27) * 0x94d049bb133111eb;
    return number ^ number >> 31;
}

static uint64_t below(uint64_t limit)
{
    return mix(seed += 0x9e3779b97f4a7c15) % limit;
}

static void begin(size_t size)
{
    memset(shared, 0, sizeof(*shared));
    host = sc_host_open(shared->tier, size, 1, ring);
}

/* Its texts last until the next call. */
static sc_entry entry_of(uint64_t key, uint64_t version)
{
    static uint64_t identity, result[LONGEST_RESULT / sizeof(uint64_t)];
    identity = key;
    for (size_t i = 0; i < SC_COUNT(result); i++) {
        result[i] = (key << 32 | version) * (i + 1);
    }
    return (sc_entry){
        .identity = {(char *)&identity, sizeof(identity)},
        .labels.node = sc_ring_node(ring, key % 2),
        .basis = {SC_TEXT("shop.a\0"), SC_TEXT("uses"), {{{version, 1}, {~version, 1}}}, SC_TEXT("")},
        .result = {(char *)result, mix(key) % LONGEST_RESULT},
        .found_rows = version,
        .arrived = (sc_moment)version};
}

static void keep(uint64_t key)
{
    sc_entry entry = entry_of(key, ++shared->versions);
    shared->wrong += !sc_host_keep(&host, &entry);
}

static bool find(uint64_t key)
{
    if (!sc_host_find(&host, (sc_text){(char *)&key, sizeof(key)}, &copy)) {
        return false;
    }
    const sc_entry *found = &copy.entry;
    const sc_position *renewed = copy.renewed.on;
    sc_entry stored = entry_of(key, found->found_rows);
    shared->wrong +=
        !sc_text_equal(found->result, stored.result) || found->labels.node != stored.labels.node ||
        !sc_text_equal(found->basis.clocks, stored.basis.clocks) ||
        !sc_text_equal(found->basis.uses, stored.basis.uses) ||
        found->basis.stamp.on[0].epoch != found->found_rows || renewed[0].epoch != found->found_rows ||
        renewed[1].epoch != ~found->found_rows || renewed[0].sequence != renewed[1].sequence;
    shared->hits++;
    shared->renewed_hits += renewed[0].sequence > found->basis.stamp.on[0].sequence;
    return true;
}

static bool use(uint64_t key)
{
    if (!find(key)) {
        return false;
    }
    sc_position *stamp = copy.entry.basis.stamp.on;
    stamp[0].sequence = stamp[1].sequence = copy.renewed.on[0].sequence + 1 + below(9);
    sc_host_renew(&host, &copy);
    return true;
}

static void take_step(void)
{
    uint64_t key = below(KEYS);
    if (below(8) == 0 || !use(key)) {
        keep(key);
    } else if (below(16) == 0) {
        sc_host_drop(&copy);
    }
}

static void expect_it_to_work(void)
{
    assert_int_equal(shared->wrong, 0);
    for (uint64_t key = 0; key < KEYS; key++) {
        keep(key);
        assert_true(find(key));
        assert_int_equal(copy.entry.found_rows, shared->versions);
    }
    assert_int_equal(shared->wrong, 0);
}

TEST(a_renewal_and_a_drop_leave_a_newer_entry_alone)
{
    begin(SIZE);
    keep(1);
    assert_true(use(1) && find(1));
    assert_int_equal(shared->renewed_hits, 1);
    keep(1);
    copy.entry.basis.stamp.on[0].sequence = copy.entry.basis.stamp.on[1].sequence = 99;
    sc_host_renew(&host, &copy);
    sc_host_drop(&copy);
    assert_true(find(1));
    assert_int_equal(copy.renewed.on[0].sequence, 1);
    sc_host_drop(&copy);
    assert_false(find(1));
    assert_int_equal(shared->wrong, 0);
}

TEST(a_renewal_does_not_pass_to_an_entry_that_gets_the_same_place)
{
    begin(SIZE);
    keep(1);
    assert_true(use(1));
    *host.feed.end = 0;
    keep(1);
    assert_true(find(1));
    assert_int_equal(shared->wrong, 0);
}

TEST(scopes_stay_apart)
{
    begin(SIZE);
    keep(1);
    uint64_t scopes[] = {2, 1 | 1ULL << 40}; /* the second has the same bucket and tag */
    for (size_t i = 0; i < SC_COUNT(scopes); i++) {
        host.scope = scopes[i];
        assert_false(find(1));
    }
    host.scope = 1;
    assert_true(find(1));
}

TEST(an_entry_may_take_an_eighth)
{
    static const char rows[SIZE / 8];
    begin(SIZE);
    sc_entry entry = entry_of(1, 1);
    entry.result = (sc_text){rows, sizeof(rows)};
    assert_false(sc_host_keep(&host, &entry));
    entry.result.length = SIZE / 10;
    assert_true(sc_host_keep(&host, &entry));
    assert_false(sc_host_keep(&(sc_host){0}, &entry));
}

/* A stream of entries that nobody asks for again fills it fifty times. */
TEST(eviction_keeps_what_is_used_and_never_empties_it)
{
    enum {
        STREAM = 15000,
        RECENT = 200,
        FIRST = 1000
    };
    begin(SIZE);
    uint64_t lost = 0, fewest_recent = RECENT;
    for (uint64_t key = 0; key < KEYS; key++) {
        keep(key);
    }
    for (uint64_t next = FIRST; next < FIRST + STREAM; next++) {
        keep(next);
        if (!use(next % KEYS)) {
            lost++;
            keep(next % KEYS);
        }
        uint64_t recent = 0;
        for (uint64_t back = 0; next % 50 == 0 && next > FIRST + RECENT && back < RECENT; back++) {
            recent += find(next - back);
            fewest_recent = back == RECENT - 1 && recent < fewest_recent ? recent : fewest_recent;
        }
    }
    print_message("%" PRIu64 " of %d uses missed; never under %" PRIu64 " of the latest %d\n", lost, STREAM,
                  fewest_recent, RECENT);
    assert_true(*host.feed.end > 45 * SIZE);
    assert_in_range(lost, 0, STREAM / 200);
    assert_in_range(fewest_recent, RECENT * 4 / 5, RECENT);
    assert_false(find(FIRST));
    assert_int_equal(shared->wrong, 0);
}

/* Random bytes, zeros, ones, a flipped bit, or bytes from elsewhere in it: anywhere, in the index or on
 * `end`. */
static void make_noise(size_t size)
{
    size_t index_size = (size_t)((char *)host.feed.end - shared->tier);
    size_t start = below(3) == 0 ? index_size : below(2) == 0 ? below(index_size) : below(size);
    size_t length = below(2) == 0 ? sizeof(uint64_t) : 1 + below(1 + (size >> below(12)));
    start = below(16) == 0 ? 0 : start;
    length = start == 0 || start + length > size ? size - start : length;
    char *bytes = shared->tier + start;
    switch (below(5)) {
    case 0:
        memset(bytes, below(2) == 0 ? 0 : 0xff, length);
        break;
    case 1:
        bytes[below(length)] ^= (char)(1 << below(8));
        break;
    case 2:
        memmove(bytes, shared->tier + below(size - length + 1) / 8 * 8, length);
        break;
    default:
        for (size_t i = 0; i < length; i++) {
            bytes[i] = (char)below(256);
        }
    }
}

TEST(noise_costs_only_hits)
{
    enum {
        ROUNDS = 1500,
        STEPS = 40
    };
    seed = 1;
    begin(2 * TINY);
    for (int round = 0; round < ROUNDS; round++) {
        make_noise(2 * TINY);
        for (int step = 0; step < STEPS; step++) {
            take_step();
        }
    }
    print_message("%d kinds of noise, %" PRIu64 " hits\n", ROUNDS, shared->hits);
    assert_true(shared->hits > ROUNDS * STEPS / 3);
    expect_it_to_work();
}

static pid_t start_worker(size_t index)
{
    uint64_t own_seed = below(UINT64_MAX);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        alarm(120); /* in case the test fails before it kills them */
        for (seed = own_seed;; shared->steps[index]++) {
            take_step();
        }
    }
    return child;
}

static void strike(pid_t worker, int signal)
{
    int status;
    assert_int_equal(kill(worker, signal), 0);
    assert_int_equal(waitpid(worker, &status, WUNTRACED), worker);
    assert_int_equal(WIFSTOPPED(status) ? WSTOPSIG(status) : WTERMSIG(status), signal);
}

static void await_steps(size_t index, uint64_t count)
{
    uint64_t goal = shared->steps[index] + count;
    for (int naps = 0; shared->steps[index] < goal; naps++) {
        assert_true(naps < 300000);
        usleep(100);
    }
}

/* While one is stopped, another goes round the whole tier, so the first wakes to write over newer entries. */
static void deal_blows(bool has_noise)
{
    pid_t workers[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        workers[i] = start_worker(i);
    }
    for (int blow = 0; blow < BLOWS; blow++) {
        size_t victim = below(WORKERS);
        bool kills = below(3) == 0;
        await_steps(victim, 1 + below(50));
        strike(workers[victim], kills ? SIGKILL : SIGSTOP);
        if (has_noise) {
            make_noise(TINY);
        }
        await_steps((victim + 1) % WORKERS, 200);
        kills ? workers[victim] = start_worker(victim) : kill(workers[victim], SIGCONT);
    }
    for (size_t i = 0; i < WORKERS; i++) {
        strike(workers[i], SIGKILL);
    }
}

TEST(workers_that_are_killed_and_stopped_harm_no_other)
{
    for (uint64_t first = 1; first <= SEEDS; first++) {
        seed = first;
        begin(TINY);
        deal_blows(first % 2 == 0);
        print_message("seed %" PRIu64 ": %d blows, %" PRIu64 " entries, %" PRIu64 " hits, %" PRIu64
                      " renewed\n",
                      first, BLOWS, shared->versions, shared->hits, shared->renewed_hits);
        assert_true(shared->hits > 1000 && shared->renewed_hits > 100);
        expect_it_to_work();
    }
}

int main(void)
{
    shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sc_pool *pool = sc_pool_create(sc_system_transport());
    ring = sc_ring_create(pool, SC_TEXT("/never/a,/never/b"), SC_DISTRIBUTION_MODULO, &(sc_error){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renewal_and_a_drop_leave_a_newer_entry_alone),
        cmocka_unit_test(a_renewal_does_not_pass_to_an_entry_that_gets_the_same_place),
        cmocka_unit_test(scopes_stay_apart),
        cmocka_unit_test(an_entry_may_take_an_eighth),
        cmocka_unit_test(eviction_keeps_what_is_used_and_never_empties_it),
        cmocka_unit_test(noise_costs_only_hits),
        cmocka_unit_test(workers_that_are_killed_and_stopped_harm_no_other),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sc_buffer_free(&copy.bytes);
    sc_ring_destroy(ring);
    sc_pool_destroy(pool);
    return failures;
}
