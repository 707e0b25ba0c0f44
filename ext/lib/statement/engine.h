/* All that one worker keeps across requests. Sessions share it; it belongs to one thread. It holds nothing
 * that belongs to a statement, so another connection may run while one waits for its database. */
#ifndef SC_STATEMENT_ENGINE_H
#define SC_STATEMENT_ENGINE_H

#include <sys/queue.h>

#include "lib/cache/admission.h"
#include "lib/cache/local.h"
#include "lib/cache/records.h"
#include "lib/clocks/roster.h"
#include "lib/statement/census.h"
#include "lib/statement/profiles.h"
#include "lib/statement/report.h"
#include "lib/statement/settings.h"

typedef struct sc_engine {
    sc_settings settings; /* its texts are in `setting_texts` */
    sc_buffer setting_texts;
    sc_digest secret;
    sc_tables excluded; /* patterns */
    sc_observer observer;

    sc_cluster cluster;
    sc_roster *roster; /* NULL while no server is named */
    sc_local *local;
    sc_copies copies;
    sc_profiles profiles;
    sc_board *board; /* the host's */
    bool has_asked_for_single_host;
    sc_admission admission;
    sc_census *census;
    LIST_HEAD(, sc_session) sessions;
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

/* The application may have heard from another process, so its next read must read the clocks anew. */
void sc_engine_end_reuse(sc_engine *engine);

/* Ticks whole clocks and waits. False if no server confirmed. */
bool sc_engine_tick(sc_engine *engine, sc_text names);

/* The first of `tables` that selectcache.exclude_tables names, or an empty text. */
sc_text sc_engine_find_excluded(const sc_engine *engine, sc_text tables);

/* Puts into the report why an entry with this verdict is not served. */
void sc_engine_explain(const sc_engine *engine, sc_verdict verdict, sc_report *report);

/* Counts `last`, which the caller has filled in, and shows it to the observer. */
void sc_engine_conclude(sc_engine *engine);

#endif
