/* Whether a write can have changed the result of a read.
 *
 * A NOTE says what changed in one table. The empty note means "anything in it".
 * USES say what one read depends on in one table. Empty uses mean "all of it".
 * Both are bytes, and untrusted. region.h builds them. */
#ifndef SC_NOTES_OVERLAP_H
#define SC_NOTES_OVERLAP_H

#include "lib/base/buffer.h"
#include "lib/notes/region_format.h"

enum {
    SC_LARGEST_NOTE = 2996, /* with its author, all that the log takes */
    SC_LARGEST_USES = 16384,
};

typedef enum {
    SC_RULES_ALL,
    /* Nothing is concluded from the rows that the result shows. For a transaction's own changes and for
     * snapshots, where the result may be from after the change. */
    SC_RULES_WITHOUT_SHOWN,
    /* Nor from the columns that an update leaves alone, so no row that the read wants was written at all. */
    SC_RULES_ONLY_VALUES,
} sc_rules;

/* True also for malformed bytes. It allocates nothing. */
bool sc_overlaps(sc_text note, sc_text uses, sc_rules rules);

/* The same rules for one change and one use, which must be comparable. The change is of a known kind. */
bool sc_change_spares(const sc_stored_region *change, const sc_stored_region *use, sc_rules rules);

/* A change's *form* is all of it but its values. Whether the use is spared by every change of this form that
 * has no value in common with the pins in `apart`, where bit 0 is the use's first pin. */
bool sc_form_spares(const sc_stored_region *change, const sc_stored_region *use, sc_rules rules,
                    uint64_t apart);

/* Make the first cover `other` too, which must lie elsewhere. Past the largest size they lose precision by
 * steps. Empty absorbs all, so begin with a copy of the first note and not with an empty buffer. */
void sc_note_merge(sc_buffer *note, sc_text other);
void sc_uses_merge(sc_buffer *uses, sc_text other);

/* For the clocks `catalog` and `everything`: they overlap if the two sets (sc_tables) share a name. Both
 * replace the contents of `out`. An empty set gives bytes that overlap only the empty note or uses. */
void sc_note_of_names(sc_text names, sc_buffer *out);
void sc_uses_of_names(sc_text names, sc_buffer *out);

/* The same, but these two do not overlap each other: a DDL that gives no write another table to change, and a
 * write that only cares whether it has got one. */
void sc_note_of_alteration(sc_text names, sc_buffer *out);
void sc_uses_of_reach(sc_text names, sc_buffer *out);

#endif
