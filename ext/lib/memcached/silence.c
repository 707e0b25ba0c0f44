#include "lib/memcached/silence.h"

#include <stdatomic.h>
#include <xxhash.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "atomics that need a lock do not work between processes");

static const sc_moment SHORTEST = SC_SECOND;
static const sc_moment LONGEST = 16 * SC_SECOND;
static const sc_moment PROBE_INTERVAL = SC_SECOND;

sc_silence *sc_silences_find(sc_silences *silences, sc_text server)
{
    uint64_t hash = XXH3_64bits(server.data, server.length) | 1;
    for (size_t i = 0; i < SC_MOST_SILENCES; i++) {
        sc_silence *slot = &silences->slots[(hash / 2 + i) % SC_MOST_SILENCES];
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&slot->server, &found, hash) || found == hash) {
            return slot;
        }
    }
    return NULL;
}

/* Only noise puts a moment further ahead. The margin is for a caller whose `now` is old. */
static bool is_ahead(sc_moment moment, sc_moment now)
{
    return now < moment && moment <= now + 2 * LONGEST;
}

static sc_moment within(sc_moment length, sc_moment least, sc_moment most)
{
    return length < least ? least : length > most ? most : length;
}

bool sc_silence_holds(const sc_silence *silence, sc_moment now, sc_moment trial)
{
    sc_moment until = silence->until;
    return until != trial && is_ahead(until, now);
}

void sc_silence_prolong(sc_silence *silence, sc_moment now, sc_moment trial)
{
    sc_moment until = silence->until;
    if (is_ahead(until, now) && until != trial) {
        return;
    }
    sc_moment length = until == 0 ? SHORTEST : 2 * within(silence->length, SHORTEST / 2, LONGEST / 2);
    if (atomic_compare_exchange_strong(&silence->until, &until, now + length)) {
        silence->length = length;
        silence->next_probe = now + PROBE_INTERVAL;
    }
}

sc_moment sc_silence_claim_trial(sc_silence *silence, sc_moment now, sc_moment length)
{
    sc_moment until = silence->until;
    length = within(length, 0, LONGEST);
    if (until == 0 || is_ahead(until, now) ||
        !atomic_compare_exchange_strong(&silence->until, &until, now + length)) {
        return 0;
    }
    silence->next_probe = now + PROBE_INTERVAL;
    return now + length;
}

bool sc_silence_claim_probe(sc_silence *silence, sc_moment now)
{
    sc_moment due = silence->next_probe;
    return is_ahead(silence->until, now) && !is_ahead(due, now) &&
           atomic_compare_exchange_strong(&silence->next_probe, &due, now + PROBE_INTERVAL);
}

void sc_silence_cut_short(sc_silence *silence, sc_moment now)
{
    sc_moment until = silence->until;
    if (now < until) {
        atomic_compare_exchange_strong(&silence->until, &until, now);
    }
}

void sc_silence_end(sc_silence *silence)
{
    /* Reading first keeps the usual case from writing to memory that every worker reads. */
    if (silence->until != 0) {
        silence->until = 0;
    }
}
