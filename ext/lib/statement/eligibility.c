#include "lib/statement/eligibility.h"

#include "lib/link/transaction.h"
#include "lib/statement/snapshot.h"

enum {
    MOST_TABLES = 256,
    LONGEST_IDENTITY = 256 * 1024,
};

static sc_reason judge_profile(const sc_profile *profile)
{
    return sc_dialect_is_too_old(&profile->dialect)              ? SC_REASON_OLD_SERVER
           : profile->isolation == SC_ISOLATION_READ_UNCOMMITTED ? SC_REASON_READ_UNCOMMITTED
           : profile->auto_is_null                               ? SC_REASON_AUTO_IS_NULL
                                                                 : SC_REASON_NONE;
}

sc_reason sc_eligibility_of_link(const sc_link *link, bool caches_transactions)
{
    bool is_transactional = sc_link_is_transactional(link);
    if (is_transactional && !caches_transactions) {
        return sc_link_in_transaction(link) ? SC_REASON_IN_TRANSACTION : SC_REASON_AUTOCOMMIT_OFF;
    }
    sc_reason unfit = link->knowledge != SC_PROFILE_UNKNOWN ? judge_profile(&link->profile) : SC_REASON_NONE;
    return sc_link_is_unsure(link)                                           ? SC_REASON_MAYBE_IN_TRANSACTION
           : link->in_xa                                                     ? SC_REASON_XA
           : link->locks != SC_LOCKS_NONE                                    ? SC_REASON_LOCK_TABLES
           : link->next_transaction != SC_NEXT_AS_USUAL && !is_transactional ? SC_REASON_SET_TRANSACTION
           : unfit != SC_REASON_NONE                                         ? unfit
           : link->lost == SC_UNSEEN_SETTINGS                                ? SC_REASON_UNKNOWN_VARIABLES
           : link->lost == SC_UNSEEN_TEMPORARIES                             ? SC_REASON_UNKNOWN_TEMPORARIES
                                                                             : SC_REASON_NONE;
}

/* A level that is unknown may still be asked for. */
static sc_reason judge_level(const sc_planner *planner)
{
    const sc_link *link = planner->link;
    sc_isolation level = sc_levels_present(&link->levels);
    return level == SC_ISOLATION_READ_UNCOMMITTED                               ? SC_REASON_READ_UNCOMMITTED
           : level == SC_ISOLATION_SERIALIZABLE                                 ? SC_REASON_SERIALIZABLE
           : level == SC_ISOLATION_UNKNOWN && link->knowledge >= SC_PROFILE_OWN ? SC_REASON_UNKNOWN_ISOLATION
           : level == SC_ISOLATION_REPEATABLE_READ ? sc_snapshot_obstacle(planner)
                                                   : SC_REASON_NONE;
}

sc_reason sc_eligibility_of_query(const sc_planner *planner)
{
    const sc_settings *settings = &planner->engine->settings;
    const sc_query *query = planner->query;
    if (sc_engine_obstacle(planner->engine) != SC_REASON_NONE) {
        return sc_engine_obstacle(planner->engine);
    }
    if (query->refusal != SC_REASON_NONE) {
        return query->refusal;
    }
    if (query->sql.length + query->parameters.length > LONGEST_IDENTITY) {
        return SC_REASON_TOO_LONG;
    }
    if (query->preparation != NULL && query->preparation->is_unknown) {
        return SC_REASON_UNKNOWN_PREPARATION;
    }
    if (planner->postponed->length > 0 && settings->caches_transactions) {
        return SC_REASON_OWN_CHANGE;
    }
    sc_reason reason = sc_eligibility_of_link(planner->link, settings->caches_transactions);
    return reason == SC_REASON_NONE && sc_link_is_transactional(planner->link) ? judge_level(planner)
                                                                               : reason;
}

static sc_reason judge_kind(const sc_planner *planner)
{
    const sc_plan *plan = &planner->plan;
    sc_statement_kind kind = plan->statement.kind;
    return planner->link->instance & SC_INSTANCE_FOREIGN                 ? SC_REASON_FOREIGN_SERVER
           : plan->effects.several                                       ? SC_REASON_SEVERAL
           : kind == SC_STATEMENT_READ                                   ? sc_eligibility_of_query(planner)
           : kind == SC_STATEMENT_WRITE || kind == SC_STATEMENT_TRUNCATE ? SC_REASON_WRITE
           : plan->effects.changes_definitions                           ? SC_REASON_DDL
                                                                         : SC_REASON_NOT_SELECT;
}

static sc_reason judge_reads(const sc_planner *planner)
{
    const sc_link *link = planner->link;
    const sc_query *query = planner->query;
    const sc_footprint *footprint = &planner->plan.footprint;
    /* A SET that was not followed may have stopped the connection's clock. */
    if (footprint->uses_present_time && (query->now_ttl == 0 || link->is_atypical)) {
        return SC_REASON_PRESENT_TIME;
    }
    if (planner->plan.statement.shows_definitions) {
        bool sees_plain_catalog = !sc_link_is_transactional(link) && link->temporaries.possible.count == 0;
        return sees_plain_catalog ? SC_REASON_NONE : SC_REASON_SHOWS_DEFINITIONS;
    }
    /* Such as SELECT 1. Work worth caching that needs no table, a recursive WITH for one, has parentheses. */
    if (footprint->reads.length == 0 && !query->describes &&
        memchr(query->sql.data, '(', query->sql.length) == NULL) {
        return SC_REASON_PING;
    }
    return sc_tables_count(sc_buffer_text(&footprint->reads)) > MOST_TABLES ? SC_REASON_TOO_MANY_TABLES
                                                                            : SC_REASON_NONE;
}

static void blame_footprint(const sc_footprint *footprint, sc_reason reason, sc_report *report)
{
    sc_report_explain(report, reason, footprint->reason.message);
    sc_report_reclassify(report, footprint->is_of_old_server ? SC_REASON_OLD_SERVER
                                 : footprint->lacks_grant    ? SC_REASON_LACKS_GRANT
                                                             : reason);
}

bool sc_eligibility_rules_out(const sc_planner *planner, sc_report *report)
{
    const sc_link *link = planner->link;
    const sc_plan *plan = &planner->plan;
    /* The reply to preparing this never changes. It is stored with no probe, which would reset the count. */
    bool is_static = planner->describes && plan->effects.diagnostics == SC_DIAGNOSTICS_ONLY_FOUND_ROWS &&
                     link->unseen == SC_UNSEEN_NOTHING &&
                     (link->knowledge >= SC_PROFILE_OWN || !plan->effects.dialect_matters);
    sc_reason reason;
    sc_text excluded;
    if (plan->footprint.writes_unknown && plan->effects.writes_unknown) {
        blame_footprint(&plan->footprint, SC_REASON_WRITES_UNKNOWN, report);
    } else if ((reason = judge_kind(planner)) != SC_REASON_NONE) {
        sc_report_explain(report, reason, planner->engine->settings.fault);
    } else if (plan->statement.uncacheable != NULL && !is_static) {
        sc_report_explain(report, SC_REASON_UNCACHEABLE, plan->statement.uncacheable);
    } else if (plan->footprint.uncacheable) {
        blame_footprint(&plan->footprint, SC_REASON_UNCACHEABLE, report);
    } else if ((reason = judge_reads(planner)) != SC_REASON_NONE) {
        report->reason = reason;
    } else if ((excluded = sc_engine_find_excluded(planner->engine, sc_buffer_text(&plan->footprint.reads)))
                   .length > 0) {
        sc_report_explain(report, SC_REASON_EXCLUDED, excluded.data);
    } else {
        return false;
    }
    return true;
}

sc_reason sc_eligibility_of_result(const sc_planner *planner, const sc_ending *ending, size_t ill_formed)
{
    const sc_statement *statement = &planner->plan.statement;
    const sc_dialect *dialect = &planner->link->profile.dialect;
    bool warns =
        statement->counts_found_rows && !dialect->mariadb && dialect->version >= SC_FIRST_MYSQL_THAT_WARNS;
    if (sc_ending_failed(ending)) {
        return SC_REASON_FAILED;
    }
    if (ending->warnings > (warns ? 1 : 0) + ill_formed && !planner->describes) {
        return SC_REASON_WARNINGS;
    }
    if (ending->result.data == NULL || ending->kind == SC_ENDING_MORE) {
        return ending->unrecorded != SC_REASON_NONE ? ending->unrecorded : SC_REASON_NOT_READ_WHOLE;
    }
    /* Installers ask this way whether a table is there yet, and often have the mysql shell make it. */
    if (statement->shows_definitions && ending->rows == 0 && !planner->describes) {
        return SC_REASON_SHOWS_NOTHING;
    }
    return sc_engine_has_servers(planner->engine)
               ? sc_eligibility_of_link(planner->link, planner->engine->settings.caches_transactions)
               : SC_REASON_NO_SERVERS;
}
