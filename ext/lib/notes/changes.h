/* What some writes changed, or may change: a note for each clock. A zeroed set is empty. */
#ifndef SC_NOTES_CHANGES_H
#define SC_NOTES_CHANGES_H

#include "lib/base/map.h"
#include "lib/notes/basis.h"

/* The log holds each note behind its *author*: a hash of the shape of the first write that it tells of, or
 * 0. That only lets an operator see which writes cost the hits. */
typedef uint32_t sc_author;

typedef struct {
    sc_author author;
    sc_text clock;
    sc_buffer note;  /* empty for the whole table */
    bool is_nothing; /* the table was left as it was */
} sc_clock_change;

typedef struct {
    sc_clock_change **items; /* in the order of their first mention */
    size_t count, capacity;
    sc_map by_clock;
} sc_changes;

/* Each makes the set cover this too. */
void sc_changes_add(sc_changes *changes, sc_text clock, sc_text note);
void sc_changes_add_whole(sc_changes *changes, sc_text clocks); /* an sc_tables */
void sc_changes_add_nothing(sc_changes *changes, sc_text clock);
void sc_changes_add_all(sc_changes *changes, const sc_changes *others);

/* Gives an author to the changes that have none. */
void sc_changes_sign(sc_changes *changes, sc_author author);

/* A change as the log holds it, and the note and author in such bytes. */
void sc_change_write(const sc_clock_change *change, sc_buffer *out);
sc_text sc_change_read(sc_text bytes, sc_author *author);

/* What goes before those bytes in a repeat that has a source; and whether some bytes are such a repeat. */
void sc_repeat_write_head(sc_source source, sc_buffer *out);
bool sc_repeat_spares(sc_text bytes, sc_source source);

/* NULL if the set does not mention the clock. */
const sc_clock_change *sc_changes_find(const sc_changes *changes, sc_text clock);

/* The first clock on which they overlap what the basis uses, or an empty text. The rows that a result shows
 * excuse nothing here, since it may have been read after these very changes. */
sc_text sc_changes_overlap(const sc_changes *changes, sc_basis basis);

/* Leaves the set empty and ready. */
void sc_changes_free(sc_changes *changes);

#endif
