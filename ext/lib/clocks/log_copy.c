/* A worker's copy of one log: every table's notes since the worker came, and older ones where an entry needed
 * them. */
#include "lib/base/memory.h"
#include "lib/clocks/log.h"
#include "lib/notes/history.h"

enum {
    MOST_TABLES = 32768,
    MOST_HISTORY_BYTES = 2 * 1024 * 1024,
};

typedef struct {
    sc_history history;
    uint64_t horizon; /* the server would not give all the notes after any sequence below this */
} table;

static sc_text key_of(const uint64_t *clock)
{
    return (sc_text){(const char *)clock, sizeof(*clock)};
}

static void free_table(void *value)
{
    sc_history_reset(&((table *)value)->history, 0);
    free(value);
}

static void forget_tables(sc_log_copy *copy, uint64_t start)
{
    sc_map_free(&copy->tables, free_table);
    copy->size = 0;
    copy->start = start;
}

void sc_log_copy_free(sc_log_copy *copy)
{
    forget_tables(copy, 0);
    free(copy->open);
    sc_buffer_free(&copy->open_bytes);
    *copy = (sc_log_copy){0};
}

static void want(sc_log_copy *copy, uint64_t clock)
{
    size_t i = 0;
    while (i < copy->wanted_count && copy->wanted[i] != clock) {
        i++;
    }
    if (i == copy->wanted_count && i < SC_MOST_WANTED) {
        copy->wanted[copy->wanted_count++] = clock;
    }
}

void sc_log_copy_want(sc_log_copy *copy, sc_text names)
{
    bool knows_all = copy->position.epoch != 0 && copy->start <= copy->floor;
    for (sc_text name; !knows_all && sc_tables_next(&names, &name);) {
        uint64_t clock = sc_log_clock(name);
        if (sc_map_get(&copy->tables, key_of(&clock)) == NULL) {
            want(copy, clock);
        }
    }
}

static void take_open(sc_log_copy *copy, sc_reader *reply)
{
    uint64_t count = sc_reader_number(reply);
    copy->open_count = copy->open_bytes.length = 0;
    if (count > 0) {
        sc_buffer_reserve(&copy->open_bytes, reply->rest.length + 1); /* so that the notes do not move */
    }
    for (; count > 0 && !reply->failed; count--) {
        uint64_t clock = sc_reader_number(reply);
        sc_text change = sc_reader_field(reply);
        copy->open = sc_grow(copy->open, &copy->open_capacity, copy->open_count + 1, sizeof(*copy->open));
        copy->open[copy->open_count++] =
            (sc_open_note){clock, {copy->open_bytes.data + copy->open_bytes.length, change.length}};
        sc_buffer_append_text(&copy->open_bytes, change);
    }
}

/* The reply has all the table's notes after some sequence. They replace the history if they reach further
 * back than that does, or not back to its end. */
static void take_table(sc_log_copy *copy, sc_reader *reply, uint64_t to)
{
    uint64_t clock = sc_reader_number(reply);
    uint64_t sequence = sc_reader_number(reply);
    table *known = sc_map_get(&copy->tables, key_of(&clock));
    if (known == NULL) {
        known = sc_allocate(sizeof(*known));
        known->history.after = copy->start;
        sc_map_put(&copy->tables, key_of(&clock), known);
    }
    size_t size_before = known->history.size;
    uint64_t held_to = copy->position.sequence;
    if (sequence < known->history.after || sequence > held_to) {
        sc_history_reset(&known->history, sequence);
        held_to = sequence;
    }
    reply->failed |= sequence > to || copy->tables.count > 2 * MOST_TABLES;
    for (uint64_t count = sc_reader_number(reply); count > 0 && !reply->failed; count--) {
        uint64_t step = sc_reader_number(reply);
        sc_text change = sc_reader_field(reply);
        reply->failed |= step == 0 || step > to - sequence;
        sequence += step;
        if (sequence > held_to && !reply->failed) {
            sc_history_add(&known->history, sequence, change);
        }
    }
    copy->size += known->history.size > size_before ? known->history.size - size_before : 0;
}

static void measure(void *context, sc_text key, void *value)
{
    (void)key;
    sc_log_copy *copy = context;
    sc_history *history = &((table *)value)->history;
    if (copy->size + history->size > MOST_HISTORY_BYTES / 2) {
        sc_history_reset(history, copy->position.sequence);
    }
    copy->size += history->size;
}

static void keep_within_limits(sc_log_copy *copy)
{
    if (copy->tables.count > MOST_TABLES) {
        forget_tables(copy, copy->position.sequence);
    } else if (copy->size > MOST_HISTORY_BYTES) {
        copy->size = 0;
        sc_map_each(&copy->tables, measure, copy);
    }
}

typedef struct {
    uint64_t epoch, floor, from, to, flags;
} reply_head;

static reply_head read_head(sc_reader *reply)
{
    reply_head head;
    head.epoch = sc_reader_number(reply);
    head.floor = sc_reader_number(reply);
    head.from = sc_reader_number(reply);
    head.to = sc_reader_number(reply);
    head.flags = sc_reader_number(reply);
    reply->failed |= head.epoch == 0 || head.floor > head.from || head.from > head.to;
    return head;
}

static bool leads_on(const sc_log_copy *copy, reply_head head)
{
    return head.epoch == copy->position.epoch && head.from <= copy->position.sequence &&
           copy->position.sequence <= head.to;
}

static bool take_body(sc_log_copy *copy, reply_head head, sc_reader *reply)
{
    if (!leads_on(copy, head)) {
        forget_tables(copy, head.from);
        copy->position = (sc_position){head.epoch, head.from};
    }
    take_open(copy, reply);
    for (uint64_t count = sc_reader_number(reply); count > 0 && !reply->failed; count--) {
        take_table(copy, reply, head.to);
    }
    if (reply->failed || reply->rest.length > 0) {
        sc_log_copy_free(copy);
        return false;
    }
    copy->position.sequence = head.to;
    copy->floor = head.floor;
    copy->flags = (unsigned)head.flags;
    keep_within_limits(copy);
    return true;
}

bool sc_log_copy_take(sc_log_copy *copy, sc_text reply)
{
    sc_reader reader = {.rest = reply};
    bool is_taken =
        reply.length == 0 ? copy->position.epoch != 0 : take_body(copy, read_head(&reader), &reader);
    for (size_t i = 0; copy->looks_back && i < copy->wanted_count; i++) {
        table *known = sc_map_get(&copy->tables, key_of(&copy->wanted[i]));
        if (known != NULL && known->history.after > copy->since) {
            known->horizon = known->history.after;
        }
    }
    copy->wanted_count = 0;
    copy->looks_back = false;
    return is_taken;
}

void sc_log_copy_overhear(sc_log_copy *copy, sc_text reply)
{
    sc_reader reader = {.rest = reply};
    reply_head head = read_head(&reader);
    if (leads_on(copy, head) && head.to > copy->position.sequence) {
        take_body(copy, head, &reader);
    }
}

static void judge_notes(sc_log_copy *copy, uint64_t clock, const sc_dependency *on, uint64_t since,
                        sc_source source, sc_rules rules, sc_verdict *verdict)
{
    table *known = sc_map_get(&copy->tables, key_of(&clock));
    size_t count = known != NULL ? sc_history_count(&known->history, since) : 0;
    sc_author author = 0;
    verdict->notes_passed += count;
    if (count > 0 && sc_history_overlaps(&known->history, since, on->uses, source, rules, &author)) {
        sc_verdict_worsen(verdict, SC_VERDICT_CHANGED, on->clock, author);
    } else if (known != NULL && since < known->horizon && since < known->history.after) {
        sc_verdict_worsen(verdict, SC_VERDICT_UNEXPLAINED, on->clock, 0);
    } else if (since < (known != NULL ? known->history.after : copy->start)) {
        want(copy, clock);
        copy->since = copy->looks_back && copy->since < since ? copy->since : since;
        copy->looks_back = true;
        sc_verdict_worsen(verdict, SC_VERDICT_NEEDS_READING, on->clock, 0);
    }
}

static void judge_open(const sc_log_copy *copy, uint64_t clock, const sc_dependency *on, sc_rules rules,
                       sc_verdict *verdict)
{
    for (size_t i = 0; i < copy->open_count && verdict->kind < SC_VERDICT_UNDER_WAY; i++) {
        sc_author author = 0;
        if (copy->open[i].clock == clock &&
            sc_overlaps(sc_change_read(copy->open[i].change, &author), on->uses, rules)) {
            sc_verdict_worsen(verdict, SC_VERDICT_UNDER_WAY, on->clock, author);
        }
    }
}

void sc_log_copy_judge(sc_log_copy *copy, sc_basis basis, sc_position stamp, sc_rules rules,
                       sc_verdict *verdict)
{
    sc_verdict_kind kind = stamp.epoch != copy->position.epoch || stamp.sequence < copy->floor
                               ? SC_VERDICT_UNEXPLAINED
                           : stamp.sequence > copy->position.sequence ? SC_VERDICT_NEEDS_READING
                           : stamp.sequence < copy->position.sequence ? SC_VERDICT_RENEWED
                                                                      : SC_VERDICT_FRESH;
    sc_verdict_worsen(verdict, kind, SC_CLOCK_EVERYTHING, 0);
    if (sc_flag_is_up(copy->flags, SC_FLAG_OVERFULL)) {
        sc_verdict_worsen(verdict, SC_VERDICT_UNDER_WAY, SC_CLOCK_EVERYTHING, 0);
    }
    for (sc_dependency on;
         (kind == SC_VERDICT_RENEWED || copy->open_count > 0) && sc_basis_next(&basis, &on);) {
        uint64_t clock = sc_log_clock(on.clock);
        if (kind == SC_VERDICT_RENEWED) {
            judge_notes(copy, clock, &on, stamp.sequence, basis.source, rules, verdict);
        }
        judge_open(copy, clock, &on, rules, verdict);
    }
}
