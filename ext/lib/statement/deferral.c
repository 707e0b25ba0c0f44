/* A plain BEGIN is answered at once, and reaches the database just ahead of the transaction's first
 * statement. If that is a hit, the statement that opens the snapshot takes its place, so the hit costs no
 * statement. */
#include <assert.h>

#include "lib/statement/session_private.h"

/* Code that could not be followed may have run SET TRANSACTION, which a statement of ours would use up. */
bool sc_session_may_defer(const sc_session *session)
{
    const sc_plan *plan = &session->work.plan;
    sc_isolation level = sc_state_isolation(&session->state);
    return plan->statement.kind == SC_STATEMENT_BEGIN && plan->statement.begins_plainly &&
           !plan->effects.several && session->writes.announced.count == 0 &&
           session->engine->settings.caches_transactions && sc_engine_has_servers(session->engine) &&
           sc_state_is_idle(&session->state) && !session->state.is_singular &&
           (level == SC_ISOLATION_REPEATABLE_READ || level == SC_ISOLATION_UNKNOWN);
}

uint16_t sc_session_defer(sc_session *session, sc_text sql, uint16_t status)
{
    assert(session->work.is_running && !sc_session_has_deferred(session));
    status |= SC_STATUS_IN_TRANSACTION;
    session->work.report.reason = "it is sent with the transaction's first statement";
    sc_session_end(session, &(sc_ending){.kind = SC_ENDING_DONE, .status = status, .is_ok_packet = true});
    sc_buffer_assign(&session->deferred, sql);
    return status;
}

bool sc_session_has_deferred(const sc_session *session)
{
    return session->deferred.length > 0;
}

bool sc_deferral_replace(sc_session *session, sc_text sql)
{
    bool succeeded = session->door.query(session->door.link, sql, NULL, NULL);
    if (succeeded) {
        sc_buffer_clear(&session->deferred);
    }
    return succeeded;
}

/* If it fails, what follows must not run outside the transaction that the application believes in. */
void sc_session_send_deferred(sc_session *session)
{
    if (sc_session_has_deferred(session) &&
        !sc_deferral_replace(session, sc_buffer_text(&session->deferred))) {
        session->door.disconnect(session->door.link);
        sc_buffer_clear(&session->deferred);
    }
}
