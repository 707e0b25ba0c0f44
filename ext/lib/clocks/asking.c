#include "lib/clocks/asking.h"

#include <sodium.h>

typedef struct {
    sc_readings *readings;
    bool starts_clocks; /* this is the second exchange, about the clocks that the first found missing */
    bool found_missing;
    bool answered;
    bool uses_journals[SC_CLOCK_SERVERS];
    size_t signs[SC_CLOCK_SERVERS], first[SC_CLOCK_SERVERS]; /* indexes in the batch */
} asking;

static size_t add_get(sc_batch *batch, sc_node *node, const sc_key *key)
{
    return sc_batch_add(batch,
                        &(sc_request){.operation = SC_OPERATION_GET, .node = node, .key = sc_key_text(key)});
}

static void add_start(sc_batch *batch, sc_node *node, const sc_key *key)
{
    char token[sizeof(sc_position)];
    randombytes_buf(token, sizeof(token));
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_ADD,
                                      .node = node,
                                      .key = sc_key_text(key),
                                      .value = {token, sizeof(token)}});
}

/* Returns how many requests it added. */
static size_t add_clock(const asking *work, sc_batch *batch, size_t server, const sc_known_clock *clock)
{
    const sc_view *view = &clock->views[server];
    sc_journal journal = sc_clocks_journal(work->readings->clocks, server, &clock->key);
    if (work->uses_journals[server]) {
        sc_journal_get(batch, journal, view->is_journal ? &view->position : NULL, 0);
        if (view->looks_back) {
            sc_journal_get(batch, journal, &view->wanted, SC_LONGEST_LOOK_BACK);
        }
        return view->looks_back ? 2 : 1;
    }
    if (view->is_missing) {
        add_start(batch, journal.node, &clock->key);
    }
    add_get(batch, journal.node, &clock->key);
    return view->is_missing ? 2 : 1;
}

static bool is_asked(const asking *work, const sc_view *view)
{
    return !work->starts_clocks || view->is_missing;
}

static size_t sign_count(const sc_readings *readings)
{
    return readings->settings.requires_follower ? SC_SIGN_COUNT : SC_SEEN_FOLLOWER;
}

/* The signs are read last: whoever sets one ticks afterwards, so whoever sees that tick sees the sign. */
static void add_requests(void *context, sc_batch *batch, size_t server)
{
    asking *work = context;
    const sc_readings *readings = work->readings;
    work->uses_journals[server] = !work->starts_clocks && sc_clocks_has_journals(readings->clocks, server);
    size_t count = 0;
    for (size_t i = 0; i < readings->asked_count; i++) {
        if (is_asked(work, &readings->asked[i]->views[server])) {
            count += add_clock(work, batch, server, readings->asked[i]);
        }
    }
    sc_node *node = sc_clocks_server(readings->clocks, server);
    for (size_t i = 0; i < sign_count(readings); i++) {
        work->signs[server] = add_get(batch, node, &readings->sign_keys[i]) - i;
    }
    work->first[server] = work->signs[server] - count;
}

/* Each of these two returns how many replies it took. A clock that a server does not give, because it is full
 * or talks nonsense, counts as not answered by that server. */
static size_t take_journal(asking *work, const sc_batch *batch, size_t index, sc_view *view)
{
    sc_journal_news news;
    sc_reply reply = sc_batch_reply(batch, index);
    if (reply.status == SC_REPLY_DONE && reply.value.length == 0) {
        sc_view_take_no_news(view);
    } else if (reply.status == SC_REPLY_DONE && sc_journal_parse(reply.value, &news)) {
        sc_view_take_news(view, &news);
        work->readings->note_bytes += news.notes.length;
    }
    if (!view->looks_back) {
        return 1;
    }
    view->looks_back = false;
    reply = sc_batch_reply(batch, index + 1);
    if (reply.status == SC_REPLY_DONE && sc_journal_parse(reply.value, &news)) {
        sc_view_take_history(view, &news);
        work->readings->note_bytes += news.notes.length;
    }
    return 2;
}

static size_t take_plain(asking *work, const sc_batch *batch, size_t index, sc_view *view)
{
    size_t count = view->is_missing ? 2 : 1;
    sc_reply reply = sc_batch_reply(batch, index + count - 1);
    if (reply.status == SC_REPLY_DONE) {
        sc_view_take_value(view, reply.value);
    }
    view->is_missing = reply.status == SC_REPLY_NO && !work->starts_clocks;
    work->found_missing |= view->is_missing;
    return count;
}

static sc_reply_status take_signs(sc_readings *readings, const sc_batch *batch, size_t index)
{
    for (size_t i = 0; i < sign_count(readings); i++) {
        sc_reply_status status = sc_batch_reply(batch, index + i).status;
        if (status != SC_REPLY_DONE && status != SC_REPLY_NO) {
            return status;
        }
        readings->signs[i] |= status == SC_REPLY_DONE;
    }
    return SC_REPLY_DONE;
}

static sc_reply_status take_replies(void *context, const sc_batch *batch, size_t server)
{
    asking *work = context;
    sc_readings *readings = work->readings;
    size_t index = work->first[server];
    if (sc_batch_reply(batch, index).status == SC_REPLY_UNKNOWN_COMMAND) {
        return SC_REPLY_UNKNOWN_COMMAND;
    }
    sc_reply_status status = take_signs(readings, batch, work->signs[server]);
    if (status != SC_REPLY_DONE) {
        return status;
    }
    for (size_t i = 0; i < readings->asked_count; i++) {
        sc_view *view = &readings->asked[i]->views[server];
        if (is_asked(work, view)) {
            index += (work->uses_journals[server] ? take_journal : take_plain)(work, batch, index, view);
        }
    }
    work->answered = true;
    return SC_REPLY_DONE;
}

bool sc_asking_run(sc_readings *readings, const sc_message *message, sc_batch *company)
{
    asking work = {.readings = readings};
    sc_clock_errand errand = {add_requests, take_replies, &work};
    sc_clocks_exchange(readings->clocks, message, &errand, company);
    if (work.found_missing) {
        work.starts_clocks = true;
        sc_clocks_exchange(readings->clocks, NULL, &errand, NULL);
    }
    return work.answered;
}
