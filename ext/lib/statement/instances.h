/* Which instance a link reaches. That is part of the identity of every result, record and
 * profile, and no result is served by an answer that is more than about a second old.
 *
 * New connections of one login are taken to reach the same instance, so one worker asks for all of its host.
 * An older connection may have outlived a failover, and asks for itself. */
#ifndef SC_STATEMENT_INSTANCES_H
#define SC_STATEMENT_INSTANCES_H

#include "lib/statement/engine.h"

/* Each gives the link a recent answer, or is false. The first does no I/O. The second connects if
 * need be; while the database is down or full, the host's last answer stands, so that hits go on. */
bool sc_instances_recall(sc_engine *engine, sc_link *link, sc_moment now);
bool sc_instances_ask(sc_engine *engine, sc_link *link);

/* The first, or else the second. */
bool sc_instances_find(sc_engine *engine, sc_link *link);

/* Between statements. It asks only if the application cannot notice, so the answer may be old. 0 if there is
 * none, or the database failed. */
sc_instance sc_instances_find_aside(sc_engine *engine, sc_session_state *session, bool may_connect);

/* The latest answer, however old, or 0. No I/O. */
sc_instance sc_instances_latest(const sc_engine *engine, const sc_link *link, sc_moment now);

/* What rules out caching anything from the link's instance. */
sc_reason sc_instances_obstacle(sc_engine *engine, const sc_link *link);

#endif
