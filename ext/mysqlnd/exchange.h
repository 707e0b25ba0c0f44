/* One statement's way through the core: from the command, to the cache or the server, to the link's inbox. */
#ifndef SC_MYSQLND_EXCHANGE_H
#define SC_MYSQLND_EXCHANGE_H

#include "mysqlnd/link.h"

typedef enum {
    SC_EXCHANGE_ANSWERED, /* mysqlnd can read the reply */
    SC_EXCHANGE_NEEDS_SERVER,
    SC_EXCHANGE_CHANGES_CONTEXT, /* it needs the server, and may change what a later PREPARE would meet */
} sc_exchange_step;

/* Asks the core. The caller sets the query's sql, parameters, preparation and any refusal of its own.
 * Unless the reply is there, sc_exchange_send() or sc_exchange_cancel() must follow. */
sc_exchange_step sc_exchange_begin(sc_link *link, sc_query query, sc_reply_kind kind);
bool sc_exchange_send(sc_link *link, sc_command command);
void sc_exchange_cancel(sc_link *link);

/* Makes mysqlnd take what has been put in the inbox as the reply to a command that was never sent. */
void sc_exchange_answer(sc_link *link);

/* Adds some more of the awaited reply to the inbox, never past the end of a result, and reports that end. */
void sc_exchange_pull(sc_link *link);

/* Gives mysqlnd the next bytes of the reply. False if there are none. */
bool sc_exchange_deliver(sc_link *link, char *place, size_t size);

/* Whether the next bytes that mysqlnd reads must come from sc_exchange_deliver(). */
static inline bool sc_exchange_has_reply(const sc_link *link)
{
    return link->inbox.length > 0 || link->reply.phase != SC_AWAITS_NOTHING || link->broken;
}

/* For an application that leaves without reading its results: if they are of a write, waits for its outcome. */
void sc_exchange_settle(sc_link *link);

/* Forgets the rest of the reply. If the server is still sending it, the link is broken. */
void sc_exchange_abandon(sc_link *link);

#endif
