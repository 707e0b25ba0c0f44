/* Announcements, ticks and their repeats, and the timers. Where memory is short, notes become wider. */
#include "log_state.h"

_Static_assert(LOG_MERGED_SPANS > LOG_REPEAT_MS / LOG_MERGE_MS + 1, "pending raises do not share a place");

static uint64_t earlier(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

static void find_next_raise(struct logs *logs)
{
    logs->next_raise_ms = LOG_NEVER;
    for (size_t span = 0; span < LOG_MERGED_SPANS; span++) {
        if (logs->raises_due_ms[span] > logs->now_ms)
            logs->next_raise_ms = earlier(logs->next_raise_ms, logs->raises_due_ms[span]);
    }
}

/* The repeat of last resort. */
static void raise_floors_later(struct logs *logs)
{
    uint64_t due_ms = logs->now_ms + LOG_REPEAT_MS;
    uint64_t *span = &logs->raises_due_ms[due_ms / LOG_MERGE_MS % LOG_MERGED_SPANS];
    if (logs->next_raise_ms == LOG_NEVER || logs->next_raise_ms == *span)
        logs->next_raise_ms = due_ms;
    *span = due_ms;
}

void logs_raise_floors(struct logs *logs)
{
    logs->floor_raises++;
    raise_floors_later(logs);
}

/*
 * The notes of announcements and repeats cannot be evicted. They share half of the memory, and a table gets
 * no more than it leaves, so that a busy one does not take it from the others.
 */
static bool may_pin(struct logs *logs, const struct log_table *table, size_t length)
{
    bool allowed = logs->pinned_size + table->pinned_size + note_cost(length) <= log_memory_limit(logs) / 2;
    logs_count(logs, COUNTER_log_no_memory, !allowed);
    return allowed;
}

static struct note *create_pinned(struct logs *logs, struct log_table *table, const char *bytes,
                                  size_t length)
{
    struct note *note = note_create(logs, table, bytes, length);
    if (note) {
        table->pinned_size += note_cost(length);
        logs->pinned_size += note_cost(length);
    }
    return note;
}

static void count_unpinned(struct logs *logs, const struct note *note)
{
    note->table->pinned_size -= note_cost(note->length);
    logs->pinned_size -= note_cost(note->length);
}

static void repeat_later(struct logs *logs, struct log_table *table, const char *bytes, size_t length)
{
    uint64_t due_ms = logs->now_ms + LOG_REPEAT_MS;
    struct note *merged = table->merged_repeat;
    struct note *note = may_pin(logs, table, length) ? create_pinned(logs, table, bytes, length) : NULL;
    if (note) {
        log_table_pin_again(table);
    } else if (merged && merged->due_ms / LOG_MERGE_MS == due_ms / LOG_MERGE_MS) {
        note = merged;
        TAILQ_REMOVE(&logs->repeats, note, link);
    } else if ((note = create_pinned(logs, table, "", 0))) {
        table->merged_repeat = note;
        log_table_pin_again(table);
    } else {
        raise_floors_later(logs);
        return;
    }
    note->due_ms = due_ms;
    TAILQ_INSERT_TAIL(&logs->repeats, note, link);
}

static void repeat(struct logs *logs, struct note *note)
{
    struct log_table *table = note->table;
    TAILQ_REMOVE(&logs->repeats, note, link);
    count_unpinned(logs, note);
    if (table->merged_repeat == note)
        table->merged_repeat = NULL;
    log_update_flags(logs, table->log);
    log_table_append(logs, table, note);
    log_table_unpin(logs, table);
    logs_count(logs, COUNTER_log_repeats, 1);
}

static void add_note(struct logs *logs, struct log_table *table, const struct log_write *request)
{
    log_table_append(logs, table, note_create(logs, table, request->note, request->length));
    if (request->final)
        return;
    char bytes[LOG_NOTE_MAX];
    size_t head_length = request->head_length + request->length <= LOG_NOTE_MAX ? request->head_length : 0;
    memcpy(bytes, request->head, head_length);
    memcpy(bytes + head_length, request->note, request->length);
    repeat_later(logs, table, bytes, head_length + request->length);
}

static size_t size_in_reply(const struct announcement *announcement)
{
    size_t length = announcement->note ? announcement->note->length : 0;
    return log_number_size(announcement->table->entry.number) + log_number_size(length) + length;
}

/* Takes away its note, and its writer or its timer. */
static void detach(struct logs *logs, struct announcement *announcement)
{
    announcement->table->open_size -= size_in_reply(announcement);
    if (announcement->note) {
        count_unpinned(logs, announcement->note);
        note_destroy(logs, announcement->note);
        announcement->note = NULL;
    }
    if (announcement->due_ms == LOG_NEVER)
        LIST_REMOVE(announcement, in_writer);
    else
        TAILQ_REMOVE(&logs->orphans, announcement, in_orphans);
}

static void orphan(struct logs *logs, struct announcement *announcement)
{
    announcement->due_ms = logs->now_ms + LOG_LINGER_MS;
    TAILQ_INSERT_TAIL(&logs->orphans, announcement, in_orphans);
}

static struct announcement *open_announcement(struct logs *logs, struct log_table *table, uint64_t id)
{
    struct announcement *announcement = log_entry_create(logs, (uintptr_t)table, id, sizeof *announcement);
    if (!announcement)
        return NULL;
    announcement->table = table;
    log_table_pin_again(table);
    LIST_INSERT_HEAD(&table->open, announcement, in_table);
    if (table->open_count++ == 0) {
        LIST_INSERT_HEAD(&table->log->announced, table, in_announced);
        table->log->announced_count++;
    }
    logs_count(logs, COUNTER_log_open, 1);
    return announcement;
}

static void close_announcement(struct logs *logs, struct announcement *announcement)
{
    struct log_table *table = announcement->table;
    detach(logs, announcement);
    LIST_REMOVE(announcement, in_table);
    if (--table->open_count == 0) {
        LIST_REMOVE(table, in_announced);
        table->log->announced_count--;
    }
    log_entry_destroy(logs, &announcement->entry, sizeof *announcement);
    log_table_unpin(logs, table);
    logs_count(logs, COUNTER_log_open, -1);
}

bool log_announce(struct logs *logs, struct log *log, struct log_writer *writer,
                  const struct log_write *request)
{
    struct log_table *table = log_table_pin(logs, log, request->clock);
    if (!table)
        return false;
    struct announcement *announcement = log_entry_find(logs, (uintptr_t)table, request->id);
    if (announcement)
        detach(logs, announcement);
    else
        announcement = open_announcement(logs, table, request->id);
    if (announcement) {
        if (request->length > 0 && may_pin(logs, table, request->length))
            announcement->note = create_pinned(logs, table, request->note, request->length);
        table->open_size += size_in_reply(announcement);
        announcement->due_ms = LOG_NEVER;
        if (writer)
            LIST_INSERT_HEAD(&writer->announcements, announcement, in_writer);
        else
            orphan(logs, announcement);
        log_advance(logs, log);
    }
    log_table_unpin(logs, table);
    return announcement != NULL;
}

bool log_tick(struct logs *logs, struct log *log, const struct log_write *request)
{
    struct log_table *table = log_table_pin(logs, log, request->clock);
    if (!table) {
        if (!request->changed_nothing)
            log_forget_all(logs, log);
        if (!request->changed_nothing && !request->final)
            raise_floors_later(logs);
        return false;
    }
    struct announcement *announcement =
        request->has_id ? log_entry_find(logs, (uintptr_t)table, request->id) : NULL;
    bool found = announcement != NULL;
    if (found)
        close_announcement(logs, announcement);
    if (!request->changed_nothing)
        add_note(logs, table, request);
    else if (found)
        log_advance(logs, log);
    log_table_unpin(logs, table);
    return found;
}

void log_orphan_all(struct logs *logs, struct log_writer *writer)
{
    for (struct announcement *announcement; (announcement = LIST_FIRST(&writer->announcements));) {
        LIST_REMOVE(announcement, in_writer);
        orphan(logs, announcement);
    }
}

static void expire(struct logs *logs, struct announcement *announcement)
{
    struct log_table *table = announcement->table;
    char bytes[LOG_NOTE_MAX];
    struct log_write tick = {table->entry.number, announcement->entry.number, bytes, .has_id = true};
    if (announcement->note)
        memcpy(bytes, announcement->note->bytes, tick.length = announcement->note->length);
    logs_make_room(logs);
    log_update_flags(logs, table->log);
    log_tick(logs, table->log, &tick);
    logs_count(logs, COUNTER_log_expired, 1);
}

uint64_t logs_next_timer_ms(const struct logs *logs)
{
    uint64_t due_ms = logs->next_raise_ms;
    if (!TAILQ_EMPTY(&logs->repeats))
        due_ms = earlier(due_ms, TAILQ_FIRST(&logs->repeats)->due_ms);
    if (!TAILQ_EMPTY(&logs->orphans))
        due_ms = earlier(due_ms, TAILQ_FIRST(&logs->orphans)->due_ms);
    if (logs->overfull_until_ms != 0 && logs->unkept_writers == 0)
        due_ms = earlier(due_ms, logs->overfull_until_ms);
    return due_ms;
}

void logs_pass_time(struct logs *logs, uint64_t now_ms)
{
    if (now_ms < logs->now_ms)
        now_ms = logs->now_ms;
    for (uint64_t due_ms; (due_ms = logs_next_timer_ms(logs)) <= now_ms; logs->version++) {
        if (due_ms > logs->now_ms)
            logs->now_ms = due_ms;
        if (due_ms == logs->next_raise_ms) {
            logs->floor_raises++;
            find_next_raise(logs);
        } else if (!TAILQ_EMPTY(&logs->repeats) && due_ms == TAILQ_FIRST(&logs->repeats)->due_ms) {
            repeat(logs, TAILQ_FIRST(&logs->repeats));
        } else if (!TAILQ_EMPTY(&logs->orphans) && due_ms == TAILQ_FIRST(&logs->orphans)->due_ms) {
            expire(logs, TAILQ_FIRST(&logs->orphans));
        } else {
            logs->overfull_until_ms = 0;
            logs->floor_raises++;
        }
    }
    logs->now_ms = now_ms;
}
