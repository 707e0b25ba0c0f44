/* Ticks before a statement that may make a change visible, without waiting, and after each of its results,
 * waiting.
 *
 * A transaction collects the tables that it wrote. They are ticked around everything but plain DML, and after
 * errors, because a second BEGIN, COMMIT AND CHAIN and failed DDL all commit with the transaction flag still
 * set. */
#include "lib/session/session_private.h"

static bool stays_hidden(const sc_session *session)
{
    const sc_state *state = &session->state;
    return session->plan.plain && !state->status_is_unsure &&
           (state->in_transaction || state->autocommit_is_off);
}

static sc_text due(sc_session *session, bool commits)
{
    sc_tables *names = &session->engine->encoded;
    sc_buffer_assign(names, sc_buffer_text(&session->instant));
    if (commits) {
        sc_tables_add_all(names, sc_buffer_text(&session->written));
    }
    return sc_buffer_text(names);
}

bool sc_writes_begin(sc_session *session)
{
    sc_engine *engine = session->engine;
    const sc_plan *plan = &session->plan;
    if (session->written.length == 0) {
        session->written_generation = plan->generation;
    }
    sc_buffer_assign(&session->instant, sc_buffer_text(&engine->footprint.instant_writes));
    sc_tables_add_all(&session->written, sc_buffer_text(&engine->footprint.writes));
    if (plan->writes_unknown || plan->changes_catalog) {
        sc_tables_add_name(&session->instant, SC_CLOCK_EVERYTHING);
        sc_tables_add_name(&session->written, SC_CLOCK_EVERYTHING);
    }
    if (plan->changes_catalog) {
        sc_tables_add_name(&session->instant, SC_CLOCK_CATALOG);
    }
    sc_text names = due(session, !stays_hidden(session));
    if (names.length > 0 && engine->clocks != NULL) {
        sc_clocks_announce(engine->clocks, names);
    }
    return names.length > 0 || engine->footprint.writes.length > 0;
}

/* The tables came from catalogs that nobody had checked. If those were behind, a new trigger or key may have
 * changed others. */
static void tick(sc_session *session, sc_text names, bool is_in_doubt)
{
    sc_engine *engine = session->engine;
    bool confirmed = sc_engine_tick(engine, names);
    sc_catalogs_check(engine);
    if (!confirmed || session->written_generation == engine->catalogs.generation ||
        sc_tables_hold(names, SC_CLOCK_EVERYTHING)) {
        return;
    }
    sc_tables_add_name(&session->instant, SC_CLOCK_EVERYTHING);
    sc_tables_add_name(&session->written, SC_CLOCK_EVERYTHING);
    if (is_in_doubt) {
        sc_clocks_doubt(engine->clocks, sc_buffer_text(&session->instant));
    }
    sc_readings_tick(engine->readings, sc_buffer_text(&session->instant));
}

void sc_writes_end(sc_session *session, const sc_ending *ending)
{
    sc_engine *engine = session->engine;
    bool answered = ending->kind == SC_ENDING_DONE || ending->kind == SC_ENDING_MORE;
    bool is_open =
        answered ? (ending->status & SC_STATUS_IN_TRANSACTION) != 0 : !sc_state_is_idle(&session->state);
    bool was_hidden = stays_hidden(session);
    /* When the connection is lost, an open transaction is rolled back; only what could commit is in doubt. */
    bool is_unknown = ending->kind == SC_ENDING_UNKNOWN;
    bool commits = is_unknown ? !was_hidden : !(answered && is_open && session->plan.plain);

    sc_text names = due(session, commits);
    if (names.length > 0 && engine->readings != NULL) {
        if (is_unknown) {
            sc_clocks_doubt(engine->clocks, names);
        }
        tick(session, names, is_unknown);
    }
    bool is_settled =
        ending->kind == SC_ENDING_DONE || (ending->kind == SC_ENDING_ERROR && session->plan.plain);
    if (is_settled && !is_open) {
        sc_buffer_clear(&session->written);
    }
}
