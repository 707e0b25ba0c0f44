/* When a statement may load the records that it needs, and what becomes of one that cannot have them. */
#ifndef SC_STATEMENT_LOADING_H
#define SC_STATEMENT_LOADING_H

#include "lib/statement/session.h"

/* Adds to the lacking records those that earlier statements put off, where they may be loadable now. */
void sc_loading_catch_up(sc_session *session);

/* Gets the lacking records, from the cache servers alone unless `may_ask` and no question about the latest
 * statement stands against it. False if the database failed. */
bool sc_loading_fetch(sc_session *session, bool may_ask);

/* Whether it is a read that surely writes nothing, unless one of its absent records is a view's. */
bool sc_loading_fears_view(const sc_session *session);

/* Keeps a plan with absent records from invalidating everything, where that is safe. */
void sc_loading_allow_for_absent(sc_session *session, bool has_no_views, bool load_failed);

#endif
