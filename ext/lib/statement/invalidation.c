#include "lib/statement/invalidation.h"

#include "lib/catalog/spelling.h"
#include "lib/link/diagnostics.h"
#include "lib/link/transaction.h"
#include "lib/statement/instances.h"
#include "lib/statement/planner.h"

/* Adds the clocks that a read of the name depends on. */
static sc_name_status add_clocks(sc_engine *engine, sc_link *link, sc_text quoted_name, sc_tables *clocks)
{
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT 1 FROM %.*s", SC_TEXT_ARGUMENTS(quoted_name));
    sc_planner planner = sc_planner_of_unsent(engine, link, sc_buffer_text(&sql));
    const sc_footprint *footprint = &planner.plan.footprint;
    sc_tables_add_all(clocks, sc_buffer_text(&footprint->reads));
    if (footprint->views.length > 0 && (footprint->lacks_grant || footprint->writes_unknown)) {
        sc_tables_add_name(clocks, SC_CLOCK_EVERYTHING); /* some of its base tables may be hidden */
    }
    sc_name_status status = footprint->reads.length > 0 || footprint->views.length > 0 ? SC_NAME_FOUND
                            : planner.records.absent.length > 0                        ? SC_NAME_UNSURE
                                                                                       : SC_NAME_MISSING;
    sc_planner_free(&planner);
    sc_buffer_free(&sql);
    return status;
}

/* Clocks know no letter case, so any will do in a name. */
static sc_name_status ask(sc_engine *engine, sc_link *link, sc_table_name name, sc_tables *clocks)
{
    if (!sc_instances_find(engine, link)) {
        return SC_NAME_UNSURE;
    }
    if (link->instance & SC_INSTANCE_FOREIGN) {
        return SC_NAME_NOT_ASKED;
    }
    if (link->knowledge == SC_PROFILE_UNKNOWN &&
        !sc_profiles_find(&engine->profiles, link, sc_engine_now(engine), 0)) {
        return SC_NAME_UNSURE;
    }
    sc_buffer names = {0};
    sc_append_quoted_name(&names, name.schema, name.table);
    sc_name_status status = add_clocks(engine, link, sc_buffer_text(&names), clocks);
    sc_buffer_clear(&names);
    if (status == SC_NAME_MISSING && !sc_spelling_find(&link->database, name.schema, name.table, &names)) {
        status = SC_NAME_UNSURE;
    }
    for (sc_reader reader = {.rest = sc_buffer_text(&names)}; reader.rest.length > 0;
         status = SC_NAME_FOUND) {
        add_clocks(engine, link, sc_reader_field(&reader), clocks);
    }
    sc_buffer_free(&names);
    return status;
}

static bool is_free(const sc_engine *engine, const sc_session_state *session)
{
    return sc_engine_may_borrow(engine, session) && sc_link_is_idle(&session->link) &&
           sc_diagnostics_at_stake(&session->link) != SC_STAKE_IRREPLACEABLE;
}

sc_name_status sc_find_name(sc_engine *engine, sc_table_name name, sc_tables *clocks)
{
    sc_name_status best = SC_NAME_NOT_ASKED;
    sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        sc_name_status status = best < SC_NAME_FOUND && is_free(engine, session)
                                    ? ask(engine, &session->link, name, clocks)
                                : session->is_put_away ? SC_NAME_NOT_ASKED
                                                       : SC_NAME_UNSURE;
        best = status > best ? status : best;
    }
    return best;
}

/* False if the name is known to be no table or view. */
static bool add_name(sc_engine *engine, sc_table_name name, sc_tables *clocks)
{
    sc_tables_add(clocks, name.schema, name.table);
    sc_tables_add_view(clocks, name.schema, name.table);
    bool is_missing = sc_find_name(engine, name, clocks) == SC_NAME_MISSING;
    if (is_missing) {
        sc_engine_log(engine,
                      "invalidate() was given %.*s.%.*s, but no open connection sees such a table or view",
                      SC_TEXT_ARGUMENTS(name.schema), SC_TEXT_ARGUMENTS(name.table));
    }
    return !is_missing;
}

bool sc_invalidate(sc_engine *engine, const sc_table_name *names, size_t count)
{
    sc_tables clocks = {0};
    bool all_exist = true;
    for (size_t i = 0; i < count && sc_engine_has_servers(engine); i++) {
        all_exist &= add_name(engine, names[i], &clocks);
    }
    bool is_confirmed = sc_engine_tick(engine, sc_buffer_text(&clocks));
    sc_buffer_free(&clocks);
    return is_confirmed && all_exist;
}
