/* Stores what the database answered after a miss. */
#include "lib/session/session_private.h"

static const char *obstacle(const sc_session *session, const sc_ending *ending)
{
    const sc_dialect *dialect = &session->state.dialect;
    bool warns =
        session->plan.counts_found_rows && !dialect->mariadb && dialect->version >= SC_FIRST_MYSQL_THAT_WARNS;
    if (ending->kind == SC_ENDING_ERROR || ending->kind == SC_ENDING_UNKNOWN) {
        return "not stored: the statement failed";
    }
    if (ending->warnings > (warns ? 1 : 0) && !session->describes) {
        return "not stored: it raised warnings";
    }
    if (ending->result.data == NULL || ending->kind == SC_ENDING_MORE) {
        return ending->unrecorded != NULL ? ending->unrecorded : "not stored: the result was not read whole";
    }
    if (session->engine->readings == NULL) {
        return "selectcache.servers is empty";
    }
    return sc_state_obstacle(&session->state);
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
    if ((session->plan.counts_found_rows || session->plan.skips_rows) && !session->describes &&
        !sc_diagnostics_count(session, &found_rows)) {
        return "not stored: FOUND_ROWS() could not be read";
    }
    if (ending->warnings > 0 && !session->describes) {
        sc_session_note_warning(session);
    }
    sc_local_item item = {.shape = session->plan.shape, .node = session->lookup.lease.node};
    bool fits = sc_lookup_store(engine, &session->lookup, ending->result, found_rows, &item.entry);
    sc_local_keep(engine->local, &item);
    return fits ? NULL : "not stored: the result is too large for a cache server";
}

void sc_fills_end(sc_session *session, const sc_ending *ending)
{
    sc_moment now = sc_now();
    const char *reason = store(session, ending);
    if (reason != NULL) {
        session->report.reason = reason;
        sc_lookup_abandon(session->engine, &session->lookup);
    }
    sc_miss miss = {.query_time = now - session->lookup.asked,
                    .cold = session->entry_was_absent && reason == NULL};
    sc_admission_note_miss(&session->engine->admission, session->plan.shape, miss, now);
}
