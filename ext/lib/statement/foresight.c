#include "lib/statement/foresight.h"

#include "lib/statement/eligibility.h"
#include "lib/statement/instances.h"

bool sc_foresee(sc_engine *engine, sc_link *link, sc_text sql, sc_foreseen *found)
{
    *found = (sc_foreseen){0};
    sc_reason obstacle =
        sc_instances_find(engine, link) && sc_profiles_confirm(&engine->profiles, link, sc_engine_now(engine))
            ? sc_eligibility_of_link(link, engine->settings.caches_transactions)
            : SC_REASON_UNKNOWN_SETTINGS;
    obstacle = obstacle != SC_REASON_NONE ? obstacle : sc_instances_obstacle(engine, link);
    if (obstacle != SC_REASON_NONE) {
        SC_ERROR_SET(&found->cause, "%s", sc_reason_text(obstacle));
        return false;
    }
    sc_planner planner = sc_planner_of_unsent(engine, link, sql);
    const sc_footprint *footprint = &planner.plan.footprint;
    bool is_read = planner.plan.statement.kind == SC_STATEMENT_READ;
    bool is_fine = !footprint->writes_unknown && !(is_read && footprint->uncacheable);
    found->cause = footprint->reason;
    found->lacks_grant = footprint->lacks_grant;
    if (found->lacks_grant) {
        SC_ERROR_SET(&found->hidden_schema, "%.*s", SC_TEXT_ARGUMENTS(footprint->hidden_schema));
    }
    sc_planner_free(&planner);
    return is_fine;
}
