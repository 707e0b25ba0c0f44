/* A session's life, and what a door does with it between statements. */
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/link/deferred.h"
#include "lib/link/probe.h"
#include "lib/link/transaction.h"
#include "lib/sql/lexer.h"
#include "lib/statement/session_private.h"

static void report_own(void *context, const sc_link *link, sc_text sql, bool succeeded, sc_moment time)
{
    sc_engine *engine = context;
    engine->totals.database_trips++;
    if (succeeded && (engine->quickest_trip == 0 || time < engine->quickest_trip)) {
        engine->quickest_trip = time;
    }
    if (engine->observer != NULL) {
        sc_report report = {.outcome = SC_OUTCOME_OWN,
                            .reason = succeeded ? SC_REASON_OWN : SC_REASON_OWN_FAILED,
                            .time = time};
        sc_sql_shape(&link->profile.dialect, sql, &report.shape);
        engine->observer(&report);
        sc_buffer_free(&report.shape);
    }
}

static void count_trip(void *context)
{
    ((sc_engine *)context)->totals.database_trips++;
}

static void forget_replies(void *context, const sc_link *link)
{
    sc_replies_end_era(((sc_engine *)context)->board, link);
}

sc_session *sc_session_create(sc_engine *engine, const sc_origin *origin, sc_database database)
{
    sc_session *session = sc_allocate(sizeof(*session));
    sc_link *link = &session->state.link;
    sc_link_start(link, origin, sc_engine_secret(engine), database,
                  (sc_link_listener){report_own, count_trip, forget_replies, engine, engine->cluster.pool});
    session->state.writes = &session->writes;
    session->state.announcement = &session->writes.announcement;
    LIST_INSERT_HEAD(&engine->sessions, &session->state, siblings);
    session->engine = engine;
    session->planner =
        (sc_planner){engine, link, &session->writes.postponed, .before_snapshot = &session->snapshot.before};
    session->read = (sc_read){&session->planner, &session->snapshot, &session->writes, &session->report,
                              .lookup = {.cluster = &engine->cluster, .memory = engine->local}};
    return session;
}

void sc_session_destroy(sc_session *session)
{
    sc_session_end(session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
    sc_writes_close(&session->writes, session->engine, &session->state.link);
    LIST_REMOVE(&session->state, siblings);
    sc_link_free(&session->state.link);
    sc_snapshot_free(&session->snapshot);
    sc_planner_free(&session->planner);
    sc_read_free(&session->read);
    sc_buffer_free(&session->report.clocks);
    sc_buffer_free(&session->report.shape);
    if (session->engine->is_abandoned) {
        sc_engine_destroy(session->engine);
    }
    free(session);
}

sc_engine *sc_session_engine(sc_session *session)
{
    return session->engine;
}

sc_link *sc_session_link(sc_session *session)
{
    return &session->state.link;
}

void sc_session_observe(sc_session *session, uint16_t status)
{
    sc_link_observe(&session->state.link, status);
}

void sc_session_note_login(sc_session *session, sc_moment logged_in)
{
    sc_link_note_login(&session->state.link, logged_in);
}

bool sc_session_put_away(sc_session *session, bool is_put_away)
{
    bool was_put_away = session->state.is_put_away;
    session->state.is_put_away = is_put_away;
    return was_put_away;
}

const sc_dialect *sc_session_dialect(sc_session *session)
{
    sc_link *link = &session->state.link;
    return link->knowledge == SC_PROFILE_PROBED || sc_probe(link, NULL) ? &link->profile.dialect : NULL;
}

void sc_sessions_collect(sc_engine *engine)
{
    sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        sc_link *link = &session->link;
        if (session->is_running || link->process != getpid() || !sc_pool_may_sleep(engine->cluster.pool)) {
            continue;
        }
        if (link->connect == NULL && !session->is_put_away) {
            sc_link_catch_up(link, SC_FOR_ANY);
        } else {
            sc_link_collect(link);
        }
    }
}
