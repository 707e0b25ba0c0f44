#include "lib/observe/agreement.h"

#include <sodium.h>
#include <unistd.h>
#include <xxhash.h>

#include "lib/base/memory.h"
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
};

/* Hosts of another protocol would miss our ticks. Theirs is not in their lists, and their badges are of
 * another kind, so no server counts as shared with them. */
#define PROTOCOL "protocol 2"

static const sc_moment CHECK_INTERVAL = SC_SECOND;
static const sc_moment LOG_INTERVAL = 60 * SC_SECOND;

struct sc_agreement {
    sc_pool *pool;
    sc_clocks *clocks;
    sc_batch *batch;
    char *key_namespace;
    sc_logger log;
    sc_node **servers; /* the clock servers first */
    size_t server_count, clock_count;
    sc_buffer list;
    uint64_t board_key;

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

static void add_server(sc_agreement *check, sc_node *server)
{
    for (size_t i = 0; i < check->clock_count; i++) {
        if (check->servers[i] == server) {
            return;
        }
    }
    check->servers[check->server_count++] = server;
}

/* A name such as localhost is another server on each host. */
static void write_list(sc_agreement *check)
{
    bool is_local = false;
    for (size_t i = 0; i < check->clock_count; i++) {
        const char *name = sc_node_name(check->servers[i]);
        sc_buffer_printf(&check->list, "%s%s", i > 0 ? "," : "", name);
        is_local |= name[0] == '/' || sc_text_contains_folded(sc_text_of(name), "localhost") ||
                    strstr(name, "127.") != NULL || strstr(name, "[::1]") != NULL;
    }
    char host[SC_LONGEST_HOST + 1] = "";
    if (is_local && gethostname(host, sizeof(host) - 1) == 0) {
        sc_buffer_printf(&check->list, " on %s", host);
    }
    sc_buffer_printf(&check->list, " (" PROTOCOL ")");
}

sc_agreement *sc_agreement_create(sc_pool *pool, sc_clocks *clocks, const sc_ring *ring,
                                  const char *key_namespace, sc_logger log)
{
    size_t ring_size = sc_ring_size(ring);
    sc_agreement *check = sc_allocate(sizeof(*check));
    *check = (sc_agreement){.pool = pool,
                            .clocks = clocks,
                            .batch = sc_batch_create(pool),
                            .key_namespace = sc_text_copy(sc_text_of(key_namespace)),
                            .log = log,
                            .servers =
                                sc_allocate((sc_clocks_server_count(clocks) + ring_size) * sizeof(sc_node *)),
                            .turn = randombytes_random()};
    for (; check->clock_count < sc_clocks_server_count(clocks); check->clock_count++) {
        add_server(check, sc_clocks_server(clocks, check->clock_count));
    }
    for (size_t i = 0; i < ring_size; i++) {
        add_server(check, sc_ring_node(ring, i));
    }
    write_list(check);
    check->board_key = XXH3_64bits_withSeed(check->list.data, check->list.length,
                                            XXH3_64bits(key_namespace, strlen(key_namespace)));
    return check;
}

static size_t add(sc_agreement *check, const char *kind, sc_text name, sc_request request)
{
    sc_key key;
    sc_key_from_name(&key, check->key_namespace, kind, name);
    request.key = sc_key_text(&key);
    return sc_batch_add(check->batch, &request);
}

static size_t get(sc_agreement *check, sc_node *server, const char *kind, sc_text name)
{
    return add(check, kind, name, (sc_request){.operation = SC_OPERATION_GET, .node = server});
}

static void set(sc_agreement *check, sc_node *server, const char *kind, sc_text name, sc_text value,
                uint32_t ttl)
{
    add(check, kind, name,
        (sc_request){.operation = SC_OPERATION_SET, .node = server, .value = value, .ttl = ttl});
}

static sc_node *asked_server(const sc_agreement *check, size_t index)
{
    size_t clocks = check->clock_count;
    return check
        ->servers[index < clocks ? index : clocks + (check->turn + index) % (check->server_count - clocks)];
}

static void ask_for_rosters(sc_agreement *check)
{
    sc_batch_clear(check->batch);
    check->turn += MOST_ASKED - check->clock_count;
    check->asked = check->server_count < MOST_ASKED ? check->server_count : MOST_ASKED;
    for (size_t i = 0; i < check->asked; i++) {
        get(check, asked_server(check, i), SC_KEY_ROSTER, SC_TEXT("latest"));
    }
    check->phase = AWAITS_ROSTERS;
}

static void publish(sc_agreement *check)
{
    sc_text list = sc_buffer_text(&check->list);
    for (size_t i = 0; i < check->asked; i++) {
        if (i < check->clock_count) {
            set(check, asked_server(check, i), SC_KEY_BADGE, list, SC_TEXT("1"), BADGE_SECONDS);
        }
        set(check, asked_server(check, i), SC_KEY_ROSTER, SC_TEXT("latest"), list, ROSTER_SECONDS);
    }
}

static bool is_new_list(const sc_agreement *check, sc_text list)
{
    for (size_t i = 0; i < check->other_count; i++) {
        if (sc_text_equal(list, sc_buffer_text(&check->others[i]))) {
            return false;
        }
    }
    return list.length <= LONGEST_LIST && !sc_text_equal(list, sc_buffer_text(&check->list));
}

static void ask_for_badges(sc_agreement *check)
{
    check->other_count = 0;
    for (size_t i = 0; i < check->asked; i++) {
        sc_reply reply = sc_batch_reply(check->batch, i);
        if (reply.status == SC_REPLY_DONE && is_new_list(check, reply.value)) {
            sc_buffer_assign(&check->others[check->other_count++], reply.value);
        }
    }
    sc_batch_clear(check->batch);
    for (size_t i = 0; i < check->other_count * check->clock_count; i++) {
        sc_text other = sc_buffer_text(&check->others[i / check->clock_count]);
        get(check, check->servers[i % check->clock_count], SC_KEY_BADGE, other);
    }
    check->phase = check->other_count > 0 ? AWAITS_BADGES : IDLE;
}

/* A shared server that does not answer is shared no longer. If none answers, this host serves nothing anyway.
 */
static bool conflicts_with(const sc_agreement *check, size_t other)
{
    bool is_missing = false;
    for (size_t i = 0; i < check->clock_count; i++) {
        sc_reply_status status = sc_batch_reply(check->batch, other * check->clock_count + i).status;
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
static bool find_conflict(sc_agreement *check, sc_error *lists)
{
    check->phase = IDLE;
    for (size_t i = 0; i < check->other_count; i++) {
        if (conflicts_with(check, i)) {
            sc_text other = sc_buffer_text(&check->others[i]);
            other.length = other.length < sizeof(lists->message) ? other.length : sizeof(lists->message);
            SC_ERROR_SET(lists, "%.110s against %.*s", check->list.data, SC_TEXT_ARGUMENTS(other));
            make_printable(lists);
            return true;
        }
    }
    return false;
}

/* On every server, since the other host's clocks may be on any. The ticks drop what either stored unawares.
 */
static void raise_conflict(sc_agreement *check, const sc_error *lists)
{
    sc_batch_clear(check->batch);
    for (size_t i = 0; i < check->server_count; i++) {
        sc_clocks_add_conflict(check->clocks, check->batch, check->servers[i], sc_text_of(lists->message));
    }
    sc_batch_wait(check->batch);

    sc_moment now = sc_pool_now(check->pool);
    if (check->log != NULL && now >= check->next_log) {
        check->next_log = now + LOG_INTERVAL;
        sc_buffer line = {0};
        sc_buffer_printf(&line, "hosts have no clock server in common, so nothing is cached: %s",
                         lists->message);
        check->log(line.data);
        sc_buffer_free(&line);
    }
}

/* With `is_overdue`, the replies that have not come are done without. */
static void advance(sc_agreement *check, bool is_overdue)
{
    if (!sc_batch_glance(check->batch) && !is_overdue) {
        return;
    }
    if (check->phase == AWAITS_ROSTERS) {
        ask_for_badges(check);
        if (check->phase == IDLE) {
            return;
        }
        if (check->others_were_harmless && !is_overdue) {
            sc_batch_glance(check->batch);
            return;
        }
        sc_batch_wait(check->batch);
    }
    sc_error lists;
    check->others_were_harmless = !find_conflict(check, &lists);
    if (!check->others_were_harmless) {
        raise_conflict(check, &lists);
    }
}

void sc_agreement_begin(sc_agreement *check, sc_moment now)
{
    if (check == NULL || now < check->next_check) {
        return;
    }
    if (check->phase != IDLE) {
        advance(check, true);
    }
    sc_board *board = sc_pool_board(check->pool);
    sc_posting latest = sc_board_read(board, check->board_key);
    if (latest.number != 0 && now - latest.time < CHECK_INTERVAL) {
        check->next_check = latest.time + CHECK_INTERVAL; /* one worker checks for its host */
        return;
    }
    sc_board_post(board, check->board_key, (sc_posting){1, now});
    check->next_check = now + CHECK_INTERVAL;
    ask_for_rosters(check);
    publish(check);
    sc_batch_glance(check->batch);
}

void sc_agreement_follow(sc_agreement *check)
{
    if (check != NULL && check->phase != IDLE) {
        advance(check, false);
    }
}

void sc_agreement_finish(sc_agreement *check)
{
    if (check != NULL && check->phase != IDLE) {
        sc_batch_wait(check->batch);
        advance(check, true);
    }
}

void sc_agreement_destroy(sc_agreement *check)
{
    if (check == NULL) {
        return;
    }
    for (size_t i = 0; i < MOST_ASKED; i++) {
        sc_buffer_free(&check->others[i]);
    }
    sc_buffer_free(&check->list);
    sc_batch_destroy(check->batch);
    free(check->servers);
    free(check->key_namespace);
    free(check);
}

static void recall_conflict(sc_agreement *check, sc_error *lists)
{
    sc_batch_clear(check->batch);
    for (size_t i = 0; i < check->clock_count; i++) {
        get(check, check->servers[i], SC_KEY_CLOCK, SC_TEXT("conflict"));
    }
    sc_batch_wait(check->batch);
    sc_text first = sc_batch_reply(check->batch, 0).value;
    sc_text text = first.length > 0 ? first : sc_batch_reply(check->batch, check->clock_count - 1).value;
    SC_ERROR_SET(lists, "%.*s", SC_TEXT_ARGUMENTS(text));
    make_printable(lists);
}

bool sc_agreement_is_broken(sc_agreement *check, sc_error *lists)
{
    sc_agreement_finish(check);
    ask_for_rosters(check);
    sc_batch_wait(check->batch);
    ask_for_badges(check);
    sc_batch_wait(check->batch);
    bool is_found = find_conflict(check, lists);
    sc_clocks_read(check->clocks, SC_TEXT(""), NULL);
    if (is_found || !sc_clocks_state(check->clocks).has_conflict) {
        return is_found;
    }
    recall_conflict(check, lists);
    return true;
}
