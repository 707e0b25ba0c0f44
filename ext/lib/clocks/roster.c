#include "lib/clocks/roster.h"

#include <sodium.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/clocks/readings.h"
#include "lib/memcached/batch.h"
#include "lib/memcached/keys.h"

enum {
    /* A check asks the clock servers and some others, in turn, so that it costs the same in any cluster. */
    MOST_ASKED = 8,
    LONGEST_LIST = 1024,
    /* A roster is long-lived so that a script that ran once is found out later. Anyone's next check replaces
     * it. */
    ROSTER_SECONDS = 3600,
    BADGE_SECONDS = 2 * ROSTER_SECONDS,
    CONFLICT_SECONDS = 5,
    TICK_SECONDS = 6,
    TICK_SIZE = 16,
};

static const sc_moment CHECK_INTERVAL = SC_SECOND;
static const sc_moment LOG_INTERVAL = 60 * SC_SECOND;

struct sc_roster {
    sc_pool *pool;
    sc_batch *batch;
    char *key_namespace;
    sc_logger log;
    sc_node **servers; /* the clock servers first */
    size_t server_count, clock_count;
    sc_buffer list;

    enum {
        IDLE,
        AWAITS_ROSTERS,
        AWAITS_BADGES
    } phase;
    sc_moment next_check, next_log;
    size_t turn;
    size_t asked;                 /* the batch starts with this many requests for rosters */
    sc_buffer others[MOST_ASKED]; /* then it holds `clock_count` requests for the badge of each of these */
    size_t other_count;
    bool others_were_harmless;
};

static void add_server(sc_roster *roster, sc_node *server)
{
    for (size_t i = 0; i < roster->clock_count; i++) {
        if (roster->servers[i] == server) {
            return;
        }
    }
    roster->servers[roster->server_count++] = server;
}

/* A name such as localhost is another server on each host. */
static void write_list(sc_roster *roster)
{
    bool is_local = false;
    for (size_t i = 0; i < roster->clock_count; i++) {
        const char *name = sc_node_name(roster->servers[i]);
        sc_buffer_printf(&roster->list, "%s%s", i > 0 ? "," : "", name);
        is_local |= name[0] == '/' || sc_text_contains_folded(sc_text_of(name), "localhost") ||
                    strstr(name, "127.") != NULL || strstr(name, "[::1]") != NULL;
    }
    char host[SC_LONGEST_HOST + 1] = "";
    if (is_local && gethostname(host, sizeof(host) - 1) == 0) {
        sc_buffer_printf(&roster->list, " on %s", host);
    }
}

sc_roster *sc_roster_create(sc_pool *pool, const sc_clocks *clocks, const sc_ring *ring,
                            const char *key_namespace, sc_logger log)
{
    size_t ring_size = sc_ring_size(ring);
    sc_roster *roster = sc_allocate(sizeof(*roster));
    *roster =
        (sc_roster){.pool = pool,
                    .batch = sc_batch_create(pool),
                    .key_namespace = sc_text_copy(sc_text_of(key_namespace)),
                    .log = log,
                    .servers = sc_allocate((sc_clocks_server_count(clocks) + ring_size) * sizeof(sc_node *)),
                    .turn = randombytes_random()};
    for (; roster->clock_count < sc_clocks_server_count(clocks); roster->clock_count++) {
        add_server(roster, sc_clocks_server(clocks, roster->clock_count));
    }
    for (size_t i = 0; i < ring_size; i++) {
        add_server(roster, sc_ring_node(ring, i));
    }
    write_list(roster);
    return roster;
}

static size_t add(sc_roster *roster, const char *kind, sc_text name, sc_request request)
{
    sc_key key;
    sc_key_from_name(&key, roster->key_namespace, kind, name);
    request.key = sc_key_text(&key);
    return sc_batch_add(roster->batch, &request);
}

static size_t get(sc_roster *roster, sc_node *server, const char *kind, sc_text name)
{
    return add(roster, kind, name, (sc_request){.operation = SC_OPERATION_GET, .node = server});
}

static void set(sc_roster *roster, sc_node *server, const char *kind, sc_text name, sc_text value,
                uint32_t ttl)
{
    add(roster, kind, name,
        (sc_request){.operation = SC_OPERATION_SET, .node = server, .value = value, .ttl = ttl});
}

static sc_node *asked_server(const sc_roster *roster, size_t index)
{
    size_t clocks = roster->clock_count;
    return roster
        ->servers[index < clocks ? index : clocks + (roster->turn + index) % (roster->server_count - clocks)];
}

static void ask_for_rosters(sc_roster *roster)
{
    sc_batch_clear(roster->batch);
    roster->turn += MOST_ASKED - roster->clock_count;
    roster->asked = roster->server_count < MOST_ASKED ? roster->server_count : MOST_ASKED;
    for (size_t i = 0; i < roster->asked; i++) {
        get(roster, asked_server(roster, i), SC_KEY_ROSTER, SC_TEXT("latest"));
    }
    roster->phase = AWAITS_ROSTERS;
}

static void publish(sc_roster *roster)
{
    sc_text list = sc_buffer_text(&roster->list);
    for (size_t i = 0; i < roster->asked; i++) {
        if (i < roster->clock_count) {
            set(roster, asked_server(roster, i), SC_KEY_BADGE, list, SC_TEXT("1"), BADGE_SECONDS);
        }
        set(roster, asked_server(roster, i), SC_KEY_ROSTER, SC_TEXT("latest"), list, ROSTER_SECONDS);
    }
}

static bool is_new_list(const sc_roster *roster, sc_text list)
{
    for (size_t i = 0; i < roster->other_count; i++) {
        if (sc_text_equal(list, sc_buffer_text(&roster->others[i]))) {
            return false;
        }
    }
    return list.length <= LONGEST_LIST && !sc_text_equal(list, sc_buffer_text(&roster->list));
}

static void ask_for_badges(sc_roster *roster)
{
    roster->other_count = 0;
    for (size_t i = 0; i < roster->asked; i++) {
        sc_reply reply = sc_batch_reply(roster->batch, i);
        if (reply.status == SC_REPLY_DONE && is_new_list(roster, reply.value)) {
            sc_buffer_assign(&roster->others[roster->other_count++], reply.value);
        }
    }
    sc_batch_clear(roster->batch);
    for (size_t i = 0; i < roster->other_count * roster->clock_count; i++) {
        sc_text other = sc_buffer_text(&roster->others[i / roster->clock_count]);
        get(roster, roster->servers[i % roster->clock_count], SC_KEY_BADGE, other);
    }
    roster->phase = roster->other_count > 0 ? AWAITS_BADGES : IDLE;
}

/* A shared server that does not answer is shared no longer. If none answers, this host serves nothing anyway.
 */
static bool conflicts_with(const sc_roster *roster, size_t other)
{
    bool is_missing = false;
    for (size_t i = 0; i < roster->clock_count; i++) {
        sc_reply_status status = sc_batch_reply(roster->batch, other * roster->clock_count + i).status;
        if (status == SC_REPLY_DONE) {
            return false;
        }
        is_missing |= status == SC_REPLY_NO;
    }
    return is_missing;
}

static void make_printable(sc_error *text)
{
    for (char *byte = text->message; *byte != '\0'; byte++) {
        *byte = (char)(*byte >= ' ' && *byte <= '~' ? *byte : '?');
    }
}

/* Ends the check. */
static bool find_conflict(sc_roster *roster, sc_error *lists)
{
    roster->phase = IDLE;
    for (size_t i = 0; i < roster->other_count; i++) {
        if (conflicts_with(roster, i)) {
            sc_text other = sc_buffer_text(&roster->others[i]);
            other.length = other.length < sizeof(lists->message) ? other.length : sizeof(lists->message);
            SC_ERROR_SET(lists, "%.110s against %.*s", roster->list.data, SC_TEXT_ARGUMENTS(other));
            make_printable(lists);
            return true;
        }
    }
    return false;
}

/* On every server, since the other host's clocks may be on any. The ticks drop what either stored unawares.
 */
static void raise_conflict(sc_roster *roster, const sc_error *lists)
{
    char token[TICK_SIZE];
    randombytes_buf(token, sizeof(token));
    sc_batch_clear(roster->batch);
    for (size_t i = 0; i < roster->server_count; i++) {
        sc_node *server = roster->servers[i];
        set(roster, server, SC_KEY_CLOCK, SC_SIGN_CONFLICT, sc_text_of(lists->message), CONFLICT_SECONDS);
        set(roster, server, SC_KEY_CLOCK, SC_CLOCK_CATALOG, (sc_text){token, sizeof(token)}, TICK_SECONDS);
        set(roster, server, SC_KEY_CLOCK, SC_CLOCK_EVERYTHING, (sc_text){token, sizeof(token)}, TICK_SECONDS);
    }
    sc_batch_wait(roster->batch);

    sc_moment now = sc_pool_now(roster->pool);
    if (roster->log != NULL && now >= roster->next_log) {
        roster->next_log = now + LOG_INTERVAL;
        sc_buffer line = {0};
        sc_buffer_printf(&line, "hosts have no clock server in common, so nothing is cached: %s",
                         lists->message);
        roster->log(line.data);
        sc_buffer_free(&line);
    }
}

/* With `is_overdue`, the replies that have not come are done without. */
static void advance(sc_roster *roster, bool is_overdue)
{
    if (!sc_batch_glance(roster->batch) && !is_overdue) {
        return;
    }
    if (roster->phase == AWAITS_ROSTERS) {
        ask_for_badges(roster);
        if (roster->phase == IDLE) {
            return;
        }
        if (roster->others_were_harmless && !is_overdue) {
            sc_batch_glance(roster->batch);
            return;
        }
        sc_batch_wait(roster->batch);
    }
    sc_error lists;
    roster->others_were_harmless = !find_conflict(roster, &lists);
    if (!roster->others_were_harmless) {
        raise_conflict(roster, &lists);
    }
}

void sc_roster_begin(sc_roster *roster, sc_moment now)
{
    if (roster == NULL || now < roster->next_check) {
        return;
    }
    if (roster->phase != IDLE) {
        advance(roster, true);
    }
    roster->next_check = now + CHECK_INTERVAL;
    ask_for_rosters(roster);
    publish(roster);
    sc_batch_glance(roster->batch);
}

void sc_roster_follow(sc_roster *roster)
{
    if (roster != NULL && roster->phase != IDLE) {
        advance(roster, false);
    }
}

void sc_roster_finish(sc_roster *roster)
{
    if (roster != NULL && roster->phase != IDLE) {
        sc_batch_wait(roster->batch);
        advance(roster, true);
    }
}

void sc_roster_destroy(sc_roster *roster)
{
    if (roster == NULL) {
        return;
    }
    for (size_t i = 0; i < MOST_ASKED; i++) {
        sc_buffer_free(&roster->others[i]);
    }
    sc_buffer_free(&roster->list);
    sc_batch_destroy(roster->batch);
    free(roster->servers);
    free(roster->key_namespace);
    free(roster);
}

/* DONE if some clock server has the sign, whose value is then in `text`; NO if one that answered has not. */
static sc_reply_status find_sign(sc_roster *roster, sc_text sign, sc_error *text)
{
    sc_batch_clear(roster->batch);
    for (size_t i = 0; i < roster->clock_count; i++) {
        get(roster, roster->servers[i], SC_KEY_CLOCK, sign);
    }
    sc_batch_wait(roster->batch);
    sc_reply_status found = SC_REPLY_FAILED;
    for (size_t i = 0; i < roster->clock_count && found != SC_REPLY_DONE; i++) {
        sc_reply reply = sc_batch_reply(roster->batch, i);
        found = reply.status == SC_REPLY_DONE || reply.status == SC_REPLY_NO ? reply.status : found;
        if (found == SC_REPLY_DONE) {
            SC_ERROR_SET(text, "%.*s", SC_TEXT_ARGUMENTS(reply.value));
            make_printable(text);
        }
    }
    return found;
}

bool sc_roster_inspect(sc_roster *roster, bool needs_follower, sc_error *error)
{
    sc_roster_finish(roster);
    ask_for_rosters(roster);
    sc_batch_wait(roster->batch);
    ask_for_badges(roster);
    sc_batch_wait(roster->batch);
    sc_error text;
    sc_reply_status conflict =
        find_conflict(roster, &text) ? SC_REPLY_DONE : find_sign(roster, SC_SIGN_CONFLICT, &text);
    if (conflict == SC_REPLY_DONE) {
        SC_ERROR_SET(error, "hosts have no clock server in common: %.210s", text.message);
    } else if (conflict == SC_REPLY_FAILED) {
        SC_ERROR_SET(error, "no clock server answers");
    } else if (find_sign(roster, SC_SIGN_PAUSED, &text) == SC_REPLY_DONE) {
        SC_ERROR_SET(error, SC_REASON_PAUSED);
    } else if (needs_follower && find_sign(roster, SC_SIGN_FOLLOWER, &text) != SC_REPLY_DONE) {
        SC_ERROR_SET(error, "selectcache.require_follower is on and no follower is up to date");
    } else {
        return true;
    }
    return false;
}
