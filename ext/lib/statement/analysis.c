/* Gives the pure analysis what the session knows, and keeps its results with the statement. */
#include "lib/clocks/gathering.h"
#include "lib/statement/session_private.h"

sc_text sc_analysis_schema(const sc_session *session, const sc_query *query)
{
    const sc_preparation *preparation = query->preparation;
    if (preparation != NULL) {
        bool is_unsure = preparation->presumes_schema && session->state.init_is_followed;
        return is_unsure ? SC_TEXT("") : (sc_text){preparation->schema, preparation->schema_length};
    }
    return session->state.schema_is_unsure ? SC_TEXT("") : sc_buffer_text(&session->state.schema);
}

static bool dialect_is_lost(sc_session *session, const sc_query *query)
{
    return sc_prepared_otherwise(query->preparation, sc_state_context(&session->state));
}

/* What is sent to a server that is no database is planned as nothing. */
void sc_analysis_plan(sc_session *session, const sc_query *query)
{
    sc_engine *engine = session->engine;
    sc_work *work = &session->work;
    sc_records records = sc_consultation_begin(&work->consultation, &engine->copies,
                                               sc_state_catalog(&session->state), work->started);
    sc_plan_make(
        &work->plan,
        &(sc_plan_input){.sql = session->state.instance & SC_INSTANCE_FOREIGN ? SC_TEXT("") : query->sql,
                         .describes = query->describes,
                         .schema = sc_analysis_schema(session, query),
                         .dialect = &session->state.dialect,
                         .dialect_is_lost = dialect_is_lost(session, query),
                         .temporaries = &session->state.temporaries,
                         .texts = sc_buffer_text(&session->state.texts),
                         .postponed = sc_buffer_text(&session->writes.postponed),
                         .autocommit_is_off = session->state.autocommit_is_off,
                         .locks_tables = session->state.locks_tables,
                         .records = sc_engine_has_servers(engine) ? records : (sc_records){0},
                         .assume_no_hidden_effects = engine->settings.assume_no_hidden_effects});
    sc_footprint *footprint = &work->plan.footprint;
    if (footprint->reads.length > 0) {
        sc_tables_add_all(&footprint->reads, sc_buffer_text(&footprint->views));
    }
    sc_narrowing_destroy(work->narrowing);
    work->narrowing = NULL;
}

void sc_analysis_narrow(sc_session *session, const sc_query *query)
{
    static const sc_dialect unknown = {0};
    sc_work *work = &session->work;
    const sc_state *state = &session->state;
    if (work->narrowing != NULL || !session->engine->settings.invalidates_rows || query->describes ||
        work->plan.effects.several || work->plan.effects.writes_unknown || dialect_is_lost(session, query) ||
        state->temporaries.possible.count > 0 || state->may_have_unseen_temporaries ||
        state->ruined != NULL || (state->may_have_set_insert_id && work->plan.effects.inserts)) {
        return;
    }
    work->narrowing = sc_narrow(&(sc_narrow_input){.sql = query->sql,
                                                   .parameters = query->parameters,
                                                   .codec = query->codec,
                                                   .dialect = state->probed ? &state->dialect : &unknown,
                                                   .schema = sc_analysis_schema(session, query),
                                                   .records = sc_consultation_records(&work->consultation),
                                                   .footprint = &work->plan.footprint});
}

/* The first two fields stay, because the records that they name may be gone by the time there is a result. */
void sc_analysis_uses(sc_session *session, sc_text result)
{
    sc_work *work = &session->work;
    sc_owned_basis *basis = &work->lookup.basis;
    sc_buffer uses = {0};
    if (result.data == NULL) {
        sc_tables subjects = {0};
        sc_consultation_subjects(&work->consultation, &subjects);
        sc_basis_begin(basis, sc_buffer_text(&subjects));
        sc_buffer_append_text(&basis->clocks, sc_work_tables(work));
        if (work->plan.statement.shows_definitions) {
            basis->uses.length = 0; /* all of the catalog */
        }
        sc_buffer_free(&subjects);
    }
    sc_basis rest = sc_basis_of(basis);
    sc_dependency on;
    sc_basis_next(&rest, &on);
    sc_basis_next(&rest, &on);
    basis->uses.length -= rest.uses.length;
    while (sc_tables_next(&rest.clocks, &on.clock)) {
        sc_narrowing_uses(work->narrowing, on.clock, result, &uses);
        sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    }
    sc_buffer_free(&uses);
}
