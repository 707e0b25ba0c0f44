/*
 * Random commands against a model that forgets nothing and knows no sequence. Whatever the memory, a reply
 * that claims to be complete covers every note since the reader's position, and every open announcement is
 * covered. With enough memory the replies are exact.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "conversation.h"

#define STEPS 4000
#define LOGS 2
#define CLOCKS 6
#define READERS 5
#define WRITES_MAX (4 * STEPS)
#define EVERYTHING CLOCKS

/* An announcement, a pending repeat, or a note in the log. For the clock EVERYTHING, a raise of all floors.
 */
struct write {
    unsigned log, clock;
    uint32_t serial; /* what its note begins with */
    uint32_t id;
    const struct session *owner;
    uint64_t due_ms;
};

struct writes {
    struct write items[WRITES_MAX];
    size_t count;
};

struct place {
    struct log_position position;
    size_t notes_seen;
};

struct reader {
    struct place latest, earlier;
    uint64_t flags;
    uint32_t open[STEPS]; /* by clock and serial, as the last body told */
    size_t open_count;
};

static struct model {
    struct conversation *talk;
    bool exact;
    unsigned seed;
    uint64_t now_ms;
    uint32_t serial;
    struct writes open, repeats, notes;
    uint64_t flag_ends_ms[LOGS];
    struct reader readers[LOGS][READERS];
} model;

static struct {
    size_t complete, incomplete, overfull, widened;
} seen;

static unsigned below(unsigned limit)
{
    return (unsigned)rand_r(&model.seed) % limit;
}

static void add(struct writes *writes, struct write write)
{
    assert_true(writes->count < WRITES_MAX);
    writes->items[writes->count++] = write;
}

static struct write take(struct writes *writes, size_t index)
{
    struct write write = writes->items[index];
    writes->items[index] = writes->items[--writes->count];
    return write;
}

static void tick(struct write write, uint64_t now_ms, bool final)
{
    add(&model.notes, write);
    write.due_ms = now_ms + 6000;
    if (!final)
        add(&model.repeats, write);
}

static void pass_time(uint64_t duration_ms)
{
    conversation_set_time(model.talk, model.now_ms += duration_ms);
    for (size_t index = model.open.count; index-- > 0;) {
        uint64_t due_ms = model.open.items[index].due_ms;
        if (due_ms <= model.now_ms)
            tick(take(&model.open, index), due_ms, false);
    }
    for (size_t index = model.repeats.count; index-- > 0;) {
        if (model.repeats.items[index].due_ms <= model.now_ms)
            add(&model.notes, take(&model.repeats, index));
    }
}

static void hang_up(void)
{
    for (struct write *open = model.open.items; open < model.open.items + model.open.count; open++) {
        if (open->owner == model.talk->session && open->due_ms == LOG_NEVER)
            open->due_ms = model.now_ms + 60000;
    }
    conversation_hang_up(model.talk);
}

static void write_something(bool announces)
{
    struct write write = {below(LOGS), below(1 + below(CLOCKS)), .id = ++model.serial};
    if (model.open.count > 0 && below(4) < (announces ? 1 : 3))
        write = take(&model.open, below((unsigned)model.open.count));
    write.serial = ++model.serial;
    write.owner = model.talk->session;
    bool special = below(5) == 0;
    bool changes = announces || below(8) != 0;
    const char *note = conversation_note(write.serial, 4 + (model.exact ? below(4) : below(1 + below(2997))));
    const char *reply =
        conversation_say(model.talk, "%s n%u I%x C%x %s%s %s", announces ? "la" : "lt", write.log, write.id,
                         write.clock, changes ? "N" : "E", changes ? note : "",
                         !special    ? ""
                         : announces ? "G"
                                     : "F");
    assert_string_equal(reply, "HD|");
    write.due_ms = special ? model.now_ms + 60000 : LOG_NEVER;
    if (announces)
        add(&model.open, write);
    else if (changes)
        tick(write, model.now_ms, special);
}

static uint32_t serial_of(const struct reading_note *note)
{
    uint32_t serial = 0;
    memcpy(&serial, note->bytes, note->length ? sizeof serial : 0);
    return serial;
}

/* `table` is NULL where the reply says that it has had no note. */
static void check_table(unsigned log, unsigned clock, const struct reading_table *table, struct place since)
{
    size_t expected = 0;
    for (size_t index = since.notes_seen; index < model.notes.count; index++) {
        const struct write *write = &model.notes.items[index];
        assert_int_not_equal(write->clock, EVERYTHING);
        if (write->log != log || write->clock != clock)
            continue;
        bool exact = false;
        bool wide = false;
        for (size_t at = 0; table && at < table->count; at++) {
            bool is_new = table->notes[at].sequence > since.position.sequence;
            exact |= is_new && serial_of(&table->notes[at]) == write->serial;
            wide |= is_new && table->notes[at].length == 0;
        }
        assert_true(exact || (wide && !model.exact));
        seen.widened += !exact;
        expected++;
    }
    for (size_t at = 0; table && at < table->count; at++)
        expected -= table->notes[at].sequence > since.position.sequence;
    assert_true(expected == 0 || !model.exact);
    seen.complete++;
}

static void check_claims(unsigned log, unsigned clock, struct place since)
{
    const struct reading *reading = &model.talk->reading;
    const struct reading_table *table = conversation_table(model.talk, clock);
    if (reading->epoch == since.position.epoch &&
        (table ? table->after : reading->from) <= since.position.sequence) {
        check_table(log, clock, table, since);
        return;
    }
    bool excused = !model.exact || since.position.epoch == 0;
    for (size_t index = since.notes_seen; index < model.notes.count; index++)
        excused |= model.notes.items[index].clock == EVERYTHING;
    assert_true(excused);
    seen.incomplete++;
}

static void check_open(unsigned log, const struct reader *reader)
{
    size_t expected = 0;
    for (const struct write *open = model.open.items; open < model.open.items + model.open.count; open++) {
        bool covered = open->log != log;
        expected += !covered;
        for (size_t index = 0; index < reader->open_count; index++)
            covered |= reader->open[index] == open->serial * CLOCKS + open->clock ||
                       reader->open[index] == open->clock;
        assert_true(covered);
    }
    assert_true(reader->open_count <= expected);
}

static void read_something(void)
{
    unsigned log = below(LOGS);
    struct reader *reader = &model.readers[log][below(1 + below(READERS))];
    const struct reading *reading = &model.talk->reading;
    unsigned wanted = below(3 * CLOCKS);
    char flags[64];
    snprintf(flags, sizeof flags, wanted < CLOCKS ? "n%u W%x S%" PRIx64 : "n%u", log, wanted,
             reader->earlier.position.sequence);
    bool has_body = conversation_fetch(model.talk, flags, reader->latest.position);
    if (!has_body && memcmp(buffer_head(&model.talk->reply), "HD", 2) != 0) {
        assert_false(model.exact);
        return;
    }
    if (has_body) {
        reader->flags = reading->flags;
        reader->open_count = reading->open_count;
        for (size_t index = 0; index < reading->open_count; index++)
            reader->open[index] =
                serial_of(&reading->notes[index]) * CLOCKS + (uint32_t)reading->notes[index].clock;
    }
    assert_int_equal(reader->flags & 31, model.now_ms < model.flag_ends_ms[log]);
    if (reader->flags & LOG_OVERFULL) {
        assert_false(model.exact);
        seen.overfull++;
    } else {
        check_open(log, reader);
        for (unsigned clock = 0; clock < CLOCKS; clock++) {
            if (has_body)
                check_claims(log, clock, reader->latest);
            else
                check_table(log, clock, NULL, reader->latest);
        }
        if (wanted < CLOCKS)
            check_claims(log, wanted, reader->earlier);
    }
    if (below(8) == 0)
        reader->earlier = reader->latest;
    if (has_body)
        reader->latest = (struct place){{reading->epoch, reading->to}, model.notes.count};
}

/* Fills the memory with what the model does not follow: tables, logs, announcements or their notes. */
static void press(void)
{
    static const char *const floods[] = {"lt other C%x", "lg other%x", "la other I%x C1 G",
                                         "la other I1 C%x G N%s"};
    unsigned kind = below(4);
    const char *note = conversation_note(0, 1000);
    for (unsigned count = below(kind == 3 ? 300 : 3000); count > 0; count--)
        conversation_say(model.talk, floods[kind], ++model.serial, note);
}

static void take_step(void)
{
    model.talk->session = &model.talk->sessions[below(CONVERSATION_SESSIONS)];
    unsigned choice = below(1000);
    unsigned log = below(LOGS);
    unsigned seconds = below(20);
    if (choice < 450) {
        write_something(choice < 200);
    } else if (choice < 530) {
        pass_time(100 * (uint64_t)below(choice < 455 ? 700 : 20));
    } else if (choice < 545) {
        hang_up();
    } else if (choice < 555) {
        if (strcmp(conversation_say(model.talk, "lf n%u B0 T%u", log, seconds), "HD|") == 0)
            model.flag_ends_ms[log] = model.now_ms + seconds * 1000;
    } else if (choice < 557) {
        if (log)
            logs_turn_away(model.talk->client);
        else
            conversation_say(model.talk, "flush_all");
        tick((struct write){.clock = EVERYTHING}, model.now_ms, !log);
    } else if (choice < 560 && !model.exact) {
        press();
    } else {
        read_something();
    }
}

static void run(size_t pages, bool exact)
{
    unsigned seeds = getenv("SELECTCACHE_SLOW_TESTS") ? 500 : 12;
    memset(&seen, 0, sizeof seen);
    for (unsigned seed = 1; seed <= seeds; seed++) {
        memset(&model, 0, sizeof model);
        model.talk = conversation_create(pages);
        model.exact = exact;
        model.seed = seed;
        pass_time(0);
        for (unsigned step = 0; step < STEPS; step++)
            take_step();
        conversation_close((void **)&model.talk);
    }
    print_message("%u seeds: %zu complete, %zu incomplete, %zu widened, %zu overfull\n", seeds, seen.complete,
                  seen.incomplete, seen.widened, seen.overfull);
    assert_true(seen.complete > 20000 && seen.incomplete > 100);
}

static void with_enough_memory_replies_are_exact(void **state)
{
    (void)state;
    run(16, true);
}

static void without_it_they_never_claim_too_much(void **state)
{
    (void)state;
    run(1, false);
    assert_true(seen.widened > 100 && seen.overfull > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_enough_memory_replies_are_exact),
        cmocka_unit_test(without_it_they_never_claim_too_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
