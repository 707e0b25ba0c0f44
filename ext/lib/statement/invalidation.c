#include "lib/statement/invalidation.h"

#include "lib/base/reader.h"
#include "lib/catalog/spelling.h"
#include "lib/statement/instances.h"
#include "lib/statement/session_private.h"

/* In rising order of what they settle. */
typedef enum {
    NAME_NOT_ASKED,
    NAME_MISSING,
    NAME_UNSURE,
    NAME_FOUND,
} name_status;

static bool is_free(const sc_session *session)
{
    return sc_session_is_at_rest(session) && sc_state_is_idle(&session->state) &&
           !sc_session_has_deferred(session) && !sc_diagnostics_would_be_lost(session);
}

/* Adds the clocks that a read of the name depends on. */
static name_status add_clocks(sc_session *session, sc_text quoted_name, sc_tables *clocks)
{
    const sc_work *work = &session->work;
    const sc_footprint *footprint = &work->plan.footprint;
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT 1 FROM %.*s", SC_TEXT_ARGUMENTS(quoted_name));
    sc_fleet_plan_ahead(session, sc_buffer_text(&sql));
    sc_buffer_free(&sql);
    sc_tables_add_all(clocks, sc_buffer_text(&footprint->reads));
    if (footprint->views.length > 0 && (footprint->lacks_grant || footprint->writes_unknown)) {
        sc_tables_add_name(clocks, SC_CLOCK_EVERYTHING); /* some of its base tables may be hidden */
    }
    return footprint->reads.length > 0 || footprint->views.length > 0 ? NAME_FOUND
           : work->consultation.absent.length > 0                     ? NAME_UNSURE
                                                                      : NAME_MISSING;
}

/* Clocks know no letter case, so any will do in a name. */
static name_status ask(sc_session *session, sc_table_name name, sc_tables *clocks)
{
    session->work.started = sc_engine_now(session->engine);
    if (!sc_instances_recall(session, session->work.started) && !sc_instances_ask(session)) {
        return NAME_UNSURE;
    }
    if (session->state.instance & SC_INSTANCE_FOREIGN) {
        return NAME_NOT_ASKED;
    }
    if (!session->state.has_profile && !sc_profiles_find(session, 0)) {
        return NAME_UNSURE;
    }
    sc_buffer names = {0};
    sc_append_quoted_name(&names, name.schema, name.table);
    name_status status = add_clocks(session, sc_buffer_text(&names), clocks);
    sc_buffer_clear(&names);
    if (status == NAME_MISSING && !sc_spelling_find(&session->database, name.schema, name.table, &names)) {
        status = NAME_UNSURE;
    }
    for (sc_reader reader = {.rest = sc_buffer_text(&names)}; reader.rest.length > 0; status = NAME_FOUND) {
        add_clocks(session, sc_reader_field(&reader), clocks);
    }
    sc_buffer_free(&names);
    return status;
}

/* False if the name is known to be no table or view. */
static bool add_name(sc_engine *engine, sc_table_name name, sc_tables *clocks)
{
    sc_tables_add(clocks, name.schema, name.table);
    sc_tables_add_view(clocks, name.schema, name.table);
    name_status best = NAME_NOT_ASKED;
    sc_session *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        name_status status = best < NAME_FOUND && is_free(session) ? ask(session, name, clocks)
                             : session->is_put_away                ? NAME_NOT_ASKED
                                                                   : NAME_UNSURE;
        best = status > best ? status : best;
    }
    if (best == NAME_MISSING && engine->settings.log != NULL) {
        sc_error line;
        SC_ERROR_SET(&line,
                     "invalidate() was given %.*s.%.*s, but no open connection sees such a table or view",
                     SC_TEXT_ARGUMENTS(name.schema), SC_TEXT_ARGUMENTS(name.table));
        engine->settings.log(line.message);
    }
    return best != NAME_MISSING;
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
