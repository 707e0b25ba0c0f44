#include "lib/statement/session.h"

#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/link/deferred.h"
#include "lib/link/diagnostics.h"
#include "lib/link/probe.h"
#include "lib/link/transaction.h"
#include "lib/sql/lexer.h"
#include "lib/statement/read.h"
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

static void report_own(void *context, const sc_link *link, sc_text sql, bool succeeded, sc_moment time)
{
    sc_engine *engine = context;
    engine->totals.database_trips++;
    if (succeeded && (engine->quickest_trip == 0 || time < engine->quickest_trip)) {
        engine->quickest_trip = time;
    }
    if (engine->observer != NULL) {
        sc_report report = {.outcome = SC_OUTCOME_OWN,
                            .reason = succeeded ? SC_REASON_OWN : SC_REASON_OWN_FAILED,
                            .time = time};
        sc_sql_shape(&link->profile.dialect, sql, &report.shape);
        engine->observer(&report);
        sc_buffer_free(&report.shape);
    }
}

static void count_trip(void *context)
{
    ((sc_engine *)context)->totals.database_trips++;
}

static void forget_replies(void *context, const sc_link *link)
{
    sc_replies_end_era(((sc_engine *)context)->board, link);
}

sc_session *sc_session_create(sc_engine *engine, const sc_origin *origin, sc_database database)
{
    sc_session *session = sc_allocate(sizeof(*session));
    sc_link *link = &session->state.link;
    sc_link_start(link, origin, sc_engine_secret(engine), database,
                  (sc_link_listener){report_own, count_trip, forget_replies, engine, engine->cluster.pool});
    session->state.writes = &session->writes;
    session->state.announcement = &session->writes.announcement;
    LIST_INSERT_HEAD(&engine->sessions, &session->state, siblings);
    session->engine = engine;
    session->planner =
        (sc_planner){engine, link, &session->writes.postponed, .before_snapshot = &session->snapshot.before};
    session->read = (sc_read){&session->planner, &session->snapshot, &session->writes, &session->report,
                              .lookup = {.cluster = &engine->cluster, .memory = engine->local}};
    return session;
}

void sc_session_destroy(sc_session *session)
{
    sc_session_end(session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
    sc_writes_close(&session->writes, session->engine, &session->state.link);
    LIST_REMOVE(&session->state, siblings);
    sc_link_free(&session->state.link);
    sc_snapshot_free(&session->snapshot);
    sc_planner_free(&session->planner);
    sc_read_free(&session->read);
    sc_buffer_free(&session->report.clocks);
    sc_buffer_free(&session->report.shape);
    if (session->engine->is_abandoned) {
        sc_engine_destroy(session->engine);
    }
    free(session);
}

sc_link *sc_session_link(sc_session *session)
{
    return &session->state.link;
}

void sc_session_observe(sc_session *session, uint16_t status)
{
    sc_link_observe(&session->state.link, status);
}

void sc_session_note_login(sc_session *session, sc_moment logged_in)
{
    sc_link_note_login(&session->state.link, logged_in);
}

bool sc_session_put_away(sc_session *session, bool is_put_away)
{
    bool was_put_away = session->state.is_put_away;
    session->state.is_put_away = is_put_away;
    return was_put_away;
}

const sc_dialect *sc_session_dialect(sc_session *session)
{
    sc_link *link = &session->state.link;
    return link->knowledge == SC_PROFILE_PROBED || sc_probe(link, NULL) ? &link->profile.dialect : NULL;
}

/* Makes the statement the engine's latest. */
static void publish(const sc_session *session, sc_text clocks)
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

/* Takes what the operator is told of the SQL, while that lasts. */
static void note_sql(sc_session *session, sc_text sql)
{
    const sc_dialect *dialect = &session->state.link.profile.dialect;
    sc_statistics_meet(session->engine->statistics, session->sample.shape, dialect, sql);
    if (session->engine->observer != NULL) {
        sc_buffer_clear(&session->report.shape);
        sc_sql_shape(dialect, sql, &session->report.shape);
    }
}

static void conclude(sc_session *session, sc_text clocks)
{
    sc_sample *sample = &session->sample;
    const sc_report *report = &session->report;
    publish(session, clocks);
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

static void conclude_as_hit(sc_session *session, const sc_query *query, sc_reason reason)
{
    session->report.outcome = SC_OUTCOME_HIT;
    session->report.reason = reason;
    session->report.node = NULL;
    note_sql(session, query->sql);
    conclude(session, SC_TEXT(""));
}

/* Whether it is a SELECT FOUND_ROWS() that the server could not answer. */
static bool answer_count(sc_session *session, const sc_query *query, sc_answer *answer)
{
    const sc_plan *plan = &session->planner.plan;
    if (answer->may_write || query->describes || query->refusal != SC_REASON_NONE ||
        !sc_diagnostics_answer(&session->state.link, plan, query->preparation != NULL, &answer->found_rows)) {
        return false;
    }
    answer->column = plan->statement.subject;
    session->sample.times.saved = session->engine->quickest_trip;
    conclude_as_hit(session, query, SC_REASON_COUNT_WITH_ROWS);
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
    note_sql(session, query->sql);
    publish(session, sc_buffer_text(clocks));
    sc_link_expect(&session->state.link, plan, query->sql);
}

static bool reaches_data(const sc_session *session)
{
    return session->planner.plan.effects.touches_data && !session->shortcut.is_known &&
           !session->planner.describes;
}

/* Whatever reaches the data may show the page something newer than its reading. */
static void end_reuse(const sc_session *session)
{
    if (reaches_data(session)) {
        sc_engine_end_reuse(session->engine);
    }
}

static sc_step take_shortcut(sc_session *session, const sc_query *query, sc_answer *answer)
{
    const sc_shortcut *shortcut = &session->shortcut;
    session->sample.times.saved = session->engine->quickest_trip;
    if (shortcut->kind == SC_SHORTCUT_RECORDED) {
        if (query->describes) {
            sc_engine_charge(session->engine, session->sample.started, session->sample.times.saved);
        } else {
            sc_diagnostics_note_hit(&session->state.link, 1, false);
            conclude_as_hit(session, query, SC_REASON_REMEMBERED);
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
    session->state.link.login_time = 0;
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
            note_sql(session, query->sql);
            conclude(session, hit->basis.clocks);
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
        sc_engine_charge(session->engine, session->sample.started + session->sample.database_time, 0);
        return;
    }
    if (reaches_data(session)) {
        sc_engine_look_ahead(session->engine, session->sample.shape);
    }
    conclude(session, sc_buffer_text(&session->report.clocks));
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
    session->read.lookup.saving = took;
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

void sc_sessions_collect(sc_engine *engine)
{
    sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        sc_link *link = &session->link;
        if (session->is_running || link->process != getpid() || !sc_pool_may_sleep(engine->cluster.pool)) {
            continue;
        }
        if (link->connect == NULL && !session->is_put_away) {
            sc_link_catch_up(link, SC_FOR_ANY);
        } else {
            sc_link_collect(link);
        }
    }
}
