/* Spares most connections their probe. Logins from one host that agree in all else get the same profile, so
 * it is kept like a record of the catalog: in the worker and on a cache server, until a GRANT or the like
 * ticks the catalog's clock.
 *
 * Such a change reaches only new logins. So a connection shares a profile only in its first seconds, and
 * after that has its own, which stay in the worker. */
#ifndef SC_STATEMENT_PROFILES_H
#define SC_STATEMENT_PROFILES_H

#include "lib/base/map.h"
#include "lib/statement/session.h"

/* A worker's. A zeroed one is empty. */
typedef struct {
    sc_map copies;
    sc_moment changed_after; /* some change to logins is known to have come later than this */
    sc_buffer host;          /* this machine's name and this process's user */
} sc_profiles;

void sc_profiles_free(sc_profiles *profiles);

/* Whether the schema that init_connect leaves the connection in is known, as a write needs it to be. No I/O:
 * it goes by the latest reading. */
bool sc_profiles_know_schema(sc_session *session);

/* Each of these gives the session's state a profile, or is false. */

/* From the worker's memory, for looking up a result that may be `ttl` seconds old. */
bool sc_profiles_recall(sc_session *session, uint32_t ttl);

/* The same, or else from a cache server. Only if neither has it does it connect and probe. */
bool sc_profiles_find(sc_session *session, uint32_t ttl);

/* One that describes this very connection, which it makes if need be. The state is then `probed`. */
bool sc_profiles_confirm(sc_session *session);

/* From the server itself, now. */
bool sc_profiles_ask(sc_session *session);

#endif
