#include "lib/statement/session_private.h"

#include <assert.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"
#include "lib/statement/instances.h"

static bool run_own(void *link, sc_text sql, sc_row_visitor visit, void *context)
{
    sc_session *session = link;
    const sc_engine *engine = session->engine;
    sc_diagnostics_give_way(session);
    sc_moment started = sc_engine_now(engine);
    bool succeeded = session->door.query(session->door.link, sql, visit, context);
    if (engine->observer != NULL) {
        sc_report report = {.outcome = SC_OUTCOME_OWN,
                            .reason = succeeded ? "the cache's own statement"
                                                : "the cache's own statement, which failed",
                            .time = sc_engine_now(engine) - started};
        sc_sql_shape(&session->state.dialect, sql, &report.shape);
        engine->observer(&report);
        sc_buffer_free(&report.shape);
    }
    return succeeded;
}

static unsigned own_error_number(void *link)
{
    const sc_database *door = &((const sc_session *)link)->door;
    return door->error_number != NULL ? door->error_number(door->link) : 0;
}

static void pass_own_error_on(void *link)
{
    const sc_database *door = &((const sc_session *)link)->door;
    if (door->pass_error_on != NULL) {
        door->pass_error_on(door->link);
    }
}

sc_session *sc_session_create(sc_engine *engine, const sc_origin *origin, sc_database database)
{
    sc_session *session = sc_allocate(sizeof(*session));
    session->engine = engine;
    session->door = database;
    session->connect = origin->connect;
    session->database = (sc_database){.query = run_own,
                                      .link = session,
                                      .pass_error_on = pass_own_error_on,
                                      .error_number = own_error_number};
    LIST_INSERT_HEAD(&engine->sessions, session, siblings);
    sc_state_start(&session->state, origin, sc_engine_secret(engine));
    return session;
}

static void end_unfinished(sc_session *session)
{
    if (session->work.is_running) {
        sc_session_end(session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
    }
}

void sc_session_destroy(sc_session *session)
{
    sc_work *work = &session->work;
    end_unfinished(session);
    sc_writes_close(session);
    LIST_REMOVE(session, siblings);
    sc_state_free(&session->state);
    sc_writes_free(&session->writes);
    sc_snapshot_free(&session->snapshot);
    sc_buffer_free(&session->deferred);
    sc_buffer_free(&session->count_table);
    sc_plan_free(&work->plan);
    sc_consultation_free(&work->consultation);
    sc_narrowing_destroy(work->narrowing);
    sc_lookup_free(&work->lookup);
    sc_basis_free(&work->expected.basis);
    sc_buffer_free(&work->identity);
    sc_buffer_free(&work->sql);
    sc_buffer_free(&work->report.clocks);
    sc_buffer_free(&work->report.shape);
    if (session->engine->is_abandoned) {
        sc_engine_destroy(session->engine);
    }
    free(session);
}

void sc_session_observe(sc_session *session, uint16_t status)
{
    sc_state_observe(&session->state, status);
}

void sc_session_note_login(sc_session *session, sc_moment logged_in)
{
    session->connect = NULL;
    session->state.logged_in = logged_in;
}

/* Another coroutine could take the connection while this one waits on it, and a forked child shares its
 * parent's socket. */
bool sc_session_is_at_rest(const sc_session *session)
{
    return !session->is_put_away && !session->work.is_running &&
           sc_pool_may_sleep(session->engine->cluster.pool) && session->state.process == getpid();
}

void sc_session_put_away(sc_session *session, bool is_put_away)
{
    session->is_put_away = is_put_away;
}

void sc_session_use(sc_session *session, sc_text schema)
{
    sc_state_use(&session->state, schema);
}

const sc_dialect *sc_session_dialect(sc_session *session)
{
    return session->state.was_asked || sc_profiles_ask(session) ? &session->state.dialect : NULL;
}

bool sc_session_may_have_set_role(const sc_session *session)
{
    return sc_state_may_have_set_role(&session->state);
}

sc_preparation *sc_session_prepare(sc_session *session)
{
    sc_state *state = &session->state;
    sc_text schema = state->schema_is_unsure ? SC_TEXT("") : sc_buffer_text(&state->schema);
    sc_preparation *preparation = sc_allocate(sizeof(*preparation) + schema.length);
    preparation->context = *sc_state_context(state);
    preparation->opaque = state->opaque;
    preparation->presumes_schema = !state->had_profile;
    preparation->schema_length = schema.length;
    memcpy(preparation->schema, schema.data, schema.length);
    return preparation;
}

bool sc_session_is_as_prepared(sc_session *session, const sc_preparation *preparation)
{
    const sc_digest *context = sc_state_context(&session->state);
    return !session->state.opaque && !session->state.schema_is_unsure &&
           !sc_prepared_otherwise(preparation, context);
}

static void write_shape(const sc_session *session, const sc_query *query, sc_report *report)
{
    if (session->engine->observer != NULL) {
        sc_buffer_clear(&report->shape);
        sc_sql_shape(&session->state.dialect, query->sql, &report->shape);
    }
}

/* For a statement that the cache answered, whose report is in the engine already. */
static void conclude_hit(sc_session *session, const sc_query *query)
{
    sc_engine *engine = session->engine;
    if (!query->describes) {
        write_shape(session, query, &engine->last);
        engine->last.time = sc_engine_now(engine) - session->work.started;
        sc_census_meet(engine->census, session->work.counted.shape, &session->state.dialect, query->sql);
        sc_census_count(engine->census, &engine->last, &session->work.counted);
        sc_engine_conclude(engine);
    }
}

static void publish_report(const sc_session *session)
{
    sc_report *last = &session->engine->last;
    const sc_report *report = &session->work.report;
    last->outcome = report->outcome;
    last->reason = report->reason;
    last->differs = report->differs;
    if (report->reason == NULL) {
        last->detail = report->detail;
    }
    last->node = report->outcome == SC_OUTCOME_BYPASS ? NULL : report->node;
    last->time = sc_engine_now(session->engine) - session->work.started;
    sc_buffer_assign(&last->clocks, sc_buffer_text(&report->clocks));
    sc_buffer_assign(&last->shape, sc_buffer_text(&report->shape));
    session->engine->has_last = true;
}

static void start(sc_session *session, const sc_query *query)
{
    sc_work *work = &session->work;
    end_unfinished(session);
    sc_lookup_tidy(&work->lookup);
    session->has_outer_context &= query->memos.count > 0;
    work->started = sc_engine_now(session->engine);
    work->describes = query->describes;
    work->report.reason =
        session->state.login_is_secret
            ? "not in the cache"
            : "not in this worker; to share the entries of a login with no password, set selectcache.secret";
    work->report.cause.clock[0] = '\0';
    work->counted = (sc_census_item){.started = work->started};
    work->report.differs = session->engine->last.differs = false;
    sc_readings_begin_statement(session->engine->cluster.readings, work->started);
}

/* An entry's clocks do not show a name that a temporary table hides, so then the plan has to come first. */
static bool may_recall_unplanned(sc_session *session, const sc_query *query)
{
    const sc_state *state = &session->state;
    if (sc_eligibility_obstacle(session, query) != NULL ||
        !sc_instances_recall(session, session->work.started) || sc_instances_obstacle(session) != NULL) {
        return false;
    }
    if (!state->has_profile &&
        (!sc_profiles_recall(session, query->ttl) || sc_eligibility_obstacle(session, query) != NULL)) {
        return false;
    }
    return !state->opaque && !state->probe_is_due && state->temporaries.possible.count == 0 &&
           (query->describes || !sc_snapshot_needs_plan(session));
}

static void note_hit(sc_work *work, const sc_answer *answer)
{
    const sc_local_item *item = answer->local != NULL ? sc_local_item_of(answer->local) : NULL;
    work->counted.shape = item != NULL ? item->shape : sc_work_shape(work);
    work->counted.saved_time = item != NULL ? item->entry.query_time : work->lookup.entry.query_time;
}

static void report_count(sc_report *last)
{
    last->outcome = SC_OUTCOME_HIT;
    last->reason = "the count came with the rows";
    last->node = NULL;
    sc_buffer_clear(&last->clocks);
}

static void send_to_database(sc_session *session, const sc_query *query, sc_answer *answer)
{
    sc_work *work = &session->work;
    const sc_plan *plan = &work->plan;
    const struct sc_effects *effects = &plan->effects;
    bool sets_no_setting = plan->statement.kind == SC_STATEMENT_SET && plan->statement.assignment_count == 0;
    answer->changes_context = (sc_following_changes_state(plan) && !sets_no_setting) ||
                              effects->obscures_settings || effects->changes_definitions ||
                              effects->may_change_schema || effects->locks;
    answer->leaves_state = effects->leaves_state;
    answer->looks_back = effects->looks_back || sc_diagnostics_are_wanted(session);
    answer->inserts = effects->inserts;
    answer->only_reads = plan->statement.kind == SC_STATEMENT_READ && !effects->leaves_state &&
                         !effects->looks_back && !answer->may_write && !plan->footprint.uncacheable &&
                         sc_engine_has_servers(session->engine);
    sc_buffer_assign(&work->report.clocks,
                     effects->writes ? SC_TEXT("") : sc_buffer_text(&plan->footprint.reads));
    for (size_t i = 0; i < plan->part_count; i++) {
        sc_tables_add_all(&work->report.clocks, sc_buffer_text(&plan->parts[i].writes));
    }
    write_shape(session, query, &work->report);
    publish_report(session);
    work->counted.shape = sc_work_shape(work);
    work->counted.is_write = effects->writes;
    work->counted.is_read = plan->statement.kind == SC_STATEMENT_READ;
    sc_census_meet(session->engine->census, work->counted.shape, &session->state.dialect, query->sql);
    if (sc_following_changes_state(plan)) {
        sc_buffer_assign(&work->sql, query->sql);
    }
    sc_diagnostics_catch_up(session);
    /* Now as well as at its end, since the application may see rows before that. */
    if (effects->touches_data) {
        sc_engine_end_reuse(session->engine);
    }
}

sc_step sc_session_begin(sc_session *session, const sc_query *query, sc_answer *answer)
{
    start(session, query);
    sc_roster_begin(session->engine->roster, session->work.started);
    *answer = (sc_answer){0};
    bool is_recalled =
        may_recall_unplanned(session, query) && sc_hits_recall(session, query, answer) == SC_RECALL_HIT;
    sc_step step = is_recalled ? SC_STEP_HIT : sc_loop_run(session, query, answer);
    sc_memos_check_connection(query->memos, &session->state);
    assert(step != SC_STEP_HIT || query->describes || !sc_session_has_deferred(session));
    if (step != SC_STEP_HIT) {
        sc_session_send_deferred(session);
    }
    if (step == SC_STEP_RUN && !answer->may_write && sc_diagnostics_answer(session, query, answer)) {
        step = SC_STEP_FOUND_ROWS;
        session->work.counted.shape = sc_work_shape(&session->work);
        report_count(&session->engine->last);
    }
    session->work.fills = step == SC_STEP_FILL;
    if (step == SC_STEP_HIT) {
        note_hit(&session->work, answer);
    }
    if (step == SC_STEP_HIT && !query->describes && sc_verifying_picks(session->engine, query->memos)) {
        sc_verifying_begin(session, query, answer);
        step = SC_STEP_FILL;
    }
    if (step == SC_STEP_HIT || step == SC_STEP_FOUND_ROWS) {
        conclude_hit(session, query);
        return step;
    }
    session->work.is_running = true;
    sc_fills_begin(session, query, answer);
    if (!query->describes) {
        send_to_database(session, query, answer);
    }
    return step;
}

void sc_session_end(sc_session *session, const sc_ending *ending)
{
    sc_work *work = &session->work;
    if (!work->is_running) {
        return;
    }
    work->is_running = ending->kind == SC_ENDING_MORE;
    if (!work->describes) {
        if (work->plan.effects.touches_data) {
            sc_engine_end_reuse(session->engine);
        }
        sc_writes_end(session, ending); /* a tick takes a new reading along */
        if (work->is_running) {
            sc_engine_end_reuse(session->engine);
        }
        sc_following_result(session, ending);
        sc_snapshot_follow(session, ending);
    }
    if (!work->describes || ending->kind == SC_ENDING_ERROR) {
        sc_diagnostics_follow(session, ending);
    }
    if (work->fills) {
        work->fills = false;
        sc_fills_end(session, ending);
    } else if (work->expected.is_under_way) {
        sc_verifying_end(session, ending);
    }
    if (!work->is_running) {
        sc_fills_leave_memos(session, ending);
    }
    if (!work->is_running && !work->describes) {
        sc_following_end(session, ending);
        sc_buffer_clear(&work->sql);
        publish_report(session);
        work->report.time = session->engine->last.time;
        sc_census_count(session->engine->census, &work->report, &work->counted);
        sc_engine_conclude(session->engine);
    }
}
