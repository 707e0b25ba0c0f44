/* Asks the server for the parts of a connection's state that its statements do not show. Both are false if
 * the database failed, and read no table. */
#ifndef SC_CONNECTION_PROBE_H
#define SC_CONNECTION_PROBE_H

#include "lib/connection/state.h"
#include "lib/mysql/database.h"

/* One cheap trip for the dialect, the schema and the isolation level, which depend on the server's defaults.
 */
bool sc_probe(sc_state *state, const sc_database *database);

/* For an opaque state: reads all the session's variables, which take the place of the SETs that were seen. */
bool sc_probe_thoroughly(sc_state *state, const sc_database *database);

#endif
