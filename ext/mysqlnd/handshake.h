/* mysqlnd's login, at any moment: also while it is sending a command, or has rows left to read. */
#ifndef SC_MYSQLND_HANDSHAKE_H
#define SC_MYSQLND_HANDSHAKE_H

#include "mysqlnd/proxy.h"

/* Call it before the hooks are in `methods`. The last three functions need the second to be true. */
void sc_handshake_startup(void *library, const MYSQLND_CLASS_METHODS_TYPE(mysqlnd_conn_data) * methods);
bool sc_handshake_may_be_late(void);

/* The ordinary one, for mysqlnd's connect(). */
bool sc_handshake_run(sc_proxy *proxy);

/* What that has just left in the connection. False, with no version, if it does not fit. */
bool sc_handshake_greeting(const sc_proxy *proxy, sc_greeting *greeting);

/* Leaves the same in the connection as if it had run. */
void sc_handshake_assume(sc_proxy *proxy, const sc_greeting *greeting);

/* Gives the connection a socket and a thread id, and leaves the rest as it was. If it fails, the login's
 * `error` says why. An optional one waits a second for each step. */
bool sc_handshake_run_aside(sc_proxy *proxy, bool is_optional, sc_greeting *greeting);

#endif
