#include "lib/clocks/tokens.h"

#include <sodium.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/memcached/keys.h"

enum {
    TOKEN_SIZE = 16,
    /* A clock that was set vanishes after 5 to 6 s, and a reader starts it again with a new token. That does
     * the work of the log's repeat, and covers a writer that died right after its commit. */
    TOKEN_SECONDS = 6,
    OPEN_SECONDS = 61,
    MOST_READ_AHEAD = 256,
    RECENT_REQUESTS = 100,
};

static const char *const FLAG_NAMES[] = {[SC_FLAG_PAUSED] = "paused",
                                         [SC_FLAG_RESUMED] = "resumed",
                                         [SC_FLAG_CONFLICT] = "conflict",
                                         [SC_FLAG_FOLLOWER] = "follower",
                                         [SC_FLAG_OPEN] = "open"};

struct sc_token_clock {
    sc_text name;
    sc_key key;
    uint64_t token;
    uint64_t request; /* that used it last */
    bool is_chosen;
    bool is_missing; /* so it has to be started */
    bool is_open;    /* a write to it has been given up */
    bool is_recent;
};

static void add(sc_destination to, const char *kind, sc_text name, sc_request request)
{
    sc_key key;
    sc_key_from_name(&key, to.key_namespace, kind, name);
    request.node = to.node;
    request.key = sc_key_text(&key);
    sc_batch_add(to.batch, &request);
}

static void add_flag(sc_destination to, const char *kind, sc_text name, int64_t seconds)
{
    add(to, kind, name,
        (sc_request){.operation = seconds != 0 ? SC_OPERATION_SET : SC_OPERATION_DELETE,
                     .value = SC_TEXT("1"),
                     .ttl = seconds > 0 ? (uint32_t)seconds : 0,
                     .urgent = true});
}

static void add_token(sc_destination to, sc_text name, sc_request request)
{
    char token[TOKEN_SIZE];
    randombytes_buf(token, sizeof(token));
    request.value = (sc_text){token, sizeof(token)};
    add(to, SC_KEY_CLOCK, name, request);
}

/* A write that is given up has keys of its own, since any other writer would replace its tokens. They are set
 * before the tokens and read after them, so whoever sees the tokens sees those too. */
void sc_tokens_add_message(sc_destination to, const sc_message *message)
{
    if (message->kind == SC_MESSAGE_FLAG) {
        add_flag(to, SC_KEY_CLOCK, sc_text_of(FLAG_NAMES[message->flag]), message->seconds);
        return;
    }
    if (message->kind == SC_MESSAGE_GIVE_UP && message->changes->count > 0) {
        add_flag(to, SC_KEY_CLOCK, sc_text_of(FLAG_NAMES[SC_FLAG_OPEN]), OPEN_SECONDS);
    }
    for (size_t i = 0; i < message->changes->count; i++) {
        sc_text name = message->changes->items[i]->clock;
        if (message->kind == SC_MESSAGE_GIVE_UP) {
            add_flag(to, SC_KEY_OPEN, name, OPEN_SECONDS);
        }
        add_token(to, name,
                  (sc_request){.operation = SC_OPERATION_SET, .ttl = TOKEN_SECONDS, .urgent = true});
    }
}

static void choose(sc_token_copy *copy, const char *key_namespace, sc_text name)
{
    sc_token_clock *clock = sc_map_get(&copy->by_name, name);
    if (clock == NULL) {
        clock = sc_allocate(sizeof(*clock));
        clock->name = sc_map_put(&copy->by_name, name, clock);
        sc_key_from_name(&clock->key, key_namespace, SC_KEY_CLOCK, name);
    }
    if (!clock->is_chosen) {
        clock->is_chosen = true;
        clock->request = copy->request;
        copy->clocks[copy->count++] = clock;
    }
}

void sc_token_copy_want(sc_token_copy *copy, const char *key_namespace, sc_text names, bool reads_ahead)
{
    sc_token_clock **earlier = copy->clocks;
    size_t earlier_count = copy->count;
    copy->clocks = sc_allocate((1 + sc_tables_count(names) + earlier_count) * sizeof(void *));
    copy->count = 0;
    choose(copy, key_namespace, SC_CLOCK_CATALOG);
    for (sc_text name; sc_tables_next(&names, &name);) {
        choose(copy, key_namespace, name);
    }
    for (size_t i = 0; i < earlier_count; i++) {
        sc_token_clock *clock = earlier[i];
        if (clock->is_chosen) {
            continue;
        }
        if (reads_ahead && copy->count < MOST_READ_AHEAD &&
            copy->request - clock->request <= RECENT_REQUESTS) {
            copy->clocks[copy->count++] = clock;
        } else {
            free(sc_map_remove(&copy->by_name, clock->name));
        }
    }
    for (size_t i = 0; i < copy->count; i++) {
        copy->clocks[i]->is_chosen = copy->clocks[i]->is_missing = false;
    }
    free(earlier);
}

void sc_tokens_add_reading(sc_destination to, const sc_token_copy *copy)
{
    sc_request get = {.operation = SC_OPERATION_GET, .node = to.node};
    for (size_t i = 0; i < copy->count; i++) {
        const sc_token_clock *clock = copy->clocks[i];
        if (clock->is_missing) {
            add_token(to, clock->name, (sc_request){.operation = SC_OPERATION_ADD});
        }
        sc_batch_add(to.batch, &(sc_request){.operation = SC_OPERATION_GET,
                                             .node = to.node,
                                             .key = sc_key_text(&clock->key),
                                             .wants_ttl = true});
        if (sc_flag_is_up(copy->flags, SC_FLAG_OPEN)) {
            add(to, SC_KEY_OPEN, clock->name, get);
        }
    }
    for (size_t i = 0; i < SC_COUNT(FLAG_NAMES); i++) {
        add(to, SC_KEY_CLOCK, sc_text_of(FLAG_NAMES[i]), get);
    }
}

/* Whether the key is there. Any reply but that or its absence becomes the `failure`. */
static bool is_found(sc_reply reply, sc_reply_status *failure)
{
    *failure = reply.status == SC_REPLY_DONE || reply.status == SC_REPLY_NO ? *failure : reply.status;
    return reply.status == SC_REPLY_DONE;
}

sc_reply_status sc_token_copy_take(sc_token_copy *copy, const sc_batch *batch, size_t index)
{
    bool asked_for_open = sc_flag_is_up(copy->flags, SC_FLAG_OPEN);
    sc_reply_status status = SC_REPLY_DONE;
    bool again = false;
    for (size_t i = 0; i < copy->count; i++) {
        sc_token_clock *clock = copy->clocks[i];
        bool was_started = clock->is_missing;
        index += was_started;
        sc_reply reply = sc_batch_reply(batch, index++);
        clock->is_missing = !is_found(reply, &status) && reply.status == SC_REPLY_NO;
        clock->is_open = asked_for_open && is_found(sc_batch_reply(batch, index++), &status);
        clock->is_recent = reply.ttl >= 0; /* a reader's token never expires */
        /* The end of a write that was given up counts as its tick. */
        clock->token = XXH3_64bits_withSeed(reply.value.data, reply.value.length, clock->is_open) | 1;
        status = clock->is_missing && was_started ? SC_REPLY_REFUSED : status;
        again |= clock->is_missing;
    }
    copy->flags = 0;
    for (size_t i = 0; i < SC_COUNT(FLAG_NAMES); i++) {
        copy->flags |= (unsigned)is_found(sc_batch_reply(batch, index++), &status) << i;
    }
    again |= sc_flag_is_up(copy->flags, SC_FLAG_OPEN) && !asked_for_open;
    return status == SC_REPLY_DONE && again ? SC_REPLY_RESET : status;
}

uint64_t sc_token_copy_find(const sc_token_copy *copy, sc_text name)
{
    const sc_token_clock *clock = sc_map_get(&copy->by_name, name);
    return clock != NULL ? clock->token : 0;
}

bool sc_token_copy_is_recent(const sc_token_copy *copy, sc_text name)
{
    const sc_token_clock *clock = sc_map_get(&copy->by_name, name);
    return clock != NULL && clock->is_recent;
}

void sc_token_copy_judge(sc_token_copy *copy, sc_basis basis, size_t server, sc_verdict *verdict)
{
    for (sc_dependency on; sc_basis_next(&basis, &on);) {
        sc_token_clock *clock = sc_map_get(&copy->by_name, on.clock);
        if (clock == NULL) {
            sc_verdict_worsen(verdict, SC_VERDICT_NEEDS_READING, on.clock, 0);
            continue;
        }
        clock->request = copy->request;
        if (clock->token !=
            (clock == copy->clocks[0] ? basis.stamp.on[server].epoch : on.tokens.on[server])) {
            sc_verdict_worsen(verdict, SC_VERDICT_UNEXPLAINED, on.clock, 0);
        } else if (clock->is_open) {
            sc_verdict_worsen(verdict, SC_VERDICT_UNDER_WAY, on.clock, 0);
        }
    }
}

void sc_token_copy_free(sc_token_copy *copy)
{
    sc_map_free(&copy->by_name, free);
    free(copy->clocks);
    *copy = (sc_token_copy){0};
}
