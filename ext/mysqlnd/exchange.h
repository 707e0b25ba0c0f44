/* One statement's way through the core: from the command, to the cache or the server, to the proxy's inbox.
 */
#ifndef SC_MYSQLND_EXCHANGE_H
#define SC_MYSQLND_EXCHANGE_H

#include "mysqlnd/proxy.h"

typedef enum {
    SC_EXCHANGE_ANSWERED, /* mysqlnd can read the response */
    SC_EXCHANGE_NEEDS_SERVER,
    SC_EXCHANGE_CHANGES_CONTEXT, /* it needs the server, and may change what a later PREPARE would meet */
} sc_exchange_step;

/* Asks the core. The caller sets the query's sql, parameters, preparation and any refusal of its own.
 * Unless the response is there, sc_exchange_send() or sc_exchange_fail() must follow. */
sc_exchange_step sc_exchange_begin(sc_proxy *proxy, sc_query query, sc_response_kind kind);

/* If the proxy owes an error, both answer with that and send nothing. They are false if it is broken. */
bool sc_exchange_send(sc_proxy *proxy, sc_command command);
bool sc_exchange_fail(sc_proxy *proxy, sc_text error);

/* Makes mysqlnd take what has been put in the inbox as the response to a command that was never sent. */
void sc_exchange_answer(sc_proxy *proxy);

/* Adds some more of the awaited response to the inbox, never past the end of a result, and reports that end.
 */
void sc_exchange_pull(sc_proxy *proxy);

/* Gives mysqlnd the next bytes of the response. False if there are none. */
bool sc_exchange_deliver(sc_proxy *proxy, char *place, size_t size);

/* Whether the next bytes that mysqlnd reads must come from sc_exchange_deliver(). */
static inline bool sc_exchange_has_response(const sc_proxy *proxy)
{
    return proxy->inbox.length > 0 || proxy->response.phase != SC_AWAITS_NOTHING || proxy->broken;
}

/* For an application that leaves without reading its results: if they are of a write, waits for its outcome.
 * That of an asynchronous query counts as unknown instead. */
void sc_exchange_settle(sc_proxy *proxy);

/* Forgets the rest of the response. If the server is still sending it, the proxy is broken. */
void sc_exchange_abandon(sc_proxy *proxy);

#endif
