/* Chooses what a reader is told, within the budgets, and encodes it. The work goes by what is sent. */
#include <assert.h>
#include <stdlib.h>

#include "log_state.h"

#define TABLES_MAX 16384
#define OPEN_PER_TABLE_MAX 64
#define OTHERS_BUDGET ((size_t)32 << 10)
#define WANTED_BUDGET ((size_t)512 << 10)
#define WANTED_TABLE_BUDGET ((size_t)64 << 10)
#define FIRST_SHARE 16
#define NUMBER_MAX ((size_t)10)
#define BODY_MAX (LOG_OPEN_SIZE_MAX + OTHERS_BUDGET + WANTED_BUDGET + (7 + 3 * TABLES_MAX) * NUMBER_MAX)

/* A table's part of a reply. It grows from the newest note back. */
struct section {
    uint64_t clock;
    struct log_table *table;     /* NULL if there is none */
    const struct note *left_out; /* the newest that is kept and not sent */
    uint32_t count;
    uint32_t size;
};

struct log_reply {
    size_t length;
    struct section sections[TABLES_MAX];
    uint8_t body[BODY_MAX];
};

struct log_reply *log_reply_create(void)
{
    return malloc(sizeof(struct log_reply));
}

static uint64_t larger(uint64_t first, uint64_t second)
{
    return first > second ? first : second;
}

static void put_number(struct log_reply *reply, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        reply->body[reply->length++] = (uint8_t)(number | 0x80);
    reply->body[reply->length++] = (uint8_t)number;
}

/* NULL is the empty note. */
static void put_note(struct log_reply *reply, const struct note *note)
{
    put_number(reply, note ? note->length : 0);
    if (note) {
        memcpy(reply->body + reply->length, note->bytes, note->length);
        reply->length += note->length;
    }
}

static bool collapses(const struct log_table *table, size_t share)
{
    return table->open_count > OPEN_PER_TABLE_MAX || table->open_size > share;
}

static size_t open_size(const struct log *log, size_t share)
{
    size_t size = 0;
    for (const struct log_table *table = LIST_FIRST(&log->announced); table;
         table = LIST_NEXT(table, in_announced))
        size += collapses(table, share) ? log_number_size(table->entry.number) + 1 : table->open_size;
    return size;
}

static void put_announcements(struct log_reply *reply, const struct log *log)
{
    if (log->announced_count > LOG_OPEN_TABLES_MAX) {
        assert(log->flags & LOG_OVERFULL);
        put_number(reply, 0);
        return;
    }
    size_t share = LOG_OPEN_SIZE_MAX;
    while (open_size(log, share) > LOG_OPEN_SIZE_MAX)
        share = share * 3 / 4;
    size_t count = 0;
    const struct log_table *table;
    for (table = LIST_FIRST(&log->announced); table; table = LIST_NEXT(table, in_announced))
        count += collapses(table, share) ? 1 : table->open_count;
    put_number(reply, count);
    for (table = LIST_FIRST(&log->announced); table; table = LIST_NEXT(table, in_announced)) {
        bool collapsed = collapses(table, share);
        for (const struct announcement *open = LIST_FIRST(&table->open); open;
             open = collapsed ? NULL : LIST_NEXT(open, in_table)) {
            put_number(reply, table->entry.number);
            put_note(reply, collapsed ? NULL : open->note);
        }
    }
}

static struct section begin_section(uint64_t clock, struct log_table *table)
{
    return (struct section){clock, table, table ? TAILQ_LAST(&table->history, note_list) : NULL, 0, 0};
}

/* Begins the sections, the wanted ones first, and returns how many. Raises `from` if they are too many. */
static size_t list_tables(struct logs *logs, const struct log *log, const struct log_read *request,
                          uint64_t *from)
{
    struct section *sections = logs->reply->sections;
    size_t count = 0;
    for (; count < request->wanted_count; count++) {
        struct log_table *table = log_entry_find(logs, (uintptr_t)log, request->wanted[count]);
        sections[count] = begin_section(request->wanted[count], table);
        if (table)
            table->is_wanted = true;
    }
    for (struct log_table *table = TAILQ_LAST(&log->written, log_table_list); table && table->latest > *from;
         table = TAILQ_PREV(table, log_table_list, in_log)) {
        if (!table->is_wanted && count == TABLES_MAX)
            *from = table->latest;
        else if (!table->is_wanted)
            sections[count++] = begin_section(table->entry.number, table);
    }
    for (size_t index = 0; index < request->wanted_count; index++) {
        if (sections[index].table)
            sections[index].table->is_wanted = false;
    }
    return count;
}

/* Takes notes while they fit. Returns whether a larger share would get it more. */
static bool grow_section(struct section *section, uint64_t after, size_t share, size_t *budget)
{
    for (const struct note *note; (note = section->left_out) && note->sequence > after;) {
        const struct note *before = TAILQ_PREV(note, note_list, link);
        size_t size = log_number_size(note->sequence - (before ? before->sequence : section->table->floor)) +
                      log_number_size(note->length) + note->length;
        /* A first note counts less, so that a table with one long note does not lose it to busy ones. */
        if (size > *budget || (section->count == 0 ? size / 4 : section->size + size) > share)
            return size <= *budget;
        *budget -= size;
        section->size += (uint32_t)size;
        section->count++;
        section->left_out = before;
    }
    return false;
}

/* All tables grow to the same share before any gets more, so the busy ones get what the quiet ones leave. */
static void share_out(struct section *sections, size_t count, uint64_t after, size_t budget, size_t share_max)
{
    bool wants_more = true;
    for (size_t share = FIRST_SHARE; wants_more && share < share_max;) {
        share = share + share / 2 < share_max ? share + share / 2 : share_max;
        wants_more = false;
        for (size_t index = 0; index < count; index++)
            wants_more |= grow_section(&sections[index], after, share, &budget);
    }
}

static void put_section(struct log_reply *reply, const struct log *log, const struct section *section)
{
    const struct note *note = section->left_out;
    uint64_t sequence = larger(log->floor, note             ? note->sequence
                                           : section->table ? section->table->floor
                                                            : 0);
    put_number(reply, section->clock);
    put_number(reply, sequence);
    put_number(reply, section->count);
    if (!section->table)
        return;
    for (note = note ? TAILQ_NEXT(note, link) : TAILQ_FIRST(&section->table->history); note;
         note = TAILQ_NEXT(note, link)) {
        put_number(reply, note->sequence - sequence);
        put_note(reply, note);
        sequence = note->sequence;
    }
}

void log_reply_send(struct logs *logs, const struct log *log, const struct log_read *request,
                    log_visitor *visitor, void *context)
{
    struct log_reply *reply = logs->reply;
    uint64_t to = log->position.sequence;
    bool known = request->position.epoch == log->position.epoch && request->position.sequence <= to;
    uint64_t from = known ? larger(request->position.sequence, log->floor) : to;
    size_t count = list_tables(logs, log, request, &from);
    size_t wanted = request->wanted_count;
    uint64_t wanted_after = request->wanted_after < from ? larger(request->wanted_after, log->floor) : from;
    share_out(reply->sections, wanted, wanted_after, WANTED_BUDGET, WANTED_TABLE_BUDGET);
    share_out(reply->sections + wanted, count - wanted, from, OTHERS_BUDGET, OTHERS_BUDGET);

    reply->length = 0;
    put_number(reply, log->position.epoch);
    put_number(reply, log->floor);
    put_number(reply, from);
    put_number(reply, to);
    put_number(reply, log->flags);
    put_announcements(reply, log);
    put_number(reply, count);
    for (size_t index = 0; index < count; index++)
        put_section(reply, log, &reply->sections[index]);
    assert(reply->length <= BODY_MAX);
    visitor(context, reply->body, reply->length);
}
