/* Stores what the database answered after a miss. */
#include "lib/session/session_private.h"

static const char *obstacle(const sc_session *session, const sc_ending *ending)
{
    const sc_dialect *dialect = &session->state.dialect;
    bool warns = session->work.plan.statement.counts_found_rows && !dialect->mariadb &&
                 dialect->version >= SC_FIRST_MYSQL_THAT_WARNS;
    if (ending->kind == SC_ENDING_ERROR || ending->kind == SC_ENDING_UNKNOWN) {
        return "not stored: the statement failed";
    }
    if (ending->warnings > (warns ? 1 : 0) && !session->work.describes) {
        return "not stored: it raised warnings";
    }
    if (ending->result.data == NULL || ending->kind == SC_ENDING_MORE) {
        return ending->unrecorded != NULL ? ending->unrecorded : "not stored: the result was not read whole";
    }
    if (!sc_engine_has_servers(session->engine)) {
        return "selectcache.servers is empty";
    }
    return sc_state_obstacle(&session->state, session->engine->settings.caches_transactions);
}

/* NULL if it was stored, or else why not. */
static const char *store(sc_session *session, const sc_ending *ending)
{
    sc_engine *engine = session->engine;
    const char *reason = obstacle(session, ending);
    if (reason != NULL) {
        return reason;
    }
    uint64_t found_rows = ending->rows;
    if ((session->work.plan.statement.counts_found_rows || session->work.plan.statement.skips_rows) &&
        !session->work.describes && !sc_diagnostics_count(session, &found_rows)) {
        return "not stored: FOUND_ROWS() could not be read";
    }
    if (ending->warnings > 0 && !session->work.describes) {
        sc_session_note_warning(session);
    }
    sc_lookup *lookup = &session->work.lookup;
    sc_analysis_uses(session, ending->result);
    bool fits = sc_lookup_store(lookup, ending->result, found_rows);
    sc_local_item item = {lookup->entry, sc_work_shape(&session->work), lookup->lease.node};
    sc_local_keep(engine->local, &item);
    return fits ? NULL : "not stored: the result is too large for a cache server";
}

void sc_fills_end(sc_session *session, const sc_ending *ending)
{
    sc_moment now = sc_engine_now(session->engine);
    const char *reason = store(session, ending);
    if (reason != NULL) {
        session->work.report.reason = reason;
        sc_lookup_abandon(&session->work.lookup);
    }
    sc_miss miss = {.query_time = now - session->work.lookup.asked,
                    .cold = session->work.entry_was_absent && reason == NULL};
    sc_admission_note_miss(&session->engine->admission, sc_work_shape(&session->work), miss, now);
}
