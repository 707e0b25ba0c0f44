#include "lib/freshness/readings.h"

#include <sodium.h>
#include <xxhash.h>

#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/memcached/keys.h"

enum {
    MOST_RECENT = 48,      /* clocks read ahead */
    RECENT_REQUESTS = 100, /* a clock that this many requests have not used is no longer read ahead */
    MOST_KNOWN = 4096,
};

typedef struct {
    char tokens[SC_CLOCK_SERVERS][SC_TOKEN_SIZE];
    bool missing[SC_CLOCK_SERVERS];
    bool recent;
    uint64_t period;  /* of reuse, in which it was read */
    uint64_t request; /* that used it last */
    sc_key key;
} reading;

typedef struct {
    reading **items;
    size_t count, capacity;
} reading_list;

struct sc_readings {
    sc_clocks *clocks;
    const sc_settings *settings;
    sc_batch *batch;
    sc_map known;
    reading *recent[MOST_RECENT];
    size_t recent_count;
    uint64_t request;
    bool read_ahead_is_due;

    uint64_t period;
    sc_moment period_start; /* 0 until something is read */
    bool doubt_seen, follower_seen;
    sc_key doubt_key, follower_key;

    /* The exchange under way. */
    reading_list wanted, asked;
    bool starting; /* it starts the missing clocks among those asked */
    size_t sign_index[SC_CLOCK_SERVERS];
};

static const char NO_TOKEN[SC_TOKEN_SIZE];

sc_readings *sc_readings_create(sc_pool *pool, sc_clocks *clocks, const sc_settings *settings)
{
    sc_readings *readings = sc_allocate(sizeof(*readings));
    readings->clocks = clocks;
    readings->settings = settings;
    readings->batch = sc_batch_create(pool);
    sc_key_from_name(&readings->doubt_key, settings->key_namespace, SC_KEY_CLOCK, SC_SIGN_DOUBT);
    sc_key_from_name(&readings->follower_key, settings->key_namespace, SC_KEY_CLOCK, SC_SIGN_FOLLOWER);
    sc_readings_begin_request(readings);
    return readings;
}

void sc_readings_destroy(sc_readings *readings)
{
    if (readings != NULL) {
        sc_map_free(&readings->known, free);
        sc_batch_destroy(readings->batch);
        free(readings->wanted.items);
        free(readings->asked.items);
        free(readings);
    }
}

void sc_readings_forget(sc_readings *readings)
{
    readings->period++;
    readings->period_start = 0;
    readings->doubt_seen = false;
    readings->follower_seen = false;
}

void sc_readings_begin_request(sc_readings *readings)
{
    readings->request++;
    readings->read_ahead_is_due = true;
    sc_readings_forget(readings);
}

void sc_readings_begin_statement(sc_readings *readings, sc_moment now)
{
    if (now - readings->period_start >= readings->settings->clock_reuse_ms * SC_MILLISECOND) {
        sc_readings_forget(readings);
    }
    if (readings->known.count > MOST_KNOWN) {
        sc_map_free(&readings->known, free);
        readings->recent_count = 0;
    }
}

static void push(reading_list *list, reading *clock)
{
    if (list->count == list->capacity) {
        list->items = sc_grow(list->items, &list->capacity, list->count + 1, sizeof(void *));
    }
    list->items[list->count++] = clock;
}

static void make_recent(sc_readings *readings, reading *clock)
{
    size_t place = readings->recent_count;
    if (place < MOST_RECENT) {
        readings->recent_count++;
    } else {
        place = 0;
        for (size_t i = 1; i < MOST_RECENT; i++) {
            place = readings->recent[i]->request < readings->recent[place]->request ? i : place;
        }
        readings->recent[place]->recent = false;
    }
    readings->recent[place] = clock;
    clock->recent = true;
}

static reading *use(sc_readings *readings, sc_text name)
{
    reading *clock = sc_map_get(&readings->known, name);
    if (clock == NULL) {
        clock = sc_allocate(sizeof(*clock));
        sc_key_from_name(&clock->key, readings->settings->key_namespace, SC_KEY_CLOCK, name);
        sc_map_put(&readings->known, name, clock);
    }
    clock->request = readings->request;
    if (!clock->recent) {
        make_recent(readings, clock);
    }
    return clock;
}

static void ask_unless_read(sc_readings *readings, reading *clock)
{
    if (clock->period != readings->period) {
        clock->period = readings->period;
        memset(clock->tokens, 0, sizeof(clock->tokens));
        memset(clock->missing, 0, sizeof(clock->missing));
        push(&readings->asked, clock);
    }
}

static void read_ahead(sc_readings *readings)
{
    size_t kept = 0;
    for (size_t i = 0; i < readings->recent_count; i++) {
        reading *clock = readings->recent[i];
        clock->recent = readings->request - clock->request <= RECENT_REQUESTS;
        if (clock->recent) {
            readings->recent[kept++] = clock;
            ask_unless_read(readings, clock);
        }
    }
    readings->recent_count = kept;
    readings->read_ahead_is_due = false;
}

static size_t add_get(sc_batch *batch, sc_node *node, const sc_key *key)
{
    return sc_batch_add(batch,
                        &(sc_request){.operation = SC_OPERATION_GET, .node = node, .key = sc_key_text(key)});
}

/* The sign of doubt is read last: a writer sets it before it ticks, so whoever sees that tick sees the sign.
 */
static void add_requests(void *context, sc_batch *batch, size_t server)
{
    sc_readings *readings = context;
    sc_node *node = sc_clocks_server(readings->clocks, server);
    for (size_t i = 0; readings->starting && i < readings->asked.count; i++) {
        if (readings->asked.items[i]->missing[server]) {
            char token[SC_TOKEN_SIZE];
            randombytes_buf(token, sizeof(token));
            sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_ADD,
                                              .node = node,
                                              .key = sc_key_text(&readings->asked.items[i]->key),
                                              .value = {token, sizeof(token)}});
        }
    }
    for (size_t i = 0; i < readings->asked.count; i++) {
        add_get(batch, node, &readings->asked.items[i]->key);
    }
    readings->sign_index[server] = add_get(batch, node, &readings->doubt_key);
    if (readings->settings->require_follower) {
        add_get(batch, node, &readings->follower_key);
    }
}

static sc_reply_status take_replies(void *context, const sc_batch *batch, size_t server)
{
    sc_readings *readings = context;
    size_t sign_index = readings->sign_index[server];
    sc_reply_status doubt = sc_batch_reply(batch, sign_index).status;
    if (doubt != SC_REPLY_DONE && doubt != SC_REPLY_NO) {
        return doubt;
    }
    readings->doubt_seen = readings->doubt_seen || doubt == SC_REPLY_DONE;
    if (readings->settings->require_follower &&
        sc_batch_reply(batch, sign_index + 1).status == SC_REPLY_DONE) {
        readings->follower_seen = true;
    }
    for (size_t i = 0; i < readings->asked.count; i++) {
        reading *clock = readings->asked.items[i];
        sc_reply reply = sc_batch_reply(batch, sign_index - readings->asked.count + i);
        /* If it is still missing after an ADD, the server is full and counts as not answering. */
        clock->missing[server] = reply.status == SC_REPLY_NO && !readings->starting;
        if (reply.status == SC_REPLY_DONE) {
            /* Hashed, so that any value will do as a token and none is mistaken for no answer. */
            XXH128_canonical_t token;
            XXH128_canonicalFromHash(&token, XXH3_128bits(reply.value.data, reply.value.length));
            memcpy(clock->tokens[server], token.digest, SC_TOKEN_SIZE);
        }
    }
    return SC_REPLY_DONE;
}

static bool exchange(sc_readings *readings, sc_batch *batch, sc_text ticks, bool starting)
{
    if (batch == NULL) {
        batch = readings->batch;
        sc_batch_clear(batch);
    }
    if (readings->period_start == 0) {
        readings->period_start = sc_now();
    }
    readings->starting = starting;
    return sc_clocks_exchange(readings->clocks, batch, ticks,
                              &(sc_clock_errand){add_requests, take_replies, readings});
}

static void start_missing(sc_readings *readings)
{
    readings->asked.count = 0;
    for (size_t i = 0; i < readings->wanted.count; i++) {
        reading *clock = readings->wanted.items[i];
        if (clock->missing[0] || clock->missing[1]) {
            push(&readings->asked, clock);
        }
    }
    if (readings->asked.count > 0) {
        exchange(readings, NULL, SC_TEXT(""), true);
    }
}

bool sc_readings_take(sc_readings *readings, sc_text names, sc_batch *company, sc_buffer *stamp)
{
    readings->wanted.count = 0;
    readings->asked.count = 0;
    for (sc_text name; sc_tables_next(&names, &name);) {
        reading *clock = use(readings, name);
        push(&readings->wanted, clock);
        ask_unless_read(readings, clock);
    }
    if (readings->asked.count > 0) {
        if (readings->read_ahead_is_due && readings->settings->clock_reuse_ms > 0) {
            read_ahead(readings);
        }
        exchange(readings, company, SC_TEXT(""), false);
    } else if (company != NULL) {
        sc_batch_wait(company);
    }
    start_missing(readings);

    bool answered = true;
    stamp->length = 0;
    char *out = sc_buffer_reserve(stamp, readings->wanted.count * SC_STAMP_SIZE);
    for (size_t i = 0; i < readings->wanted.count; i++, stamp->length += SC_STAMP_SIZE) {
        const reading *clock = readings->wanted.items[i];
        memcpy(out + stamp->length, clock->tokens, SC_STAMP_SIZE);
        answered = answered && (memcmp(clock->tokens[0], NO_TOKEN, SC_TOKEN_SIZE) != 0 ||
                                memcmp(clock->tokens[1], NO_TOKEN, SC_TOKEN_SIZE) != 0);
    }
    return answered;
}

bool sc_readings_tick(sc_readings *readings, sc_text names)
{
    sc_readings_forget(readings);
    readings->asked.count = 0;
    ask_unless_read(readings, use(readings, SC_CLOCK_CATALOG));
    return exchange(readings, NULL, names, false);
}

bool sc_readings_lack_follower(const sc_readings *readings)
{
    return readings->settings->require_follower && !readings->follower_seen;
}

bool sc_readings_in_doubt(sc_readings *readings, sc_text names)
{
    if (!readings->doubt_seen) {
        return false;
    }
    size_t count = 0;
    sc_batch_clear(readings->batch);
    for (sc_text name; sc_tables_next(&names, &name);) {
        sc_key key;
        sc_key_from_name(&key, readings->settings->key_namespace, SC_KEY_DOUBT, name);
        for (size_t server = 0; server < sc_clocks_server_count(readings->clocks); server++, count++) {
            add_get(readings->batch, sc_clocks_server(readings->clocks, server), &key);
        }
    }
    sc_batch_wait(readings->batch);

    bool answered = false;
    for (size_t i = 0; i < count; i++) {
        sc_reply_status status = sc_batch_reply(readings->batch, i).status;
        if (status == SC_REPLY_DONE) {
            return true;
        }
        answered = answered || status == SC_REPLY_NO;
    }
    return !answered;
}

bool sc_stamp_holds(sc_text stored, sc_text current)
{
    if (stored.length != current.length) {
        return false;
    }
    for (size_t at = 0; at < current.length; at += SC_TOKEN_SIZE) {
        if (memcmp(stored.data + at, current.data + at, SC_TOKEN_SIZE) != 0 &&
            memcmp(current.data + at, NO_TOKEN, SC_TOKEN_SIZE) != 0) {
            return false;
        }
    }
    return true;
}
