/* The read-through rule, for results and catalogs alike: read the clocks, accept an entry only if its stamp
 * holds, and otherwise take a lease, ask the database, and store the answer with the tokens from before it
 * was asked. */
#ifndef SC_SESSION_LOOKUP_H
#define SC_SESSION_LOOKUP_H

#include "lib/sql/tables.h"
#include "lib/store/entry.h"
#include "lib/store/lease.h"

typedef struct sc_engine sc_engine;

/* The caller fills in the first four. */
typedef struct {
    sc_buffer identity;
    sc_tables clocks; /* the catalog's comes first */
    uint32_t ttl;
    uint32_t max_stale;

    sc_buffer stamp;
    sc_lease lease;
    sc_moment asked; /* when the database was */
} sc_lookup;

typedef enum {
    SC_LOOKUP_FOUND,
    SC_LOOKUP_ABSENT,
    SC_LOOKUP_OUTDATED,
    SC_LOOKUP_NO_SERVER, /* the entry's own did not answer */
    SC_LOOKUP_NO_CLOCKS, /* nothing may be stored after this one or the next */
    SC_LOOKUP_IN_DOUBT,
} sc_lookup_status;

/* In both, a found entry has its result unpacked and lasts until the engine's next exchange. */
sc_lookup_status sc_lookup_find(sc_engine *engine, sc_lookup *lookup, sc_entry *entry);

/* After a miss: waits for another process's answer (FOUND), or says that the caller should ask the database.
 */
sc_lookup_status sc_lookup_claim(sc_engine *engine, sc_lookup *lookup, sc_entry *entry);

/* Describes the database's answer in `entry`, and sends it off without waiting. False if it is too large. */
bool sc_lookup_store(sc_engine *engine, sc_lookup *lookup, sc_text result, uint64_t found_rows,
                     sc_entry *entry);
void sc_lookup_abandon(sc_engine *engine, sc_lookup *lookup);

void sc_lookup_free(sc_lookup *lookup);

#endif
