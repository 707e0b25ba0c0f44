/* Decides whether a statement is cached, and takes it through the local tier and the cache servers. */
#include "lib/core/probe.h"
#include "lib/core/session_private.h"

enum {
    MOST_ROUNDS = 4,
    MOST_TABLES = 256,
    LONGEST_IDENTITY = 256 * 1024,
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

static void identify(sc_session *session, const sc_query *query, sc_buffer *identity)
{
    const sc_digest *context = sc_state_context(&session->state);
    const sc_preparation *preparation = query->preparation;
    bool prepared_otherwise =
        preparation != NULL && memcmp(&preparation->context, context, sizeof(*context)) != 0;
    char form[] = {query->format, (char)(query->describes | prepared_otherwise << 1)};
    identity->length = 0;
    sc_buffer_append(identity, context, sizeof(*context));
    sc_buffer_append(identity, form, sizeof(form));
    if (prepared_otherwise) {
        sc_buffer_append(identity, &preparation->context, sizeof(preparation->context));
    }
    sc_buffer_put_field(identity, query->sql);
    sc_buffer_append_text(identity, query->parameters);
}

/* What rules out caching before the SQL is looked at; NULL if nothing does. */
static const char *outer_obstacle(const sc_session *session, const sc_query *query)
{
    if (session->engine->readings == NULL) {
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
    return sc_state_obstacle(&session->state);
}

static bool lacks_follower(const sc_engine *engine)
{
    return engine->settings.require_follower && !sc_readings_followed(engine->readings);
}

static void serve(sc_session *session, const sc_query *query, const sc_local_item *item, const char *reason)
{
    sc_engine *engine = session->engine;
    sc_shapes_note_hit(&engine->shapes, item->shape);
    if (query->describes) {
        return;
    }
    sc_diagnostics_fall_behind(session, item->entry.found_rows);
    sc_report *report = &engine->last;
    report->outcome = SC_OUTCOME_HIT;
    report->reason = reason;
    report->node = item->node;
    sc_buffer_assign(&report->clocks, item->entry.clocks);
}

bool sc_reads_recall(sc_session *session, const sc_query *query, sc_answer *answer)
{
    sc_engine *engine = session->engine;
    const sc_state *state = &session->state;
    if (outer_obstacle(session, query) != NULL || state->opaque || state->probe_is_due) {
        return false;
    }
    identify(session, query, &engine->identity);
    sc_local_entry *local = sc_local_find(engine->local, sc_buffer_text(&engine->identity));
    if (local == NULL) {
        return false;
    }
    const sc_local_item *item = sc_local_item_of(local);
    const sc_entry *entry = &item->entry;
    sc_moment now = session->started;
    bool valid = now < entry->expires && sc_entry_is_within(entry, query->ttl, now);
    bool excused = valid && sc_entry_may_be_stale(entry, query->max_stale, now);
    if (valid && !excused) {
        if (!sc_readings_take(engine->readings, entry->clocks, NULL, &engine->stamp) ||
            lacks_follower(engine)) {
            return false;
        }
        valid = sc_stamp_holds(entry->stamp, sc_buffer_text(&engine->stamp));
    }
    if (!valid) {
        sc_local_drop(local);
        return false;
    }
    *answer = (sc_answer){.result = entry->result, .local = local};
    engine->totals.local_hits += !query->describes;
    serve(session, query, item, excused ? "from the local tier, within maxStale" : "from the local tier");
    return true;
}

static const char *kind_obstacle(const sc_plan *plan)
{
    if (plan->several) {
        return "several statements at once";
    }
    switch (plan->kind) {
    case SC_STATEMENT_READ:
        return NULL;
    case SC_STATEMENT_WRITE:
    case SC_STATEMENT_TRUNCATE:
        return "a write";
    default:
        return plan->changes_catalog ? "DDL, which invalidates everything" : "not a SELECT";
    }
}

/* Puts the reason in the report if the planned statement must not be cached. */
static bool is_ruled_out(sc_session *session, const sc_query *query)
{
    const sc_engine *engine = session->engine;
    const sc_footprint *footprint = &engine->footprint;
    sc_report *report = &session->report;
    bool is_static = query->describes && session->plan.diagnostics == SC_DIAGNOSTICS_ONLY_FOUND_ROWS;
    report->outcome = SC_OUTCOME_BYPASS;
    report->reason = NULL;
    if (footprint->writes_unknown && session->plan.writes_unknown) {
        SC_ERROR_SET(&report->detail, "%.220s, so it invalidates everything", footprint->reason.message);
        return true;
    }
    report->reason = kind_obstacle(&session->plan);
    report->reason = report->reason != NULL ? report->reason : outer_obstacle(session, query);
    report->reason = report->reason != NULL || is_static ? report->reason : engine->statement.uncacheable;
    if (report->reason != NULL) {
        return true;
    }
    sc_text reads = sc_buffer_text(&footprint->reads);
    sc_text excluded = sc_engine_find_excluded(engine, reads);
    if (footprint->uncacheable) {
        report->detail = footprint->reason;
    } else if (excluded.length > 0) {
        SC_ERROR_SET(&report->detail, "%.*s is in selectcache.exclude_tables", SC_TEXT_ARGUMENTS(excluded));
    } else if (sc_tables_count(reads) > MOST_TABLES) {
        report->reason = "it reads more than 256 tables";
    } else {
        return false;
    }
    return true;
}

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
        if (sc_probe(&session->state, &session->database)) {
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
    if (session->state.probed) {
        return ROUND_FILL;
    }
    if (!sc_probe(&session->state, &session->database)) {
        sc_lookup_abandon(engine, &session->lookup);
        return bypass(session, "the connection's settings could not be read");
    }
    const char *reason = session->report.reason;
    sc_plan_make(session, query);
    identify(session, query, &engine->identity);
    list_clocks(engine, query, &engine->encoded);
    if (is_ruled_out(session, query) ||
        !sc_text_equal(sc_buffer_text(&engine->identity), sc_buffer_text(&session->lookup.identity)) ||
        !sc_text_equal(sc_buffer_text(&engine->encoded), sc_buffer_text(&session->lookup.clocks))) {
        sc_lookup_abandon(engine, &session->lookup);
        return ROUND_AGAIN;
    }
    session->report.outcome = SC_OUTCOME_MISS;
    session->report.reason = reason;
    return ROUND_FILL;
}

static round_result take(sc_session *session, const sc_query *query, const sc_entry *entry,
                         const char *reason, sc_answer *answer)
{
    sc_local_item item = {*entry, session->plan.shape, session->lookup.lease.node};
    sc_local_keep(session->engine->local, &item);
    *answer = (sc_answer){.result = entry->result};
    serve(session, query, &item, reason);
    return ROUND_HIT;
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
    identify(session, query, &lookup->identity);
    list_clocks(engine, query, &lookup->clocks);
    lookup->ttl = query->ttl;
    lookup->max_stale = query->max_stale;

    sc_entry entry;
    sc_lookup_status found = sc_lookup_find(engine, lookup, &entry);
    sc_catalogs_compare(&engine->catalogs, sc_buffer_text(&lookup->stamp));
    if (found == SC_LOOKUP_NO_CLOCKS) {
        return bypass(session, "no clock server answered");
    }
    if (lacks_follower(engine)) {
        return bypass(session, NO_FOLLOWER);
    }
    if (found == SC_LOOKUP_FOUND) {
        return take(session, query, &entry, "from a cache server", answer);
    }
    if (catalogs_moved(session)) {
        return ROUND_AGAIN;
    }
    sc_lookup_status claimed = sc_lookup_claim(engine, lookup, &entry);
    if (claimed == SC_LOOKUP_FOUND) {
        return take(session, query, &entry, "from a cache server, after waiting for another process", answer);
    }
    if (claimed == SC_LOOKUP_IN_DOUBT) {
        return bypass(session, "a recent write to its tables has an unknown outcome");
    }
    session->report.outcome = SC_OUTCOME_MISS;
    session->report.reason = miss_reasons[found];
    session->report.node = lookup->lease.node;
    return confirm_fill(session, query);
}

static round_result try_once(sc_session *session, const sc_query *query, bool *admitted, sc_answer *answer)
{
    sc_plan_make(session, query);
    if (is_ruled_out(session, query)) {
        return confirm_bypass(session, query);
    }
    if (session->state.temporaries.possible.count > 0 && sc_reads_recall(session, query, answer)) {
        return ROUND_HIT;
    }
    *admitted = *admitted || sc_shapes_admit(&session->engine->shapes, session->plan.shape, session->started);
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
