/* The local tier: entries in this worker's own memory, least recently used out first, within a budget.
 *
 * A door may attach to an entry one block of memory, such as ready PHP arrays, and hand out pointers into it.
 * A block that was lent is not freed before sc_local_take_back(), even if its entry goes. Lent blocks may
 * take only half of the budget, so that a script that never ends still has room for plain entries.
 *
 * Nothing lent to a long-lived worker could ever be taken back. There an entry holds a reference to a *value*
 * instead: something of the door's that counts its users, and so can be let go of at any time. Records
 * and profiles have tiers of their own, in which the value is their decoded form. */
#ifndef SC_CACHE_LOCAL_H
#define SC_CACHE_LOCAL_H

#include "lib/cache/entry.h"
#include "lib/clocks/clocks.h"

typedef struct sc_local sc_local;
typedef struct sc_local_entry sc_local_entry;

/* For doors. */

/* The entry's block, now lent; NULL if it has none, or no more may be lent. */
void *sc_local_borrow(sc_local_entry *entry);

/* Whether sc_local_attach() could succeed: check it before working out a block's size. */
bool sc_local_may_attach(const sc_local_entry *entry);

/* Gives the entry a new, lent, uninitialised block for the caller to fill. NULL if the budget does not allow
 * it. */
void *sc_local_attach(sc_local_entry *entry, size_t size);

/* From now on entries hold values, of `most` bytes in all, and no block is attached. With 0 it lets go of
 * every value and goes back to blocks. `release` must not call the tier. */
void sc_local_use_values(sc_local *local, size_t most, void (*release)(void *value));

/* NULL if the entry holds none, or is NULL. */
void *sc_local_value(sc_local_entry *entry);

/* True if the entry now holds the value, for which the caller then counts a reference. */
bool sc_local_hold(sc_local_entry *entry, void *value, size_t size);

/* For the core. */

typedef struct {
    size_t bytes;
    size_t entries;
} sc_local_usage;

sc_local *sc_local_create(void);
void sc_local_destroy(sc_local *local);

/* Drops every entry and sets the budget. */
void sc_local_reset(sc_local *local, size_t budget);
void sc_local_take_back(sc_local *local);
sc_local_usage sc_local_measure(const sc_local *local);

/* Copies an entry whose result is unpacked, in place of any with its identity. NULL if it needs more than an
 * eighth of the budget, and so is not kept. */
sc_local_entry *sc_local_keep(sc_local *local, const sc_entry *source);

/* NULL if there is none. The entry lasts until the tier is next changed. */
sc_local_entry *sc_local_find(sc_local *local, sc_text identity);
sc_local_entry *sc_local_find_by_hash(sc_local *local, uint64_t hash); /* sc_map_hash() of the identity */
const sc_entry *sc_local_entry_of(const sc_local_entry *entry);

/* Each holds the entry against a reading, as its namesake in clocks.h does, and renews it if it can. */
sc_verdict sc_local_check(sc_local_entry *entry, sc_clocks *clocks);
sc_verdict sc_local_judge(sc_local_entry *entry, sc_clocks *clocks);

/* It takes NULL. */
void sc_local_drop(sc_local_entry *entry);

#endif
