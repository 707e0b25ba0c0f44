/* Asks the server for what a link's statements do not show. Nothing here reads a table, and each is false if
 * the database failed. */
#ifndef SC_LINK_PROBE_H
#define SC_LINK_PROBE_H

#include "lib/link/link.h"

/* One cheap trip, which gives the link its profile. `bytes`, unless it is NULL, gets that in the form that
 * the second reads, which holds no name of an account or role. */
bool sc_probe(sc_link *link, sc_buffer *bytes);
bool sc_profile_decode(sc_text bytes, sc_profile *profile);

/* After something unseen: reads all the session's variables, which take the place of the SETs that were seen.
 */
bool sc_probe_unseen(sc_link *link);

#endif
