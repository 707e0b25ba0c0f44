/* The writers' side. One mechanism covers every write whose outcome is not known, be its writer slow, cut off
 * or dead: its announcement stays open. */
#include <sodium.h>
#include <xxhash.h>

#include "lib/clocks/trip.h"

/* A statement that ends this soon after its announcement has run before any DDL that was announced later, and
 * before any new clock server gave a reading, since both of those wait this long. */
#define QUICK (10 * SC_MILLISECOND)

/* A token this young is sure to vanish about as late as a new one would, so it serves as an announcement. */
#define YOUNG_TOKEN (10 * SC_MILLISECOND)

void sc_announcement_free(sc_announcement *announcement)
{
    sc_changes_free(&announcement->changes);
    *announcement = (sc_announcement){0};
}

static sc_message message_of(sc_announcement *announcement, sc_message_kind kind)
{
    while (announcement->id == 0) {
        randombytes_buf(&announcement->id, sizeof(announcement->id));
    }
    return (sc_message){.kind = kind, .changes = &announcement->changes, .id = announcement->id};
}

static uint64_t hash_of_clocks(const sc_changes *changes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < changes->count; i++) {
        hash = XXH3_64bits_withSeed(changes->items[i]->clock.data, changes->items[i]->clock.length, hash);
    }
    return hash;
}

static bool has_only_tokens(const sc_clocks *clocks)
{
    return clocks->servers[0].uses_tokens && clocks->servers[clocks->server_count - 1].uses_tokens;
}

/* A note with no author is the server's, and stands for many. */
static bool has_met_other_writes(const sc_clocks *clocks, const sc_announcement *own)
{
    bool has_met = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        const sc_log_copy *log = &clocks->servers[i].log;
        has_met |= log->open_count > own->changes.count || sc_flag_is_up(log->flags, SC_FLAG_OVERFULL);
        for (size_t j = 0; j < log->open_count; j++) {
            has_met |= log->open[j].change.length == 0;
        }
    }
    return has_met;
}

void sc_clocks_announce(sc_clocks *clocks, sc_announcement *announcement)
{
    sc_message message = message_of(announcement, SC_MESSAGE_ANNOUNCE);
    announcement->asked = sc_pool_now(clocks->pool);
    if (has_only_tokens(clocks)) {
        if (announcement->asked - clocks->ticked_at >= YOUNG_TOKEN ||
            clocks->ticked != hash_of_clocks(&announcement->changes)) {
            sc_trip_send(clocks, clocks->batch, &message);
        }
        return;
    }
    sc_trip trip = {.message = &message};
    sc_reading_take(clocks, &trip);
    /* A write that finds its work done relies on the announcement of the one that did it. */
    bool may_narrow = sc_clocks_know_all_writes(clocks);
    for (size_t i = 0; i < clocks->server_count; i++) {
        announcement->heard_on[i] =
            may_narrow && trip.is_confirmed[i] ? sc_clock_server_connection(&clocks->servers[i]) : 0;
    }
    if (sc_changes_find(&announcement->changes, SC_CLOCK_CATALOG) != NULL &&
        has_met_other_writes(clocks, announcement)) {
        sc_pool_sleep(clocks->pool, QUICK);
    }
}

/* Readers then find either the announcement or the tick, on each server. */
static bool may_hurry(const sc_clocks *clocks, const sc_announcement *announcement, const sc_changes *done)
{
    bool may = done->count == announcement->changes.count &&
               sc_changes_find(done, SC_CLOCK_CATALOG) == NULL &&
               sc_pool_now(clocks->pool) - announcement->asked < QUICK;
    for (size_t i = 0; i < clocks->server_count; i++) {
        may = may && announcement->heard_on[i] == sc_clock_server_connection(&clocks->servers[i]);
    }
    return may;
}

bool sc_clocks_conclude(sc_clocks *clocks, sc_announcement *announcement, sc_changes *done,
                        sc_tick_terms terms)
{
    sc_message message = {.kind = SC_MESSAGE_TICK, .changes = done, .source = terms.source};
    sc_trip trip = {.message = &message};
    if (terms.is_last) {
        for (size_t i = 0; i < announcement->changes.count; i++) {
            sc_changes_add_nothing(done, announcement->changes.items[i]->clock);
        }
        message.id = announcement->id;
        if (terms.may_hurry && may_hurry(clocks, announcement, done)) {
            sc_trip_collect(clocks);
            sc_trip_send(clocks, clocks->hurried, &message);
            clocks->hurried_write = *announcement;
            clocks->hurried_by = sc_pool_owner(clocks->pool);
            *announcement = (sc_announcement){0};
            return false;
        }
        sc_changes_add_all(&announcement->changes, done);
        trip.closed = announcement;
    }
    clocks->ticked_at = sc_pool_now(clocks->pool);
    sc_reading_take(clocks, &trip);
    clocks->ticked = sc_clocks_owe(clocks) ? 0 : hash_of_clocks(done);
    if (terms.is_last) {
        sc_announcement_free(announcement);
    }
    return true;
}

void sc_clocks_give_up(sc_clocks *clocks, sc_announcement *announcement)
{
    sc_message message = message_of(announcement, SC_MESSAGE_GIVE_UP);
    announcement->is_given_up = true;
    memset(announcement->heard_on, 0, sizeof(announcement->heard_on));
    sc_trip_run(clocks, &(sc_trip){.message = &message});
    sc_clocks_end_reuse(clocks);
}

bool sc_clocks_tick(sc_clocks *clocks, const sc_changes *changes)
{
    sc_message message = {.kind = SC_MESSAGE_TICK, .changes = changes};
    sc_trip trip = {.message = changes->count > 0 ? &message : NULL};
    sc_trip_run(clocks, &trip);
    sc_clocks_end_reuse(clocks);
    bool is_paid = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        is_paid |= trip.is_confirmed[i] || *clocks->servers[i].debts.latest == 0;
    }
    return is_paid;
}

bool sc_clocks_tick_whole(sc_clocks *clocks, sc_text names)
{
    sc_changes changes = {0};
    sc_changes_add_whole(&changes, names);
    bool is_confirmed = sc_clocks_tick(clocks, &changes);
    sc_changes_free(&changes);
    return is_confirmed;
}

void sc_clocks_end_request(sc_clocks *clocks)
{
    sc_trip_collect(clocks);
}

bool sc_clocks_owe(const sc_clocks *clocks)
{
    bool owes = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        owes |= *clocks->servers[i].debts.latest != 0;
    }
    return owes;
}
