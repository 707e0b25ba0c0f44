/* Every attempt starts by paying, so a server's answer counts only once it has heard all that this host
 * knows.
 */
#include "lib/clocks/trip.h"

enum {
    /* An old connection may turn out broken, the new one's server may keep no log, and a token may be
     * missing.
     */
    MOST_ATTEMPTS = 5,
};

/* One server's part. The numbers are indexes in the batch, in the order of the requests. */
typedef struct {
    bool goes_on;
    bool has_message; /* still to be told */
    bool is_backed_off;
    uint64_t paid;
    size_t first, payment, message, reading;
} share;

static sc_destination destination(const sc_clocks *clocks, const sc_clock_server *server, sc_batch *batch)
{
    return (sc_destination){batch, server->node, clocks->key_namespace};
}

static sc_sender sender_of(const sc_clock_server *server)
{
    return server->uses_tokens ? sc_tokens_add_message : sc_log_add_message;
}

/* A tick that finds no announcement must count all that the write may have changed. */
static sc_message message_for(const sc_clocks *clocks, const sc_trip *trip, size_t index)
{
    sc_message message = *trip->message;
    if (trip->closed != NULL &&
        trip->closed->heard_on[index] != sc_clock_server_connection(&clocks->servers[index])) {
        message.changes = &trip->closed->changes;
    }
    return message;
}

static void add_share(sc_clocks *clocks, const sc_trip *trip, size_t index, share *own, sc_batch *batch)
{
    sc_clock_server *server = &clocks->servers[index];
    sc_destination to = destination(clocks, server, batch);
    sc_sender send = sender_of(server);
    own->first = sc_batch_count(batch);
    if (server->uses_tokens) {
        sc_log_add_reading(to, NULL); /* another server may have taken its place */
    }
    own->payment = sc_batch_count(batch);
    own->paid = own->is_backed_off ? 0 : sc_debts_pay(server->debts, send, to);
    own->message = sc_batch_count(batch);
    if (own->has_message) {
        sc_message message = message_for(clocks, trip, index);
        send(to, &message);
    }
    own->reading = sc_batch_count(batch);
    if (trip->reads && !own->is_backed_off) {
        server->uses_tokens ? sc_tokens_add_reading(to, &server->tokens)
                            : sc_log_add_reading(to, &server->log);
    }
}

static sc_reply_status status_of(const sc_batch *batch, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        sc_reply_status status = sc_batch_reply(batch, i).status;
        if (status != SC_REPLY_DONE && status != SC_REPLY_NO) {
            return status;
        }
    }
    return SC_REPLY_DONE;
}

static sc_reply_status take_reading(sc_clocks *clocks, sc_clock_server *server, const sc_batch *batch,
                                    size_t index)
{
    if (server->uses_tokens) {
        return sc_token_copy_take(&server->tokens, batch, index);
    }
    sc_reply reply = sc_batch_reply(batch, index);
    sc_position before = server->log.position;
    if (reply.status != SC_REPLY_DONE) {
        return reply.status;
    }
    if (!sc_log_copy_take(&server->log, reply.value)) {
        return SC_REPLY_FAILED;
    }
    sc_feed feed = sc_board_feed(sc_pool_board(clocks->pool), SC_BOARD_LOG_REPLIES);
    if (before.epoch == server->log.position.epoch && before.sequence < server->log.position.sequence &&
        reply.value.length <= sc_feed_longest(feed)) {
        sc_feed_append(feed, reply.value);
    }
    return SC_REPLY_DONE;
}

/* RESET if the server deserves another attempt, and UNKNOWN_COMMAND if it does in the other protocol. */
static sc_reply_status take_share(sc_clocks *clocks, sc_trip *trip, size_t index, share *own,
                                  const sc_batch *batch)
{
    sc_clock_server *server = &clocks->servers[index];
    sc_reply_status status = status_of(batch, own->first, own->payment);
    if (server->uses_tokens && status != SC_REPLY_UNKNOWN_COMMAND) {
        return status == SC_REPLY_DONE ? SC_REPLY_UNKNOWN_COMMAND : status;
    }
    status = status_of(batch, own->payment, own->message);
    if (status == SC_REPLY_DONE) {
        sc_debts_settle(server->debts, own->paid);
        status = status_of(batch, own->message, own->reading);
    }
    if (status == SC_REPLY_DONE) {
        trip->is_confirmed[index] |= own->has_message;
        own->has_message = false;
    }
    if (status == SC_REPLY_DONE && trip->reads && !own->is_backed_off) {
        status = take_reading(clocks, server, batch, own->reading);
        server->answered = status == SC_REPLY_DONE;
    }
    return status;
}

static void prepare_reading(sc_clocks *clocks, sc_clock_server *server, sc_text names)
{
    if (server->uses_tokens) {
        sc_token_copy_want(&server->tokens, clocks->key_namespace, names, clocks->reuse > 0);
    } else {
        sc_log_copy_want(&server->log, SC_CLOCKS_CATALOG);
        sc_log_copy_want(&server->log, names);
    }
}

static void change_protocol(sc_clock_server *server)
{
    server->uses_tokens = !server->uses_tokens;
    server->answered = false;
    sc_log_copy_free(&server->log);
    sc_token_copy_free(&server->tokens);
}

static uint64_t protocol_key(const sc_clocks *clocks, size_t index)
{
    return clocks->board_key + 1 + index;
}

/* A silent server cannot say that it is told in the wrong protocol, so go by what the host learnt last. */
static void recall_protocol(sc_clocks *clocks, size_t index)
{
    sc_posting learnt = sc_board_read(sc_pool_board(clocks->pool), protocol_key(clocks, index));
    if (learnt.time != 0 && learnt.number != clocks->servers[index].uses_tokens) {
        change_protocol(&clocks->servers[index]);
    }
}

/* Whether any server deserves another. */
static bool attempt(sc_clocks *clocks, sc_trip *trip, share *shares, sc_batch *batch)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (shares[i].goes_on) {
            add_share(clocks, trip, i, &shares[i], batch);
        }
    }
    sc_batch_wait(batch);
    bool again = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_clock_server *server = &clocks->servers[i];
        sc_reply_status status =
            shares[i].goes_on ? take_share(clocks, trip, i, &shares[i], batch) : SC_REPLY_DONE;
        if (status == SC_REPLY_UNKNOWN_COMMAND) {
            change_protocol(server);
            sc_board_post(sc_pool_board(clocks->pool), protocol_key(clocks, i),
                          (sc_posting){server->uses_tokens, sc_pool_now(clocks->pool)});
            prepare_reading(clocks, server, trip->names);
        }
        shares[i].goes_on = status == SC_REPLY_RESET || status == SC_REPLY_UNKNOWN_COMMAND;
        again |= shares[i].goes_on;
    }
    return again;
}

static void owe(const sc_clocks *clocks, sc_clock_server *server, const sc_message *message)
{
    sc_debts_add(server->debts, message);
    if (!server->debt_is_logged && clocks->log != NULL) {
        sc_error line;
        SC_ERROR_SET(&line,
                     "clock server %s did not confirm an invalidation; it is sent again before that "
                     "server is trusted",
                     sc_node_name(server->node));
        clocks->log(line.message);
        server->debt_is_logged = true;
    }
}

void sc_trip_run(sc_clocks *clocks, sc_trip *trip)
{
    const sc_message *message = trip->message;
    bool vouches = message != NULL && message->kind == SC_MESSAGE_FLAG && message->flag == SC_FLAG_FOLLOWER;
    share shares[SC_CLOCK_SERVERS] = {0};
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_clock_server *server = &clocks->servers[i];
        shares[i].is_backed_off = sc_node_is_backed_off(server->node);
        if (shares[i].is_backed_off) {
            recall_protocol(clocks, i);
        }
        shares[i].has_message = message != NULL && !(vouches && *server->debts.latest != 0);
        shares[i].goes_on = shares[i].has_message || !shares[i].is_backed_off;
        server->debt_is_logged &= *server->debts.latest != 0;
        if (trip->reads) {
            server->answered = false;
            prepare_reading(clocks, server, trip->names);
        }
    }
    bool again = true;
    for (int i = 0; i < MOST_ATTEMPTS && again; i++) {
        sc_batch_clear(clocks->batch);
        again =
            attempt(clocks, trip, shares, i == 0 && trip->company != NULL ? trip->company : clocks->batch);
    }
    for (size_t i = 0; message != NULL && message->kind <= SC_MESSAGE_GIVE_UP && i < clocks->server_count;
         i++) {
        if (shares[i].has_message) {
            sc_message unconfirmed = message_for(clocks, trip, i);
            owe(clocks, &clocks->servers[i], &unconfirmed);
        }
    }
    sc_trip_collect(clocks);
}

void sc_trip_send(sc_clocks *clocks, sc_batch *batch, const sc_message *message)
{
    sc_batch_clear(batch);
    for (size_t i = 0; i < clocks->server_count; i++) {
        const sc_clock_server *server = &clocks->servers[i];
        sender_of(server)(destination(clocks, server, batch), message);
    }
    sc_batch_send(batch);
}

/* A server that lost the tick still has the announcement, so its answers were good meanwhile. */
void sc_trip_collect(sc_clocks *clocks)
{
    sc_announcement *write = &clocks->hurried_write;
    size_t count = write->changes.count;
    if (count == 0) {
        return;
    }
    if (!sc_batch_glance(clocks->hurried)) {
        sc_batch_wait(clocks->hurried);
    }
    for (size_t i = 0; i < clocks->server_count && clocks->hurried_by == sc_pool_owner(clocks->pool); i++) {
        if (status_of(clocks->hurried, i * count, (i + 1) * count) != SC_REPLY_DONE) {
            sc_debts_add(clocks->servers[i].debts,
                         &(sc_message){.kind = SC_MESSAGE_TICK, .changes = &write->changes, .id = write->id});
        }
    }
    sc_announcement_free(write);
}

/* What is owed, and tokens, may need several attempts. */
void sc_trip_ask_ahead(sc_clocks *clocks)
{
    sc_moment asked = sc_pool_now(clocks->pool); /* before any debt that it does not see */
    for (size_t i = 0; i < clocks->server_count; i++) {
        const sc_clock_server *server = &clocks->servers[i];
        if (server->uses_tokens || *server->debts.latest != 0 || !server->answered ||
            sc_node_is_backed_off(server->node)) {
            return;
        }
    }
    sc_trip_overhear(clocks);
    sc_batch_clear(clocks->ahead);
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_clock_server *server = &clocks->servers[i];
        sc_log_add_reading(destination(clocks, server, clocks->ahead), &server->log);
    }
    clocks->ahead_at = asked;
    sc_batch_post(clocks->ahead);
}

bool sc_trip_take_ahead(sc_clocks *clocks, bool waits)
{
    if (clocks->ahead_at == 0 || (!sc_batch_glance(clocks->ahead) && !waits)) {
        return false;
    }
    sc_batch_wait(clocks->ahead);
    clocks->ahead_at = 0;
    bool answered = status_of(clocks->ahead, 0, clocks->server_count) == SC_REPLY_DONE;
    for (size_t i = 0; answered && i < clocks->server_count; i++) {
        sc_clock_server *server = &clocks->servers[i];
        server->log.looks_back = false; /* older notes may have come to be wanted only since it was asked */
        answered = server->answered =
            !server->uses_tokens && take_reading(clocks, server, clocks->ahead, i) == SC_REPLY_DONE;
    }
    sc_trip_collect(clocks);
    return answered;
}

void sc_trip_overhear(sc_clocks *clocks)
{
    sc_feed feed = sc_board_feed(sc_pool_board(clocks->pool), SC_BOARD_LOG_REPLIES);
    uint64_t end = *feed.end;
    clocks->ahead_at = 0; /* its reply would lead on from an older position */
    while (clocks->read_at != 0 && clocks->overheard < end &&
           sc_feed_read(feed, &clocks->overheard, &clocks->reply)) {
        for (size_t i = 0; i < clocks->server_count; i++) {
            sc_log_copy_overhear(&clocks->servers[i].log, sc_buffer_text(&clocks->reply));
        }
    }
    clocks->overheard = end;
}
