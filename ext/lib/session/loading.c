#include "lib/session/loading.h"

#include "lib/session/session_private.h"

static sc_load_occasion occasion_of(const sc_session *session)
{
    const sc_state *state = &session->state;
    bool is_open = (state->in_transaction && !sc_session_has_deferred(session)) || state->may_have_savepoint;
    return is_open || state->status_is_unsure || state->next_transaction_is_set ? SC_LOAD_IN_TRANSACTION
           : state->autocommit_is_off                                           ? SC_LOAD_BETWEEN_TRANSACTIONS
                                                                                : SC_LOAD_IN_AUTOCOMMIT;
}

void sc_loading_catch_up(sc_session *session)
{
    if (occasion_of(session) != SC_LOAD_IN_TRANSACTION) {
        sc_consultation_catch_up(&session->work.consultation);
    }
}

bool sc_loading_fetch(sc_session *session, bool may_ask)
{
    sc_work *work = &session->work;
    sc_record_source source = {may_ask ? &session->database : NULL, occasion_of(session),
                               session->engine->settings.ttl, session->state.login_is_secret,
                               work->plan.effects.settles ? &session->snapshot.catalog : NULL};
    return sc_consultation_fetch(&work->consultation, &session->engine->cluster, source);
}

static bool is_lone_read(const sc_plan *plan)
{
    return !plan->effects.several && !plan->effects.settles &&
           (plan->statement.kind == SC_STATEMENT_READ ||
            (plan->statement.kind == SC_STATEMENT_HARMLESS && plan->statement.commits_nothing));
}

bool sc_loading_fears_view(const sc_session *session)
{
    const sc_work *work = &session->work;
    return work->plan.footprint.writes_only_if_view && is_lone_read(&work->plan) && !work->describes;
}

void sc_loading_allow_for_absent(sc_session *session, bool has_no_views, bool load_failed)
{
    sc_plan *plan = &session->work.plan;
    const sc_state *state = &session->state;
    if (session->work.consultation.absent.length == 0) {
        return;
    }
    /* While the database is down or refuses to describe itself, a read must not empty the cache that the
     * other pages live on. */
    bool reads_no_view = plan->footprint.writes_only_if_view && (has_no_views || load_failed);
    if (is_lone_read(plan) && (reads_no_view || (load_failed && !state->probed))) {
        sc_plan_trust(plan);
    } else if (sc_snapshot_applies(state) && !state->status_is_unsure) {
        sc_plan_postpone(plan);
    }
}
