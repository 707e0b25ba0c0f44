/* When a reading is taken, and what it says of a basis. */
#include <xxhash.h>

#include "lib/clocks/trip.h"

enum {
    /* One in place of a reading that cannot be reused, and more for the notes that then turn out to be
     * wanted.
     */
    MOST_READINGS = 2,
};

#define STALE_READING_TIME SC_SECOND

void sc_clocks_set_reuse(sc_clocks *clocks, sc_moment reuse)
{
    clocks->reuse = reuse;
    sc_clocks_end_reuse(clocks);
}

void sc_clocks_end_reuse(sc_clocks *clocks)
{
    clocks->is_reusable = false;
    clocks->needed_after = sc_pool_now(clocks->pool);
}

void sc_clocks_begin_request(sc_clocks *clocks)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        clocks->servers[i].tokens.request++;
    }
    sc_clocks_end_reuse(clocks);
}

void sc_clocks_begin_statement(sc_clocks *clocks, sc_moment now)
{
    sc_clocks_require_after(clocks, now - clocks->reuse);
}

sc_moment sc_clocks_read_at(const sc_clocks *clocks)
{
    return clocks->read_at;
}

static size_t count_answers(const sc_clocks *clocks)
{
    size_t count = 0;
    for (size_t i = 0; i < clocks->server_count; i++) {
        count += clocks->servers[i].answered;
    }
    return count;
}

/* A log's position tells all that a reader learns from it. */
static uint64_t hash_of_positions(const sc_clocks *clocks)
{
    sc_stamp stamp = sc_clocks_stamp(clocks);
    return XXH3_64bits(&stamp, sizeof(stamp));
}

static void adopt(sc_clocks *clocks, sc_moment asked, bool is_reusable)
{
    clocks->read_at = asked;
    clocks->is_reusable = is_reusable;
    sc_flags_keep_pause(clocks);
}

static void share(sc_clocks *clocks, sc_moment asked)
{
    if (count_answers(clocks) == clocks->server_count && !sc_clocks_use_tokens(clocks)) {
        sc_board_post(sc_pool_board(clocks->pool), clocks->board_key,
                      (sc_posting){hash_of_positions(clocks), asked});
    }
}

/* The time that it takes is quick to fall and slow to rise, since a busy host only ever adds to it. */
bool sc_reading_take(sc_clocks *clocks, sc_trip *trip)
{
    sc_trip_overhear(clocks);
    sc_moment asked = sc_pool_now(clocks->pool);
    trip->reads = true;
    sc_trip_run(clocks, trip);
    sc_moment longer_by = sc_pool_now(clocks->pool) - asked - clocks->wait;
    clocks->wait += clocks->wait == 0 ? longer_by : longer_by < 0 ? longer_by / 2 : longer_by / 16;
    share(clocks, asked);
    adopt(clocks, asked, true);
    return count_answers(clocks) > 0;
}

sc_moment sc_clocks_wait(const sc_clocks *clocks)
{
    return clocks->wait;
}

bool sc_clocks_read(sc_clocks *clocks, sc_text names, sc_batch *company)
{
    return sc_reading_take(clocks, &(sc_trip){.names = names, .company = company});
}

/* Another worker's reading is as good, if it is late enough and the copies can be brought to its positions.
 * They only move forward, so a request never goes back to an older one. */
static bool borrow_reading(sc_clocks *clocks, sc_moment after)
{
    sc_posting posted = sc_board_read(sc_pool_board(clocks->pool), clocks->board_key);
    if (posted.time <= after || posted.time <= clocks->read_at || posted.time < clocks->ahead_at ||
        sc_clocks_use_tokens(clocks) || clocks->hurried_write.changes.count > 0) {
        return false;
    }
    sc_trip_overhear(clocks);
    if (posted.number != hash_of_positions(clocks)) {
        return false;
    }
    for (size_t i = 0; i < clocks->server_count; i++) {
        clocks->servers[i].answered = true;
    }
    adopt(clocks, posted.time, posted.time > clocks->needed_after);
    return true;
}

static bool take_reading_ahead(sc_clocks *clocks, sc_moment after, bool waits)
{
    sc_moment asked = clocks->ahead_at;
    if (asked <= after || !sc_trip_take_ahead(clocks, waits)) {
        return false;
    }
    share(clocks, asked);
    adopt(clocks, asked, asked > clocks->needed_after);
    return true;
}

bool sc_clocks_ask_ahead(sc_clocks *clocks, bool is_likely)
{
    bool would_have_served = clocks->would_have_served;
    clocks->would_have_served = false;
    clocks->offered_at = sc_pool_now(clocks->pool);
    if (is_likely && clocks->reuse > 0 && !clocks->is_reusable && clocks->ahead_at <= clocks->needed_after) {
        sc_trip_ask_ahead(clocks);
    }
    return would_have_served;
}

void sc_clocks_require_after(sc_clocks *clocks, sc_moment moment)
{
    clocks->is_reusable &= clocks->read_at > moment;
    clocks->needed_after = moment > clocks->needed_after ? moment : clocks->needed_after;
}

bool sc_clocks_may_reuse(const sc_clocks *clocks)
{
    return clocks->is_reusable;
}

void sc_clocks_refresh(sc_clocks *clocks, sc_text names)
{
    if (clocks->is_reusable) {
        return;
    }
    clocks->would_have_served |= clocks->offered_at >= clocks->needed_after;
    if (!take_reading_ahead(clocks, clocks->needed_after, true) &&
        !borrow_reading(clocks, clocks->needed_after)) {
        sc_clocks_read(clocks, names, NULL);
    }
}

bool sc_clocks_read_freely(sc_clocks *clocks, sc_text names, sc_moment moment)
{
    if (!clocks->is_reusable && !take_reading_ahead(clocks, moment, false) &&
        clocks->ahead_at <= clocks->needed_after) {
        borrow_reading(clocks, moment);
    }
    bool can_stamp = clocks->read_at > moment && count_answers(clocks) > 0;
    for (sc_text name; sc_clocks_use_tokens(clocks) && sc_tables_next(&names, &name);) {
        for (size_t i = 0; i < clocks->server_count; i++) {
            const sc_clock_server *server = &clocks->servers[i];
            can_stamp &= !server->uses_tokens || sc_token_copy_find(&server->tokens, name) != 0;
        }
    }
    return can_stamp;
}

/* One server that agrees would not do, as it may be the one that missed a tick. */
sc_verdict sc_clocks_judge(sc_clocks *clocks, const sc_basis *basis, sc_rules rules)
{
    sc_verdict verdict = {.kind = count_answers(clocks) > 0 ? SC_VERDICT_FRESH : SC_VERDICT_UNANSWERED,
                          .clock = SC_CLOCK_EVERYTHING};
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_clock_server *server = &clocks->servers[i];
        if (server->answered && server->uses_tokens) {
            sc_token_copy_judge(&server->tokens, *basis, i, &verdict);
        } else if (server->answered) {
            sc_log_copy_judge(&server->log, *basis, basis->stamp.on[i], rules, &verdict);
        }
    }
    return verdict;
}

sc_verdict sc_clocks_check(sc_clocks *clocks, const sc_basis *basis, sc_rules rules)
{
    sc_clocks_refresh(clocks, basis->clocks);
    sc_verdict verdict = sc_clocks_judge(clocks, basis, rules);
    for (int i = 0; i < MOST_READINGS && verdict.kind == SC_VERDICT_NEEDS_READING; i++) {
        sc_clocks_read(clocks, basis->clocks, NULL);
        verdict = sc_clocks_judge(clocks, basis, rules);
    }
    verdict.kind = verdict.kind == SC_VERDICT_NEEDS_READING ? SC_VERDICT_UNEXPLAINED : verdict.kind;
    return verdict;
}

bool sc_clocks_allow_stale(sc_clocks *clocks, sc_basis basis)
{
    basis.clocks = SC_CLOCKS_CATALOG; /* the first of every basis */
    if (sc_pool_now(clocks->pool) - clocks->read_at > STALE_READING_TIME) {
        sc_clocks_read(clocks, basis.clocks, NULL);
    }
    sc_verdict verdict = sc_clocks_judge(clocks, &basis, SC_RULES_ALL);
    if (verdict.kind == SC_VERDICT_NEEDS_READING) {
        verdict = sc_clocks_check(clocks, &basis, SC_RULES_ALL);
    }
    return sc_verdict_holds(verdict) || verdict.kind == SC_VERDICT_UNANSWERED;
}

/* An old position is as safe as a new one, so a log that has not answered gives the last that is known. */
sc_stamp sc_clocks_stamp(const sc_clocks *clocks)
{
    sc_stamp stamp = {0};
    for (size_t i = 0; i < clocks->server_count; i++) {
        const sc_clock_server *server = &clocks->servers[i];
        stamp.on[i] = server->log.position;
        if (server->uses_tokens && server->answered) {
            stamp.on[i].epoch = sc_token_copy_find(&server->tokens, SC_CLOCK_CATALOG);
        }
    }
    return stamp;
}

bool sc_clocks_stamp_basis(const sc_clocks *clocks, sc_owned_basis *basis)
{
    basis->stamp = sc_clocks_stamp(clocks);
    basis->tokens.length = 0;
    sc_text names = sc_clocks_use_tokens(clocks) ? sc_buffer_text(&basis->clocks) : SC_TEXT("");
    for (sc_text name; sc_tables_next(&names, &name);) {
        sc_tokens tokens = {0};
        for (size_t i = 0; i < clocks->server_count; i++) {
            tokens.on[i] =
                clocks->servers[i].answered ? sc_token_copy_find(&clocks->servers[i].tokens, name) : 0;
        }
        sc_buffer_append(&basis->tokens, &tokens, sizeof(tokens));
    }
    return count_answers(clocks) > 0;
}

void sc_clocks_renew(const sc_clocks *clocks, sc_stamp *stamp)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (clocks->servers[i].answered && !clocks->servers[i].uses_tokens) {
            stamp->on[i] = clocks->servers[i].log.position;
        }
    }
}

void sc_clocks_renew_to(const sc_clocks *clocks, sc_stamp *stamp, const sc_stamp *held)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_position latest = clocks->servers[i].log.position;
        uint64_t sequence = held->on[i].sequence < latest.sequence ? held->on[i].sequence : latest.sequence;
        if (stamp->on[i].epoch == latest.epoch && sequence > stamp->on[i].sequence) {
            stamp->on[i].sequence = sequence;
        }
    }
}

/* A young server lacks the announcements from before it started, which only the other can make up for. */
bool sc_clocks_know_all_writes(const sc_clocks *clocks)
{
    size_t sound = 0;
    bool is_young = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        const sc_clock_server *server = &clocks->servers[i];
        if (server->answered && server->uses_tokens) {
            return false;
        }
        if (server->answered && !sc_flag_is_up(server->log.flags, SC_FLAG_LOSSY)) {
            sound++;
            is_young = sc_flag_is_up(server->log.flags, SC_FLAG_YOUNG);
        }
    }
    return sound > (is_young ? 1 : 0);
}

bool sc_clocks_suspect_write(const sc_clocks *clocks, sc_text names)
{
    for (sc_text name; sc_tables_next(&names, &name);) {
        for (size_t i = 0; i < clocks->server_count; i++) {
            if (clocks->servers[i].answered && sc_token_copy_is_recent(&clocks->servers[i].tokens, name)) {
                return true;
            }
        }
    }
    return false;
}
