#include "lib/statement/engine.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <unistd.h>
#include <xxhash.h>

#include "lib/base/memory.h"

sc_engine *sc_engine_create(const sc_transport *transport)
{
    sc_engine *engine = sc_allocate(sizeof(*engine));
    sc_cluster *cluster = &engine->cluster;
    cluster->pool = sc_pool_create(transport);
    cluster->clocks = sc_clocks_create(cluster->pool);
    engine->local = sc_local_create();
    engine->board = transport->board;
    engine->admission = engine->own_admission = sc_allocate(sizeof(sc_admission));
    engine->statistics = sc_statistics_create(cluster);
    sc_record_cache_reset(&engine->records, cluster);
    sc_profiles_reset(&engine->profiles, cluster);
    return engine;
}

static void leave_cluster(sc_engine *engine)
{
    sc_agreement_destroy(engine->agreement);
    engine->agreement = NULL;
    if (engine->cluster.ring != NULL) {
        sc_ring_destroy(engine->cluster.ring);
        engine->cluster.ring = NULL;
    }
}

static void join_cluster(sc_engine *engine)
{
    const sc_settings *settings = &engine->settings;
    sc_cluster *cluster = &engine->cluster;
    sc_clocks_configure(cluster->clocks, &(sc_clock_settings){.servers = settings->servers,
                                                              .clock_servers = settings->clock_servers,
                                                              .key_namespace = settings->key_namespace,
                                                              .log = settings->log});
    sc_error error;
    cluster->ring =
        sc_ring_create(cluster->pool, sc_text_of(settings->servers), settings->distribution, &error);
    if (cluster->ring != NULL &&
        (sc_ring_size(cluster->ring) == 0 || sc_clocks_server_count(cluster->clocks) == 0)) {
        leave_cluster(engine);
    }
    if (cluster->ring != NULL) {
        engine->agreement = sc_agreement_create(cluster->pool, cluster->clocks, cluster->ring,
                                                settings->key_namespace, settings->log);
    }
}

void sc_engine_destroy(sc_engine *engine)
{
    if (!LIST_EMPTY(&engine->sessions)) {
        engine->is_abandoned = true;
        engine->observer = NULL;
        engine->settings.fault = engine->settings.fault != NULL ? "a setting is invalid" : NULL;
        return;
    }
    sc_statistics_destroy(engine->statistics);
    leave_cluster(engine);
    sc_local_destroy(engine->local);
    sc_record_cache_free(&engine->records);
    sc_profiles_free(&engine->profiles);
    sc_clocks_destroy(engine->cluster.clocks);
    sc_pool_destroy(engine->cluster.pool);
    free(engine->own_admission);
    sc_buffer_free(&engine->setting_texts);
    sc_buffer_free(&engine->excluded);
    sc_buffer_free(&engine->last.clocks);
    sc_buffer_free(&engine->last.shape);
    free(engine);
}

/* Copies the texts into one buffer, followed by the other settings that cached data depends on,
 * so that one comparison tells whether any of them changed. */
static sc_buffer gather_texts(sc_settings *settings)
{
    const char **texts[] = {&settings->servers,       &settings->clock_servers, &settings->credentials,
                            &settings->key_namespace, &settings->secret,        &settings->exclude_tables};
    sc_buffer gathered = {0};
    for (size_t i = 0; i < SC_COUNT(texts); i++) {
        sc_buffer_append(&gathered, *texts[i], strlen(*texts[i]) + 1);
    }
    sc_buffer_put_number(&gathered, settings->distribution);
    sc_buffer_put_number(&gathered, geteuid()); /* by which a socket may log a user in */
    sc_buffer_put_number(&gathered, settings->invalidates_rows);
    sc_buffer_put_number(&gathered, settings->assume_no_hidden_effects);
    const char *copy = gathered.data;
    for (size_t i = 0; i < SC_COUNT(texts); i++, copy += strlen(copy) + 1) {
        *texts[i] = copy;
    }
    return gathered;
}

static void read_exclusions(sc_engine *engine)
{
    sc_buffer_clear(&engine->excluded);
    for (sc_text rest = sc_text_of(engine->settings.exclude_tables), item;
         sc_text_next_item(&rest, ',', &item);) {
        sc_tables_add_written(&engine->excluded, item, SC_TEXT("*"));
    }
}

/* The figures by shape come first in the shared memory. */
static void join_host(sc_engine *engine)
{
    const sc_settings *settings = &engine->settings;
    sc_admission *shared = settings->shared_memory;
    engine->scope = XXH3_64bits(engine->setting_texts.data, engine->setting_texts.length);
    engine->admission = shared != NULL ? shared : engine->own_admission;
    engine->cluster.host = shared != NULL ? sc_host_open(shared + 1, settings->shared_size - sizeof(*shared),
                                                         engine->scope, engine->cluster.ring)
                                          : (sc_host){0};
}

/* For when the clock servers may never hear the outcome of the writes that are still under way. */
static void give_up_writes(sc_engine *engine)
{
    sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        if (session->announcement->changes.count > 0 && !session->announcement->is_given_up) {
            sc_clocks_give_up(engine->cluster.clocks, session->announcement);
        }
    }
}

void sc_engine_configure(sc_engine *engine, const sc_settings *settings)
{
    sc_settings copy = *settings;
    sc_buffer texts = gather_texts(&copy);
    bool changed = !sc_text_equal(sc_buffer_text(&texts), sc_buffer_text(&engine->setting_texts)) ||
                   copy.local_size != engine->settings.local_size ||
                   copy.shared_memory != engine->settings.shared_memory;
    if (changed) {
        give_up_writes(engine);
        sc_statistics_send(engine->statistics); /* to where its counts belong */
    }
    sc_buffer_free(&engine->setting_texts);
    engine->setting_texts = texts;
    engine->settings = copy;
    sc_pool_configure(engine->cluster.pool,
                      &(sc_pool_settings){copy.timeout_ms, copy.credentials, copy.log, copy.tls});
    if (changed) {
        leave_cluster(engine);
        join_cluster(engine);
        sc_local_reset(engine->local, copy.local_size);
        sc_record_cache_reset(&engine->records, &engine->cluster);
        sc_profiles_reset(&engine->profiles, &engine->cluster);
        join_host(engine);
        engine->secret = sc_digest_of(NULL, &(sc_text){copy.secret, strlen(copy.secret)}, 1);
        read_exclusions(engine);
    }
    engine->cluster.key_namespace = copy.key_namespace;
    engine->cluster.lease_ms = copy.lease_ms;
    engine->cluster.catalog_ttl = copy.ttl;
    engine->cluster.requires_follower = copy.require_follower;
    sc_clocks_set_reuse(engine->cluster.clocks, copy.clock_reuse_ms * SC_MILLISECOND);
}

void sc_engine_begin_request(sc_engine *engine)
{
    engine->totals = (sc_totals){0};
    engine->counters_before = sc_pool_count(engine->cluster.pool);
    engine->has_last = false;
    sc_clocks_begin_request(engine->cluster.clocks);
}

void sc_engine_end_request(sc_engine *engine)
{
    sc_moment started = sc_engine_now(engine);
    give_up_writes(engine);
    sc_clocks_end_request(engine->cluster.clocks);
    sc_agreement_follow(engine->agreement);
    sc_pool_counters counters = sc_pool_count(engine->cluster.pool);
    sc_statistics_end_request(
        engine->statistics,
        &(sc_request_figures){.statements = engine->totals.statements,
                              .database_trips = engine->totals.database_trips,
                              .server_trips = counters.waits - engine->counters_before.waits,
                              .wait_time = counters.wait_time - engine->counters_before.wait_time,
                              .closing_time = sc_engine_now(engine) - started});
    sc_pool_attend(engine->cluster.pool);
}

sc_moment sc_engine_begin_statement(sc_engine *engine)
{
    sc_moment now = sc_engine_now(engine);
    sc_clocks_begin_statement(engine->cluster.clocks, now);
    const sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        if (session->is_running) {
            sc_engine_end_reuse(engine); /* the application may just have seen more of its rows */
        }
    }
    sc_agreement_begin(engine->agreement, now);
    return now;
}

static void add_to_net(sc_engine *engine, sc_times times)
{
    engine->totals.net_time += times.saved.time - times.spent;
    engine->totals.unsure_time += times.saved.unsure;
}

void sc_engine_conclude(sc_engine *engine, const sc_sample *sample)
{
    sc_statistics_count(engine->statistics, sample);
    engine->totals.outcomes[engine->last.outcome]++;
    engine->totals.time += engine->last.time;
    add_to_net(engine, sample->times);
    if (engine->observer != NULL) {
        engine->observer(&engine->last);
    }
    sc_agreement_follow(engine->agreement);
}

void sc_engine_charge(sc_engine *engine, sc_moment since, sc_saving saved)
{
    sc_moment now = sc_engine_now(engine);
    sc_times times = {saved, now - since};
    add_to_net(engine, times);
    sc_statistics_count_time(engine->statistics, times, now);
}

void sc_engine_end_reuse(sc_engine *engine)
{
    sc_clocks_end_reuse(engine->cluster.clocks);
}

void sc_engine_look_ahead(sc_engine *engine, uint64_t shape)
{
    if (sc_engine_has_servers(engine) && engine->settings.clock_reuse_ms > 0) {
        shape ^= engine->scope;
        bool was_needed =
            sc_clocks_ask_ahead(engine->cluster.clocks, sc_admission_expects_hit(engine->admission, shape));
        sc_admission_note_sequel(engine->admission, engine->last_shape, was_needed);
        engine->last_shape = shape;
    }
}

bool sc_engine_tick(sc_engine *engine, sc_text names)
{
    if (!sc_engine_has_servers(engine)) {
        return false;
    }
    engine->totals.ticks++;
    sc_agreement_begin(engine->agreement, sc_engine_now(engine));
    sc_changes changes = {0};
    sc_buffer note = {0};
    sc_changes_add_whole(&changes, names);
    sc_note_of_names(names, &note);
    if (!sc_tables_hold(names, SC_CLOCK_EVERYTHING)) {
        sc_changes_add(&changes, SC_CLOCK_INVALIDATED, sc_buffer_text(&note));
    }
    bool confirmed = sc_clocks_tick(engine->cluster.clocks, &changes);
    sc_changes_free(&changes);
    sc_buffer_free(&note);
    sc_agreement_follow(engine->agreement);
    return confirmed;
}

sc_text sc_engine_find_excluded(const sc_engine *engine, sc_text tables)
{
    for (sc_text table; engine->excluded.length > 0 && sc_tables_next(&tables, &table);) {
        for (sc_text rest = sc_buffer_text(&engine->excluded), pattern; sc_tables_next(&rest, &pattern);) {
            if (fnmatch(pattern.data, table.data, FNM_NOESCAPE) == 0) {
                return table;
            }
        }
    }
    return SC_TEXT("");
}

static void explain_change(const sc_engine *engine, sc_verdict verdict, sc_report *report)
{
    sc_reason reason = verdict.kind == SC_VERDICT_UNDER_WAY ? SC_REASON_CHANGE_UNDER_WAY
                       : verdict.kind != SC_VERDICT_CHANGED && !sc_clocks_use_tokens(engine->cluster.clocks)
                           ? SC_REASON_CHANGE_MISSED
                       : !engine->settings.invalidates_rows ? SC_REASON_CHANGED_BY_TABLE
                       : verdict.kind == SC_VERDICT_CHANGED ? SC_REASON_CHANGED
                                                            : SC_REASON_CHANGED_WITHOUT_LOG;
    sc_cause *cause = &report->cause;
    cause->author = verdict.author;
    (void)snprintf(cause->clock, sizeof(cause->clock), "%.*s", SC_TEXT_ARGUMENTS(verdict.clock));
    bool is_catalog = sc_text_equal(verdict.clock, SC_CLOCK_CATALOG);
    sc_report_explain(report, reason, is_catalog ? "the catalog" : cause->clock);
    if (is_catalog || sc_text_equal(verdict.clock, SC_CLOCK_EVERYTHING)) {
        sc_report_reclassify(report, SC_REASON_EVERYTHING_CHANGED);
    } else if (sc_text_equal(verdict.clock, SC_CLOCK_INVALIDATED)) {
        report->reason = SC_REASON_MEMO_INVALIDATED;
    }
}

sc_reason sc_engine_halt(const sc_engine *engine)
{
    sc_clock_state state = sc_clocks_state(engine->cluster.clocks);
    return !sc_cluster_is_halted(&engine->cluster) ? SC_REASON_NONE
           : state.is_paused                       ? SC_REASON_CACHE_PAUSED
           : state.has_conflict                    ? SC_REASON_HOSTS_DISAGREE
                                                   : SC_REASON_NO_FOLLOWER;
}

void sc_engine_explain(const sc_engine *engine, sc_lookup_status status, sc_verdict verdict,
                       sc_report *report)
{
    if (status == SC_LOOKUP_OUTDATED || status == SC_LOOKUP_UNDER_WAY) {
        explain_change(engine, verdict, report);
        return;
    }
    report->reason = status == SC_LOOKUP_EXPIRED     ? SC_REASON_EXPIRED
                     : status == SC_LOOKUP_NO_SERVER ? SC_REASON_SERVER_DOWN
                     : status == SC_LOOKUP_NO_CLOCKS ? SC_REASON_NO_CLOCKS
                     : status == SC_LOOKUP_HALTED    ? sc_engine_halt(engine)
                                                     : report->reason;
}

/* Another coroutine could take the connection while this one waits on it, and a forked child shares its
 * parent's socket. */
bool sc_engine_may_borrow(const sc_engine *engine, const sc_session_state *session)
{
    return !session->is_put_away && !session->is_running && sc_pool_may_sleep(engine->cluster.pool) &&
           session->link.process == getpid();
}

void sc_engine_log(const sc_engine *engine, const char *format, ...)
{
    sc_error line;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line.message, sizeof(line.message), format, arguments);
    va_end(arguments);
    if (engine->settings.log != NULL) {
        engine->settings.log(line.message);
    }
}
