/* Where each of mysqlnd's commands goes: to the core, to a prepared statement, or straight to the server. */
#ifndef SC_MYSQLND_COMMANDS_H
#define SC_MYSQLND_COMMANDS_H

#include "mysqlnd/proxy.h"

/* False if the connection is broken. */
bool sc_commands_run(sc_proxy *proxy, sc_command command);

/* For a connection that closes, or is about to log in again. */
void sc_commands_end_session(sc_proxy *proxy);

#endif
