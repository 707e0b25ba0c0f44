/*
 * What the parts of the logs share. Each part calls only those above it here.
 *
 * One lock guards all logs: a site has one log, which all threads use, so more locks would part nothing.
 * Everything below needs that lock. What concerns every log (a flush, a lost write, a flag's end) is only
 * recorded, and a log catches up when it is next used. So nothing ever walks over all logs or tables.
 */
#ifndef SELECTCACHED_LOG_STATE_H
#define SELECTCACHED_LOG_STATE_H

#include "internal.h"
#include "logs.h"

#define LOG_REPEAT_MS 6000
#define LOG_LINGER_MS 60000
/* Where repeats are merged, those of one such span become the last of them. */
#define LOG_MERGE_MS 100
#define LOG_MERGED_SPANS 64
#define LOG_EARLY_TICKS 4096
#define LOG_LENGTH_CLASSES 10
/* One empty note for each of so many tables fills the 64 KB that a reply has for announcements. */
#define LOG_OPEN_SIZE_MAX ((size_t)64 << 10)
#define LOG_OPEN_TABLES_MAX (LOG_OPEN_SIZE_MAX / 11)

/* Begins whatever the index finds: a log by the hash of its key, else by its parent's address and a number.
 */
struct log_entry {
    struct log_entry *next;
    uint64_t parent;
    uint64_t number;
};

/* In a table's history, in the queue of repeats, or held by an announcement. */
struct note {
    TAILQ_ENTRY(note) link;
    struct log_table *table;
    union {
        uint64_t sequence;
        uint64_t due_ms;
    };
    uint16_t length;
    char bytes[];
};

struct announcement {
    struct log_entry entry; /* its number is the id */
    struct log_table *table;
    struct note *note; /* NULL for the empty one */
    uint64_t due_ms;   /* LOG_NEVER while it has a writer */
    LIST_ENTRY(announcement) in_table;
    LIST_ENTRY(announcement) in_writer;
    TAILQ_ENTRY(announcement) in_orphans;
};

TAILQ_HEAD(note_list, note);
TAILQ_HEAD(log_table_list, log_table);

/* It exists while it has been written since its log's floor, or is pinned. */
struct log_table {
    struct log_entry entry; /* its number is the clock */
    struct log *log;

    uint64_t latest; /* the sequence of its newest note, kept or not; 0 if it is not in the lists */
    uint64_t floor;
    struct note_list history;
    size_t history_size;
    TAILQ_ENTRY(log_table) in_log;
    TAILQ_ENTRY(log_table) in_all;
    LIST_ENTRY(log_table) in_length_class;
    bool is_wanted; /* by the reply that is being made */

    size_t pins;                /* open announcements and pending repeats */
    size_t pinned_size;         /* of their notes */
    struct note *merged_repeat; /* the latest that is pending */
    LIST_HEAD(, announcement) open;
    size_t open_count;
    size_t open_size; /* in a reply */
    LIST_ENTRY(log_table) in_announced;
};

struct log {
    struct log_entry entry;
    TAILQ_ENTRY(log) in_all;
    struct log_position position;
    uint64_t floor;
    uint64_t floor_raises; /* how many of those for all logs it has had */
    unsigned flags;        /* as its position stands for them */
    uint64_t flag_ends_ms[LOG_RAISABLE_FLAGS];
    struct log_table_list written; /* by their latest note, oldest first */
    LIST_HEAD(, log_table) announced;
    size_t announced_count;
    size_t pins; /* of its tables */
};

struct logs {
    /* Changes before any reader could be told anything new. Read without the lock. */
    _Alignas(64) _Atomic uint64_t version;

    _Alignas(64) pthread_mutex_t lock;
    struct store *store;
    struct store_client *client; /* which holds the lock */
    uint64_t now_ms;             /* the latest time of any client */
    struct log_reply *reply;

    size_t used; /* bytes */
    size_t pinned_size;

    struct log_entry **buckets;
    size_t mask;
    uint64_t created;
    size_t log_count;
    size_t table_count;
    TAILQ_HEAD(, log) all_logs;                                /* by their last use */
    struct log_table_list all_tables;                          /* by their latest note */
    LIST_HEAD(, log_table) length_classes[LOG_LENGTH_CLASSES]; /* long histories, by powers of two */

    /* All in a queue wait equally long, so it is in the order of their times. */
    struct note_list repeats;
    TAILQ_HEAD(, announcement) orphans;
    uint64_t early_ticks[LOG_EARLY_TICKS]; /* the names of announcements that were ticked and not found */

    uint64_t floor_raises;
    uint64_t raises_due_ms[LOG_MERGED_SPANS]; /* 0 for none */
    uint64_t next_raise_ms;
    uint64_t lossy_until_ms;
    size_t unkept_writers;
    uint64_t overfull_until_ms; /* 0 if it is not; it lasts beyond this while there are such writers */
};

static inline void logs_count(struct logs *logs, enum counter counter, int64_t amount)
{
    counter_add(logs->client->counters, 0, counter, amount);
}

/* As LEB128. */
static inline size_t log_number_size(uint64_t number)
{
    return (size_t)(70 - __builtin_clzll(number | 1)) / 7;
}

/* log_memory.c */

/* What the logs may have at most. */
size_t log_memory_limit(const struct logs *logs);
/* Returns zeroed memory, or NULL if the pages taken so far do not cover it. */
void *log_memory_take(struct logs *logs, size_t size);
void log_memory_give(struct logs *logs, void *memory, size_t size);
/* Takes a page if it has to and may. Returns whether there is enough for a command. */
bool log_memory_suffices(struct logs *logs);
/* Whether the logs have more pages than they may, since the store's limit was lowered. */
bool log_memory_is_excessive(const struct logs *logs);
bool log_memory_return_page(struct logs *logs);

/* Both return NULL if there is none, or no memory. */
void *log_entry_find(const struct logs *logs, uint64_t parent, uint64_t number);
void *log_entry_create(struct logs *logs, uint64_t parent, uint64_t number, size_t size);
void log_entry_destroy(struct logs *logs, struct log_entry *entry, size_t size);

struct note *note_create(struct logs *logs, struct log_table *table, const char *bytes, size_t length);
void note_destroy(struct logs *logs, struct note *note);
/* The memory that a note of this length takes. */
size_t note_cost(size_t length);

/* log_history.c */

/* Finds or creates a log, and brings it up to date. NULL without memory. */
struct log *log_open(struct logs *logs, const uint64_t name[2]);
/* Moves the position if the flags are no longer those that it stands for. */
void log_update_flags(struct logs *logs, struct log *log);
void log_advance(struct logs *logs, struct log *log);
/* Raises the floor to a new sequence. */
void log_forget_all(struct logs *logs, struct log *log);

/* Finds or creates a table, and keeps it until it is unpinned. NULL without memory. */
struct log_table *log_table_pin(struct logs *logs, struct log *log, uint64_t clock);
void log_table_pin_again(struct log_table *table);
void log_table_unpin(struct logs *logs, struct log_table *table);
/* Takes over the note, and gives it the next sequence. NULL is a note that found no memory. */
void log_table_append(struct logs *logs, struct log_table *table, struct note *note);

/*
 * Drops a note, a table or a log, whichever is missed least, and returns false if it found none. The other
 * does so until a command has room. After either, only pointers to what is pinned are valid.
 */
bool logs_evict(struct logs *logs);
void logs_make_room(struct logs *logs);

/* log_writes.c */

/* Raises the floors of all logs, now and when a repeat would be due. */
void logs_raise_floors(struct logs *logs);
/* Returns false if there is no memory for the announcement. A NULL writer has given it up. */
bool log_announce(struct logs *logs, struct log *log, struct log_writer *writer,
                  const struct log_write *request);
/* Returns whether it closed an announcement. */
bool log_tick(struct logs *logs, struct log *log, const struct log_write *request);
void log_orphan_all(struct logs *logs, struct log_writer *writer);
uint64_t logs_next_timer_ms(const struct logs *logs);
/* Moves logs->now_ms on, from one timer to the next. */
void logs_pass_time(struct logs *logs, uint64_t now_ms);

/* log_reply.c */

/* The room in which replies are made. End it with free(). */
struct log_reply *log_reply_create(void);
void log_reply_send(struct logs *logs, const struct log *log, const struct log_read *request,
                    log_visitor *visitor, void *context);

#endif
