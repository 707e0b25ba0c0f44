/* Takes announcements and ticks to the clock servers. A tick that a server did not confirm becomes a debt,
 * and every exchange starts by paying, so retries and late payments are one mechanism. A debt is paid by
 * setting the clock, always to a new token: an old one could land on top of another writer's and revive an
 * entry. */
#include "lib/clocks/clocks_private.h"

#include <assert.h>
#include <sodium.h>
#include <xxhash.h>

enum {
    TOKEN_SIZE = 16,
    /* A clock that was set vanishes after 5 to 6 s and starts again with a new token. That second change
     * covers a writer that died right after its commit, a replica a little behind, and a binlog event ahead
     * of its change. A journal repeats each note for the same reasons. */
    TOKEN_SECONDS = 6,
    /* A longer debt is replaced by the two clocks that cover all others. */
    LONGEST_DEBT = 64,
    /* An old connection may turn out broken, and then the new one's server may lack journals. */
    MOST_ATTEMPTS = 3,
};

/* A token this young is sure to vanish about as late as a new one would, so it serves as an announcement. */
static const sc_moment YOUNG_TOKEN = 10 * SC_MILLISECOND;

typedef struct {
    size_t first, count;
} span;

/* One server's part in an exchange. */
typedef struct {
    bool goes_on;
    bool has_message; /* still to be told */
    bool uses_journal;
    span payment, message;
} part;

typedef struct {
    sc_clocks *clocks;
    const sc_message *message;
    const sc_clock_errand *errand;
    part parts[SC_CLOCK_SERVERS];
} exchange;

static span add_tokens(const sc_clocks *clocks, sc_batch *batch, size_t server, const sc_changes *changes,
                       bool urgent)
{
    span added = {.count = changes->count};
    char token[TOKEN_SIZE];
    if (changes->count > 0) {
        randombytes_buf(token, sizeof(token));
    }
    for (size_t i = 0; i < changes->count; i++) {
        sc_key key;
        sc_clocks_key(clocks, SC_KEY_CLOCK, changes->items[i]->clock, &key);
        sc_request request = {.operation = SC_OPERATION_SET,
                              .node = clocks->servers[server]->node,
                              .key = sc_key_text(&key),
                              .value = {token, sizeof(token)},
                              .ttl = TOKEN_SECONDS,
                              .urgent = urgent};
        added.first = sc_batch_add(batch, &request) - i;
    }
    return added;
}

static span add_notes(const sc_clocks *clocks, sc_batch *batch, size_t server, const sc_message *message)
{
    span added = {.count = message->changes->count};
    uint64_t id = message->kind != SC_MESSAGE_TICK ? message->announcement->id : 0;
    sc_buffer bytes = {0};
    for (size_t i = 0; i < added.count; i++) {
        const sc_clock_change *change = message->changes->items[i];
        sc_key key;
        sc_clocks_key(clocks, SC_KEY_CLOCK, change->clock, &key);
        sc_journal journal = sc_clocks_journal(clocks, server, &key);
        sc_change_write(change, &bytes);
        sc_text note = sc_buffer_text(&bytes);
        /* Logins from just before a change to the catalog count on its repeat. */
        bool is_final = message->is_seen_by_all && !sc_text_equal(change->clock, SC_CLOCK_CATALOG);
        size_t index = message->kind == SC_MESSAGE_ANNOUNCE
                           ? sc_journal_announce(batch, journal, id, note)
                           : sc_journal_tick(batch, journal, id, change->is_nothing ? NULL : &note, is_final);
        added.first = index - i;
    }
    sc_buffer_free(&bytes);
    return added;
}

static bool can_take_notes(const sc_clocks *clocks, size_t server)
{
    return sc_clocks_has_journals(clocks, server) && !sc_node_is_backed_off(clocks->servers[server]->node);
}

static void add_part(exchange *work, sc_batch *batch, size_t server)
{
    part *share = &work->parts[server];
    const sc_message *message = work->message;
    share->payment =
        add_tokens(work->clocks, batch, server, &work->clocks->servers[server]->debt, message != NULL);
    if (share->has_message) {
        /* A server that missed the announcement must learn that a write ran without one, and a token says so.
         */
        share->uses_journal = can_take_notes(work->clocks, server) &&
                              (message->kind == SC_MESSAGE_ANNOUNCE || message->announcement == NULL ||
                               message->announcement->is_heard_by[server]);
        share->message = share->uses_journal
                             ? add_notes(work->clocks, batch, server, message)
                             : add_tokens(work->clocks, batch, server, message->changes, true);
    }
    if (work->errand != NULL) {
        work->errand->add(work->errand->context, batch, server);
    }
}

static sc_reply_status status_of(const sc_batch *batch, span requests)
{
    for (size_t i = 0; i < requests.count; i++) {
        sc_reply_status status = sc_batch_reply(batch, requests.first + i).status;
        if (status != SC_REPLY_DONE) {
            return status;
        }
    }
    return SC_REPLY_DONE;
}

static void incur_debt(exchange *work, size_t server)
{
    work->parts[server].has_message = false;
    if (work->message->kind != SC_MESSAGE_ANNOUNCE) {
        sc_changes_add_all(&work->clocks->servers[server]->debt, work->message->changes);
    }
}

static sc_reply_status take_message(exchange *work, const sc_batch *batch, size_t server)
{
    part *share = &work->parts[server];
    sc_reply_status status = status_of(batch, share->message);
    if (work->message->kind == SC_MESSAGE_ANNOUNCE) {
        work->message->announcement->is_heard_by[server] = share->uses_journal && status == SC_REPLY_DONE;
    }
    share->has_message = status != SC_REPLY_DONE;
    if (status == SC_REPLY_REFUSED && share->uses_journal) {
        /* With no room for a note there may still be room for a token, for an announcement too. */
        share->has_message = false;
        sc_changes_add_all(&work->clocks->servers[server]->debt, work->message->changes);
        return SC_REPLY_RESET;
    }
    return status;
}

/* Whether the server deserves another attempt. */
static bool take_part(exchange *work, const sc_batch *batch, size_t server)
{
    sc_clock_server *keeper = work->clocks->servers[server];
    sc_reply_status status = status_of(batch, work->parts[server].payment);
    if (status == SC_REPLY_DONE && keeper->debt.count > 0) {
        sc_changes_free(&keeper->debt);
        keeper->debt_is_logged = false;
    }
    if (status == SC_REPLY_DONE && work->parts[server].has_message) {
        status = take_message(work, batch, server);
    }
    if (status == SC_REPLY_DONE && work->errand != NULL) {
        status = work->errand->take(work->errand->context, batch, server);
    }
    if (status == SC_REPLY_UNKNOWN_COMMAND) {
        keeper->lacks_journals = true;
        keeper->breaks = sc_node_breaks(keeper->node);
    }
    return status == SC_REPLY_RESET || status == SC_REPLY_UNKNOWN_COMMAND;
}

/* Whether any server deserves another. */
static bool attempt(exchange *work, sc_batch *batch)
{
    size_t count = work->clocks->server_count;
    for (size_t i = 0; i < count; i++) {
        if (work->parts[i].goes_on) {
            add_part(work, batch, i);
        }
    }
    sc_batch_wait(batch);
    bool again = false;
    for (size_t i = 0; i < count; i++) {
        work->parts[i].goes_on = work->parts[i].goes_on && take_part(work, batch, i);
        again = again || work->parts[i].goes_on;
    }
    return again;
}

static void carry_debt(const sc_clocks *clocks, sc_clock_server *server)
{
    if (!server->debt_is_logged && clocks->log != NULL) {
        sc_error error;
        SC_ERROR_SET(&error,
                     "clock server %s did not confirm an invalidation; it is sent again before that "
                     "server is trusted",
                     sc_node_name(server->node));
        clocks->log(error.message);
        server->debt_is_logged = true;
    }
    if (server->debt.count > LONGEST_DEBT) {
        sc_changes_free(&server->debt);
        sc_changes_add(&server->debt, SC_CLOCK_CATALOG, SC_TEXT(""));
        sc_changes_add(&server->debt, SC_CLOCK_EVERYTHING, SC_TEXT(""));
    }
}

static uint64_t hash_of_clocks(const sc_changes *changes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < changes->count; i++) {
        hash = XXH3_64bits_withSeed(changes->items[i]->clock.data, changes->items[i]->clock.length, hash);
    }
    return hash;
}

/* Whether some server is paid up. */
static bool conclude(exchange *work)
{
    sc_clocks *clocks = work->clocks;
    bool is_confirmed = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (work->parts[i].has_message) {
            incur_debt(work, i);
        }
        if (clocks->servers[i]->debt.count == 0) {
            is_confirmed = true;
        } else {
            carry_debt(clocks, clocks->servers[i]);
            clocks->ticked = 0;
        }
    }
    return is_confirmed;
}

bool sc_clocks_exchange(sc_clocks *clocks, const sc_message *message, const sc_clock_errand *errand,
                        sc_batch *company)
{
    assert(message == NULL || message->kind == SC_MESSAGE_TICK || message->announcement != NULL);
    exchange work = {clocks, message != NULL && message->changes->count > 0 ? message : NULL, errand, {{0}}};
    if (work.message != NULL && message->kind != SC_MESSAGE_ANNOUNCE) {
        clocks->ticked = hash_of_clocks(message->changes);
        clocks->ticked_at = sc_pool_now(clocks->pool);
    } else if (work.message != NULL && message->announcement->id == 0) {
        randombytes_buf(&message->announcement->id, sizeof(message->announcement->id));
        message->announcement->id |= 1;
    }
    for (size_t i = 0; i < clocks->server_count; i++) {
        work.parts[i].has_message = work.message != NULL;
        work.parts[i].goes_on = work.message != NULL || !sc_node_is_backed_off(clocks->servers[i]->node);
    }
    bool again = true;
    for (int i = 0; i < MOST_ATTEMPTS && again; i++) {
        sc_batch_clear(clocks->batch);
        again = attempt(&work, i == 0 && company != NULL ? company : clocks->batch);
    }
    return conclude(&work);
}

bool sc_clocks_tick(sc_clocks *clocks, const sc_changes *changes)
{
    return sc_clocks_exchange(clocks, &(sc_message){.kind = SC_MESSAGE_TICK, .changes = changes}, NULL, NULL);
}

bool sc_clocks_announce_plainly(sc_clocks *clocks, const sc_changes *changes)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (can_take_notes(clocks, i)) {
            return false;
        }
    }
    if (sc_pool_now(clocks->pool) - clocks->ticked_at < YOUNG_TOKEN &&
        clocks->ticked == hash_of_clocks(changes)) {
        return true;
    }
    sc_batch_clear(clocks->batch);
    for (size_t i = 0; i < clocks->server_count; i++) {
        add_tokens(clocks, clocks->batch, i, changes, true);
    }
    sc_batch_send(clocks->batch);
    sc_batch_clear(clocks->batch);
    return true;
}
