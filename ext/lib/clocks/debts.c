/* A worker adds to the debts by appending all of them anew, and then swapping in the new ticket. In that text
 * a change is its message's kind, an id, its clock and its note. One with an id only closes an announcement.
 */
#include "lib/clocks/debts.h"

#include <sodium.h>
#include <stdatomic.h>

#include "lib/base/memory.h"

enum {
    LARGEST_SET = 16 * 1024,
    /* The earliest are kept, since those announcements were made before the server failed. One that stays
     * open costs the hits on its rows for a minute. */
    MOST_CLOSING_BYTES = 2048,
};

typedef struct {
    sc_changes sets[SC_MESSAGE_GIVE_UP + 1];
    sc_buffer closings;
} ledger;

static void put_change(sc_buffer *out, sc_message_kind kind, uint64_t id, sc_text clock, sc_text note)
{
    sc_buffer_put_number(out, kind);
    sc_buffer_put_number(out, id);
    sc_buffer_put_field(out, clock);
    sc_buffer_put_field(out, note);
}

/* What has been overwritten may have been anything. */
static ledger load(sc_debts debts, uint64_t latest)
{
    ledger owed = {0};
    sc_buffer text = {0};
    if (latest != 0 && !sc_feed_redeem(debts.feed, latest, &text)) {
        sc_changes_add_whole(&owed.sets[SC_MESSAGE_TICK], SC_CLOCKS_ALL);
    }
    for (sc_reader reader = {.rest = sc_buffer_text(&text)}; reader.rest.length > 0 && !reader.failed;) {
        sc_changes *set = &owed.sets[sc_reader_number(&reader) % SC_COUNT(owed.sets)];
        uint64_t id = sc_reader_number(&reader);
        sc_text clock = sc_reader_field(&reader);
        sc_text note = sc_reader_field(&reader);
        id != 0 ? put_change(&owed.closings, SC_MESSAGE_TICK, id, clock, note)
                : sc_changes_add(set, clock, note);
    }
    sc_buffer_free(&text);
    return owed;
}

static void free_ledger(ledger *owed)
{
    sc_changes_free(&owed->sets[SC_MESSAGE_TICK]);
    sc_changes_free(&owed->sets[SC_MESSAGE_GIVE_UP]);
    sc_buffer_free(&owed->closings);
}

/* A set that is too large loses its longest notes, by steps, and then gives way to the two clocks that cover
 * all others. */
static void put_set(sc_buffer *out, sc_message_kind kind, const sc_changes *set)
{
    size_t start = out->length;
    for (size_t longest = LARGEST_SET; longest > 0; longest /= 8) {
        for (size_t i = 0; i < set->count; i++) {
            const sc_clock_change *change = set->items[i];
            if (!change->is_nothing) {
                put_change(out, kind, 0, change->clock,
                           change->note.length < longest ? sc_buffer_text(&change->note) : SC_TEXT(""));
            }
        }
        if (out->length - start <= LARGEST_SET) {
            return;
        }
        out->length = start;
    }
    put_change(out, kind, 0, SC_CLOCK_CATALOG, SC_TEXT(""));
    put_change(out, kind, 0, SC_CLOCK_EVERYTHING, SC_TEXT(""));
}

void sc_debts_add(sc_debts debts, const sc_message *message)
{
    bool closes = message->kind == SC_MESSAGE_TICK && message->id != 0;
    uint64_t latest = *debts.latest;
    for (bool is_swapped = false; !is_swapped;) {
        ledger owed = load(debts, latest);
        sc_buffer *text = &owed.closings;
        for (size_t i = 0; closes && i < message->changes->count && text->length < MOST_CLOSING_BYTES; i++) {
            put_change(text, SC_MESSAGE_TICK, message->id, message->changes->items[i]->clock, SC_TEXT(""));
        }
        sc_changes_add_all(&owed.sets[message->kind], message->changes);
        put_set(text, SC_MESSAGE_TICK, &owed.sets[SC_MESSAGE_TICK]);
        put_set(text, SC_MESSAGE_GIVE_UP, &owed.sets[SC_MESSAGE_GIVE_UP]);
        uint64_t ticket = sc_feed_deposit(debts.feed, sc_buffer_text(text));
        is_swapped = atomic_compare_exchange_strong(debts.latest, &latest, ticket);
        free_ledger(&owed);
    }
}

uint64_t sc_debts_pay(sc_debts debts, sc_sender send, sc_destination to)
{
    uint64_t latest = *debts.latest;
    if (latest == 0) {
        return 0;
    }
    ledger owed = load(debts, latest);
    uint64_t id;
    randombytes_buf(&id, sizeof(id));
    send(to,
         &(sc_message){.kind = SC_MESSAGE_GIVE_UP, .changes = &owed.sets[SC_MESSAGE_GIVE_UP], .id = id | 1});
    send(to, &(sc_message){.kind = SC_MESSAGE_TICK, .changes = &owed.sets[SC_MESSAGE_TICK]});
    for (sc_reader reader = {.rest = sc_buffer_text(&owed.closings)}; reader.rest.length > 0;) {
        sc_changes nothing = {0};
        sc_message closing = {.kind = (sc_message_kind)sc_reader_number(&reader), .changes = &nothing};
        closing.id = sc_reader_number(&reader);
        sc_changes_add_nothing(&nothing, sc_reader_field(&reader));
        sc_reader_field(&reader);
        send(to, &closing);
        sc_changes_free(&nothing);
    }
    free_ledger(&owed);
    return latest;
}

/* If more has come to be owed meanwhile, all of it is paid again. */
void sc_debts_settle(sc_debts debts, uint64_t paid)
{
    if (paid != 0) {
        atomic_compare_exchange_strong(debts.latest, &paid, 0);
    }
}
