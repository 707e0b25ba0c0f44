#include "lib/session/instances.h"

#include <xxhash.h>

#include "lib/mysql/packet.h"
#include "lib/session/session_private.h"

#define ANSWER_LIFE SC_SECOND

/* While one worker asks, the others go on with an answer that was no older than this. So a busy host has one
 * worker a second wait for a database that hangs, and not all. */
#define LONGEST_EXTENDED (3 * SC_SECOND / 2)

#define REASON_ELSEWHERE                                                                                     \
    "the clock servers are on this host, and the database is not: set selectcache.single_host = 1 if no "    \
    "other web host uses it, or else name servers that all hosts share in selectcache.servers"

static bool is_new(const sc_session *session, sc_moment now)
{
    return session->state.logged_in == 0 || now - session->state.logged_in < ANSWER_LIFE;
}

/* On the host's board. Each namespace has to notice a change for itself. */
static uint64_t key_of(const sc_session *session, sc_moment now)
{
    const sc_state *state = &session->state;
    const char *key_namespace = session->engine->settings.key_namespace;
    uint64_t seed = XXH3_64bits_withSeed(key_namespace, strlen(key_namespace),
                                         is_new(session, now) ? 0 : (uint64_t)state->logged_in);
    return XXH3_64bits_withSeed(&state->login, sizeof(state->login), seed);
}

/* A connection that outlives an instance keeps the defaults of its login, so it shares no profile. */
static void adopt(sc_session *session, sc_instance instance, sc_moment asked)
{
    sc_instance earlier = session->state.instance;
    if (earlier != 0 && sc_instance_id(earlier) != sc_instance_id(instance)) {
        session->engine->profiles.changed_after = asked;
    }
    sc_state_set_instance(&session->state, instance, asked);
}

bool sc_instances_recall(sc_session *session, sc_moment now)
{
    sc_state *state = &session->state;
    if (state->instance != 0 && now - state->instance_at < ANSWER_LIFE) {
        return true;
    }
    sc_posting posted = sc_board_read(session->engine->board, key_of(session, now));
    bool is_recent = posted.number != 0 && now - posted.time < ANSWER_LIFE;
    if (is_recent) {
        adopt(session, posted.number, posted.time);
    }
    return is_recent;
}

/* Leaves a mark for the address, and one for the instance at it, on the clock servers. */
static bool is_newcomer(const sc_session *session, sc_instance instance)
{
    const sc_cluster *cluster = &session->engine->cluster;
    const uint64_t marks[][2] = {{session->state.address, 0},
                                 {session->state.address, sc_instance_id(instance)}};
    size_t count = 2 * sc_clocks_server_count(cluster->clocks);
    sc_batch *batch = sc_batch_create(cluster->pool);
    for (size_t i = 0; i < count; i++) {
        sc_key key;
        sc_key_from_hash(&key, cluster->key_namespace, SC_KEY_INSTANCE,
                         (sc_text){(const char *)marks[i % 2], sizeof(marks[0])}, SC_TEXT(""));
        sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_ADD,
                                          .node = sc_clocks_server(cluster->clocks, i / 2),
                                          .key = sc_key_text(&key),
                                          .value = SC_TEXT("1"),
                                          .ttl = SC_LONGEST_TTL});
    }
    sc_batch_wait(batch);
    bool follows_another = false;
    for (size_t i = 0; i < count; i += 2) {
        follows_another |= sc_batch_reply(batch, i).status == SC_REPLY_NO &&
                           sc_batch_reply(batch, i + 1).status == SC_REPLY_DONE;
    }
    sc_batch_destroy(batch);
    return follows_another;
}

/* A memo need not have a connection to tell it of a change, and for up to a second the new instance's rows
 * were stored as the old one's. So the first worker anywhere to meet a new instance invalidates everything.
 */
static void take_answer(sc_session *session, sc_instance instance, sc_moment asked)
{
    sc_engine *engine = session->engine;
    sc_state *state = &session->state;
    uint64_t key = key_of(session, asked);
    uint64_t id = sc_instance_id(instance);
    bool is_known = id == sc_instance_id(state->instance) ||
                    id == sc_instance_id(sc_board_read(engine->board, key).number);
    if (!is_known && !(instance & SC_INSTANCE_FOREIGN) && is_newcomer(session, instance)) {
        sc_engine_tick(engine, SC_TEXT("catalog\0everything\0"));
    }
    sc_board_post(engine->board, key,
                  (sc_posting){instance, is_new(session, asked) ? state->logged_in : asked});
    adopt(session, instance, asked);
}

/* Makes the answer on the board recent again, unless it is older than `longest`. */
static void extend(const sc_session *session, uint64_t key, sc_moment longest)
{
    sc_board *board = session->engine->board;
    sc_moment now = sc_engine_now(session->engine);
    sc_posting posted = sc_board_read(board, key);
    if (posted.number != 0 && now - posted.time < longest) {
        sc_board_post(board, key, (sc_posting){posted.number, now});
    }
}

bool sc_instances_ask(sc_session *session)
{
    uint64_t key = key_of(session, sc_engine_now(session->engine));
    extend(session, key, LONGEST_EXTENDED);
    bool is_connected = session->connect == NULL || session->connect(session->door.link);
    if (!is_connected && sc_error_is_outage(session->database.error_number(session->database.link))) {
        extend(session, key, INT64_MAX);
        return sc_instances_recall(session, sc_engine_now(session->engine));
    }
    sc_moment asked = sc_engine_now(session->engine);
    sc_instance instance = is_connected ? sc_instance_ask(&session->database) : 0;
    if (instance != 0) {
        take_answer(session, instance, asked);
    } else {
        sc_board_post(session->engine->board, key, (sc_posting){0});
    }
    return instance != 0;
}

bool sc_instances_refresh(sc_session *session)
{
    return sc_instances_recall(session, sc_engine_now(session->engine)) || !sc_session_is_at_rest(session) ||
           sc_diagnostics_are_at_stake(session) || sc_instances_ask(session);
}

const char *sc_instances_obstacle(sc_session *session)
{
    sc_engine *engine = session->engine;
    sc_instance instance = session->state.instance;
    if ((instance & SC_INSTANCE_REPLICA) && engine->settings.replica_ttl == 0) {
        return "the database is a replica, and selectcache.replica_ttl is 0";
    }
    if (!(instance & SC_INSTANCE_ELSEWHERE) || engine->settings.is_single_host ||
        !sc_clocks_are_local(engine->cluster.clocks)) {
        return NULL;
    }
    if (!engine->has_asked_for_single_host && engine->settings.log != NULL) {
        engine->has_asked_for_single_host = true;
        engine->settings.log("nothing is cached, since " REASON_ELSEWHERE);
    }
    return REASON_ELSEWHERE;
}
