#include "lib/cache/admission.h"

#include <xxhash.h>

/* Beside a query this slow, what a miss adds is nothing. */
#define SLOW_QUERY (20 * SC_MILLISECOND)
#define TIME_WORTH_A_MISS (SC_MILLISECOND / 2)
#define MICROSECOND (SC_MILLISECOND / 1000)

enum {
    LONGEST_REST_MS = 1000,
    WAITS_WORTH_A_QUERY = 4,
    /* A query that is not found adds two to `not_found`, and one that is takes one off. */
    MOSTLY_NOT_FOUND = 4,
    FETCH_TRIAL_EVERY = 128,
    LIKELY = 3, /* of `leads_to_hit`, which goes up to one more */
};

static sc_shape_figures *figures_of(sc_admission *admission, uint64_t shape)
{
    sc_shape_figures *figures = &admission->slots[shape % SC_ADMISSION_SLOTS];
    if (figures->shape != shape) {
        figures->query_time = 0;
        figures->debt = figures->skipped = figures->not_found = figures->not_asked = figures->leads_to_hit =
            0;
        figures->shape = shape;
    }
    return figures;
}

/* It writes only a change, since every worker reads the same memory. */
static void move(_Atomic uint8_t *count, int64_t step, uint8_t most)
{
    int64_t before = *count;
    int64_t after = before + step < 0 ? 0 : before + step > most ? most : before + step;
    if (after != before) {
        *count = (uint8_t)after;
    }
}

static uint32_t milliseconds_of(sc_moment now)
{
    return (uint32_t)(now / SC_MILLISECOND);
}

/* A sighting counts once, so a query that repeats only after its entry has expired is not let through each
 * time. */
static bool is_repeat(sc_admission *admission, sc_text sql, sc_text parameters)
{
    uint64_t hash =
        XXH3_64bits_withSeed(sql.data, sql.length, XXH3_64bits(parameters.data, parameters.length));
    _Atomic uint16_t *sighting = &admission->sightings[hash % SC_ADMISSION_SIGHTINGS];
    uint16_t fingerprint = (uint16_t)(hash >> 48) | 1;
    bool seen = *sighting == fingerprint;
    *sighting = seen ? 0 : fingerprint;
    return seen;
}

bool sc_admission_admit(sc_admission *admission, uint64_t shape, sc_text sql, sc_text parameters,
                        sc_moment now)
{
    sc_shape_figures *figures = figures_of(admission, shape);
    if (figures->debt < SC_ADMISSION_DEBT_LIMIT) {
        return true;
    }
    if (++figures->skipped < SC_ADMISSION_TRIAL_EVERY &&
        milliseconds_of(now) - figures->last_trial < LONGEST_REST_MS) {
        return figures->cold && is_repeat(admission, sql, parameters);
    }
    figures->skipped = 0;
    figures->last_trial = milliseconds_of(now);
    return true;
}

void sc_admission_note_hit(sc_admission *admission, uint64_t shape)
{
    sc_shape_figures *figures = &admission->slots[shape % SC_ADMISSION_SLOTS];
    if (figures->shape == shape && figures->debt > 0) {
        move(&figures->debt, -2 - figures->query_time * MICROSECOND / TIME_WORTH_A_MISS,
             SC_ADMISSION_DEBT_LIMIT);
    }
}

void sc_admission_note_outdated(sc_admission *admission, uint64_t shape, bool waited)
{
    sc_shape_figures *figures = figures_of(admission, shape);
    figures->cold = false;
    move(&figures->debt, waited && figures->query_time * MICROSECOND < SLOW_QUERY, SC_ADMISSION_DEBT_LIMIT);
}

void sc_admission_note_miss(sc_admission *admission, uint64_t shape, sc_miss miss, sc_moment now)
{
    sc_shape_figures *figures = figures_of(admission, shape);
    sc_moment before = figures->query_time * MICROSECOND;
    sc_moment after = before == 0 ? miss.query_time : (3 * before + miss.query_time) / 4;
    figures->query_time = after / MICROSECOND < UINT32_MAX ? (uint32_t)(after / MICROSECOND) | 1 : UINT32_MAX;
    figures->last_trial = milliseconds_of(now);
    figures->cold = miss.cold;
    move(&figures->debt, miss.query_time >= SLOW_QUERY ? -1 : 1, SC_ADMISSION_DEBT_LIMIT);
}

/* A crowd makes the wait long, just when a slow query most needs its lease. */
bool sc_admission_should_fetch(sc_admission *admission, uint64_t shape, sc_moment query_time, sc_moment wait)
{
    sc_shape_figures *figures = figures_of(admission, shape);
    sc_moment time = query_time != 0 ? query_time : figures->query_time * MICROSECOND;
    return figures->query_time == 0 || figures->not_found < MOSTLY_NOT_FOUND || time >= SLOW_QUERY ||
           (time > SC_ALWAYS_QUICK && time > WAITS_WORTH_A_QUERY * wait) ||
           ++figures->not_asked >= FETCH_TRIAL_EVERY;
}

bool sc_admission_should_lease(sc_admission *admission, uint64_t shape, sc_moment query_time)
{
    sc_moment usual = figures_of(admission, shape)->query_time * MICROSECOND;
    return usual == 0 || (query_time != 0 ? query_time : usual) > SC_ALWAYS_QUICK;
}

void sc_admission_note_fetch(sc_admission *admission, uint64_t shape, bool was_found)
{
    sc_shape_figures *figures = figures_of(admission, shape);
    figures->not_asked = 0;
    move(&figures->not_found, was_found ? -1 : 2, MOSTLY_NOT_FOUND);
}

bool sc_admission_expects_hit(sc_admission *admission, uint64_t shape)
{
    return figures_of(admission, shape)->leads_to_hit >= LIKELY;
}

void sc_admission_note_sequel(sc_admission *admission, uint64_t shape, bool needed_reading)
{
    move(&figures_of(admission, shape)->leads_to_hit, needed_reading ? 1 : -2, LIKELY + 1);
}
