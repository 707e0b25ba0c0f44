/* When a connection logs in. Under selectcache.defer_connect, one whose greeting the host remembers does so
 * only when something needs the server. */
#ifndef SC_MYSQLND_LATE_LOGIN_H
#define SC_MYSQLND_LATE_LOGIN_H

#include "mysqlnd/proxy.h"

/* In place of mysqlnd's handshake. If it is false, the connection has the error. */
bool sc_late_login_begin(sc_proxy *proxy, sc_text user, sc_text password, sc_text schema);

static inline bool sc_late_login_is_deferred(const sc_proxy *proxy)
{
    return proxy->login.state != SC_LOGIN_MADE;
}

/* Logs in, unless that is done. If it is false, the proxy's `own_error` says why. One that has failed is not
 * tried again before sc_late_login_allow_retry(), or if it is optional, for a second. */
bool sc_late_login_ensure(sc_proxy *proxy, bool is_optional);

static inline void sc_late_login_allow_retry(sc_proxy *proxy)
{
    proxy->login.has_failed = false;
}

/* The same for a call of the application's that has no response to carry an error: the connection gets it. */
bool sc_late_login_ensure_for_call(sc_proxy *proxy);

void sc_late_login_free(sc_proxy *proxy);

#endif
