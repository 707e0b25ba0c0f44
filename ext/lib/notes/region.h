/* Builds notes and uses. A note is a list of changes, and uses are a list with one use for each mention of
 * the table in the read. Either is a *region*: some columns, and pins. A *pin* gives the values that one
 * column may have, as hashes (analysis/values.h). A column without a pin may have any value.
 *
 *     UPDATE item SET qty = 8 WHERE id = 7
 *
 *     sc_regions_start(&note, sc_layout_of(table));
 *     sc_region_reset(&change, SC_CHANGE_UPDATE);
 *     change.columns |= sc_column_bit(qty);
 *     sc_region_pin(&change, SC_PIN_BEFORE | SC_PIN_AFTER, id, hash_of_7);
 *     sc_region_pin(&change, SC_PIN_AFTER, qty, hash_of_8);
 *     sc_note_add(&note, &change);
 */
#ifndef SC_NOTES_REGION_H
#define SC_NOTES_REGION_H

#include "lib/notes/overlap.h"

/* The traits of a change: exactly one of these. */
enum {
    SC_CHANGE_DELETE = 1,
    SC_CHANGE_INSERT = 2,
    SC_CHANGE_UPDATE = 3,
};

/* The traits of a use: any of these. Each is learnt from the result. */
enum {
    SC_USE_SHOWS_NO_ROW = 1 << 0,
    SC_USE_IGNORES_LOSSES = 1 << 1, /* the result stays the same if a row that it does not show goes */
    SC_USE_IS_FULL = 1 << 2,        /* it shows every row that unique keys allow */
};

/* The sides of a pin. */
enum {
    SC_PIN_BEFORE = 1, /* a change: what its rows held */
    SC_PIN_AFTER = 2,  /* and what they hold now; a column that it leaves alone is pinned on both sides */
    SC_PIN_WANTED = 1, /* a use: what a row must hold to matter */
    SC_PIN_SHOWN = 2,  /* and what the rows in its result hold */
};

/* A zeroed one is ready. */
typedef struct {
    unsigned traits;
    uint64_t columns;  /* those that an update sets, or that a use reads */
    uint64_t deciding; /* of a use: all but those that are only copied to the result */

    uint64_t *values; /* column, side and hash in one number */
    size_t value_count;
    size_t value_capacity;
} sc_region;

/* Columns go by their index in the table. Past the 64th they share bits, which can only cost a miss. */
static inline uint64_t sc_column_bit(size_t column)
{
    return (uint64_t)1 << (column % 64);
}

/* Empties it for use again. */
void sc_region_reset(sc_region *region, unsigned traits);
void sc_region_free(sc_region *region);

/* Adds a value to a column's pin, in any order. A pin must get all its values or none. */
void sc_region_pin(sc_region *region, unsigned sides, size_t column, uint32_t hash);

/* Pins a column to the values that another region has in one of its own. False if it has no such pin. */
bool sc_region_copy_pin(const sc_stored_region *from, unsigned from_side, size_t from_column, sc_region *to,
                        unsigned to_side, size_t to_column);

/* Replaces the contents of `out` with a note or uses that has no region yet, and so overlaps nothing. Those
 * of different layouts always overlap. */
void sc_regions_start(sc_buffer *out, uint32_t layout);

/* Any number of regions may be added, in flat memory. Past the largest size, regions of one kind are joined
 * into one with a set of values for each column, and then the largest sets are dropped. */
void sc_note_add(sc_buffer *note, sc_region *change);
void sc_uses_add(sc_buffer *uses, sc_region *use);

#endif
