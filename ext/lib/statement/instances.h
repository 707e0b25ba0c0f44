/* Which instance a session's connection reaches. That is part of the identity of every result, record and
 * profile, and no result is served by an answer that is more than about a second old.
 *
 * New connections of one login are taken to reach the same instance, so one worker asks for all of its host.
 * An older connection may have outlived a failover, and asks for itself. */
#ifndef SC_STATEMENT_INSTANCES_H
#define SC_STATEMENT_INSTANCES_H

#include "lib/statement/session.h"

/* Each gives the session's state a recent answer, or is false. The first does no I/O. The second connects if
 * need be; while the database is down or full, the host's last answer stands, so that hits go on. */
bool sc_instances_recall(sc_session *session, sc_moment now);
bool sc_instances_ask(sc_session *session);

/* Between statements. It asks only if the application cannot notice, so the answer may be old. 0 if there is
 * none, or the database failed. */
sc_instance sc_instances_find_aside(sc_session *session, bool may_connect);

/* Why nothing from the session's instance may be cached, or NULL. */
const char *sc_instances_obstacle(sc_session *session);

#endif
