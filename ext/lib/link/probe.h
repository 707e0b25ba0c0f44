/* Asks the server for the parts of a connection's state that its statements do not show. Nothing here reads
 * a table. */
#ifndef SC_LINK_PROBE_H
#define SC_LINK_PROBE_H

#include "lib/link/state.h"
#include "lib/mysql/database.h"

/* One cheap trip for the connection's profile. It gives the bytes for sc_profile_decode(), which hold no name
 * of an account or role. False if the database failed. */
bool sc_probe(const sc_state *state, const sc_database *database, sc_buffer *bytes);

/* False for bytes that are no profile. */
bool sc_profile_decode(sc_text bytes, sc_profile *profile);

/* For an opaque state that has just been probed: reads all the session's variables, which take the place of
 * the SETs that were seen. False if the database failed. */
bool sc_probe_variables(sc_state *state, const sc_database *database);

#endif
