/* Ticks, announcements, lapses and repeats. See journal.h. */
#include "journal.h"

#include <assert.h>

#include "journal_memory.h"
#include "operation.h"

/* Until an announcement lapses, and until a note is repeated. */
#define DELAY_MS 6000
/* Timers are rounded down to this, so that many fire together. */
#define TIMER_STEP_MS 50
/* Enough for several thousand writes a second. */
#define REPEATS_MAX 32768

static const struct journal_write whole_table = {.note = ""};

static uint64_t timer_in(const struct store_client *client, uint64_t delay_ms)
{
    return (client->now_ms + delay_ms) / TIMER_STEP_MS * TIMER_STEP_MS;
}

static struct note *create_note(struct store_client *client, const struct journal_write *request)
{
    assert(request->length <= JOURNAL_NOTE_MAX);
    struct note *note = journal_memory_take(client, sizeof *note + request->length);
    if (note) {
        note->due_ms = timer_in(client, DELAY_MS);
        note->id = request->id;
        note->length = (uint16_t)request->length;
        memcpy(note->bytes, request->note, request->length);
    }
    return note;
}

static void free_note(struct store_client *client, struct note *note)
{
    journal_memory_give(client, note, sizeof *note + note->length);
}

static void enqueue(struct note_queue *queue, struct note *note)
{
    TAILQ_INSERT_TAIL(&queue->list, note, link);
    queue->count++;
    queue->size += note_size(note);
}

static struct note *dequeue(struct note_queue *queue, struct note *note)
{
    TAILQ_REMOVE(&queue->list, note, link);
    queue->count--;
    queue->size -= note_size(note);
    return note;
}

static struct note *oldest(const struct note_queue *queue)
{
    return TAILQ_FIRST(&queue->list);
}

static void empty_queue(struct store_client *client, struct note_queue *queue)
{
    while (queue->count > 0)
        free_note(client, dequeue(queue, oldest(queue)));
}

struct journal *journal_create(struct store_client *client, struct store_key key, uint64_t epoch)
{
    struct journal *journal = journal_memory_take(client, sizeof *journal + key.length);
    if (!journal)
        return NULL;
    *journal = (struct journal){.position.epoch = epoch, .key_length = (uint8_t)key.length};
    memcpy(journal->key, key.bytes, key.length);
    TAILQ_INIT(&journal->open.list);
    TAILQ_INIT(&journal->history.list);
    TAILQ_INIT(&journal->repeats.list);
    counter_add(client->counters, 0, COUNTER_journals, 1);
    return journal;
}

void journal_destroy(struct store_client *client, struct journal *journal)
{
    empty_queue(client, &journal->open);
    empty_queue(client, &journal->history);
    empty_queue(client, &journal->repeats);
    counter_add(client->counters, 0, COUNTER_journals, -1);
    journal_memory_give(client, journal, sizeof *journal + journal->key_length);
}

void journal_forget_history(struct store_client *client, struct journal *journal)
{
    empty_queue(client, &journal->history);
}

static bool is_unsure(const struct store_client *client, const struct journal *journal, bool only_server)
{
    return client->now_ms < journal->aftermath.unsure_until_ms || client->now_ms < journal->lapsed_until_ms ||
           (only_server && client->now_ms < client->store->started_ms + JOURNAL_UNSURE_MS);
}

static struct note_run notes_after(const struct journal *journal, const struct journal_read *request)
{
    uint64_t wanted = journal->position.sequence - request->since.sequence;
    if (request->since.epoch != journal->position.epoch ||
        request->since.sequence >= journal->position.sequence || wanted > journal->history.count)
        return (struct note_run){0};
    struct note_run run = {0};
    for (struct note *note = TAILQ_LAST(&journal->history.list, note_list); run.count < wanted;
         note = TAILQ_PREV(note, note_list, link)) {
        run = (struct note_run){note, run.count + 1, run.size + note_size(note)};
        if (run.size > request->size_limit)
            return (struct note_run){0};
    }
    return run;
}

void journal_describe(const struct store_client *client, const struct journal *journal,
                      const struct journal_read *request, struct journal_view *view)
{
    view->position = journal->position;
    view->unsure = is_unsure(client, journal, request->only_server);
    view->open = (struct note_run){oldest(&journal->open), journal->open.count, journal->open.size};
    view->missed = notes_after(journal, request);
}

/* Takes over the note, which is NULL if there was no memory for it. */
static void advance(struct store_client *client, struct journal *journal, struct note *note)
{
    struct note_queue *history = &journal->history;
    journal->position.sequence++;
    if (!note) {
        journal_forget_history(client, journal);
        return;
    }
    enqueue(history, note);
    while (history->count > JOURNAL_HISTORY_NOTES || history->size > JOURNAL_HISTORY_BYTES)
        free_note(client, dequeue(history, oldest(history)));
}

/* A client without journals then adds a value that the clock has never had. */
static void remove_item(struct store_client *client, struct journal *journal)
{
    operation_remove(client, (struct store_key){journal->key, journal->key_length, false});
    journal->is_clock = true;
}

static void plan_repeat(struct store_client *client, struct journal *journal,
                        const struct journal_write *request)
{
    struct note *repeat = journal->repeats.count < REPEATS_MAX ? create_note(client, request) : NULL;
    if (repeat) {
        enqueue(&journal->repeats, repeat);
        return;
    }
    journal->wide_until_ms = timer_in(client, DELAY_MS);
    if (journal->wide_from_ms == 0)
        journal->wide_from_ms = journal->wide_until_ms;
}

static void close_announcement(struct store_client *client, struct journal *journal, uint64_t id)
{
    struct note *note = oldest(&journal->open);
    while (note && note->id != id)
        note = TAILQ_NEXT(note, link);
    if (note) {
        free_note(client, dequeue(&journal->open, note));
        counter_add(client->counters, 0, COUNTER_journal_open, -1);
    }
}

bool journal_announce(struct store_client *client, struct journal *journal,
                      const struct journal_write *request)
{
    struct note *note = create_note(client, request);
    if (!note)
        return false;
    close_announcement(client, journal, request->id);
    if (journal->open.count == JOURNAL_OPEN_MAX) {
        free_note(client, note);
        return false;
    }
    enqueue(&journal->open, note);
    counter_add(client->counters, 0, COUNTER_journal_open, 1);
    return true;
}

void journal_tick(struct store_client *client, struct journal *journal, const struct journal_write *request)
{
    if (request->has_id && request->id == journal->lapsed_id)
        journal->lapsed_until_ms = 0;
    const struct journal_write *change =
        is_unsure(client, journal, request->only_server) ? &whole_table : request;
    if (!change->changed_nothing) {
        advance(client, journal, create_note(client, change));
        if (!change->needs_no_repeat)
            plan_repeat(client, journal, change);
    }
    /* Last, because a lapse's request points into its announcement. */
    if (request->has_id)
        close_announcement(client, journal, request->id);
    remove_item(client, journal);
}

void journal_tick_plainly(struct store_client *client, struct journal *journal)
{
    advance(client, journal, create_note(client, &whole_table));
}

void journal_note_set(const struct store_client *client, struct journal_aftermath *aftermath,
                      uint32_t expires)
{
    aftermath->unsure_until_ms = timer_in(client, JOURNAL_UNSURE_MS);
    /* Following a distant expiry would keep the journal from being evicted for that long. */
    if (expires > client->now && expires - client->now <= JOURNAL_UNSURE_MS / 1000)
        aftermath->expires_ms = (client->now_ms / 1000 + (expires - client->now)) * 1000;
}

static uint64_t earlier(uint64_t due_ms, uint64_t timer_ms)
{
    return timer_ms != 0 && timer_ms < due_ms ? timer_ms : due_ms;
}

static uint64_t first_timer(const struct note_queue *queue)
{
    return queue->count > 0 ? oldest(queue)->due_ms : 0;
}

uint64_t journal_due_ms(const struct journal *journal)
{
    uint64_t due_ms = earlier(JOURNAL_NEVER, first_timer(&journal->open));
    due_ms = earlier(due_ms, first_timer(&journal->repeats));
    due_ms = earlier(due_ms, journal->wide_from_ms);
    due_ms = earlier(due_ms, journal->lapsed_until_ms);
    due_ms = earlier(due_ms, journal->aftermath.expires_ms);
    return earlier(due_ms, journal->aftermath.unsure_until_ms);
}

static bool has_come(const struct store_client *client, uint64_t timer_ms)
{
    return timer_ms != 0 && timer_ms <= client->now_ms;
}

static void lapse(struct store_client *client, struct journal *journal)
{
    const struct note *note = oldest(&journal->open);
    uint64_t id = note->id;
    journal_tick(client, journal, &(struct journal_write){note->bytes, note->length, id, .has_id = true});
    /* An earlier lapse is forgotten, so it has to run its full time. */
    if (journal->lapsed_until_ms > journal->aftermath.unsure_until_ms)
        journal->aftermath.unsure_until_ms = journal->lapsed_until_ms;
    journal->lapsed_id = id;
    journal->lapsed_until_ms = timer_in(client, JOURNAL_UNSURE_MS);
    store_count(client, 0, COUNTER_journal_lapses);
}

void journal_fire_timers(struct store_client *client, struct journal *journal)
{
    uint64_t sequence = journal->position.sequence;
    if (has_come(client, journal->aftermath.unsure_until_ms))
        journal->aftermath.unsure_until_ms = 0;
    if (has_come(client, journal->lapsed_until_ms))
        journal->lapsed_until_ms = 0;
    while (has_come(client, first_timer(&journal->repeats))) {
        advance(client, journal, dequeue(&journal->repeats, oldest(&journal->repeats)));
        store_count(client, 0, COUNTER_journal_repeats);
    }
    while (has_come(client, first_timer(&journal->open)))
        lapse(client, journal);
    if (has_come(client, journal->wide_from_ms)) {
        journal_tick_plainly(client, journal);
        journal->wide_from_ms =
            has_come(client, journal->wide_until_ms) ? 0 : timer_in(client, TIMER_STEP_MS);
    }
    if (has_come(client, journal->aftermath.expires_ms)) {
        journal_tick_plainly(client, journal);
        journal->aftermath.expires_ms = 0;
    }
    if (journal->is_clock && journal->position.sequence != sequence)
        remove_item(client, journal);
}
