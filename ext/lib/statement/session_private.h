/* What the parts of a session share. session.c begins and ends a statement, and loop.c leads it through the
 * others. */
#ifndef SC_STATEMENT_SESSION_PRIVATE_H
#define SC_STATEMENT_SESSION_PRIVATE_H

#include "lib/analysis/narrow.h"
#include "lib/analysis/plan.h"
#include "lib/statement/diagnostics.h"
#include "lib/statement/engine.h"
#include "lib/statement/session.h"
#include "lib/statement/snapshot.h"
#include "lib/statement/verifying.h"
#include "lib/statement/writes.h"

#define SC_REASON_EXPIRED "the entry expired"
#define SC_REASON_OWN_CHANGE "its transaction may have changed what it reads"

enum {
    SC_MOST_FETCHES = 16, /* of records for one statement; each goes one view, trigger or key deeper */
};

struct sc_preparation {
    sc_digest context;
    bool opaque;
    bool presumes_schema; /* to be the login's, which init_connect may have changed */
    size_t schema_length;
    char schema[];
};

/* Whether there is a preparation, and it was made in another context than this one. */
static inline bool sc_prepared_otherwise(const sc_preparation *preparation, const sc_digest *context)
{
    return preparation != NULL && memcmp(&preparation->context, context, sizeof(*context)) != 0;
}

/* The statement under way. Its buffers are kept for the next. */
typedef struct {
    sc_moment started;
    bool is_running; /* on the database */
    bool describes;
    bool fills;
    sc_buffer identity;
    sc_buffer sql; /* kept for those that change the state */

    sc_plan plan;
    sc_consultation consultation;
    sc_narrowing *narrowing;

    sc_lookup lookup;
    bool entry_was_absent;
    uint64_t outdated_rows; /* a fingerprint of them, if the census's item says that it is a refill */
    const sc_codec *codec;
    sc_census_item counted;
    sc_expectation expected;
    sc_memos memos; /* held, while it runs */
    sc_report report;
} sc_work;

struct sc_session {
    sc_engine *engine;
    LIST_ENTRY(sc_session) siblings;
    sc_database door;
    bool (*connect)(void *link, bool is_optional); /* the origin's, until it has connected */
    sc_database database;                          /* the door's, with each statement shown to the observer */
    sc_state state;
    bool is_put_away;
    sc_digest outer_context; /* the state's, after the latest statement outside any memo */
    bool has_outer_context;
    sc_moment load_failed_at;
    sc_arrears arrears;
    sc_buffer
        count_table; /* the temporary one that restored a ROW_COUNT(), until a statement allows its DROP */
    sc_writes writes;
    sc_snapshot snapshot;
    sc_buffer deferred; /* a BEGIN that the database has yet to get */
    sc_work work;
};

/* The most seconds that the query's result may be kept. */
static inline uint32_t sc_query_ttl(const sc_session *session, const sc_query *query, bool uses_present_time)
{
    uint32_t ttl = uses_present_time && query->now_ttl < query->ttl ? query->now_ttl : query->ttl;
    uint32_t replica_ttl = session->engine->settings.replica_ttl;
    return (session->state.instance & SC_INSTANCE_REPLICA) && replica_ttl < ttl ? replica_ttl : ttl;
}

/* Statements that share it differ only in their values. */
static inline uint64_t sc_work_shape(const sc_work *work)
{
    return work->plan.statement.shape + work->describes;
}

/* The tables whose rows its entry depends on. */
static inline sc_text sc_work_tables(const sc_work *work)
{
    return work->describes ? SC_TEXT("") : sc_buffer_text(&work->plan.footprint.reads);
}

/* What the look-up found or stored, for the local tier. */
static inline sc_local_item sc_work_item(const sc_work *work)
{
    return (sc_local_item){.entry = work->lookup.entry,
                           .shape = sc_work_shape(work),
                           .node = work->lookup.lease.node,
                           .uses_present_time = work->plan.footprint.uses_present_time};
}

/* session.c: whether the cache may use the connection outside a statement of the application's. */
bool sc_session_is_at_rest(const sc_session *session);

/* loop.c: takes a statement that the local tier could not answer to a hit, a fill or a bypass. It leaves the
 * outcome of the last two in the work's report, and has announced what they may write. */
sc_step sc_loop_run(sc_session *session, const sc_query *query, sc_answer *answer);

/* fleet.c: between statements, on an idle connection: plans one that is not to run, by current records. */
void sc_fleet_plan_ahead(sc_session *session, sc_text sql);

/* analysis.c: gives the pure analysis what the session knows. No I/O. */
sc_text sc_analysis_schema(const sc_session *session, const sc_query *query); /* empty if it is not known */
void sc_analysis_plan(sc_session *session, const sc_query *query);
void sc_analysis_narrow(sc_session *session, const sc_query *query);
/* Sets the uses of the look-up's basis. `result` has NULL data until there is one. */
void sc_analysis_uses(sc_session *session, sc_text result);

/* eligibility.c: what rules out caching before the SQL is read, or NULL; and whether anything does once it is
 * planned, with the reason in the work's report. */
const char *sc_eligibility_obstacle(const sc_session *session, const sc_query *query);
bool sc_eligibility_rules_out(sc_session *session, const sc_query *query);

/* hits.c: a hit's report goes straight to the engine. */
typedef enum {
    SC_RECALL_HIT,
    SC_RECALL_MISS,    /* the cache servers may do better */
    SC_RECALL_REFUSED, /* no entry will do now; the work's report says why */
} sc_recall;
/* The part of the SQL that tells entries apart. */
sc_text sc_hits_text(sc_session *session, const sc_query *query);
void sc_hits_identify(sc_session *session, const sc_query *query);
sc_recall sc_hits_recall(sc_session *session, const sc_query *query, sc_answer *answer);
/* Serves the entry that the look-up found, unless this connection must not have it. */
bool sc_hits_take(sc_session *session, const sc_query *query, const char *reason, sc_answer *answer);

/* fills.c: the first is for a look-up that found an outdated entry, and the second and the last for any
 * statement that is sent to the database. */
void sc_fills_note_outdated(sc_session *session, const sc_query *query);
void sc_fills_begin(sc_session *session, const sc_query *query, const sc_answer *answer);
void sc_fills_end(sc_session *session, const sc_ending *ending);
void sc_fills_leave_memos(sc_session *session, const sc_ending *ending);

/* deferral.c: begins the transaction with another statement, which spares the deferred BEGIN. */
bool sc_deferral_replace(sc_session *session, sc_text sql);

/* following.c: what a statement does to the connection's state. */
bool sc_following_changes_state(const sc_plan *plan);
void sc_following_result(sc_session *session, const sc_ending *ending);
void sc_following_end(sc_session *session, const sc_ending *ending);

#endif
