#include "lib/session/session_private.h"

#include "lib/base/memory.h"
#include "lib/connection/probe.h"
#include "lib/sql/lexer.h"

sc_session *sc_session_create(sc_engine *engine, const sc_origin *origin, sc_database database)
{
    sc_session *session = sc_allocate(sizeof(*session));
    session->engine = engine;
    session->database = database;
    sc_state_start(&session->state, origin, &engine->secret);
    return session;
}

static void end_unfinished(sc_session *session)
{
    if (session->running) {
        sc_session_end(session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
    }
}

void sc_session_destroy(sc_session *session)
{
    end_unfinished(session);
    sc_state_free(&session->state);
    sc_lookup_free(&session->lookup);
    sc_buffer_free(&session->written);
    sc_buffer_free(&session->sql);
    sc_buffer_free(&session->instant);
    sc_buffer_free(&session->report.clocks);
    sc_buffer_free(&session->report.shape);
    free(session);
}

void sc_session_observe(sc_session *session, uint16_t status)
{
    sc_state_observe(&session->state, status);
}

void sc_session_use(sc_session *session, sc_text schema)
{
    sc_state_use(&session->state, schema);
}

const sc_dialect *sc_session_dialect(sc_session *session)
{
    return session->state.probed || sc_probe(&session->state, &session->database) ? &session->state.dialect
                                                                                  : NULL;
}

sc_preparation *sc_session_prepare(sc_session *session)
{
    sc_state *state = &session->state;
    sc_text schema = state->schema_is_unsure ? SC_TEXT("") : sc_buffer_text(&state->schema);
    sc_preparation *preparation = sc_allocate(sizeof(*preparation) + schema.length);
    preparation->context = *sc_state_context(state);
    preparation->opaque = state->opaque;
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
    if (!query->describes) {
        write_shape(session, query, &session->engine->last);
        session->engine->last.time = sc_now() - session->started;
        sc_engine_conclude(session->engine);
    }
}

static void publish_report(const sc_session *session)
{
    sc_report *last = &session->engine->last;
    const sc_report *report = &session->report;
    last->outcome = report->outcome;
    last->reason = report->reason;
    if (report->reason == NULL) {
        last->detail = report->detail;
    }
    last->node = report->outcome == SC_OUTCOME_BYPASS ? NULL : report->node;
    last->time = sc_now() - session->started;
    sc_buffer_assign(&last->clocks, sc_buffer_text(&report->clocks));
    sc_buffer_assign(&last->shape, sc_buffer_text(&report->shape));
    session->engine->has_last = true;
}

static void start(sc_session *session)
{
    end_unfinished(session);
    session->started = sc_now();
    if (session->engine->readings != NULL) {
        sc_readings_begin_statement(session->engine->readings, session->started);
    }
}

static bool recall(sc_session *session, const sc_query *query, sc_answer *answer)
{
    start(session);
    /* An entry's clocks do not show a name that a temporary table hides, so then the plan has to come first.
     */
    if (session->state.temporaries.possible.count > 0 || !sc_hits_recall(session, query, answer)) {
        return false;
    }
    conclude_hit(session, query);
    return true;
}

static bool changes_state(const sc_plan *plan)
{
    return !plan->several && (plan->kind == SC_STATEMENT_SET || plan->kind == SC_STATEMENT_USE ||
                              plan->kind == SC_STATEMENT_DDL || plan->kind == SC_STATEMENT_NEXT_TRANSACTION);
}

static bool send_to_database(sc_session *session, const sc_query *query)
{
    const sc_footprint *footprint = &session->engine->footprint;
    sc_report *report = &session->report;
    sc_buffer_assign(&report->clocks,
                     sc_buffer_text(footprint->writes.length > 0 ? &footprint->writes : &footprint->reads));
    write_shape(session, query, report);
    publish_report(session);
    if (changes_state(&session->plan)) {
        sc_buffer_assign(&session->sql, query->sql);
    }
    sc_diagnostics_catch_up(session);
    return sc_writes_begin(session);
}

sc_step sc_session_begin(sc_session *session, const sc_query *query, sc_answer *answer)
{
    if (recall(session, query, answer)) {
        return SC_STEP_HIT;
    }
    sc_step step = sc_reads_begin(session, query, answer);
    if (step == SC_STEP_RUN && sc_diagnostics_answer(session, query, answer)) {
        step = SC_STEP_FOUND_ROWS;
        sc_report *last = &session->engine->last;
        last->outcome = SC_OUTCOME_HIT;
        last->reason = "the count came with the rows";
        last->node = NULL;
        sc_buffer_clear(&last->clocks);
    }
    if (step == SC_STEP_HIT || step == SC_STEP_FOUND_ROWS) {
        conclude_hit(session, query);
        return step;
    }

    const sc_plan *plan = &session->plan;
    *answer =
        (sc_answer){.changes_context = !query->describes &&
                                       (changes_state(plan) || plan->obscures_settings ||
                                        plan->changes_catalog || plan->may_change_schema || plan->locks)};
    session->running = true;
    session->fills = step == SC_STEP_FILL;
    session->describes = query->describes;
    if (!query->describes) {
        answer->may_write = send_to_database(session, query);
    }
    return step;
}

static void follow_transaction(sc_session *session, const sc_ending *ending)
{
    sc_state *state = &session->state;
    const sc_plan *plan = &session->plan;
    bool done = ending->kind == SC_ENDING_DONE;
    if (done || ending->kind == SC_ENDING_MORE) {
        sc_state_observe(state, ending->status);
    } else if (state->in_transaction || state->autocommit_is_off || plan->several ||
               plan->obscures_settings || plan->kind == SC_STATEMENT_CALL) {
        state->status_is_unsure = true;
    }
    sc_state_follow_isolation(state, done && !plan->several ? plan->kind : SC_STATEMENT_UNKNOWN,
                              plan->several && plan->sets_next_transaction);
    state->locks_tables = (state->locks_tables || plan->locks) && !(done && plan->unlocks);

    if (plan->sets_next_transaction && (done ? plan->kind != SC_STATEMENT_END : plan->several)) {
        state->next_transaction_is_set = true;
        state->next_transaction_is_dirty =
            plan->several || sc_text_contains_folded(sc_buffer_text(&session->sql), "uncommitted");
    } else if (done && !state->in_transaction &&
               (plan->kind == SC_STATEMENT_END ||
                (plan->uses_catalog && !state->next_transaction_is_dirty))) {
        state->next_transaction_is_set = false;
    }
}

static void follow_settings(sc_session *session, const sc_ending *ending)
{
    sc_state *state = &session->state;
    const sc_plan *plan = &session->plan;
    if (changes_state(plan)) {
        sc_statement *statement = &session->engine->statement;
        sc_statement_classify(statement, &state->dialect, sc_buffer_text(&session->sql));
        if (ending->kind == SC_ENDING_DONE) {
            sc_state_apply(state, statement);
        } else if (statement->assignment_count > 1) {
            sc_state_obscure_settings(state);
        } else if (plan->kind == SC_STATEMENT_DDL) {
            sc_temporaries_obscure(&state->temporaries); /* MariaDB drops what it can, and then fails */
        }
    }
    if (plan->obscures_temporaries) {
        sc_state_obscure_temporaries(state);
    } else if (plan->obscures_settings) {
        sc_state_obscure_settings(state);
    }
    state->schema_is_unsure |= plan->may_change_schema;
    state->probe_is_due |= plan->may_change_schema || plan->changes_catalog;
}

void sc_session_end(sc_session *session, const sc_ending *ending)
{
    if (!session->running) {
        return;
    }
    sc_engine *engine = session->engine;
    session->running = ending->kind == SC_ENDING_MORE;
    if (!session->describes) {
        sc_writes_end(session, ending);
        follow_transaction(session, ending);
        if (session->plan.touches_data && engine->readings != NULL) {
            sc_readings_forget(engine->readings);
        }
    }
    if (session->fills) {
        session->fills = false;
        sc_fills_end(session, ending);
    }
    if (!session->running && !session->describes) {
        follow_settings(session, ending);
        sc_buffer_clear(&session->sql);
        publish_report(session);
        sc_engine_conclude(engine);
    }
}
