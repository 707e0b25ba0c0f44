/* The local tier: entries in this worker's own memory, least recently used out first, within a budget.
 *
 * A door may attach to an entry one block of memory, such as ready PHP arrays, and hand out pointers into it.
 * A block that was lent is not freed before sc_local_end_request(), even if its entry goes. Lent blocks may
 * take only a part of the budget, so that a worker whose request never ends still has room for plain entries. */
#ifndef SC_CORE_LOCAL_H
#define SC_CORE_LOCAL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct sc_local_entry sc_local_entry;

/* The entry's block, now lent; NULL if it has none, or no more may be lent. */
void *sc_local_borrow(sc_local_entry *entry);

/* Whether sc_local_attach() could succeed: check it before working out a block's size. */
bool sc_local_may_attach(const sc_local_entry *entry);

/* Gives the entry a new, lent, uninitialised block for the caller to fill. NULL if the budget does not allow it. */
void *sc_local_attach(sc_local_entry *entry, size_t size);

#endif
