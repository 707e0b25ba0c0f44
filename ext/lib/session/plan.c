/* Classifies each statement of the SQL and resolves its names, getting catalogs on the way. */
#include "lib/connection/probe.h"
#include "lib/session/session_private.h"

#define CATALOG_RETRY_TIME SC_SECOND

enum {
    MOST_ROUNDS = 4,
};

typedef struct {
    sc_session *session;
    const sc_query *query;
    sc_catalog_client client;
    bool catalog_failed;
} planner;

static const sc_record *get_catalog(void *context, sc_text schema)
{
    planner *work = context;
    work->session->plan.uses_catalog = true;
    const sc_record *catalog = sc_catalogs_get(work->session->engine, &work->client, schema);
    work->catalog_failed = work->catalog_failed || (catalog == NULL && work->client.failed);
    return catalog;
}

static bool is_temporary(void *context, sc_text schema, sc_text table)
{
    const planner *work = context;
    return sc_temporaries_may_hold(&work->session->state.temporaries, schema, table);
}

static sc_text schema_for(const planner *work)
{
    const sc_preparation *preparation = work->query->preparation;
    const sc_state *state = &work->session->state;
    if (preparation != NULL) {
        return (sc_text){preparation->schema, preparation->schema_length};
    }
    bool unsure = state->schema_is_unsure || work->session->plan.may_change_schema;
    return unsure ? SC_TEXT("") : sc_buffer_text(&state->schema);
}

static void resolve(planner *work)
{
    sc_engine *engine = work->session->engine;
    sc_resolver resolver = {.records = {get_catalog, work},
                            .is_temporary = is_temporary,
                            .context = work,
                            .schema = schema_for(work),
                            .dialect = &work->session->state.dialect,
                            .assume_no_hidden_effects = engine->settings.assume_no_hidden_effects};
    if (engine->readings != NULL) {
        sc_resolve(&resolver, &engine->statement, &engine->footprint);
    }
}

static void give_up(planner *work, const char *reason)
{
    sc_plan *plan = &work->session->plan;
    sc_footprint *footprint = &work->session->engine->footprint;
    plan->changes_catalog = plan->may_change_schema = true;
    plan->obscures_settings = plan->obscures_temporaries = true;
    plan->plain = false;
    footprint->uncacheable = footprint->writes_unknown = true;
    SC_ERROR_SET(&footprint->reason, "%s", reason);
}

static bool dialect_matters(const planner *work, const sc_statement *statement)
{
    bool legible = statement->name_count == 0 || sc_text_is_ascii(schema_for(work));
    for (size_t i = 0; legible && i < statement->name_count; i++) {
        legible = sc_text_is_ascii(statement->names[i].schema) && sc_text_is_ascii(statement->names[i].name);
    }
    return statement->dialect_matters || !legible;
}

/* Whether the server reads the statement in another dialect than the connection's present one, for all we
 * know. */
static bool dialect_is_lost(planner *work)
{
    const sc_digest *context = sc_state_context(&work->session->state);
    return work->session->plan.obscures_settings || sc_prepared_otherwise(work->query->preparation, context);
}

static void plan_ddl(planner *work, const sc_statement *statement)
{
    sc_session *session = work->session;
    if (!session->plan.several &&
        sc_temporaries_cover(&session->state.temporaries, schema_for(work), statement)) {
        resolve(work);
        return;
    }
    session->plan.changes_catalog = true;
    /* Only a lone statement is followed, and one that lacks the word TEMPORARY may still drop or rename such
     * a table. */
    session->plan.obscures_temporaries |=
        session->plan.several && (statement->temporary || session->state.temporaries.possible.count > 0);
}

static void plan_effects(planner *work, const sc_statement *statement)
{
    sc_plan *plan = &work->session->plan;
    switch (statement->kind) {
    case SC_STATEMENT_UNKNOWN:
        give_up(work, "the statement is not understood");
        break;
    case SC_STATEMENT_DDL:
        plan_ddl(work, statement);
        break;
    case SC_STATEMENT_USE:
        plan->may_change_schema = plan->several;
        break;
    case SC_STATEMENT_SET:
        resolve(work);
        plan->obscures_settings |= statement->computed || (plan->several && statement->assignment_count > 0);
        break;
    case SC_STATEMENT_LOCK:
        plan->locks = true;
        plan->unlocks = false;
        break;
    case SC_STATEMENT_BEGIN:
    case SC_STATEMENT_UNLOCK:
        plan->unlocks = true;
        break;
    case SC_STATEMENT_NEXT_TRANSACTION:
        plan->sets_next_transaction = true;
        break;
    case SC_STATEMENT_SAVEPOINT:
    case SC_STATEMENT_END:
        plan->writes_unknown |= statement->writes_unknown;
        break;
    default:
        resolve(work);
    }
}

static bool may_end_idleness(const sc_statement *statement)
{
    for (size_t i = 0; i < statement->assignment_count; i++) {
        if (sc_text_equal(statement->assignments[i].name, SC_TEXT("autocommit"))) {
            return !sc_text_equal(statement->assignments[i].value, SC_TEXT("1"));
        }
    }
    return statement->kind == SC_STATEMENT_BEGIN || statement->kind == SC_STATEMENT_LOCK ||
           statement->kind == SC_STATEMENT_NEXT_TRANSACTION;
}

static void plan_statement(planner *work, const sc_statement *statement)
{
    sc_session *session = work->session;
    sc_plan *plan = &session->plan;
    sc_statement_kind kind = statement->kind;
    plan->kind = kind;
    plan->several |= statement->rest.length > 0;
    plan->plain &= kind == SC_STATEMENT_READ || kind == SC_STATEMENT_WRITE || kind == SC_STATEMENT_SAVEPOINT;
    plan->touches_data |= kind != SC_STATEMENT_USE && (kind != SC_STATEMENT_SET || statement->name_count > 0);
    plan->counts_found_rows = statement->counts_found_rows;
    plan->skips_rows = statement->skips_rows;
    if (statement->diagnostics > plan->diagnostics) {
        plan->diagnostics = statement->diagnostics;
    }
    if (plan->diagnostics != SC_DIAGNOSTICS_NONE) {
        work->client.database = NULL; /* a statement of ours would be the one that it asks about */
    } else if (session->state.probe_is_due && statement->name_count > 0 && kind != SC_STATEMENT_DDL) {
        sc_probe(&session->state, &session->database);
    }

    bool matters = dialect_matters(work, statement);
    plan->needs_probe |= matters && !session->state.probed;
    if (statement->dialect_matters && dialect_is_lost(work)) {
        give_up(work, "the settings that its text is read under have changed");
    } else if (!work->query->describes || kind == SC_STATEMENT_READ) {
        plan_effects(work, statement);
    }
    if (may_end_idleness(statement) && session->engine->readings != NULL && !work->query->describes) {
        sc_catalogs_stock(session->engine, &work->client, schema_for(work));
    }
}

static void plan_all(planner *work)
{
    sc_session *session = work->session;
    sc_engine *engine = session->engine;
    sc_footprint_clear(&engine->footprint);
    session->plan = (sc_plan){.plain = true, .generation = engine->catalogs.generation};
    for (sc_text rest = work->query->sql;;) {
        sc_statement_classify(&engine->statement, &session->state.dialect, rest);
        session->plan.shape = engine->statement.shape + work->query->describes;
        plan_statement(work, &engine->statement);
        rest = engine->statement.rest;
        if (rest.length == 0) {
            return;
        }
    }
}

/* Whether the catalogs changed under the plan, or a fresh one was loaded for a table that it did not know. */
static bool is_outdated(planner *work)
{
    sc_engine *engine = work->session->engine;
    const sc_footprint *footprint = &engine->footprint;
    if (work->session->plan.generation != engine->catalogs.generation) {
        return true;
    }
    return footprint->missing_table.length > 0 &&
           sc_catalogs_look_for(engine, &work->client, sc_buffer_text(&footprint->missing_schema),
                                sc_buffer_text(&footprint->missing_table));
}

void sc_plan_make(sc_session *session, const sc_query *query)
{
    sc_engine *engine = session->engine;
    bool failed_lately =
        session->catalog_failed_at != 0 && session->started - session->catalog_failed_at < CATALOG_RETRY_TIME;
    planner work = {.session = session,
                    .query = query,
                    .client = {.account = sc_state_account(&session->state),
                               .database = sc_state_is_idle(&session->state) ? &session->database : NULL,
                               .failed = failed_lately}};
    sc_catalogs_tidy(&engine->catalogs);
    for (int round = 1;; round++) {
        plan_all(&work);
        if (round == MOST_ROUNDS || !is_outdated(&work)) {
            break;
        }
    }
    if (work.client.failed && !failed_lately) {
        session->catalog_failed_at = sc_now();
    }

    /* While the database is down, a read must not empty the cache that the other pages live on. */
    sc_plan *plan = &session->plan;
    if (!(work.catalog_failed && plan->kind == SC_STATEMENT_READ && !plan->several) ||
        session->state.probed) {
        plan->writes_unknown |= engine->footprint.writes_unknown;
        plan->changes_catalog |= engine->footprint.changes_catalog;
        plan->obscures_settings |= engine->footprint.changes_session;
        plan->obscures_temporaries |= engine->footprint.changes_session;
    }
}
