/* Takes in each result of a statement that was handed to the door. */
#include "lib/link/diagnostics.h"
#include "lib/link/transaction.h"
#include "lib/statement/session_private.h"

/* The ticks go by the link as it was before the result, and the snapshot by the link as it is after. */
static void follow(sc_session *session, const sc_ending *ending)
{
    sc_planner *planner = &session->planner;
    end_reuse(session);
    if (planner->plan.effects.changes_definitions) {
        sc_replies_end_era(session->engine->board, planner->link);
    }
    sc_write_end(&session->writes, planner, ending); /* a tick that is waited for takes a reading along */
    if (ending->kind == SC_ENDING_MORE) {
        sc_engine_end_reuse(session->engine);
    }
    bool reads_tables = planner->records.found.length > 0 || planner->records.absent.length > 0;
    sc_link_follow(planner->link, &planner->plan, reads_tables, ending);
    sc_snapshot_follow(&session->snapshot, planner, session->purpose == WANTS_TO_STORE, ending);
}

static void finish(sc_session *session)
{
    sc_memos_free(&session->memos);
    if (session->planner.describes) {
        sc_engine_charge(session->engine, session->sample.started + session->sample.database_time,
                         SC_NO_SAVING);
        return;
    }
    if (reaches_data(session)) {
        sc_engine_look_ahead(session->engine, session->sample.shape);
    }
    sc_session_conclude(session, sc_buffer_text(&session->report.clocks));
}

void sc_session_end(sc_session *session, const sc_ending *ending)
{
    if (!session->state.is_running) {
        return;
    }
    bool describes = session->planner.describes;
    bool is_last = ending->kind != SC_ENDING_MORE;
    session->state.is_running = !is_last;
    sc_moment took = session->handed != 0 ? sc_engine_now(session->engine) - session->handed : 0;
    session->sample.database_time += took;
    sc_lookup_time(&session->read.lookup, (sc_saving){took, 0}, session->engine->quickest_trip);
    if (!describes) {
        follow(session, ending);
    } else if (ending->kind == SC_ENDING_ERROR) {
        sc_diagnostics_follow(&session->state.link, &session->planner.plan, true, ending);
    }
    sc_memos readers = describes ? (sc_memos){0} : session->memos;
    if (session->purpose == WANTS_TO_STORE) {
        session->sample.comparison = sc_read_end_fill(&session->read, ending, readers);
        sc_memos_await(readers, -1);
    } else if (session->purpose == WANTS_TO_VERIFY) {
        session->sample.comparison = sc_read_end_verify(&session->read, ending, readers);
    }
    session->purpose = WANTS_NOTHING;
    if (!session->shortcut.is_known) {
        sc_shortcut_learn(&session->shortcut, &session->planner, ending);
    }
    session->shortcut.kind = SC_SHORTCUT_NONE;
    /* Code that catches the error is likely to return an apology, which no write would drop. */
    if (sc_ending_failed(ending)) {
        sc_memos_spoil(session->memos, SC_REASON_MEMO_FAILURE, "a statement");
    }
    if (is_last) {
        finish(session);
    } else {
        session->handed = sc_engine_now(session->engine);
    }
}
