/* What the operator is told of a session's statement. */
#include "lib/sql/lexer.h"
#include "lib/statement/session_private.h"

void sc_session_publish(const sc_session *session, sc_text clocks)
{
    const sc_report *report = &session->report;
    sc_report *last = &session->engine->last;
    last->outcome = report->outcome;
    last->reason = report->reason;
    last->detailed = report->detailed;
    if (report->reason == report->detailed) {
        last->detail = report->detail;
    }
    last->node = report->outcome == SC_OUTCOME_BYPASS ? NULL : report->node;
    last->time = sc_engine_now(session->engine) - session->planner.started;
    sc_buffer_assign(&last->clocks, clocks);
    if (session->engine->observer != NULL) {
        sc_buffer_assign(&last->shape, sc_buffer_text(&report->shape));
    }
    session->engine->has_last = true;
}

void sc_session_note_sql(sc_session *session, sc_text sql)
{
    const sc_dialect *dialect = &session->state.link.profile.dialect;
    sc_statistics_meet(session->engine->statistics, session->sample.shape, dialect, sql);
    if (session->engine->observer != NULL) {
        sc_buffer_clear(&session->report.shape);
        sc_sql_shape(dialect, sql, &session->report.shape);
    }
}

void sc_session_conclude(sc_session *session, sc_text clocks)
{
    sc_sample *sample = &session->sample;
    const sc_report *report = &session->report;
    sc_session_publish(session, clocks);
    sample->times.spent = session->engine->last.time - sample->database_time;
    if (report->outcome != SC_OUTCOME_HIT) {
        const sc_plan *plan = &session->planner.plan;
        bool is_read = plan->statement.kind == SC_STATEMENT_READ;
        sample->kind = report->outcome == SC_OUTCOME_MISS ? SC_COUNT_MISSES
                       : is_read                          ? SC_COUNT_BYPASSES
                       : plan->effects.writes             ? SC_COUNT_WRITES
                                                          : SC_COUNTS;
        sample->reason = report->reason;
        sample->explanation = sc_report_reason(report);
        sample->cause = &report->cause;
    }
    sc_engine_conclude(session->engine, sample);
}

void sc_session_conclude_as_hit(sc_session *session, const sc_query *query, sc_reason reason)
{
    session->report.outcome = SC_OUTCOME_HIT;
    session->report.reason = reason;
    session->report.node = NULL;
    sc_session_note_sql(session, query->sql);
    sc_session_conclude(session, SC_TEXT(""));
}
