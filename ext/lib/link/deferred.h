/* What the application has been told is done, while the server has yet to get it or to confirm it.
 *
 * The link's settings are what the application wants, and `deferred` holds what the server has. Their
 * difference goes out as a few commands, and then a BEGIN, if one waits. Should any of that fail, the
 * connection is closed, so that nothing runs in another schema or outside its transaction.
 *
 * One command is in flight at a time where there is a proxy, which may not take more. Elsewhere they all go
 * out together, and a read that could do no harm if they failed follows them at once. */
#ifndef SC_LINK_DEFERRED_H
#define SC_LINK_DEFERRED_H

#include "lib/link/link.h"

/* Whether a SET has only variables that do nothing until the next statement, and values that mean the same in
 * every dialect and at any time. */
bool sc_settings_may_wait(const sc_statement *statement);

/* For a statement that is answered at once, just before the link follows it as if it had run. The first is
 * for a SET or USE; `is_in_schema` says that a USE of the present schema would surely change nothing. */
void sc_link_defer_setting(sc_link *link, const sc_statement *statement, bool is_in_schema,
                           bool keeps_warnings);
void sc_link_defer_begin(sc_link *link, sc_text sql);

/* Sends the COMMIT or ROLLBACK of a transaction that only read, and does not wait. It sends nothing if the
 * server has not heard of the transaction. */
void sc_link_defer_end(sc_link *link, sc_text sql);

static inline bool sc_link_begin_waits(const sc_link *link)
{
    return link->deferred.begin.length > 0;
}

static inline bool sc_link_settings_wait(const sc_link *link)
{
    return link->deferred.may_differ || link->deferred.commands.length > 0;
}

static inline bool sc_link_may_overlap(const sc_link *link)
{
    return link->instance != 0 && !(link->instance & SC_INSTANCE_PROXIED) && !link->is_compressed;
}

typedef enum {
    SC_FOR_OWN,  /* a statement of the cache's, which stays outside a transaction that waits */
    SC_FOR_READ, /* such a one: the door calls sc_link_collect() after it has sent that */
    SC_FOR_ANY,
} sc_purpose;

/* Brings the server up to date for a statement that is about to be sent. After false, that will fail. */
bool sc_link_catch_up(sc_link *link, sc_purpose purpose);

/* Sends as many settings as it can without a wait or a new connection. */
void sc_link_send_ahead(sc_link *link);

/* Waits for the replies that are due. False if one has closed the connection. */
bool sc_link_collect(sc_link *link);

void sc_deferred_free(sc_deferred *deferred);

#endif
