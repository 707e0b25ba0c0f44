/* What the parts of a session share: session.c leads a statement through the others. */
#ifndef SC_SESSION_SESSION_PRIVATE_H
#define SC_SESSION_SESSION_PRIVATE_H

#include "lib/session/engine.h"
#include "lib/session/session.h"

struct sc_preparation {
    sc_digest context;
    bool opaque;
    size_t schema_length;
    char schema[];
};

/* Whether there is a preparation, and it was made in another context than this one. */
static inline bool sc_prepared_otherwise(const sc_preparation *preparation, const sc_digest *context)
{
    return preparation != NULL && memcmp(&preparation->context, context, sizeof(*context)) != 0;
}

/* What the SQL, which may be several statements, can do. Its tables are in the engine's footprint. */
typedef struct {
    sc_statement_kind kind; /* of the last statement */
    uint64_t shape;
    uint64_t generation; /* of the catalogs that it rests on */
    bool several;
    bool uses_catalog;
    bool needs_probe; /* it was read in a dialect that may be wrong */
    bool plain;       /* it commits nothing but itself */
    bool touches_data;
    bool writes_unknown;
    bool changes_catalog;
    bool obscures_settings;
    bool obscures_temporaries;
    bool may_change_schema;
    bool locks, unlocks;
    bool sets_next_transaction;
    bool counts_found_rows, skips_rows;
    sc_diagnostics diagnostics;
} sc_plan;

struct sc_session {
    sc_engine *engine;
    sc_database database;
    sc_state state;
    sc_moment catalog_failed_at;

    /* The open transaction. */
    sc_tables written;
    uint64_t written_generation;

    /* The latest result, when the server's own account of it would be wrong. */
    const char *stand_in; /* a statement that leaves the same warnings and ROW_COUNT(), or NULL */
    bool count_is_behind; /* FOUND_ROWS() outlasts the rest */
    uint64_t found_rows;

    /* The statement under way. */
    bool running;
    bool describes;
    bool fills;
    bool entry_was_absent;
    sc_moment started;
    sc_plan plan;
    sc_buffer sql;     /* kept for those that change the state */
    sc_tables instant; /* ticked around it even inside a transaction */
    sc_lookup lookup;
    sc_report report;
};

/* plan.c: fills in the session's plan and the engine's statement and footprint. */
void sc_plan_make(sc_session *session, const sc_query *query);

/* eligibility.c: what rules out caching before the SQL is read, or NULL; and whether anything does once it is
 * planned, with the reason in the session's report. */
const char *sc_eligibility_obstacle(const sc_session *session, const sc_query *query);
bool sc_eligibility_rules_out(sc_session *session, const sc_query *query);

/* hits.c: a hit's report goes straight to the engine. */
void sc_hits_identify(sc_session *session, const sc_query *query, sc_buffer *identity);
bool sc_hits_recall(sc_session *session, const sc_query *query, sc_answer *answer);
void sc_hits_take(sc_session *session, const sc_query *query, const sc_entry *entry, const char *reason,
                  sc_answer *answer);

/* reads.c: makes the plan, and leaves the outcome of a fill or a bypass in the session's report. */
sc_step sc_reads_begin(sc_session *session, const sc_query *query, sc_answer *answer);

/* fills.c */
void sc_fills_end(sc_session *session, const sc_ending *ending);

/* writes.c: the ticks around a statement that goes to the database. End before the state takes in the ending.
 */
bool sc_writes_begin(sc_session *session); /* whether it may write or commit */
void sc_writes_end(sc_session *session, const sc_ending *ending);

/* diagnostics.c: FOUND_ROWS(), ROW_COUNT() and warnings after a result that the server did not send. */
void sc_diagnostics_fall_behind(sc_session *session, uint64_t found_rows);
bool sc_diagnostics_answer(sc_session *session, const sc_query *query, sc_answer *answer);
bool sc_diagnostics_count(sc_session *session, uint64_t *found_rows);
void sc_diagnostics_catch_up(sc_session *session);

#endif
