/*
 * Journals: for each clock, its latest ticks with a note on what changed, and the writes that are announced.
 * docs/journals.md is the specification. A note is only bytes here; the empty one stands for the whole table.
 *
 * A journal lies beside the item of the same key, which is all that a client without journals sees. Every
 * tick removes that item, and every plain write to the item is a tick. Timers fire in store_set_time().
 */
#ifndef SELECTCACHED_JOURNALS_H
#define SELECTCACHED_JOURNALS_H

#include <sys/queue.h>

#include "store.h"

#define JOURNAL_NOTE_MAX 3000
#define JOURNAL_HISTORY_NOTES 4096
#define JOURNAL_HISTORY_BYTES ((size_t)256 << 10)
#define JOURNAL_OPEN_MAX 1024

struct journal_position {
    uint64_t epoch; /* never 0, and new for each journal that is created */
    uint64_t sequence;
};

struct note {
    TAILQ_ENTRY(note) link;
    uint64_t due_ms; /* when it lapses or is repeated */
    uint64_t id;     /* of an announcement */
    uint16_t length;
    char bytes[];
};

/* Notes that follow one another by note_next(). */
struct note_run {
    const struct note *first;
    size_t count;
    size_t size; /* the sum of note_size() */
};

struct journal_view {
    struct journal_position position;
    bool unsure;
    struct note_run open;
    struct note_run missed; /* every note after the reader's position, or none */
};

struct journal_read {
    struct journal_position since; /* an epoch of 0 is none */
    size_t size_limit;             /* of the missed notes */
    bool only_server;
};

struct journal_write {
    const char *note;
    size_t length; /* at most JOURNAL_NOTE_MAX */
    uint64_t id;
    bool has_id;
    bool changed_nothing; /* these three only for a tick */
    bool only_server;
    bool needs_no_repeat;
};

/* Runs under a lock, so it must not call the store. */
typedef void journal_visitor(void *context, const struct journal_view *view);

/* Whether a key can have a journal. The three operations need one that can. */
bool journals_accept(struct store_key key);

/* Each creates a missing journal. STORE_NO_MEMORY means that nothing was done. */
enum store_status journals_read(struct store_client *client, struct store_key key,
                                const struct journal_read *request, journal_visitor *visitor, void *context);
enum store_status journals_announce(struct store_client *client, struct store_key key,
                                    const struct journal_write *request);
enum store_status journals_tick(struct store_client *client, struct store_key key,
                                const struct journal_write *request);

static inline const struct note *note_next(const struct note *note)
{
    return TAILQ_NEXT(note, link);
}

/* In a reply: its length as LEB128, and its bytes. */
static inline size_t note_size(const struct note *note)
{
    return (note->length < 0x80 ? 1U : 2U) + note->length;
}

#endif
