/* Takes a statement that the local tier could not answer to a hit, a fill or a bypass. It plans again
 * whenever a step shows that the plan rested on an old catalog or on wrong guesses about the connection. */
#include "lib/connection/probe.h"
#include "lib/session/session_private.h"

enum {
    MOST_ROUNDS = 4,
};

/* A read that bypasses the cache still needs a catalog, since a view may call a function that writes. */
#define UNCHECKED_CATALOG_TIME SC_SECOND

#define NO_FOLLOWER "selectcache.require_follower is on and no follower is up to date"

typedef enum {
    ROUND_HIT,
    ROUND_FILL,
    ROUND_RUN,
    ROUND_AGAIN, /* what the plan rests on has changed */
} round_result;

static void list_clocks(const sc_engine *engine, const sc_query *query, sc_tables *clocks)
{
    sc_buffer_clear(clocks);
    sc_tables_add_name(clocks, SC_CLOCK_CATALOG);
    sc_tables_add_name(clocks, SC_CLOCK_EVERYTHING);
    if (!query->describes) {
        sc_buffer_append_text(clocks, sc_buffer_text(&engine->footprint.reads));
    }
}

static round_result bypass(sc_session *session, const char *reason)
{
    session->report.outcome = SC_OUTCOME_BYPASS;
    session->report.reason = reason;
    return ROUND_RUN;
}

static bool catalogs_moved(const sc_session *session)
{
    return session->plan.uses_catalog && session->plan.generation != session->engine->catalogs.generation;
}

/* A statement that is not cached must still be understood, for the sake of what it writes. */
static round_result confirm_bypass(sc_session *session, const sc_query *query)
{
    sc_engine *engine = session->engine;
    sc_plan *plan = &session->plan;
    if (query->describes || engine->readings == NULL) {
        return ROUND_RUN;
    }
    if (plan->needs_probe) {
        if (plan->diagnostics == SC_DIAGNOSTICS_NONE && sc_probe(&session->state, &session->database)) {
            return ROUND_AGAIN;
        }
        plan->writes_unknown = true;
    }
    bool overdue = engine->footprint.through_view ||
                   session->started - engine->catalogs.checked > UNCHECKED_CATALOG_TIME;
    if (plan->uses_catalog && overdue && !plan->writes_unknown && engine->footprint.writes.length == 0) {
        sc_catalogs_check(engine);
    }
    return catalogs_moved(session) ? ROUND_AGAIN : ROUND_RUN;
}

/* A look-up may rest on an assumed dialect, since only an entry that was stored rightly can match. A fill may
 * not. */
static round_result confirm_fill(sc_session *session, const sc_query *query)
{
    sc_engine *engine = session->engine;
    if (session->state.probed || session->plan.diagnostics != SC_DIAGNOSTICS_NONE) {
        return ROUND_FILL;
    }
    if (!sc_probe(&session->state, &session->database)) {
        sc_lookup_abandon(engine, &session->lookup);
        return bypass(session, "the connection's settings could not be read");
    }
    const char *reason = session->report.reason;
    sc_plan_make(session, query);
    sc_hits_identify(session, query, &engine->identity);
    list_clocks(engine, query, &engine->encoded);
    if (sc_eligibility_rules_out(session, query) ||
        !sc_text_equal(sc_buffer_text(&engine->identity), sc_buffer_text(&session->lookup.identity)) ||
        !sc_text_equal(sc_buffer_text(&engine->encoded), sc_buffer_text(&session->lookup.clocks))) {
        sc_lookup_abandon(engine, &session->lookup);
        return ROUND_AGAIN;
    }
    session->report.outcome = SC_OUTCOME_MISS;
    session->report.reason = reason;
    return ROUND_FILL;
}

static round_result look_up(sc_session *session, const sc_query *query, sc_answer *answer)
{
    static const char *const miss_reasons[] = {
        [SC_LOOKUP_ABSENT] = "not in the cache",
        [SC_LOOKUP_OUTDATED] = "the entry was invalidated",
        [SC_LOOKUP_NO_SERVER] = "its cache server is down",
    };
    sc_engine *engine = session->engine;
    sc_lookup *lookup = &session->lookup;
    sc_hits_identify(session, query, &lookup->identity);
    list_clocks(engine, query, &lookup->clocks);
    lookup->ttl = query->ttl;
    lookup->max_stale = query->max_stale;

    sc_entry entry;
    sc_lookup_status found = sc_lookup_find(engine, lookup, &entry);
    sc_catalogs_compare(&engine->catalogs, sc_buffer_text(&lookup->stamp));
    if (found == SC_LOOKUP_NO_CLOCKS) {
        return bypass(session, "no clock server answered");
    }
    if (sc_readings_lack_follower(engine->readings)) {
        return bypass(session, NO_FOLLOWER);
    }
    if (found == SC_LOOKUP_FOUND) {
        sc_hits_take(session, query, &entry, "from a cache server", answer);
        return ROUND_HIT;
    }
    if (catalogs_moved(session)) {
        return ROUND_AGAIN;
    }
    sc_lookup_status claimed = sc_lookup_claim(engine, lookup, &entry);
    if (claimed == SC_LOOKUP_FOUND) {
        sc_hits_take(session, query, &entry, "from a cache server, after waiting for another process",
                     answer);
        return ROUND_HIT;
    }
    if (claimed == SC_LOOKUP_IN_DOUBT) {
        return bypass(session, "a recent write to its tables has an unknown outcome");
    }
    session->report.outcome = SC_OUTCOME_MISS;
    session->report.reason = miss_reasons[found];
    session->report.node = lookup->lease.node;
    session->entry_was_absent = found == SC_LOOKUP_ABSENT;
    return confirm_fill(session, query);
}

static round_result try_once(sc_session *session, const sc_query *query, bool *admitted, sc_answer *answer)
{
    sc_plan_make(session, query);
    if (sc_eligibility_rules_out(session, query)) {
        return confirm_bypass(session, query);
    }
    if (session->state.temporaries.possible.count > 0 && sc_hits_recall(session, query, answer)) {
        return ROUND_HIT;
    }
    *admitted = *admitted || sc_admission_admit(&session->engine->admission, session->plan.shape, query->sql,
                                                query->parameters, session->started);
    round_result result = ROUND_RUN;
    if (!*admitted) {
        bypass(session, "queries of this shape keep missing, so only a few are tried for now");
    } else if (!session->state.opaque) {
        result = look_up(session, query, answer);
    } else if (sc_probe_thoroughly(&session->state, &session->database)) {
        return ROUND_AGAIN;
    } else {
        bypass(session, "the connection's settings could not be read");
    }
    return result == ROUND_RUN ? confirm_bypass(session, query) : result;
}

sc_step sc_reads_begin(sc_session *session, const sc_query *query, sc_answer *answer)
{
    bool admitted = false;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        round_result result = try_once(session, query, &admitted, answer);
        if (result != ROUND_AGAIN) {
            return result == ROUND_HIT ? SC_STEP_HIT : result == ROUND_FILL ? SC_STEP_FILL : SC_STEP_RUN;
        }
    }
    sc_plan_make(session, query);
    bypass(session, "the catalog keeps changing");
    return SC_STEP_RUN;
}
