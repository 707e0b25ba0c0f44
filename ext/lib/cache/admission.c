#include "lib/cache/admission.h"

#include <xxhash.h>

/* A miss adds two or three trips to cache servers. Beside a query this slow that is nothing. */
#define SLOW_QUERY (20 * SC_MILLISECOND)
#define TIME_WORTH_A_MISS (SC_MILLISECOND / 2)
#define LONGEST_REST SC_SECOND

/* A sighting counts once, so a query that repeats only after its entry has expired is not let through each
 * time. */
static bool is_repeat(sc_admission *admission, sc_text sql, sc_text parameters)
{
    uint64_t hash =
        XXH3_64bits_withSeed(sql.data, sql.length, XXH3_64bits(parameters.data, parameters.length));
    uint16_t *sighting = &admission->sightings[hash % SC_ADMISSION_SIGHTINGS];
    uint16_t fingerprint = (uint16_t)(hash >> 48) | 1;
    bool seen = *sighting == fingerprint;
    *sighting = seen ? 0 : fingerprint;
    return seen;
}

bool sc_admission_admit(sc_admission *admission, uint64_t shape, sc_text sql, sc_text parameters,
                        sc_moment now)
{
    sc_shape_record *record = &admission->slots[shape % SC_ADMISSION_SLOTS];
    if (record->shape != shape || record->debt < SC_ADMISSION_DEBT_LIMIT) {
        return true;
    }
    if (++record->skipped < SC_ADMISSION_TRIAL_EVERY && now - record->last_trial < LONGEST_REST) {
        return record->cold && is_repeat(admission, sql, parameters);
    }
    record->skipped = 0;
    record->last_trial = now;
    return true;
}

void sc_admission_note_hit(sc_admission *admission, uint64_t shape)
{
    sc_shape_record *record = &admission->slots[shape % SC_ADMISSION_SLOTS];
    if (record->shape == shape) {
        record->debt = record->debt > record->worth ? (uint16_t)(record->debt - record->worth) : 0;
    }
}

void sc_admission_note_miss(sc_admission *admission, uint64_t shape, sc_miss miss, sc_moment now)
{
    sc_shape_record *record = &admission->slots[shape % SC_ADMISSION_SLOTS];
    if (record->shape != shape) {
        *record = (sc_shape_record){.shape = shape};
    }
    record->last_trial = now;
    record->cold = miss.cold;
    if (miss.query_time >= SLOW_QUERY) {
        record->debt = record->debt > 0 ? (uint16_t)(record->debt - 1) : 0;
        return;
    }
    record->worth = (uint16_t)(2 + miss.query_time / TIME_WORTH_A_MISS);
    if (record->debt < SC_ADMISSION_DEBT_LIMIT) {
        record->debt++;
    }
}
