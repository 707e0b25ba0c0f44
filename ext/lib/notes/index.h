/* Finds, among many notes, one that overlaps some uses. The notes lie in one block of bytes, which may move
 * and grow between calls, and go by their places: 0 for the oldest. */
#ifndef SC_NOTES_INDEX_H
#define SC_NOTES_INDEX_H

#include "lib/notes/overlap.h"

typedef struct sc_index sc_index;

typedef struct {
    const char *block;
    size_t first; /* older notes do not count; the newest note must */
    sc_text uses;
    sc_rules rules;
    size_t steps; /* how many it may take; each costs about as much as testing one change against one use */
    size_t found; /* set with SC_INDEX_FOUND */
} sc_index_search;

typedef enum {
    SC_INDEX_NONE,
    SC_INDEX_FOUND,
    SC_INDEX_GAVE_UP, /* the steps ran out */
} sc_index_answer;

/* For about so many bytes of notes. With far more it is *crowded*: still right, but slower than a new one. */
sc_index *sc_index_new(size_t bytes);
bool sc_index_is_crowded(const sc_index *index);
size_t sc_index_size(const sc_index *index);
void sc_index_free(sc_index *index); /* takes NULL */

/* Every note must be added, in the order of their places. */
void sc_index_add(sc_index *index, const char *block, sc_text note, size_t place);

sc_index_answer sc_index_find(const sc_index *index, sc_index_search *search);

#endif
