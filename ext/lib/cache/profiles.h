/* Spares most connections their probe. Logins from one host that agree in all else get the same profile, so
 * it is cached like a record of the catalog, until a GRANT or the like ticks the catalog's clock.
 *
 * Such a change reaches only new logins. So a connection shares a profile only in its first seconds, and
 * after that has its own, which stay in the worker. */
#ifndef SC_CACHE_PROFILES_H
#define SC_CACHE_PROFILES_H

#include "lib/cache/lookup.h"
#include "lib/link/link.h"

/* A worker's. */
typedef struct {
    const sc_cluster *cluster;
    sc_local *memory;
    sc_moment changed_after; /* some change to logins is known to have come later than this */
    sc_buffer host;          /* this machine's name and this process's user */
} sc_profiles;

/* The first takes a zeroed one too, and leaves it empty. */
void sc_profiles_reset(sc_profiles *profiles, const sc_cluster *cluster);
void sc_profiles_free(sc_profiles *profiles);

/* Connections that logged in before this share no profile any more. */
void sc_profiles_note_change(sc_profiles *profiles, sc_moment moment);

/* Whether the schema that init_connect leaves the connection in is known, as a write needs it to be. No I/O:
 * it goes by the latest reading. */
bool sc_profiles_know_schema(sc_profiles *profiles, sc_link *link, sc_moment now);

/* Each of these gives the link a profile, or is false. The first two are for looking up a result that may be
 * `ttl` seconds old: from the worker's memory alone; or else from a cache server, and only then by a probe.
 * The third gives one that describes this very connection, which it makes if need be. */
bool sc_profiles_recall(sc_profiles *profiles, sc_link *link, sc_moment now, uint32_t ttl);
bool sc_profiles_find(sc_profiles *profiles, sc_link *link, sc_moment now, uint32_t ttl);
bool sc_profiles_confirm(sc_profiles *profiles, sc_link *link, sc_moment now);

#endif
