/* What an operator asks of all hosts at once, through the cache servers. The engine must have servers. */
#ifndef SC_STATEMENT_FLEET_H
#define SC_STATEMENT_FLEET_H

#include "lib/statement/engine.h"
#include "lib/statement/session.h"

typedef struct {
    const sc_node *node;
    bool keeps_clocks;
    bool answers;
    bool keeps_journals;
    bool is_local; /* no other host reaches it by this address */

    /* If it keeps clocks and answers. */
    bool is_paused, has_follower;
    uint64_t totals[SC_COUNTS];
} sc_server_state;

/* Visits the clock servers, and then the other servers. */
void sc_fleet_survey(sc_engine *engine, void (*visit)(void *context, const sc_server_state *state),
                     void *context);

typedef struct {
    sc_text text;
    int64_t age;   /* in seconds */
    size_t server; /* which of the clock servers keeps it */
} sc_summary;

/* Visits the workers' summaries of the last minute. */
void sc_fleet_summaries(sc_engine *engine, void (*visit)(void *context, sc_summary summary), void *context);

/* While it is paused nothing is served or stored, and resuming invalidates everything. False unless every
 * clock server confirmed. */
bool sc_fleet_pause(sc_engine *engine, bool paused);

/* Plans a statement without running it. Why it could not be cached or would invalidate everything, or NULL.
 * The text lasts until the session's next statement. */
const char *sc_fleet_foresee(sc_session *session, sc_text sql);

#endif
