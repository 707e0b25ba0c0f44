/* One table's latest notes, in a worker's memory. Their bytes are untrusted. A zeroed history is empty. */
#ifndef SC_NOTES_HISTORY_H
#define SC_NOTES_HISTORY_H

#include "lib/notes/changes.h"
#include "lib/notes/index.h"

enum {
    SC_LONGEST_HISTORY = 256 * 1024, /* bytes of notes */
};

typedef struct {
    uint64_t sequence;
    size_t start; /* in `bytes` */
} sc_history_note;

typedef struct {
    uint64_t after; /* it holds all the table's notes after this sequence */
    size_t size;    /* bytes of memory, about; sc_history_overlaps() can add to it too */

    sc_buffer bytes;
    sc_history_note *notes; /* oldest first */
    size_t count, capacity;

    sc_index *index; /* NULL until it pays */
    size_t indexed;  /* how many of the notes are in it */
    size_t tests;    /* made one by one since it was last up to date */
} sc_history;

/* Frees all that it holds, so this is also how a history ends. */
void sc_history_reset(sc_history *history, uint64_t after);

/* A sequence that does not rise is taken as known already, and ignored. `change` is what sc_change_read()
 * reads. Past the longest history, the oldest notes are dropped and `after` rises. */
void sc_history_add(sc_history *history, uint64_t sequence, sc_text change);

/* How many of its notes are after `since`. */
size_t sc_history_count(const sc_history *history, uint64_t since);

/* Whether sc_overlaps() holds for one of its notes after `since`, but for the repeats that spare
 * `source`. It says nothing of dropped notes, so compare `since` with `after` first. Gives the author of one
 * such note, or 0. */
bool sc_history_overlaps(sc_history *history, uint64_t since, sc_text uses, sc_source source, sc_rules rules,
                         sc_author *author);

#endif
