/* A client's session and the connection behind it: connecting, noticing a loss, and what the core sends for
 * itself. client.c runs the application's statements on them. */
#ifndef SC_MYSQL_CLIENT_SESSION_H
#define SC_MYSQL_CLIENT_SESSION_H

#include "mysql/client.h"

static inline sc_link *sc_client_link(const sc_client *client)
{
    return sc_session_link(client->session);
}

/* Checks the connection, or makes the session's first. If it is false, `failure` says why. */
bool sc_client_reach_database(sc_client *client);

/* The loss is one to report, whatever `loss` says, if the connection held state. */
void sc_client_drop_connection(sc_client *client, sc_loss loss);

#endif
