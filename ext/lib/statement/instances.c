#include "lib/statement/instances.h"

#include <xxhash.h>

#include "lib/link/diagnostics.h"
#include "lib/link/settings.h"
#include "lib/mysql/packet.h"

#define ANSWER_LIFE SC_SECOND

/* While one worker asks, the others go on with an answer that was no older than this. So a busy host has one
 * worker a second wait for a database that hangs, and not all. */
#define LONGEST_EXTENDED (3 * SC_SECOND / 2)

#define CLOSE_TOGETHER (60 * SC_SECOND)

enum {
    MOST_CHANGES = 7, /* all ones, so that it also masks the count */
};

static bool is_new(const sc_link *link, sc_moment now)
{
    return link->logged_in == 0 || now - link->logged_in < ANSWER_LIFE;
}

/* Each namespace has to notice a change for itself. */
static uint64_t hash_in_namespace(const sc_engine *engine, uint64_t number)
{
    return XXH3_64bits_withSeed(engine->settings.key_namespace, strlen(engine->settings.key_namespace),
                                number);
}

/* Of its answer on the host's board. */
static uint64_t key_of(const sc_engine *engine, const sc_link *link, sc_moment now)
{
    uint64_t seed = hash_in_namespace(engine, is_new(link, now) ? 0 : (uint64_t)link->logged_in);
    return XXH3_64bits_withSeed(&link->login, sizeof(link->login), seed);
}

/* A connection that outlives an instance keeps the defaults of its login, so it shares no profile. */
static void adopt(sc_engine *engine, sc_link *link, sc_instance instance, sc_moment asked)
{
    if (link->instance != 0 && sc_instance_id(link->instance) != sc_instance_id(instance)) {
        sc_profiles_note_change(&engine->profiles, asked);
    }
    sc_link_set_instance(link, instance, asked);
}

bool sc_instances_recall(sc_engine *engine, sc_link *link, sc_moment now)
{
    if (link->instance != 0 && now - link->instance_at < ANSWER_LIFE) {
        return true;
    }
    sc_posting posted = sc_board_read(engine->board, key_of(engine, link, now));
    bool is_recent = posted.number != 0 && now - posted.time < ANSWER_LIFE;
    if (is_recent) {
        adopt(engine, link, posted.number, posted.time);
    }
    return is_recent;
}

/* Whether a change at the link's address is news. It is not if another login has just told of it, or if a
 * balancer keeps leading to other servers. */
static bool is_news(const sc_engine *engine, const sc_link *link, sc_instance from, sc_instance to,
                    sc_moment now)
{
    sc_board *board = engine->board;
    uint64_t key = hash_in_namespace(engine, link->address);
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
static void take_answer(sc_engine *engine, sc_link *link, sc_instance instance, sc_moment asked)
{
    uint64_t key = key_of(engine, link, asked);
    sc_instance earlier = link->instance != 0 ? link->instance : sc_board_read(engine->board, key).number;
    if (sc_instance_id(earlier) != 0 && sc_instance_id(earlier) != sc_instance_id(instance) &&
        !(earlier & SC_INSTANCE_REPLICA) && is_news(engine, link, earlier, instance, asked)) {
        sc_engine_tick(engine, SC_CLOCKS_ALL);
    }
    sc_board_post(engine->board, key, (sc_posting){instance, is_new(link, asked) ? link->logged_in : asked});
    adopt(engine, link, instance, asked);
}

/* The board is read once before the wait and once after it, since another worker may post meanwhile. */
bool sc_instances_ask(sc_engine *engine, sc_link *link)
{
    sc_moment now = sc_engine_now(engine);
    uint64_t key = key_of(engine, link, now);
    sc_posting before = sc_board_read(engine->board, key);
    if (before.number != 0 && now - before.time < LONGEST_EXTENDED) {
        sc_board_post(engine->board, key, (sc_posting){before.number, now});
    }
    bool is_connected = sc_link_connect(link, before.number != 0);
    now = sc_engine_now(engine);
    if (!is_connected && sc_error_is_outage(link->database.error_number(link))) {
        sc_instance standing = sc_board_read(engine->board, key).number;
        if (standing != 0) {
            sc_board_post(engine->board, key, (sc_posting){standing, now});
            adopt(engine, link, standing, now);
        }
        return standing != 0;
    }
    sc_instance instance = is_connected ? sc_link_ask_instance(link) : 0;
    if (instance != 0) {
        take_answer(engine, link, instance, now);
    } else {
        sc_board_post(engine->board, key, (sc_posting){.number = before.number}); /* too old to serve by */
    }
    return instance != 0;
}

bool sc_instances_find(sc_engine *engine, sc_link *link)
{
    return sc_instances_recall(engine, link, sc_engine_now(engine)) || sc_instances_ask(engine, link);
}

sc_instance sc_instances_find_aside(sc_engine *engine, sc_session_state *session, bool may_connect)
{
    sc_link *link = &session->link;
    sc_moment now = sc_engine_now(engine);
    if ((link->instance & SC_INSTANCE_FOREIGN) || sc_instances_recall(engine, link, now)) {
        return link->instance;
    }
    if ((may_connect || link->connect == NULL) && sc_engine_may_borrow(engine, session) &&
        sc_diagnostics_at_stake(link) == SC_STAKE_NOTHING) {
        return sc_instances_ask(engine, link) ? link->instance : 0;
    }
    return sc_instances_latest(engine, link, now);
}

sc_instance sc_instances_latest(const sc_engine *engine, const sc_link *link, sc_moment now)
{
    return link->instance != 0 ? link->instance
                               : sc_board_read(engine->board, key_of(engine, link, now)).number;
}

sc_reason sc_instances_obstacle(sc_engine *engine, const sc_link *link)
{
    if ((link->instance & SC_INSTANCE_REPLICA) && engine->settings.replica_ttl == 0) {
        return SC_REASON_REPLICA;
    }
    if (!(link->instance & SC_INSTANCE_ELSEWHERE) || engine->settings.is_single_host ||
        !sc_clocks_are_local(engine->cluster.clocks)) {
        return SC_REASON_NONE;
    }
    if (!engine->has_asked_for_single_host) {
        engine->has_asked_for_single_host = true;
        sc_engine_log(engine, "nothing is cached, since %s", sc_reason_text(SC_REASON_NOT_SINGLE_HOST));
    }
    return SC_REASON_NOT_SINGLE_HOST;
}
