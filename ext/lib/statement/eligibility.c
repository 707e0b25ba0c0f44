/* Which statements may be cached, and the reason for each that may not. */
#include "lib/statement/session_private.h"

enum {
    MOST_TABLES = 256,
    LONGEST_IDENTITY = 256 * 1024,
};

const char *sc_eligibility_obstacle(const sc_session *session, const sc_query *query)
{
    const sc_settings *settings = &session->engine->settings;
    if (settings->fault != NULL) {
        return settings->fault;
    }
    if (!sc_engine_has_servers(session->engine)) {
        return "selectcache.servers is empty";
    }
    if (query->refusal != NULL) {
        return query->refusal;
    }
    if (query->sql.length + query->parameters.length > LONGEST_IDENTITY) {
        return "the statement is longer than 256 KB";
    }
    if (query->preparation != NULL && query->preparation->opaque) {
        return "it was prepared under settings that are not known";
    }
    if (session->writes.postponed.length > 0 && settings->caches_transactions) {
        return SC_REASON_OWN_CHANGE;
    }
    const char *obstacle = sc_state_obstacle(&session->state, settings->caches_transactions);
    return obstacle != NULL ? obstacle : sc_snapshot_obstacle(&session->state);
}

static const char *kind_obstacle(const sc_plan *plan)
{
    if (plan->effects.several) {
        return "several statements at once";
    }
    switch (plan->statement.kind) {
    case SC_STATEMENT_READ:
        return NULL;
    case SC_STATEMENT_WRITE:
    case SC_STATEMENT_TRUNCATE:
        return "a write";
    default:
        return plan->effects.changes_definitions ? "DDL" : "not a SELECT";
    }
}

/* Such as SELECT 1. Work worth caching that needs no table, a recursive WITH for one, has parentheses. */
static bool may_be_ping(const sc_query *query)
{
    return !query->describes && memchr(query->sql.data, '(', query->sql.length) == NULL;
}

static bool sees_plain_catalog(const sc_state *state)
{
    return !sc_snapshot_applies(state) && state->temporaries.possible.count == 0;
}

bool sc_eligibility_rules_out(sc_session *session, const sc_query *query)
{
    const sc_engine *engine = session->engine;
    const sc_plan *plan = &session->work.plan;
    const sc_footprint *footprint = &plan->footprint;
    sc_report *report = &session->work.report;
    /* The reply to preparing this never changes. It is stored with no probe, which would reset the count. */
    bool is_static = query->describes && plan->effects.diagnostics == SC_DIAGNOSTICS_ONLY_FOUND_ROWS &&
                     !session->state.opaque && (session->state.probed || !plan->effects.dialect_matters);
    const char *earlier_reason = report->reason;
    report->reason = NULL;
    if (footprint->writes_unknown && plan->effects.writes_unknown) {
        SC_ERROR_SET(&report->detail, "%.220s, so it invalidates everything", footprint->reason.message);
        return true;
    }
    report->reason = session->state.instance & SC_INSTANCE_FOREIGN ? "the server is neither MySQL nor MariaDB"
                                                                   : kind_obstacle(plan);
    report->reason = report->reason != NULL ? report->reason : sc_eligibility_obstacle(session, query);
    report->reason = report->reason != NULL || is_static ? report->reason : plan->statement.uncacheable;
    if (report->reason != NULL) {
        return true;
    }
    sc_text reads = sc_buffer_text(&footprint->reads);
    sc_text excluded = sc_engine_find_excluded(engine, reads);
    if (footprint->uncacheable) {
        report->detail = footprint->reason;
    } else if (footprint->uses_present_time && (query->now_ttl == 0 || session->state.is_singular)) {
        /* The second, since a SET that was not followed may have stopped the connection's clock. */
        report->reason = "it uses the present time";
    } else if (plan->statement.shows_definitions && !sees_plain_catalog(&session->state)) {
        report->reason = "it shows definitions, in a transaction or beside temporary tables";
    } else if (reads.length == 0 && may_be_ping(query) && !plan->statement.shows_definitions) {
        report->reason = "it reads no table, and may be a test of the connection";
    } else if (excluded.length > 0) {
        SC_ERROR_SET(&report->detail, "%.*s is in selectcache.exclude_tables", SC_TEXT_ARGUMENTS(excluded));
    } else if (sc_tables_count(reads) > MOST_TABLES) {
        report->reason = "it reads more than 256 tables";
    } else {
        report->reason = earlier_reason;
        return false;
    }
    return true;
}
