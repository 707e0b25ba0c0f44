/* Logs within the store's memory: what they may take, what gives way, and threads that share them. */
#include <stdio.h>
#include <stdlib.h>

#include "conversation.h"
#include "server/store/log_state.h"

#define MANY 40000
#define THREADS 4
#define UNPAID ((size_t)256 << 10)

static void assert_within(struct store_client *client, size_t pages)
{
    const struct slabs *slabs = &client->store->slabs;
    size_t bytes = fixture_counter(client, COUNTER_log_bytes);
    assert_true(bytes <= pages / 4 * STORE_PAGE_SIZE + UNPAID);
    assert_true((slabs->page_count - slabs->shelved_count) * STORE_PAGE_SIZE + bytes <=
                pages * STORE_PAGE_SIZE + UNPAID);
}

/* The command takes a rising number, and a note. */
static void flood(struct conversation *talk, const char *before, const char *after, unsigned count,
                  size_t length)
{
    const char *note = conversation_note(0, length);
    for (unsigned number = 0; number < count; number++) {
        const char *reply = conversation_say(talk, "%s%x%s N%s", before, number + 0x100, after, note);
        assert_memory_equal(reply, "HD", 2);
        if (number % 64 == 0)
            assert_within(talk->client, CONVERSATION_PAGES);
    }
}

static void every_flood_stays_within_the_limit_and_drains(void **state)
{
    static const char *const floods[][2] = {{"lt n C1 F O", ""}, {"lt n C1 O", ""}, {"lt n C", ""},
                                            {"lt n", " C1"},     {"la n C1 I", ""}, {"la n I1 C", ""},
                                            {"la n", " I1 C1 G"}};
    struct conversation *talk = *state;
    for (unsigned key = 0; key < 2000; key++)
        fixture_set(talk->client, key, 10000, 0);
    for (size_t index = 0; index < sizeof floods / sizeof floods[0]; index++) {
        flood(talk, floods[index][0], floods[index][1], MANY, 100);
        assert_true(fixture_counter(talk->client, COUNTER_log_bytes) > STORE_PAGE_SIZE);
        conversation_hang_up(talk);
        conversation_set_time(talk, (index + 1) * 100000);
        conversation_read(talk, "n");
        assert_int_equal(talk->reading.flags, 0);
        assert_int_equal(fixture_counter(talk->client, COUNTER_log_open), 0);
        assert_int_equal(talk->client->store->logs->pinned_size, 0);
    }
    conversation_say(talk, "cache_memlimit 3");
    while (store_maintain(talk->client))
        continue;
    assert_within(talk->client, 3);
}

static void a_quiet_table_keeps_its_history_and_its_repeats_beside_busy_ones(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "lt n C7 NYQ F");
    for (unsigned clock = 0x10; clock < 0x18; clock++) {
        char command[32];
        sprintf(command, "lt n C%x O", clock);
        flood(talk, command, "", 1000, 2000);
    }
    conversation_say(talk, "lt n C7 NYg");
    assert_true(fixture_counter(talk->client, COUNTER_log_evictions) > 1000);
    conversation_set_time(talk, 6000);
    conversation_read(talk, "n W7 S0");
    const struct reading_table *quiet = conversation_table(talk, 7);
    assert_true(quiet->after == 0 && quiet->count == 3 && quiet->size == 3);

    conversation_read(talk, "n W17 S0");
    const struct reading_table *busy = conversation_table(talk, 0x17);
    assert_true(busy->after > 0 && busy->notes[busy->count - 1].length == 0);
}

static void a_history_ends_at_a_megabyte(void **state)
{
    struct conversation *talk = *state;
    flood(talk, "lt n C1 F O", "", 1000, 3000);
    assert_in_range(fixture_counter(talk->client, COUNTER_log_bytes), 1040000, 1050000);
}

static void the_tables_written_longest_ago_are_forgotten(void **state)
{
    struct conversation *talk = *state;
    flood(talk, "lt n F C", "", MANY, 10);
    conversation_read(talk, "n W100 S0");
    assert_in_range(talk->reading.floor, MANY / 2, MANY - 5000);
    assert_int_equal(conversation_table(talk, 0x100)->after, talk->reading.floor);

    flood(talk, "lt n C1 F O", "", 500, 100);
    conversation_read(talk, "n W1 S0");
    assert_int_equal(conversation_table(talk, 1)->count, 500);
}

static void only_idle_logs_are_evicted(void **state)
{
    struct conversation *talk = *state;
    conversation_say(talk, "la open I1 C7|lt repeat C7|lf flag B0 T-1|lt used C7 F NYQ");
    conversation_read(talk, "idle");
    uint64_t epoch = talk->reading.epoch;
    for (unsigned number = 0; number < MANY; number++)
        assert_memory_equal(conversation_say(talk, number % 100 ? "lg n%u" : "lg used O%u", number), "VA", 2);
    assert_within(talk->client, CONVERSATION_PAGES);
    conversation_read(talk, "idle");
    assert_int_not_equal(talk->reading.epoch, epoch);
    assert_string_equal(conversation_read(talk, "open"), "0 1-1 open(7:*)");
    assert_string_equal(conversation_read(talk, "repeat"), "0 1-1");
    assert_string_equal(conversation_read(talk, "flag"), "0 1-1 flags=1");
    assert_string_equal(conversation_read(talk, "used W7 S0"), "0 1-1 7>0(1:a)");
}

/* Another connection's announcements take all memory, and are all kept. */
static void fill_memory(struct conversation *talk)
{
    talk->session++;
    conversation_read(talk, "n");
    unsigned id = 0;
    for (; talk->client->counters->rows[0][COUNTER_log_no_memory] == 0; id++)
        conversation_say(talk, "la n I%x C1", id);
    conversation_say(talk, "lt n I%x C1 E", id - 1);
    conversation_set_time(talk, 1000);
    talk->session--;
}

static uint64_t flags_at(struct conversation *talk, uint64_t now_ms)
{
    conversation_set_time(talk, now_ms);
    conversation_read(talk, "n");
    return talk->reading.flags;
}

static void an_announcement_without_memory_makes_the_logs_overfull_while_it_is_open(void **state)
{
    struct conversation *talk = *state;
    fill_memory(talk);
    assert_int_equal(flags_at(talk, 1000), 0);
    assert_string_equal(conversation_say(talk, "la n I1 C2|la n I1 C2"), "HD|HD|");
    assert_int_equal(flags_at(talk, 200000), LOG_OVERFULL);
    conversation_say(talk, "lt n I1 C2 E");
    assert_int_equal(flags_at(talk, 200000), 0);
    assert_int_equal(talk->reading.floor, talk->reading.to);

    conversation_say(talk, "la n I2 C2");
    conversation_hang_up(talk);
    assert_int_equal(flags_at(talk, 265999), LOG_OVERFULL);
    assert_int_equal(flags_at(talk, 266000), 0);
    assert_int_equal(talk->reading.floor, talk->reading.to);
}

static void a_writer_with_many_unkept_announcements_counts_until_it_ends(void **state)
{
    struct conversation *talk = *state;
    fill_memory(talk);
    for (unsigned id = 0; id <= LOG_UNKEPT_MAX; id++)
        conversation_say(talk, "la n I%x C2", id);
    for (unsigned id = 0; id < LOG_UNKEPT_MAX; id++)
        conversation_say(talk, "lt n I%x C2 E", id);
    assert_int_equal(flags_at(talk, 200000), LOG_OVERFULL);
    conversation_hang_up(talk);
    assert_int_equal(flags_at(talk, 266000), 0);
}

static void the_floor_rises_even_if_nobody_saw_the_log_overfull(void **state)
{
    struct conversation *talk = *state;
    fill_memory(talk);
    conversation_read(talk, "n");
    uint64_t before = talk->reading.to;
    conversation_say(talk, "la n I1 C2 G");
    assert_true(flags_at(talk, 67000) == 0 && talk->reading.floor > before);
}

static void a_repeat_without_memory_raises_the_floor(void **state)
{
    struct conversation *talk = *state;
    fill_memory(talk);
    for (uint64_t now_ms = 1000; now_ms <= 2000; now_ms += LOG_MERGE_MS) {
        conversation_set_time(talk, now_ms);
        conversation_say(talk, "lt n C1");
    }
    flags_at(talk, 7999);
    uint64_t before = talk->reading.to;
    assert_true(flags_at(talk, 8000) == 0 && talk->reading.floor > before);
}

static void a_tick_without_memory_raises_the_floor(void **state)
{
    struct conversation *talk = *state;
    fill_memory(talk);
    conversation_read(talk, "n");
    uint64_t before = talk->reading.to;
    assert_string_equal(conversation_say(talk, "lt n C2"), "HD|");
    assert_true(flags_at(talk, 1000) == 0 && talk->reading.floor == before + 1);
    assert_true(flags_at(talk, 7000) == 0 && talk->reading.floor == before + 2);

    assert_string_equal(conversation_say(talk, "lg new|lt new C2"),
                        "SERVER_ERROR out of memory storing object|HD|");
    assert_true(flags_at(talk, 7000) == LOG_LOSSY && talk->reading.floor == before + 3);
}

static _Atomic unsigned progress;

/* Takes the position out of a body, and notes that there was one. */
static void follow(void *context, const uint8_t *body, size_t length)
{
    (void)length;
    uint64_t numbers[4] = {0};
    for (unsigned index = 0, shift = 0; body && index < 4; body++) {
        numbers[index] |= (uint64_t)(*body & 0x7f) << shift;
        shift = *body < 0x80 ? 0 : shift + 7;
        index += *body < 0x80;
    }
    if (body)
        *(struct log_position *)context = (struct log_position){numbers[0], numbers[3]};
}

/* After its own tick, each thread must find the position moved on. */
static void *work(void *context)
{
    static const char note[LOG_NOTE_MAX];
    struct store_client *client = context;
    unsigned seed = (unsigned)(client - store_client(client->store, 0));
    bool maintainer = seed == 0;
    struct log_writer writer = {0};
    struct log_read read = {.wanted_after = LOG_NEVER};
    for (unsigned step = 0; step < MANY; step++) {
        fixture_set_time(client, 2 * (uint64_t)progress++);
        char name[32];
        unsigned number = step % 4 ? 0 : (unsigned)rand_r(&seed) % MANY;
        struct store_key key = {name, (size_t)sprintf(name, "n%u", number), false};
        struct log_write write = {(unsigned)rand_r(&seed) % 50, step / 64, note, (size_t)rand_r(&seed) % 900,
                                  .has_id = true};
        int choice = rand_r(&seed) % 100;
        struct log_position before = read.position;
        if (choice < 20)
            logs_announce(client, key, &writer, &write);
        else if (choice < 50)
            logs_tick(client, key, &writer, &write);
        else if (choice < 52)
            logs_end_writer(client, &writer);
        else if (choice < 60)
            fixture_set(client, number, 2000, 0);
        else if (choice == 60 && maintainer)
            store_maintain(client);
        if (number != 0)
            continue;
        logs_read(client, key, &read, follow, &read.position);
        if (read.position.epoch == before.epoch &&
            read.position.sequence < before.sequence + (choice >= 20 && choice < 50))
            abort();
    }
    logs_end_writer(client, &writer);
    return NULL;
}

static void threads_share_a_log_and_leave_nothing_behind(void **state)
{
    (void)state;
    struct store_client *client = fixture_run_threads(THREADS, 8, work);

    fixture_set_time(client, 2 * (uint64_t)progress + 66000);
    store_maintain(client);
    assert_true(fixture_counter(client, COUNTER_log_repeats) > 1000);
    assert_true(fixture_counter(client, COUNTER_log_expired) > 1000);
    assert_int_equal(fixture_counter(client, COUNTER_log_open), 0);
    while (logs_evict(client->store->logs))
        continue;
    assert_int_equal(fixture_counter(client, COUNTER_log_bytes), 0);
    fixture_close(client);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, conversation_open, conversation_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_flood_stays_within_the_limit_and_drains),
        TEST(a_quiet_table_keeps_its_history_and_its_repeats_beside_busy_ones),
        TEST(a_history_ends_at_a_megabyte),
        TEST(the_tables_written_longest_ago_are_forgotten),
        TEST(only_idle_logs_are_evicted),
        TEST(an_announcement_without_memory_makes_the_logs_overfull_while_it_is_open),
        TEST(a_writer_with_many_unkept_announcements_counts_until_it_ends),
        TEST(the_floor_rises_even_if_nobody_saw_the_log_overfull),
        TEST(a_repeat_without_memory_raises_the_floor),
        TEST(a_tick_without_memory_raises_the_floor),
        cmocka_unit_test(threads_share_a_log_and_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
