/*
 * Logs: for each namespace, the latest notes on what was written to each table, and the writes that are
 * announced. docs/internals/protocol.md is the specification. A note is only bytes here; the empty one is the
 * whole table.
 *
 * Any thread may call these, with no lock held. Each first fires the timers that are due.
 */
#ifndef SELECTCACHED_LOGS_H
#define SELECTCACHED_LOGS_H

#include <sys/queue.h>

#include "store.h"

#define LOG_NOTE_MAX 3000
#define LOG_HEAD_MAX 16
#define LOG_WANTED_MAX 260
#define LOG_UNKEPT_MAX 16
#define LOG_NEVER UINT64_MAX

#define LOG_RAISABLE_FLAGS 5
enum log_flag {
    LOG_YOUNG = 32,
    LOG_LOSSY = 64,
    LOG_OVERFULL = 128,
};

struct log_position {
    uint64_t epoch; /* 0 is no position */
    uint64_t sequence;
};

/* What a connection has announced. It starts zeroed, and must not move until logs_end_writer(). */
struct log_writer {
    bool has_announced; /* ever; only its own thread writes this */

    /* Private to the logs. */
    LIST_HEAD(, announcement) announcements;
    uint64_t unkept[LOG_UNKEPT_MAX]; /* the names of open announcements that found no memory */
    unsigned unkept_count;
    bool has_more_unkept;
};

struct log_read {
    struct log_position position;
    const uint64_t *wanted; /* clocks, each once */
    size_t wanted_count;
    uint64_t wanted_after; /* LOG_NEVER for no more than the other tables get */
};

struct log_write {
    uint64_t clock;
    uint64_t id;
    const char *note;
    size_t length; /* at most LOG_NOTE_MAX */
    bool has_id;
    bool given_up;        /* only for an announcement */
    bool changed_nothing; /* the rest only for a tick */
    bool final;
    char head[LOG_HEAD_MAX]; /* goes before the note in its repeat, if both fit in a note */
    size_t head_length;
};

/* Gets the body of a reply, or NULL if there is nothing new. It must not call the store. */
typedef void log_visitor(void *context, const uint8_t *body, size_t length);

/* These four create a missing log. STORE_NO_MEMORY means that nothing was done. */
enum store_status logs_read(struct store_client *client, struct store_key key, const struct log_read *request,
                            log_visitor *visitor, void *context);
/* 0 seconds lower the flag, and a negative number raises it for ever. */
enum store_status logs_raise_flag(struct store_client *client, struct store_key key, unsigned bit,
                                  int32_t seconds);
void logs_announce(struct store_client *client, struct store_key key, struct log_writer *writer,
                   const struct log_write *request);
void logs_tick(struct store_client *client, struct store_key key, struct log_writer *writer,
               const struct log_write *request);

/* The writer's connection has ended. Its announcements stay open for a minute more. */
void logs_end_writer(struct store_client *client, struct log_writer *writer);
/* A connection is turned away, and may have brought a write. Call this before its client can notice. */
void logs_turn_away(struct store_client *client);

/* For the store itself. */

struct logs *logs_create(struct store *store);
void logs_destroy(struct logs *logs);
void logs_flush(struct store_client *client);
/* Gives back a page that the logs do not need or may not have. Returns whether more is waiting. */
bool logs_maintain(struct store_client *client);

#endif
