/* Journals within the store's memory: what they may take, what gives way, and threads that share them. */
#include <stdio.h>
#include <stdlib.h>

#include "conversation.h"
#include "server/store/internal.h"
#include "server/store/journal_memory.h"

#define MANY 30000
#define THREADS 4
#define MOST_BYTES (CONVERSATION_PAGES / 4 * STORE_PAGE_SIZE + JOURNAL_MEMORY_UNPAID)
#define NO_MEMORY "SERVER_ERROR out of memory storing object|"

static size_t memory_in_use(struct store_client *client)
{
    const struct slabs *slabs = &client->store->slabs;
    return (slabs->page_count - slabs->shelved_count) * STORE_PAGE_SIZE +
           fixture_counter(client, COUNTER_journal_bytes);
}

static void only_idle_journals_are_evicted(void **state)
{
    struct conversation *talk = *state;
    struct store_client *client = talk->session.client;
    for (unsigned key = 0; key < 2000; key++)
        fixture_set(client, key, 10000, 0);
    conversation_say(talk, "ja open:clock I0000000000000001|jt repeat:clock|ms unsure:clock 0|");
    conversation_read(talk, "idle:clock");
    uint64_t epoch = talk->position.epoch;
    for (unsigned number = 0; number < MANY; number++)
        assert_memory_equal(conversation_say(talk, "jg n:clock:%u", number), "VA", 2);

    assert_in_range(fixture_counter(client, COUNTER_journal_bytes), MOST_BYTES - 40000, MOST_BYTES);
    assert_true(memory_in_use(client) <= CONVERSATION_PAGES * STORE_PAGE_SIZE + JOURNAL_MEMORY_UNPAID);
    conversation_read(talk, "idle:clock");
    assert_int_not_equal(talk->position.epoch, epoch);
    assert_string_equal(conversation_read(talk, "open:clock"), "0 open(*) notes()");
    assert_string_equal(conversation_read(talk, "repeat:clock"), "1 open() notes()");
    assert_string_equal(conversation_read(talk, "unsure:clock"), "1 unsure open() notes()");

    conversation_say(talk, "cache_memlimit 4");
    while (store_maintain(client))
        continue;
    assert_true(fixture_counter(client, COUNTER_journal_bytes) <= STORE_PAGE_SIZE + JOURNAL_MEMORY_UNPAID);
    assert_true(memory_in_use(client) <= 4 * STORE_PAGE_SIZE + JOURNAL_MEMORY_UNPAID);
}

static void with_no_memory_left_no_tick_is_lost(void **state)
{
    struct conversation *talk = *state;
    conversation_read(talk, "n:clock:0");
    unsigned number = 0;
    while (strcmp(conversation_say(talk, "ja n:clock:%u I0000000000000001", number++), "HD|") == 0)
        assert_true(number < MANY);
    for (unsigned id = 2; strcmp(conversation_say(talk, "ja n:clock:1 I%016x", id), "HD|") == 0; id++)
        continue;
    assert_string_equal(conversation_say(talk, "jt late:clock"), NO_MEMORY);
    assert_string_equal(conversation_at(talk, 1000, "ms late:clock 1 T9|x|jt n:clock:0 NYQ=="), "HD|HD|");
    assert_string_equal(conversation_read(talk, "n:clock:0"), "1 open(*) notes()");

    conversation_say(talk, "jt n:clock:0 I0000000000000001 E");
    while (--number > 0)
        conversation_say(talk, "jt n:clock:%u I0000000000000001 E", number);
    conversation_at(talk, 7000, "mn");
    assert_string_equal(conversation_read(talk, "n:clock:0"), "2 open() notes(*)");
    assert_string_equal(conversation_read(talk, "late:clock"), "0 unsure open() notes()");
    conversation_at(talk, 10000, "mn");
    assert_string_equal(conversation_read(talk, "late:clock"), "1 unsure open() notes(*)");
}

static _Atomic unsigned progress;

static void check_view(void *context, const struct journal_view *view)
{
    struct journal_position *position = context;
    if (view->position.epoch == position->epoch && view->position.sequence < position->sequence)
        abort();
    if (view->missed.count != 0 && view->missed.count != view->position.sequence - position->sequence)
        abort();
    *position = view->position;
}

static void *work(void *context)
{
    static const char note[JOURNAL_NOTE_MAX];
    struct store_client *client = context;
    unsigned seed = (unsigned)(client - store_client(client->store, 0));
    bool maintainer = seed == 0;
    struct journal_position positions[8] = {0};
    for (unsigned step = 0; step < MANY; step++) {
        fixture_set_time(client, progress++);
        char name[32];
        unsigned number = (unsigned)rand_r(&seed) % (step % 2 ? 8 : MANY);
        struct store_key key = {name, (size_t)sprintf(name, "n:clock:%u", number), false};
        struct journal_write write = {note, (size_t)rand_r(&seed) % 200, step % 3, .has_id = true};
        int choice = rand_r(&seed) % 100;
        if (choice < 20)
            journals_announce(client, key, &write);
        else if (choice < 50)
            journals_tick(client, key, &write);
        else if (choice < 52)
            store_put(client, key, &(struct store_put){.value = "", .expires = client->now + 6}, &write.id);
        else if (choice < 60)
            fixture_set(client, number, 2000, 0);
        else if (choice == 60 && maintainer)
            store_maintain(client);
        else if (number < 8)
            journals_read(client, key, &(struct journal_read){positions[number], 8192, false}, check_view,
                          &positions[number]);
    }
    return NULL;
}

static void threads_leave_every_timer_to_fire(void **state)
{
    (void)state;
    struct store_config config = fixture_config(8);
    config.client_count = THREADS;
    struct store_client *client = fixture_open(config);
    pthread_t threads[THREADS];
    for (unsigned index = 0; index < THREADS; index++)
        assert_int_equal(pthread_create(&threads[index], NULL, work, store_client(client->store, index)), 0);
    for (unsigned index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);

    fixture_set_time(client, progress + 6000);
    fixture_set_time(client, progress + 66000);
    assert_true(fixture_counter(client, COUNTER_journal_repeats) > 1000);
    assert_true(fixture_counter(client, COUNTER_journal_lapses) > 1000);
    assert_int_equal(fixture_counter(client, COUNTER_journal_open), 0);
    for (unsigned index = 0; index < JOURNAL_SHARDS; index++)
        assert_true(TAILQ_EMPTY(&client->store->journals.shards[index].busy));
    assert_int_equal(fixture_counter(client, COUNTER_journal_bytes) + (size_t)client->store->journal_room,
                     client->store->journal_pages * STORE_PAGE_SIZE + JOURNAL_MEMORY_UNPAID);
    fixture_close(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_idle_journals_are_evicted, conversation_open,
                                        conversation_close),
        cmocka_unit_test_setup_teardown(with_no_memory_left_no_tick_is_lost, conversation_open,
                                        conversation_close),
        cmocka_unit_test(threads_leave_every_timer_to_fire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
