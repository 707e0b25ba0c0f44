/* The beginning of a statement: it is answered here, or handed to the door to be run. */
#include "lib/link/deferred.h"
#include "lib/link/diagnostics.h"
#include "lib/link/transaction.h"
#include "lib/sql/lexer.h"
#include "lib/statement/old_rows.h"
#include "lib/statement/session_private.h"

/* Whether it is a SELECT FOUND_ROWS() that the server could not answer. */
static bool answer_count(sc_session *session, const sc_query *query, sc_answer *answer)
{
    const sc_plan *plan = &session->planner.plan;
    if (answer->may_write || query->describes || query->refusal != SC_REASON_NONE ||
        !sc_diagnostics_answer(&session->state.link, plan, query->preparation != NULL, &answer->found_rows)) {
        return false;
    }
    answer->column = plan->statement.subject;
    session->sample.times.saved.time = session->engine->quickest_trip;
    sc_session_conclude_as_hit(session, query, SC_REASON_COUNT_WITH_ROWS);
    return true;
}

static bool has_user_variable(const sc_dialect *dialect, sc_text sql)
{
    sc_lexer lexer = sc_lexer_start(dialect, sql);
    for (sc_token token; (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END;) {
        if (token.kind == SC_TOKEN_VARIABLE && (token.text.length < 2 || token.text.data[1] != '@')) {
            return true;
        }
    }
    return false;
}

/* Such as SET NAMES or SELECT @@sql_mode, which many applications send on every request. A memo's scope holds
 * those settings, but no user variable. */
static bool tells_of_connection_alone(const sc_plan *plan, const sc_dialect *dialect, sc_text sql)
{
    const sc_statement *statement = &plan->statement;
    return !plan->effects.several && !plan->effects.names_tables && !statement->is_volatile &&
           !statement->uses_present_time && statement->kind != SC_STATEMENT_HARMLESS &&
           (statement->kind != SC_STATEMENT_READ || !has_user_variable(dialect, sql));
}

static void tell_memos(const sc_session *session, sc_text sql, bool may_write)
{
    if (session->purpose == WANTS_TO_STORE) {
        sc_memos_await(session->memos, 1);
    } else if (session->purpose == WANTS_NOTHING &&
               (may_write || !tells_of_connection_alone(&session->planner.plan,
                                                        &session->state.link.profile.dialect, sql))) {
        sc_memos_spoil(session->memos, may_write ? SC_REASON_MEMO_WROTE : SC_REASON_MEMO_BYPASSED,
                       sc_report_reason(&session->report));
    }
}

static void tell_door(const sc_session *session, sc_answer *answer)
{
    const sc_plan *plan = &session->planner.plan;
    const struct sc_effects *effects = &plan->effects;
    bool sets_no_setting = plan->statement.kind == SC_STATEMENT_SET && plan->statement.assignment_count == 0;
    bool code_may_ask = plan->footprint.diagnostics != SC_DIAGNOSTICS_NONE || plan->footprint.lacks_routine;
    answer->changes_context = (sc_plan_sets_something(plan) && !sets_no_setting) ||
                              effects->obscures_settings || effects->changes_definitions ||
                              effects->may_change_schema || effects->locks;
    answer->leaves_state = effects->leaves_state;
    answer->looks_back = effects->looks_back || (code_may_ask && session->state.link.last.row_count > 0);
    answer->inserts = effects->inserts;
    answer->only_reads = plan->statement.kind == SC_STATEMENT_READ && !effects->leaves_state &&
                         !effects->looks_back && !answer->may_write && !plan->footprint.uncacheable &&
                         sc_engine_has_servers(session->engine);
}

static void hand_to_door(sc_session *session, const sc_query *query, sc_answer *answer)
{
    const sc_plan *plan = &session->planner.plan;
    session->state.is_running = true;
    session->memos = sc_memos_copy(query->memos);
    if (query->describes) {
        return;
    }
    if (query->memos.count > 0) {
        tell_memos(session, query->sql, answer->may_write);
    }
    tell_door(session, answer);
    sc_tables *clocks = &session->report.clocks;
    sc_buffer_assign(clocks, plan->effects.writes ? SC_TEXT("") : sc_buffer_text(&plan->footprint.reads));
    for (size_t i = 0; i < plan->part_count; i++) {
        sc_tables_add_all(clocks, sc_buffer_text(&plan->parts[i].writes));
    }
    sc_session_note_sql(session, query->sql);
    sc_session_publish(session, sc_buffer_text(clocks));
    sc_link_expect(&session->state.link, plan, query->sql);
}

static sc_step take_shortcut(sc_session *session, const sc_query *query, sc_answer *answer)
{
    const sc_shortcut *shortcut = &session->shortcut;
    session->sample.times.saved.time = session->engine->quickest_trip;
    if (shortcut->kind == SC_SHORTCUT_RECORDED) {
        if (query->describes) {
            sc_engine_charge(session->engine, session->sample.started, session->sample.times.saved);
        } else {
            sc_diagnostics_note_hit(&session->state.link, 1, false);
            sc_session_conclude_as_hit(session, query, SC_REASON_REMEMBERED);
        }
        answer->result = shortcut->recorded;
        return SC_STEP_HIT;
    }
    session->report.reason = SC_REASON_DEFERRED;
    hand_to_door(session, query, answer);
    sc_shortcut_defer(shortcut, &session->planner);
    session->handed = 0;
    answer->status = shortcut->status;
    answer->warnings = shortcut->warnings;
    sc_session_end(session, &(sc_ending){.kind = SC_ENDING_DONE,
                                         .status = shortcut->status,
                                         .warnings = shortcut->warnings,
                                         .is_ok_packet = true});
    return SC_STEP_DEFERRED;
}

/* Whether it leaves nothing behind, even in another dialect and outside its transaction. The reply to a query
 * that is polled for has to stay in its socket, so no other may come before it. */
static bool is_harmless(const sc_plan *plan, const sc_query *query, const sc_answer *answer)
{
    const sc_statement *statement = &plan->statement;
    return statement->kind == SC_STATEMENT_READ && !statement->locks_rows && !statement->is_volatile &&
           !plan->effects.several && !plan->effects.dialect_matters && !plan->effects.leaves_state &&
           !plan->footprint.through_code && !answer->may_write && query->refusal != SC_REASON_ASYNCHRONOUS;
}

static sc_step send_to_database(sc_session *session, const sc_query *query, sc_step step, sc_answer *answer)
{
    const sc_plan *plan = &session->planner.plan;
    sc_shortcut_note_need(&session->planner);
    sc_link_catch_up(&session->state.link, is_harmless(plan, query, answer) ? SC_FOR_READ : SC_FOR_ANY);
    hand_to_door(session, query, answer);
    if (!query->describes) {
        sc_snapshot_catch_up(&session->snapshot, &session->planner);
        sc_diagnostics_catch_up(&session->state.link, plan, query->keeps_warnings);
    }
    end_reuse(session); /* now as well as at its end, since the application may see rows before that */
    session->engine->totals.database_trips++;
    session->sample.database_time = session->state.link.login_time;
    session->handed = sc_engine_now(session->engine);
    return session->shortcut.kind == SC_SHORTCUT_RECORDED ? SC_STEP_FILL : step;
}

/* A write's announcement and the link's settings share a wait. */
static void prepare_to_run(sc_session *session, sc_answer *answer)
{
    session->shortcut = sc_shortcut_find(&session->planner, &session->writes);
    if (!session->shortcut.is_known) {
        sc_link_send_ahead(&session->state.link);
    }
    sc_old_rows_read(&session->planner, &session->snapshot, &session->writes.uncommitted);
    *answer = (sc_answer){.may_write = sc_write_begin(&session->writes, &session->planner)};
    sc_snapshot_anticipate(&session->snapshot, &session->planner);
}

sc_step sc_session_begin(sc_session *session, const sc_query *query, sc_answer *answer)
{
    sc_link *link = &session->state.link;
    if (session->state.is_running) {
        sc_session_end(session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
    }
    sc_moment now = sc_engine_begin_statement(session->engine);
    session->state.has_outer_context &= query->memos.count > 0;
    session->sample = (sc_sample){.kind = SC_COUNT_HITS, .started = now};
    link->login_time = 0; /* an earlier login is no part of this statement's time */
    session->engine->totals.statements++;
    *answer = (sc_answer){0};
    session->shortcut.kind = SC_SHORTCUT_NONE;
    session->shortcut.is_known = false;
    sc_planner_begin(&session->planner, query, now);
    if (sc_link_settings_wait(link)) {
        sc_shortcut_send_ahead(&session->planner);
    }

    sc_step step = sc_read_begin(&session->read, answer);
    const sc_entry *hit = step == SC_STEP_HIT ? session->read.lookup.found : NULL;
    bool verifies = hit != NULL && sc_read_begin_verify(&session->read);
    if (step == SC_STEP_RUN || verifies) {
        prepare_to_run(session, answer);
    }
    sc_memos_check_connection(query->memos, link);
    if (hit != NULL && !verifies) {
        if (query->describes) {
            sc_engine_charge(session->engine, now, hit->saving);
        } else {
            session->sample.times.saved = hit->saving;
            session->sample.shape = hit->labels.shape;
            sc_session_note_sql(session, query->sql);
            sc_session_conclude(session, hit->basis.clocks);
        }
        return SC_STEP_HIT;
    }
    session->sample.shape = sc_planner_shape(&session->planner);
    if (step == SC_STEP_RUN && answer_count(session, query, answer)) {
        return SC_STEP_FOUND_ROWS;
    }
    session->purpose = verifies ? WANTS_TO_VERIFY : step == SC_STEP_FILL ? WANTS_TO_STORE : WANTS_NOTHING;
    return session->shortcut.is_known
               ? take_shortcut(session, query, answer)
               : send_to_database(session, query, verifies ? SC_STEP_FILL : step, answer);
}
