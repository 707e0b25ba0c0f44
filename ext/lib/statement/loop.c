/* The one loop that does a statement's I/O. Each round finds the next step from what is known so far, and
 * takes it. A step that brings records or settings, or shows some to be outdated, has the statement planned
 * again. */
#include "lib/link/probe.h"
#include "lib/statement/instances.h"
#include "lib/statement/loading.h"
#include "lib/statement/session_private.h"

enum {
    MOST_OUTDATED_PLANS = 4,
};

#define LOAD_RETRY_TIME SC_SECOND

/* A statement that neither looks up nor ticks still needs current records, since a view or a routine may have
 * been made to write. */
#define UNCONFIRMED_TIME SC_SECOND

typedef enum {
    STEP_FIND_INSTANCE,
    STEP_FIND_PROFILE,
    STEP_PROBE,
    STEP_PROBE_THOROUGHLY,
    STEP_FETCH_RECORDS,
    STEP_RULE_OUT_VIEWS,
    STEP_LOOK_UP,
    STEP_PREPARE_FILL,
    STEP_PREPARE_RUN,
} step;

typedef struct {
    sc_session *session;
    const sc_query *query;
    sc_answer *answer;
    bool is_planned;
    bool is_decided;
    sc_step decision;

    bool is_declined; /* it is not to be cached, and the report says why */
    bool is_admitted;
    bool is_claimed; /* the look-up has missed, and the statement is to fill it */
    bool has_sought_instance, has_recent_instance;
    bool probe_failed;
    bool load_failed;
    bool asked_about_views, has_no_views;
    unsigned fetches, outdated_plans;
} progress;

static void decide(progress *so_far, sc_step decision)
{
    so_far->is_decided = true;
    so_far->decision = decision;
}

/* Without a reason, the report has one already. */
static void decline(progress *so_far, const char *reason)
{
    sc_work *work = &so_far->session->work;
    work->report.outcome = SC_OUTCOME_BYPASS;
    work->report.reason = reason != NULL ? reason : work->report.reason;
    so_far->is_declined = true;
}

static bool may_ask_database(const progress *so_far)
{
    return sc_diagnostics_allow_own(so_far->session);
}

static bool may_probe(const progress *so_far)
{
    return !so_far->probe_failed && may_ask_database(so_far);
}

/* Whether a probe must say which schema its names are in. A read otherwise learns that on its way to the
 * cache. */
static bool lacks_schema(const progress *so_far)
{
    sc_session *session = so_far->session;
    const sc_plan *plan = &session->work.plan;
    bool may_write =
        plan->effects.writes || plan->effects.several || plan->statement.kind != SC_STATEMENT_READ;
    return plan->effects.names_tables && may_probe(so_far) &&
           (session->state.probe_is_due || (may_write && !sc_profiles_know_schema(session)));
}

/* Whether it must be known which server the statement's names belong to, before any record is used. */
static bool lacks_instance(const progress *so_far)
{
    const struct sc_effects *effects = &so_far->session->work.plan.effects;
    return so_far->session->state.instance == 0 && (effects->names_tables || effects->writes_unknown) &&
           !so_far->has_sought_instance && may_ask_database(so_far);
}

static void find_instance(progress *so_far)
{
    sc_session *session = so_far->session;
    so_far->has_sought_instance = true;
    so_far->has_recent_instance = sc_instances_ask(session);
    so_far->is_planned = false;
}

static void conclude_probe(progress *so_far, bool succeeded)
{
    so_far->probe_failed = !succeeded;
    so_far->is_planned = false;
}

static void fetch_records(progress *so_far)
{
    sc_session *session = so_far->session;
    if (!sc_loading_fetch(session, !so_far->load_failed)) {
        so_far->load_failed = true;
        /* What XA refuses is possible again as soon as it ends. */
        session->load_failed_at = session->state.in_xa ? 0 : sc_engine_now(session->engine);
    }
    so_far->fetches++;
    so_far->is_planned = false;
}

static void plan(progress *so_far)
{
    sc_analysis_plan(so_far->session, so_far->query);
    so_far->is_planned = true;
    if (so_far->fetches == 0) {
        sc_loading_catch_up(so_far->session);
    }
    sc_loading_allow_for_absent(so_far->session, so_far->has_no_views, so_far->load_failed);
}

static void rule_out_views(progress *so_far)
{
    sc_session *session = so_far->session;
    so_far->has_no_views = sc_consultation_rule_out_views(&session->work.consultation, &session->database,
                                                          &session->state.dialect);
    so_far->asked_about_views = true;
    so_far->is_planned = false;
}

/* By the latest reading. The plan is made again if a record was outdated, unless that keeps happening. */
static sc_verdict_kind confirm_records(progress *so_far)
{
    sc_session *session = so_far->session;
    sc_verdict_kind verdict =
        sc_consultation_confirm(&session->work.consultation, session->engine->cluster.readings);
    if (verdict == SC_VERDICT_CHANGED && ++so_far->outdated_plans < MOST_OUTDATED_PLANS) {
        so_far->is_planned = false;
    }
    return verdict;
}

/* False if the plan will not do for a fill, and something has been done about that. */
static bool may_fill_by_plan(progress *so_far)
{
    sc_verdict_kind verdict = confirm_records(so_far);
    if (verdict != SC_VERDICT_FRESH && so_far->is_planned) {
        decline(so_far, "the definition of one of its tables is being changed");
    }
    return verdict == SC_VERDICT_FRESH;
}

static void list_clocks(const sc_work *work, sc_tables *clocks)
{
    sc_buffer_assign(clocks, SC_CLOCKS_CATALOG);
    sc_tables_add_name(clocks, SC_CLOCK_EVERYTHING);
    sc_buffer_append_text(clocks, sc_work_tables(work));
}

static void serve(progress *so_far, const char *reason)
{
    if (sc_hits_take(so_far->session, so_far->query, reason, so_far->answer)) {
        decide(so_far, SC_STEP_HIT);
    } else {
        decline(so_far, NULL);
    }
}

static void note_miss(sc_session *session, sc_lookup_status status)
{
    sc_report *report = &session->work.report;
    if (status == SC_LOOKUP_OUTDATED) {
        sc_engine_explain(session->engine, session->work.lookup.verdict, report);
    } else if (status != SC_LOOKUP_ABSENT) {
        report->reason = status == SC_LOOKUP_EXPIRED ? SC_REASON_EXPIRED : "its cache server is down";
    }
    report->outcome = SC_OUTCOME_MISS;
    report->node = session->work.lookup.lease.node;
    session->work.entry_was_absent = status == SC_LOOKUP_ABSENT;
}

static void claim(progress *so_far)
{
    sc_session *session = so_far->session;
    sc_lookup *lookup = &session->work.lookup;
    sc_analysis_narrow(session, so_far->query);
    sc_analysis_uses(session, (sc_text){0});
    sc_lookup_status status = sc_lookup_claim(&session->engine->cluster, lookup);
    if (status == SC_LOOKUP_FOUND) {
        serve(so_far, "from a cache server, after waiting for another process");
    } else if (status == SC_LOOKUP_IN_DOUBT) {
        decline(so_far, "a recent write to its tables has an unknown outcome");
    } else {
        so_far->is_claimed = true;
    }
}

static void look_up(progress *so_far)
{
    sc_session *session = so_far->session;
    const sc_cluster *cluster = &session->engine->cluster;
    sc_lookup *lookup = &session->work.lookup;
    sc_snapshot_anticipate(session);
    sc_recall recall = sc_hits_recall(session, so_far->query, so_far->answer);
    if (recall != SC_RECALL_MISS) {
        recall == SC_RECALL_HIT ? decide(so_far, SC_STEP_HIT) : decline(so_far, NULL);
        return;
    }
    sc_buffer_assign(&lookup->identity, sc_buffer_text(&session->work.identity));
    lookup->is_shared = session->state.login_is_secret;
    list_clocks(&session->work, &lookup->basis.clocks);
    lookup->ttl = sc_query_ttl(session, so_far->query, session->work.plan.footprint.uses_present_time);
    lookup->max_stale = sc_snapshot_applies(&session->state) ? 0 : so_far->query->max_stale;

    sc_lookup_status status = sc_lookup_find(cluster, lookup);
    const char *obstacle =
        status == SC_LOOKUP_NO_CLOCKS ? "no clock server answered" : sc_readings_obstacle(cluster->readings);
    if (obstacle != NULL) {
        decline(so_far, obstacle);
    } else if (status == SC_LOOKUP_FOUND) {
        serve(so_far, "from a cache server");
    } else if (may_fill_by_plan(so_far)) {
        note_miss(session, status);
        bool is_blocked = status == SC_LOOKUP_OUTDATED && lookup->verdict.kind == SC_VERDICT_UNDER_WAY;
        if (status == SC_LOOKUP_OUTDATED && !is_blocked) {
            sc_fills_note_outdated(session, so_far->query);
        }
        is_blocked ? decline(so_far, NULL) : claim(so_far);
    }
}

static void prepare_fill(progress *so_far)
{
    sc_session *session = so_far->session;
    sc_work *work = &session->work;
    sc_snapshot_anticipate(session);
    sc_analysis_narrow(session, so_far->query);
    if (!may_fill_by_plan(so_far)) {
        return;
    }
    sc_analysis_uses(session, (sc_text){0});
    const char *objection =
        sc_changes_overlap(&session->writes.uncommitted, sc_basis_of(&work->lookup.basis)).length > 0
            ? SC_REASON_OWN_CHANGE
        : work->describes ? NULL
                          : sc_snapshot_stamp(session, &work->lookup.basis);
    if (objection != NULL) {
        decline(so_far, objection);
    } else {
        decide(so_far, SC_STEP_FILL);
    }
}

/* A statement that is not cached must still be understood, for the sake of what it writes. */
static void prepare_run(progress *so_far)
{
    sc_session *session = so_far->session;
    sc_work *work = &session->work;
    sc_readings *readings = session->engine->cluster.readings;
    sc_lookup_abandon(&work->lookup);
    if (work->describes || !sc_engine_has_servers(session->engine)) {
        decide(so_far, SC_STEP_RUN);
        return;
    }
    if (work->plan.effects.dialect_matters && !session->state.probed) {
        sc_plan_distrust(&work->plan);
    }
    bool will_tick = sc_writes_announce(session);
    sc_moment read_at = sc_readings_time(readings);
    bool is_overdue = work->plan.footprint.through_code ? read_at < work->started
                                                        : work->started - read_at > UNCONFIRMED_TIME;
    if (!will_tick && is_overdue && work->consultation.found.length > 0) {
        sc_readings_take(readings, (sc_reading_order){0});
    }
    sc_verdict_kind verdict = confirm_records(so_far);
    if (so_far->is_planned && !lacks_schema(so_far)) {
        sc_snapshot_anticipate(session);
        so_far->answer->may_write = sc_writes_begin(session, sc_analysis_schema(session, so_far->query),
                                                    verdict != SC_VERDICT_CHANGED);
        decide(so_far, SC_STEP_RUN);
    }
}

/* Whether the claim is still for this statement, now that it has been planned again. */
static bool keeps_claim(const progress *so_far)
{
    sc_work *work = &so_far->session->work;
    sc_tables clocks = {0};
    list_clocks(work, &clocks);
    sc_hits_identify(so_far->session, so_far->query);
    bool is_same = sc_text_equal(sc_buffer_text(&work->identity), sc_buffer_text(&work->lookup.identity)) &&
                   sc_text_equal(sc_buffer_text(&clocks), sc_buffer_text(&work->lookup.basis.clocks));
    sc_buffer_free(&clocks);
    return is_same;
}

/* STEP_PREPARE_RUN if it is not to be cached. */
static step next_step_to_cache(progress *so_far)
{
    sc_session *session = so_far->session;
    const sc_query *query = so_far->query;
    const sc_state *state = &session->state;
    if (so_far->is_declined || sc_eligibility_rules_out(session, query)) {
        decline(so_far, NULL);
        return STEP_PREPARE_RUN;
    }
    /* The reply to a PREPARE holds no rows, and a question of ours would reset FOUND_ROWS(). */
    bool needs_instance =
        may_ask_database(so_far) && !(query->describes ? state->instance != 0 : so_far->has_recent_instance);
    if (needs_instance && !so_far->has_sought_instance) {
        return STEP_FIND_INSTANCE;
    }
    const char *obstacle =
        needs_instance ? "the database did not say which server it is" : sc_instances_obstacle(session);
    if (obstacle != NULL) {
        decline(so_far, obstacle);
        return STEP_PREPARE_RUN;
    }
    so_far->is_admitted =
        so_far->is_admitted || query->memos.count > 0 ||
        sc_admission_admit(&session->engine->admission, sc_work_shape(&session->work),
                           sc_hits_text(session, query), query->parameters, session->work.started);
    if (!so_far->is_admitted) {
        decline(so_far, "queries of this shape keep missing, so only a few are tried for now");
        return STEP_PREPARE_RUN;
    }
    if (so_far->is_claimed && !keeps_claim(so_far)) {
        sc_lookup_abandon(&session->work.lookup);
        so_far->is_claimed = false;
    }
    bool lacks_level = sc_snapshot_applies(state) && sc_state_isolation(state) == SC_ISOLATION_UNKNOWN;
    bool needs_probe = !state->probed && (so_far->is_claimed || lacks_level);
    if (state->opaque || ((needs_probe || !state->has_profile) && may_ask_database(so_far))) {
        if (may_probe(so_far)) {
            return state->opaque ? STEP_PROBE_THOROUGHLY : needs_probe ? STEP_PROBE : STEP_FIND_PROFILE;
        }
        decline(so_far, "the connection's settings could not be read");
        return STEP_PREPARE_RUN;
    }
    return so_far->is_claimed ? STEP_PREPARE_FILL : STEP_LOOK_UP;
}

static step next_step(progress *so_far)
{
    sc_session *session = so_far->session;
    sc_work *work = &session->work;
    const struct sc_effects *effects = &work->plan.effects;
    bool has_servers = sc_engine_has_servers(session->engine);
    if (has_servers && lacks_instance(so_far)) {
        return STEP_FIND_INSTANCE;
    }
    if (has_servers && lacks_schema(so_far)) {
        return STEP_PROBE;
    }
    if (work->consultation.lacking.length > 0 && has_servers && so_far->fetches < SC_MOST_FETCHES) {
        return STEP_FETCH_RECORDS;
    }
    if (sc_loading_fears_view(session) && !so_far->asked_about_views && !so_far->load_failed &&
        may_probe(so_far)) {
        return session->state.probed ? STEP_RULE_OUT_VIEWS : STEP_PROBE;
    }
    step next = next_step_to_cache(so_far);
    if (next != STEP_PREPARE_RUN || !has_servers || work->describes) {
        return next;
    }
    if (effects->writes) {
        sc_analysis_narrow(session, so_far->query);
    }
    bool needs_dialect =
        effects->dialect_matters || (effects->writes && sc_narrowing_needs_dialect(work->narrowing));
    return needs_dialect && !session->state.probed && may_probe(so_far) ? STEP_PROBE : STEP_PREPARE_RUN;
}

sc_step sc_loop_run(sc_session *session, const sc_query *query, sc_answer *answer)
{
    progress so_far = {.session = session,
                       .query = query,
                       .answer = answer,
                       .has_recent_instance = sc_instances_recall(session, session->work.started),
                       .load_failed = session->load_failed_at != 0 &&
                                      session->work.started - session->load_failed_at < LOAD_RETRY_TIME};
    while (!so_far.is_decided) {
        if (!so_far.is_planned) {
            plan(&so_far);
        }
        switch (next_step(&so_far)) {
        case STEP_FIND_INSTANCE:
            find_instance(&so_far);
            break;
        case STEP_FIND_PROFILE:
            conclude_probe(&so_far, sc_profiles_find(session, query->ttl));
            break;
        case STEP_PROBE:
            conclude_probe(&so_far, sc_profiles_confirm(session));
            break;
        case STEP_PROBE_THOROUGHLY:
            conclude_probe(&so_far, (session->state.was_asked || sc_profiles_ask(session)) &&
                                        sc_probe_variables(&session->state, &session->database));
            break;
        case STEP_FETCH_RECORDS:
            fetch_records(&so_far);
            break;
        case STEP_RULE_OUT_VIEWS:
            rule_out_views(&so_far);
            break;
        case STEP_LOOK_UP:
            look_up(&so_far);
            break;
        case STEP_PREPARE_FILL:
            prepare_fill(&so_far);
            break;
        case STEP_PREPARE_RUN:
            prepare_run(&so_far);
            break;
        }
    }
    sc_consultation_end(&session->work.consultation);
    return so_far.decision;
}
