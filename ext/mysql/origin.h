/* Which logins may share cache entries, and which may share a persistent connection. */
#ifndef SC_MYSQL_ORIGIN_H
#define SC_MYSQL_ORIGIN_H

#include "lib/statement/session.h"
#include "mysql/login.h"

/* Its texts point into the login and into `scratch`, whose contents it replaces. */
sc_origin sc_origin_of(const sc_login *login, sc_buffer *scratch);

/* Appends bytes that are equal for two logins only if a connection of one will do for the other. */
void sc_origin_describe(const sc_login *login, sc_buffer *out);

#endif
