/* Follows what a statement does to its connection's state. */
#include "lib/statement/session_private.h"

bool sc_following_changes_state(const sc_plan *plan)
{
    sc_statement_kind kind = plan->statement.kind;
    return !plan->effects.several && (kind == SC_STATEMENT_SET || kind == SC_STATEMENT_USE ||
                                      kind == SC_STATEMENT_DDL || kind == SC_STATEMENT_NEXT_TRANSACTION);
}

void sc_following_result(sc_session *session, const sc_ending *ending)
{
    sc_state *state = &session->state;
    const struct sc_effects *effects = &session->work.plan.effects;
    sc_statement_kind kind = session->work.plan.statement.kind;
    bool done = ending->kind == SC_ENDING_DONE;
    if (done || ending->kind == SC_ENDING_MORE) {
        sc_state_observe(state, ending->status);
    } else if (state->in_transaction) {
        state->status_is_unsure |= ending->kind != SC_ENDING_ERROR ||
                                   !sc_plan_error_spares_transaction(&session->work.plan, ending->error);
    } else if (state->autocommit_is_off || effects->several || effects->obscures_settings ||
               kind == SC_STATEMENT_CALL) {
        state->status_is_unsure = true;
    }
    sc_state_follow_isolation(state, done && !effects->several ? kind : SC_STATEMENT_UNKNOWN,
                              effects->several && effects->sets_next_transaction);
    state->may_have_savepoint =
        state->autocommit_is_off && (kind != SC_STATEMENT_END || effects->several || !done) &&
        (state->may_have_savepoint || kind == SC_STATEMENT_SAVEPOINT || effects->several);
    bool has_left_xa = done && !state->in_transaction && (kind == SC_STATEMENT_END || effects->uses_xa);
    state->in_xa = (state->in_xa || effects->uses_xa) && !has_left_xa;
    state->locks_tables = (state->locks_tables || effects->locks) && !(done && effects->unlocks);
    state->locks_concurrently =
        state->locks_tables && (state->locks_concurrently || effects->locks_concurrently);

    bool reads_tables =
        session->work.consultation.found.length > 0 || session->work.consultation.absent.length > 0;
    if (effects->sets_next_transaction && (done ? kind != SC_STATEMENT_END : effects->several)) {
        state->next_transaction_is_set = true;
        state->next_transaction_is_dirty =
            effects->several || sc_text_contains_folded(sc_buffer_text(&session->work.sql), "uncommitted");
    } else if (done && !state->in_transaction &&
               (kind == SC_STATEMENT_END || (reads_tables && !state->next_transaction_is_dirty))) {
        state->next_transaction_is_set = false;
    }
}

void sc_following_end(sc_session *session, const sc_ending *ending)
{
    sc_state *state = &session->state;
    sc_plan *plan = &session->work.plan;
    if (sc_following_changes_state(plan)) {
        /* Once more, because its texts pointed into SQL that is gone. */
        sc_statement_classify(&plan->statement, &state->dialect, sc_buffer_text(&session->work.sql));
        if (ending->kind == SC_ENDING_DONE) {
            sc_state_apply(state, &plan->statement);
        } else if (plan->statement.assignment_count > 1) {
            sc_state_obscure_settings(state);
        } else if (plan->statement.kind == SC_STATEMENT_DDL) {
            sc_temporaries_obscure(&state->temporaries); /* MariaDB drops what it can, and then fails */
        }
    }
    /* After an error it is not known which of its PREPAREs took effect. */
    bool is_known = ending->kind == SC_ENDING_DONE ||
                    (!plan->effects.several &&
                     sc_text_equal(sc_buffer_text(&state->texts), sc_buffer_text(&plan->texts)));
    sc_buffer_assign(&state->texts, is_known ? sc_buffer_text(&plan->texts) : SC_TEXT(""));
    if (plan->effects.obscures_temporaries) {
        sc_state_obscure_temporaries(state);
    } else if (plan->effects.obscures_settings) {
        sc_state_obscure_settings(state);
    }
    state->temporaries.has_link |= plan->footprint.makes_link;
    state->may_have_set_insert_id |= plan->effects.sets_insert_id || plan->effects.obscures_temporaries;
    state->schema_is_unsure |= plan->effects.may_change_schema;
    state->probe_is_due |= plan->effects.may_change_schema || plan->effects.changes_definitions;
}
