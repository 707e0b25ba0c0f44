/* Logs, their tables and the tables' histories: how they grow, and what goes when memory is short. */
#include <xxhash.h>

#include "log_state.h"

#define HISTORY_MAX ((size_t)1 << 20)
/* A shorter history goes only with its table. It has room for the longest note. */
#define LONG_HISTORY ((size_t)4 << 10)
#define EVICTION_TRIES 16

_Static_assert(LONG_HISTORY << (LOG_LENGTH_CLASSES - 1) > HISTORY_MAX, "every history has a class");

/* -1 if it is not long. */
static int length_class(size_t size)
{
    return size < LONG_HISTORY ? -1 : 63 - __builtin_clzll(size / LONG_HISTORY);
}

static void resize_history(struct logs *logs, struct log_table *table, size_t size)
{
    int before = length_class(table->history_size);
    int after = length_class(size);
    table->history_size = size;
    if (before != after && before >= 0)
        LIST_REMOVE(table, in_length_class);
    if (before != after && after >= 0)
        LIST_INSERT_HEAD(&logs->length_classes[after], table, in_length_class);
}

/* Drops the oldest notes until no more than `size` is left. */
static void shorten_history(struct logs *logs, struct log_table *table, size_t size)
{
    size_t left = table->history_size;
    for (struct note *note = TAILQ_FIRST(&table->history), *next; left > size; note = next) {
        next = TAILQ_NEXT(note, link);
        table->floor = note->sequence;
        left -= note_cost(note->length);
        TAILQ_REMOVE(&table->history, note, link);
        note_destroy(logs, note);
    }
    resize_history(logs, table, left);
}

static void unlist(struct logs *logs, struct log_table *table)
{
    if (table->latest == 0)
        return;
    TAILQ_REMOVE(&table->log->written, table, in_log);
    TAILQ_REMOVE(&logs->all_tables, table, in_all);
    table->latest = 0;
}

static void destroy_if_unused(struct logs *logs, struct log_table *table)
{
    if (table->latest != 0 || table->pins > 0)
        return;
    logs->table_count--;
    log_entry_destroy(logs, &table->entry, sizeof *table);
}

static void raise_floor(struct logs *logs, struct log *log, uint64_t floor)
{
    log->floor = floor;
    for (struct log_table *table = TAILQ_FIRST(&log->written), *next; table && table->latest <= floor;
         table = next) {
        next = TAILQ_NEXT(table, in_log);
        shorten_history(logs, table, 0);
        unlist(logs, table);
        destroy_if_unused(logs, table);
    }
}

void log_advance(struct logs *logs, struct log *log)
{
    log->position.sequence++;
    logs->version++;
}

void log_forget_all(struct logs *logs, struct log *log)
{
    log_advance(logs, log);
    raise_floor(logs, log, log->position.sequence);
}

static unsigned raised_flags(const struct logs *logs, const struct log *log)
{
    unsigned flags = 0;
    for (unsigned bit = 0; bit < LOG_RAISABLE_FLAGS; bit++)
        flags |= (unsigned)(logs->now_ms < log->flag_ends_ms[bit]) << bit;
    return flags;
}

static unsigned present_flags(const struct logs *logs, const struct log *log)
{
    bool young = logs->now_ms < logs->store->started_ms + LOG_LINGER_MS;
    bool overfull = logs->overfull_until_ms != 0 || log->announced_count > LOG_OPEN_TABLES_MAX;
    return raised_flags(logs, log) | (young ? LOG_YOUNG : 0) |
           (logs->now_ms < logs->lossy_until_ms ? LOG_LOSSY : 0) | (overfull ? LOG_OVERFULL : 0);
}

void log_update_flags(struct logs *logs, struct log *log)
{
    unsigned flags = present_flags(logs, log);
    if (log->floor_raises != logs->floor_raises || (log->flags & ~flags & LOG_OVERFULL))
        log_forget_all(logs, log);
    else if (flags != log->flags)
        log_advance(logs, log);
    log->flags = flags;
    log->floor_raises = logs->floor_raises;
}

static struct log *create_log(struct logs *logs, const uint64_t name[2])
{
    struct log *log = log_entry_create(logs, name[0], name[1], sizeof *log);
    if (!log)
        return NULL;
    while (log->position.epoch == 0) {
        logs->created++;
        log->position.epoch =
            XXH3_64bits_withSeed(&logs->created, sizeof logs->created, logs->store->config.cas_seed);
    }
    log->flags = present_flags(logs, log);
    log->floor_raises = logs->floor_raises;
    TAILQ_INIT(&log->written);
    TAILQ_INSERT_TAIL(&logs->all_logs, log, in_all);
    logs->log_count++;
    logs_count(logs, COUNTER_logs, 1);
    /* Brings the readers of other logs to the lock, where they show that theirs are still in use. */
    logs->version++;
    return log;
}

static void mark_used(struct logs *logs, struct log *log)
{
    TAILQ_REMOVE(&logs->all_logs, log, in_all);
    TAILQ_INSERT_TAIL(&logs->all_logs, log, in_all);
}

struct log *log_open(struct logs *logs, const uint64_t name[2])
{
    struct log *log = log_entry_find(logs, name[0], name[1]);
    if (!log)
        return create_log(logs, name);
    mark_used(logs, log);
    log_update_flags(logs, log);
    return log;
}

struct log_table *log_table_pin(struct logs *logs, struct log *log, uint64_t clock)
{
    struct log_table *table = log_entry_find(logs, (uintptr_t)log, clock);
    if (!table) {
        table = log_entry_create(logs, (uintptr_t)log, clock, sizeof *table);
        if (!table)
            return NULL;
        table->log = log;
        TAILQ_INIT(&table->history);
        logs->table_count++;
    }
    log_table_pin_again(table);
    return table;
}

void log_table_pin_again(struct log_table *table)
{
    table->pins++;
    table->log->pins++;
}

void log_table_unpin(struct logs *logs, struct log_table *table)
{
    table->pins--;
    table->log->pins--;
    destroy_if_unused(logs, table);
}

void log_table_append(struct logs *logs, struct log_table *table, struct note *note)
{
    struct log *log = table->log;
    log_advance(logs, log);
    unlist(logs, table);
    table->latest = log->position.sequence;
    TAILQ_INSERT_TAIL(&log->written, table, in_log);
    TAILQ_INSERT_TAIL(&logs->all_tables, table, in_all);
    if (!note) {
        shorten_history(logs, table, 0);
        table->floor = table->latest;
        return;
    }
    shorten_history(logs, table, HISTORY_MAX - note_cost(note->length));
    note->sequence = table->latest;
    TAILQ_INSERT_TAIL(&table->history, note, link);
    resize_history(logs, table, table->history_size + note_cost(note->length));
}

static bool shorten_longest_history(struct logs *logs)
{
    for (int index = LOG_LENGTH_CLASSES - 1; index >= 0; index--) {
        struct log_table *table = LIST_FIRST(&logs->length_classes[index]);
        if (table) {
            shorten_history(logs, table, table->history_size - 1);
            return true;
        }
    }
    return false;
}

static bool forget_oldest_table(struct logs *logs)
{
    struct log_table *table = TAILQ_FIRST(&logs->all_tables);
    if (table)
        raise_floor(logs, table->log, table->latest);
    return table != NULL;
}

static bool evict_idle_log(struct logs *logs)
{
    for (unsigned tries = 0; tries < EVICTION_TRIES && logs->log_count > 0; tries++) {
        struct log *log = TAILQ_FIRST(&logs->all_logs);
        if (log->pins > 0 || raised_flags(logs, log) != 0) {
            mark_used(logs, log);
            continue;
        }
        log_forget_all(logs, log);
        TAILQ_REMOVE(&logs->all_logs, log, in_all);
        log_entry_destroy(logs, &log->entry, sizeof *log);
        logs->log_count--;
        logs_count(logs, COUNTER_logs, -1);
        return true;
    }
    return false;
}

bool logs_evict(struct logs *logs)
{
    /* Otherwise what a flood of logs or tables left behind would keep all histories short for ever. */
    size_t limit = log_memory_limit(logs);
    bool evicted = (logs->log_count * sizeof(struct log) > limit / 8 && evict_idle_log(logs)) ||
                   (logs->table_count * sizeof(struct log_table) > limit / 2 && forget_oldest_table(logs)) ||
                   shorten_longest_history(logs) || forget_oldest_table(logs) || evict_idle_log(logs);
    logs_count(logs, COUNTER_log_evictions, evicted);
    return evicted;
}

void logs_make_room(struct logs *logs)
{
    if (log_memory_suffices(logs))
        return;
    while (logs_evict(logs) && !log_memory_suffices(logs))
        continue;
}
