#include "lib/statement/fleet.h"

#include "lib/cache/packing.h"
#include "lib/statement/instances.h"
#include "lib/statement/session_private.h"

static size_t add(sc_batch *batch, sc_operation operation, sc_node *node, const sc_key *key)
{
    return sc_batch_add(batch,
                        &(sc_request){.operation = operation,
                                      .node = node,
                                      .key = sc_key_text(key),
                                      .value = operation == SC_OPERATION_SET ? SC_TEXT("1") : SC_TEXT(""),
                                      .wants_ttl = true,
                                      .urgent = true});
}

static bool is_answered(const sc_batch *batch, size_t index)
{
    sc_reply_status status = sc_batch_reply(batch, index).status;
    return status == SC_REPLY_DONE || status == SC_REPLY_NO;
}

/* A second try, in case the connection was old. */
static bool is_worth_a_try(const sc_batch *batch, int tries)
{
    return tries == 0 || (tries == 1 && sc_batch_reply(batch, 0).status == SC_REPLY_RESET);
}

enum {
    ASKED_PAUSED,
    ASKED_FOLLOWER,
    ASKED_JOURNAL,
    ASKED_TOTALS
};

static void add_questions(const sc_cluster *cluster, sc_batch *batch, sc_node *node)
{
    sc_key key;
    sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, SC_SIGN_PAUSED, &key);
    add(batch, SC_OPERATION_GET, node, &key);
    sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, SC_SIGN_FOLLOWER, &key);
    add(batch, SC_OPERATION_GET, node, &key);
    sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, SC_CLOCK_CATALOG, &key);
    sc_journal_get(batch, (sc_journal){node, sc_key_text(&key), false}, NULL, 0);
    for (sc_count i = 0; i < SC_COUNTS; i++) {
        sc_census_total_key(&key, cluster->key_namespace, i);
        add(batch, SC_OPERATION_GET, node, &key);
    }
}

/* One server at a time, so that each is waited for. */
static sc_server_state examine(const sc_cluster *cluster, sc_node *node, bool keeps_clocks)
{
    sc_batch *batch = sc_batch_create(cluster->pool);
    for (int tries = 0; is_worth_a_try(batch, tries); tries++) {
        sc_batch_clear(batch);
        add_questions(cluster, batch, node);
        sc_batch_wait(batch);
    }
    sc_server_state state = {
        .node = node,
        .keeps_clocks = keeps_clocks,
        .is_local = sc_node_place(node) == SC_PLACE_LOOPBACK,
        .answers = is_answered(batch, ASKED_PAUSED),
        .is_paused = keeps_clocks && sc_batch_reply(batch, ASKED_PAUSED).status == SC_REPLY_DONE,
        .has_follower = keeps_clocks && sc_batch_reply(batch, ASKED_FOLLOWER).status == SC_REPLY_DONE,
        .keeps_journals = sc_batch_reply(batch, ASKED_JOURNAL).status != SC_REPLY_UNKNOWN_COMMAND};
    for (size_t i = 0; i < SC_COUNTS; i++) {
        sc_reply reply = sc_batch_reply(batch, ASKED_TOTALS + i);
        if (reply.status != SC_REPLY_DONE ||
            !sc_text_to_number(sc_text_trim(reply.value), &state.totals[i])) {
            state.totals[i] = 0;
        }
    }
    sc_batch_destroy(batch);
    return state;
}

void sc_fleet_survey(sc_engine *engine, void (*visit)(void *context, const sc_server_state *state),
                     void *context)
{
    const sc_cluster *cluster = &engine->cluster;
    sc_node *clock_servers[SC_CLOCK_SERVERS] = {0};
    for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++) {
        clock_servers[i] = sc_clocks_server(cluster->clocks, i);
        sc_server_state state = examine(cluster, clock_servers[i], true);
        visit(context, &state);
    }
    for (size_t i = 0; i < sc_ring_size(cluster->ring); i++) {
        sc_node *node = sc_ring_node(cluster->ring, i);
        if (node != clock_servers[0] && node != clock_servers[1]) {
            sc_server_state state = examine(cluster, node, false);
            visit(context, &state);
        }
    }
}

void sc_fleet_summaries(sc_engine *engine, void (*visit)(void *context, sc_summary summary), void *context)
{
    const sc_cluster *cluster = &engine->cluster;
    sc_batch *batch = sc_batch_create(cluster->pool);
    size_t count = 0;
    for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++) {
        for (unsigned slot = 0; slot < SC_CENSUS_SLOTS; slot++, count++) {
            sc_key key;
            sc_census_slot_key(&key, cluster->key_namespace, slot);
            add(batch, SC_OPERATION_GET, sc_clocks_server(cluster->clocks, i), &key);
        }
    }
    sc_batch_wait(batch);
    sc_buffer scratch = {0};
    for (size_t i = 0; i < count; i++) {
        sc_reply reply = sc_batch_reply(batch, i);
        sc_text summary;
        if (reply.status == SC_REPLY_DONE && reply.ttl >= 0 && reply.ttl <= SC_CENSUS_SECONDS &&
            sc_unpack(reply.value, SC_LARGEST_SUMMARY, &scratch, &summary)) {
            visit(context, (sc_summary){summary, SC_CENSUS_SECONDS - reply.ttl, i / SC_CENSUS_SLOTS});
        }
    }
    sc_buffer_free(&scratch);
    sc_batch_destroy(batch);
}

static bool set_sign(const sc_cluster *cluster, sc_node *node, bool paused)
{
    sc_key sign;
    sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, SC_SIGN_PAUSED, &sign);
    sc_batch *batch = sc_batch_create(cluster->pool);
    for (int tries = 0; is_worth_a_try(batch, tries); tries++) {
        sc_batch_clear(batch);
        add(batch, paused ? SC_OPERATION_SET : SC_OPERATION_DELETE, node, &sign);
        sc_batch_wait(batch);
    }
    bool is_confirmed = is_answered(batch, 0);
    sc_batch_destroy(batch);
    return is_confirmed;
}

static bool tick_all(sc_engine *engine)
{
    return sc_engine_tick(engine, SC_CLOCKS_ALL) && !sc_clocks_owe(engine->cluster.clocks);
}

/* Both tick while the sign is up: a pause for the readers that accept stale rows, and a resumption for
 * whatever was written unseen meanwhile. So the sign stays unless every server has taken that tick. */
bool sc_fleet_pause(sc_engine *engine, bool paused)
{
    const sc_cluster *cluster = &engine->cluster;
    bool is_confirmed = paused || tick_all(engine);
    bool may_set = is_confirmed;
    for (size_t i = 0; may_set && i < sc_clocks_server_count(cluster->clocks); i++) {
        is_confirmed &= set_sign(cluster, sc_clocks_server(cluster->clocks, i), paused);
    }
    return (!paused || tick_all(engine)) && is_confirmed;
}

void sc_fleet_plan_ahead(sc_session *session, sc_text sql)
{
    const sc_cluster *cluster = &session->engine->cluster;
    sc_consultation *consultation = &session->work.consultation;
    sc_record_source source = {.database = &session->database,
                               .occasion = SC_LOAD_IN_AUTOCOMMIT,
                               .ttl = session->engine->settings.ttl,
                               .is_shared = session->state.login_is_secret};
    sc_readings_take(cluster->readings, (sc_reading_order){.clocks = SC_CLOCKS_CATALOG});
    bool plans_again = true;
    for (int round = 0; plans_again && round <= SC_MOST_FETCHES; round++) {
        sc_analysis_plan(session, &(sc_query){.sql = sql});
        plans_again = consultation->lacking.length > 0
                          ? sc_consultation_fetch(consultation, cluster, source)
                          : sc_consultation_confirm(consultation, cluster->readings) == SC_VERDICT_CHANGED;
    }
    sc_consultation_end(consultation);
}

const char *sc_fleet_foresee(sc_session *session, sc_text sql)
{
    sc_engine *engine = session->engine;
    sc_work *work = &session->work;
    work->started = sc_engine_now(engine);
    if (!(sc_instances_recall(session, work->started) || sc_instances_ask(session)) ||
        !sc_profiles_confirm(session)) {
        return "the connection's settings could not be read";
    }
    const char *obstacle = sc_state_obstacle(&session->state, engine->settings.caches_transactions);
    obstacle = obstacle != NULL ? obstacle : sc_instances_obstacle(session);
    if (obstacle != NULL) {
        return obstacle;
    }
    sc_fleet_plan_ahead(session, sql);
    const sc_footprint *footprint = &work->plan.footprint;
    bool is_read = work->plan.statement.kind == SC_STATEMENT_READ;
    return footprint->writes_unknown || (is_read && footprint->uncacheable) ? footprint->reason.message
                                                                            : NULL;
}
