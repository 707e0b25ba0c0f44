#include "lib/statement/instances.h"

#include <xxhash.h>

#include "lib/mysql/packet.h"
#include "lib/statement/session_private.h"

#define ANSWER_LIFE SC_SECOND

/* While one worker asks, the others go on with an answer that was no older than this. So a busy host has one
 * worker a second wait for a database that hangs, and not all. */
#define LONGEST_EXTENDED (3 * SC_SECOND / 2)

#define CLOSE_TOGETHER (60 * SC_SECOND)

enum {
    MOST_CHANGES = 7, /* all ones, so that it also masks the count */
};

#define REASON_ELSEWHERE                                                                                     \
    "the clock servers are on this host, and the database is not: set selectcache.single_host = 1 if no "    \
    "other web host uses it, or else name servers that all hosts share in selectcache.servers"

static bool is_new(const sc_session *session, sc_moment now)
{
    return session->state.logged_in == 0 || now - session->state.logged_in < ANSWER_LIFE;
}

/* Each namespace has to notice a change for itself. */
static uint64_t hash_in_namespace(const sc_session *session, uint64_t number)
{
    const char *key_namespace = session->engine->settings.key_namespace;
    return XXH3_64bits_withSeed(key_namespace, strlen(key_namespace), number);
}

/* Of its answer on the host's board. */
static uint64_t key_of(const sc_session *session, sc_moment now)
{
    const sc_state *state = &session->state;
    uint64_t seed = hash_in_namespace(session, is_new(session, now) ? 0 : (uint64_t)state->logged_in);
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

/* Whether a change at the session's address is news. It is not if another login has just told of it, or if a
 * balancer keeps leading to other servers. */
static bool is_news(const sc_session *session, sc_instance from, sc_instance to, sc_moment now)
{
    sc_board *board = session->engine->board;
    uint64_t key = hash_in_namespace(session, session->state.address);
    uint64_t ids[] = {sc_instance_id(from), sc_instance_id(to)};
    uint64_t change = XXH3_64bits(ids, sizeof(ids)) & ~(uint64_t)MOST_CHANGES;
    sc_posting latest = sc_board_read(board, key);
    uint64_t run = latest.number & MOST_CHANGES; /* of changes that came close together */
    if (latest.number - run == change) {
        return false;
    }
    run = latest.number == 0 || now - latest.time > CLOSE_TOGETHER ? 0 : run + (run < MOST_CHANGES);
    sc_board_post(board, key, (sc_posting){change + run, now});
    return run < MOST_CHANGES;
}

/* A memo need not have a connection to tell it of a change, and for up to a second the new instance's rows
 * were stored as the old one's. So a change invalidates everything, unless all that is about to expire. */
static void take_answer(sc_session *session, sc_instance instance, sc_moment asked)
{
    sc_engine *engine = session->engine;
    sc_state *state = &session->state;
    uint64_t key = key_of(session, asked);
    sc_instance earlier = state->instance != 0 ? state->instance : sc_board_read(engine->board, key).number;
    if (sc_instance_id(earlier) != 0 && sc_instance_id(earlier) != sc_instance_id(instance) &&
        !(earlier & SC_INSTANCE_REPLICA) && is_news(session, earlier, instance, asked)) {
        sc_engine_tick(engine, SC_CLOCKS_ALL);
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
    sc_engine *engine = session->engine;
    uint64_t key = key_of(session, sc_engine_now(engine));
    sc_instance last = sc_board_read(engine->board, key).number;
    extend(session, key, LONGEST_EXTENDED);
    bool is_connected = session->connect == NULL || session->connect(session->door.link, last != 0);
    if (!is_connected && sc_error_is_outage(session->database.error_number(session->database.link))) {
        extend(session, key, INT64_MAX);
        return sc_instances_recall(session, sc_engine_now(engine));
    }
    sc_moment asked = sc_engine_now(engine);
    sc_instance instance = is_connected ? sc_instance_ask(&session->database) : 0;
    if (instance != 0) {
        take_answer(session, instance, asked);
    } else {
        sc_board_post(engine->board, key, (sc_posting){.number = last}); /* too old to serve by */
    }
    return instance != 0;
}

sc_instance sc_instances_find_aside(sc_session *session, bool may_connect)
{
    const sc_state *state = &session->state;
    sc_moment now = sc_engine_now(session->engine);
    if ((state->instance & SC_INSTANCE_FOREIGN) || sc_instances_recall(session, now)) {
        return state->instance;
    }
    if ((may_connect || session->connect == NULL) && sc_session_is_at_rest(session) &&
        !sc_diagnostics_are_at_stake(session)) {
        return sc_instances_ask(session) ? state->instance : 0;
    }
    return state->instance != 0 ? state->instance
                                : sc_board_read(session->engine->board, key_of(session, now)).number;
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
