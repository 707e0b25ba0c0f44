/* Shared by the files of a session. Nothing else includes it. */
#ifndef SC_STATEMENT_SESSION_PRIVATE_H
#define SC_STATEMENT_SESSION_PRIVATE_H

#include "lib/statement/read.h"
#include "lib/statement/session.h"
#include "lib/statement/shortcut.h"

struct sc_session {
    sc_session_state state;
    sc_engine *engine;
    sc_writes writes;
    sc_snapshot snapshot;
    sc_planner planner;
    sc_read read;

    /* The statement under way. */
    enum {
        WANTS_NOTHING,
        WANTS_TO_STORE,
        WANTS_TO_VERIFY
    } purpose; /* of its next result */
    sc_shortcut shortcut;
    sc_memos memos; /* held, while it runs */
    sc_report report;
    sc_sample sample;
    sc_moment handed; /* to the door, for its latest result; 0 if it is not sent */
};

static inline bool reaches_data(const sc_session *session)
{
    return session->planner.plan.effects.touches_data && !session->shortcut.is_known &&
           !session->planner.describes;
}

/* Whatever reaches the data may show the page something newer than its reading. */
static inline void end_reuse(const sc_session *session)
{
    if (reaches_data(session)) {
        sc_engine_end_reuse(session->engine);
    }
}

/* Makes the statement the engine's latest. */
void sc_session_publish(const sc_session *session, sc_text clocks);

/* Takes what the operator is told of the SQL, while that lasts. */
void sc_session_note_sql(sc_session *session, sc_text sql);

/* Publishes a statement that has ended, and counts it. The second is for one answered without an entry. */
void sc_session_conclude(sc_session *session, sc_text clocks);
void sc_session_conclude_as_hit(sc_session *session, const sc_query *query, sc_reason reason);

#endif
