/* All that one worker keeps across requests. Sessions share it; it belongs to one thread. It holds nothing
 * that belongs to a statement, so another connection may run while one waits for its database. */
#ifndef SC_STATEMENT_ENGINE_H
#define SC_STATEMENT_ENGINE_H

#include <sys/queue.h>

#include "lib/cache/admission.h"
#include "lib/cache/profiles.h"
#include "lib/cache/records.h"
#include "lib/observe/agreement.h"
#include "lib/statement/replies.h"
#include "lib/statement/report.h"
#include "lib/statement/settings.h"

/* What memos and invalidate(), which belong to no session, see of each. */
typedef struct sc_session_state {
    LIST_ENTRY(sc_session_state) siblings;
    sc_link link;
    struct sc_writes *writes;
    sc_announcement *announcement; /* of those */
    bool is_put_away;              /* it is a persistent link that no code holds just now */
    bool is_running;               /* a statement, on the database */
    sc_digest outer_context;       /* the link's, after the latest statement outside any memo */
    bool has_outer_context;
} sc_session_state;

typedef struct sc_engine {
    sc_settings settings; /* its texts are in `setting_texts` */
    sc_buffer setting_texts;
    sc_digest secret;
    sc_tables excluded; /* patterns */
    sc_observer observer;

    sc_cluster cluster;
    sc_agreement *agreement; /* NULL while no server is named */
    sc_local *local;         /* results and memos */
    sc_record_cache records;
    sc_profiles profiles;
    sc_recordings recordings;
    sc_board *board; /* the host's */
    bool has_asked_for_single_host;
    sc_admission *admission; /* the host's, or else `own_admission` */
    sc_admission *own_admission;
    uint64_t scope;      /* a hash of the settings that cached data depends on */
    uint64_t last_shape; /* that reached the database */
    sc_statistics *statistics;
    sc_moment quickest_trip; /* of the cache's own statements, or 0: what it saves to send none */
    LIST_HEAD(, sc_session_state) sessions;
    bool is_abandoned; /* it ends with the last of them */

    /* This request. */
    sc_totals totals;
    sc_pool_counters counters_before;
    sc_report last;
    bool has_last;
} sc_engine;

sc_engine *sc_engine_create(const sc_transport *transport);

/* If it still has sessions, it lasts until they have been destroyed: PHP closes a thread's persistent links
 * after it has freed the thread's other state. From now on it tells its observer nothing. */
void sc_engine_destroy(sc_engine *engine);

/* Keeps what it has cached unless the settings that it depends on changed. */
void sc_engine_configure(sc_engine *engine, const sc_settings *settings);

static inline bool sc_engine_has_servers(const sc_engine *engine)
{
    return engine->cluster.ring != NULL;
}

/* Why nothing at all is cached. The subject of that reason is `settings.fault`. */
static inline sc_reason sc_engine_obstacle(const sc_engine *engine)
{
    if (engine->settings.fault != NULL) {
        return SC_REASON_BAD_SETTING;
    }
    return sc_engine_has_servers(engine) ? SC_REASON_NONE : SC_REASON_NO_SERVERS;
}

/* NULL if none is set. */
static inline const sc_digest *sc_engine_secret(const sc_engine *engine)
{
    return engine->settings.secret != NULL && engine->settings.secret[0] != '\0' ? &engine->secret : NULL;
}

static inline sc_moment sc_engine_now(const sc_engine *engine)
{
    return sc_pool_now(engine->cluster.pool);
}

void sc_engine_begin_request(sc_engine *engine);
void sc_engine_end_request(sc_engine *engine);

/* The first gives the time. The second counts `last`, which the caller has filled in, and shows it to the
 * observer. */
sc_moment sc_engine_begin_statement(sc_engine *engine);
void sc_engine_conclude(sc_engine *engine, const sc_sample *sample);

/* Counts the time from `since` until now as the cache's, for work that no sample covers. */
void sc_engine_charge(sc_engine *engine, sc_moment since, sc_saving saved);

/* The application may have heard from another process, so its next read must read the clocks anew. */
void sc_engine_end_reuse(sc_engine *engine);

/* For when a statement of this shape has ended on the database, or with 0 before a login: asks for the next
 * reading at once, if a hit is likely to follow. */
void sc_engine_look_ahead(sc_engine *engine, uint64_t shape);

/* Ticks whole clocks and waits. No memo that depends on them is revived. False if no server confirmed. */
bool sc_engine_tick(sc_engine *engine, sc_text names);

/* The first of `tables` that selectcache.exclude_tables names, or an empty text. */
sc_text sc_engine_find_excluded(const sc_engine *engine, sc_text tables);

/* Why no rows are served or stored, by the latest reading. */
sc_reason sc_engine_halt(const sc_engine *engine);

/* Puts into the report why a look-up found nothing to serve, unless that is because there was nothing. */
void sc_engine_explain(const sc_engine *engine, sc_lookup_status status, sc_verdict verdict,
                       sc_report *report);

/* Whether the cache may use the session's connection, outside any statement of the application's. */
bool sc_engine_may_borrow(const sc_engine *engine, const sc_session_state *session);

void sc_engine_log(const sc_engine *engine, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
