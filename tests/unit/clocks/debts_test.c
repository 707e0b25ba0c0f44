#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/clocks/debts.h"
#include "lib/notes/overlap.h"

/* What the latest payment sent. */
static struct {
    sc_changes ticks, given_up;
    sc_buffer closings; /* "id:clock " for each */
    uint64_t given_up_id;
} sent;

static sc_debts new_debts(void)
{
    struct {
        uint64_t feed[1024 * 1024 / sizeof(uint64_t)];
        _Atomic uint64_t latest;
    } *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(shared, MAP_FAILED);
    return (sc_debts){sc_feed_open(shared->feed, sizeof(shared->feed)), &shared->latest};
}

static void record(sc_destination to, const sc_message *message)
{
    (void)to;
    assert_int_equal(message->source, SC_SOURCE_UNKNOWN);
    if (message->kind == SC_MESSAGE_GIVE_UP) {
        sc_changes_add_all(&sent.given_up, message->changes);
        sent.given_up_id = message->id;
        return;
    }
    assert_int_equal(message->kind, SC_MESSAGE_TICK);
    if (message->id == 0) {
        assert_int_equal(sent.closings.length, 0); /* or a reader could find neither announcement nor note */
        sc_changes_add_all(&sent.ticks, message->changes);
    }
    for (size_t i = 0; message->id != 0 && i < message->changes->count; i++) {
        const sc_clock_change *change = message->changes->items[i];
        assert_true(change->is_nothing);
        sc_buffer_printf(&sent.closings, "%d:%.*s ", (int)message->id, SC_TEXT_ARGUMENTS(change->clock));
    }
}

static uint64_t pay(sc_debts debts)
{
    sc_changes_free(&sent.ticks);
    sc_changes_free(&sent.given_up);
    sc_buffer_free(&sent.closings);
    return sc_debts_pay(debts, record, (sc_destination){0});
}

/* A note of one name stands for some rows here. Without a name the write changed nothing. */
static void owe(sc_debts debts, sc_message_kind kind, uint64_t id, const char *clock, const char *name)
{
    sc_changes changes = {0};
    sc_buffer note = {0};
    sc_changes_add_nothing(&changes, sc_text_of(clock));
    if (name != NULL) {
        sc_note_of_names((sc_text){name, strlen(name) + 1}, &note);
        sc_changes_add(&changes, sc_text_of(clock), sc_buffer_text(&note));
    }
    sc_debts_add(debts, &(sc_message){.kind = kind, .changes = &changes, .id = id, .source = SC_SOURCE_SOLE});
    sc_changes_free(&changes);
    sc_buffer_free(&note);
}

static void owe_tables(sc_debts debts, sc_message_kind kind, int first, int count)
{
    for (int number = first; number < first + count; number++) {
        char clock[64];
        snprintf(clock, sizeof(clock), "shop.a_table_with_a_long_name_%d", number);
        owe(debts, kind, 0, clock, "a");
    }
}

static bool covers(const sc_changes *changes, const char *clock, const char *name)
{
    const sc_clock_change *change = sc_changes_find(changes, sc_text_of(clock));
    sc_buffer uses = {0};
    sc_uses_of_names((sc_text){name, strlen(name) + 1}, &uses);
    bool overlaps = change != NULL && !change->is_nothing &&
                    sc_overlaps(sc_buffer_text(&change->note), sc_buffer_text(&uses), SC_RULES_ALL);
    sc_buffer_free(&uses);
    return overlaps;
}

static bool covers_all(const sc_changes *changes)
{
    return covers(changes, "catalog", "any") && covers(changes, "everything", "any");
}

static void owed_ticks_keep_their_notes_until_they_are_settled(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    assert_int_equal(pay(debts), 0);
    owe(debts, SC_MESSAGE_TICK, 0, "shop.item", "a");
    owe(debts, SC_MESSAGE_TICK, 0, "shop.item", "b");
    owe(debts, SC_MESSAGE_TICK, 0, "shop.shelf", "c");
    pay(debts);
    uint64_t paid = pay(debts);
    assert_int_equal(sent.ticks.count, 2);
    assert_true(covers(&sent.ticks, "shop.item", "a") && covers(&sent.ticks, "shop.item", "b"));
    assert_true(covers(&sent.ticks, "shop.shelf", "c"));
    assert_false(covers(&sent.ticks, "shop.item", "c"));
    assert_int_equal(sent.given_up.count + sent.closings.length, 0);

    sc_debts_settle(debts, paid);
    assert_int_equal(pay(debts), 0);
    assert_int_equal(sent.ticks.count, 0);
}

static void what_comes_to_be_owed_during_a_payment_stays_owed(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    uint64_t paid = pay(debts);
    owe(debts, SC_MESSAGE_TICK, 0, "shop.item", "a");
    sc_debts_settle(debts, paid);
    paid = pay(debts);
    assert_true(covers(&sent.ticks, "shop.item", "a"));
    owe(debts, SC_MESSAGE_TICK, 0, "shop.item", "b");
    sc_debts_settle(debts, paid);
    pay(debts);
    assert_true(covers(&sent.ticks, "shop.item", "b"));
}

static void a_write_that_is_given_up_is_paid_as_one(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    owe(debts, SC_MESSAGE_GIVE_UP, 7, "shop.item", "a");
    owe(debts, SC_MESSAGE_TICK, 0, "shop.item", "b");
    pay(debts);
    assert_true(covers(&sent.given_up, "shop.item", "a"));
    assert_false(covers(&sent.given_up, "shop.item", "b"));
    assert_int_not_equal(sent.given_up_id, 0);
    assert_int_equal(sent.closings.length, 0);
}

static void announcements_are_closed_after_the_ticks(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    owe(debts, SC_MESSAGE_TICK, 7, "shop.item", "a");
    owe(debts, SC_MESSAGE_TICK, 8, "shop.shelf", NULL);
    pay(debts);
    assert_int_equal(sent.ticks.count, 1);
    assert_true(covers(&sent.ticks, "shop.item", "a"));
    assert_true(sc_text_equal(sc_buffer_text(&sent.closings), SC_TEXT("7:shop.item 8:shop.shelf ")));
}

static void of_many_closings_the_earliest_are_kept(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    for (uint64_t id = 1; id <= 1000; id++) {
        owe(debts, SC_MESSAGE_TICK, id, "shop.item", id < 1000 ? "a" : "last");
    }
    pay(debts);
    assert_memory_equal(sent.closings.data, "1:shop.item 2:shop.item ", 24);
    assert_in_range(sent.closings.length, 1000, 4000);
    assert_true(covers(&sent.ticks, "shop.item", "last"));
}

static void too_many_tables_become_everything(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    owe_tables(debts, SC_MESSAGE_TICK, 0, 500);
    pay(debts);
    assert_true(covers_all(&sent.ticks));
    assert_int_equal(sent.given_up.count, 0);
    owe_tables(debts, SC_MESSAGE_GIVE_UP, 0, 500);
    pay(debts);
    assert_true(covers_all(&sent.ticks) && covers_all(&sent.given_up));
}

static void debts_that_were_overwritten_become_everything(void **state)
{
    (void)state;
    sc_debts debts = new_debts();
    owe(debts, SC_MESSAGE_TICK, 0, "shop.item", "a");
    owe_tables((sc_debts){debts.feed, &(_Atomic uint64_t){0}}, SC_MESSAGE_TICK, 0, 250);
    assert_true(*debts.feed.end > debts.feed.size);
    pay(debts);
    assert_true(covers_all(&sent.ticks));
    owe(debts, SC_MESSAGE_TICK, 0, "shop.shelf", "b");
    pay(debts);
    assert_true(covers_all(&sent.ticks));
}

/* So few that even with every retry the feed does not come round. */
static void workers_that_add_at_once_lose_nothing(void **state)
{
    (void)state;
    enum {
        ROUNDS = 20,
        WORKERS = 3,
        TABLES = 12
    };
    for (int round = 0; round < ROUNDS; round++) {
        sc_debts debts = new_debts();
        int gate[2];
        assert_int_equal(pipe(gate), 0);
        for (int worker = 0; worker < WORKERS; worker++) {
            if (fork() == 0) {
                close(gate[1]);
                ssize_t count = read(gate[0], &(char){0}, 1);
                owe_tables(debts, SC_MESSAGE_TICK, worker * TABLES, TABLES);
                _exit(count != 0);
            }
        }
        close(gate[0]);
        close(gate[1]);
        while (wait(NULL) > 0) {
        }
        pay(debts);
        assert_int_equal(sent.ticks.count, WORKERS * TABLES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(owed_ticks_keep_their_notes_until_they_are_settled),
        cmocka_unit_test(what_comes_to_be_owed_during_a_payment_stays_owed),
        cmocka_unit_test(a_write_that_is_given_up_is_paid_as_one),
        cmocka_unit_test(announcements_are_closed_after_the_ticks),
        cmocka_unit_test(of_many_closings_the_earliest_are_kept),
        cmocka_unit_test(too_many_tables_become_everything),
        cmocka_unit_test(debts_that_were_overwritten_become_everything),
        cmocka_unit_test(workers_that_add_at_once_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
