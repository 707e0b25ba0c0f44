#include "lib/statement/loading.h"

#include "lib/statement/session_private.h"

static sc_load_occasion occasion_of(const sc_session *session)
{
    const sc_state *state = &session->state;
    bool is_open = (state->in_transaction && !sc_session_has_deferred(session)) || state->may_have_savepoint;
    return is_open || state->status_is_unsure || state->next_transaction_is_set ? SC_LOAD_IN_TRANSACTION
           : state->autocommit_is_off                                           ? SC_LOAD_BETWEEN_TRANSACTIONS
                                                                                : SC_LOAD_IN_AUTOCOMMIT;
}

/* In a transaction MySQL describes no table, so it would never be known whether that has code which asks. */
static bool must_spare_diagnostics(const sc_session *session)
{
    const sc_plan *plan = &session->work.plan;
    bool is_futile = occasion_of(session) == SC_LOAD_IN_TRANSACTION && !session->state.dialect.mariadb &&
                     session->work.consultation.absent.length > 0 && !plan->footprint.lacks_routine &&
                     !plan->effects.settles;
    return !sc_diagnostics_allow_own(session) || (is_futile && sc_diagnostics_are_at_stake(session));
}

void sc_loading_catch_up(sc_session *session)
{
    if (!session->arrears.has_warnings && !must_spare_diagnostics(session)) {
        sc_consultation_catch_up(&session->work.consultation, occasion_of(session));
    }
}

bool sc_loading_fetch(sc_session *session, bool may_ask)
{
    sc_work *work = &session->work;
    /* What waits for their sake is loaded later, like what waits for a commit. */
    bool waits = must_spare_diagnostics(session);
    sc_record_source source = {may_ask && !waits ? &session->database : NULL,
                               waits ? SC_LOAD_IN_TRANSACTION : occasion_of(session),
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
    return work->plan.footprint.writes_only_if_view && is_lone_read(&work->plan) && !work->describes &&
           !must_spare_diagnostics(session);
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
