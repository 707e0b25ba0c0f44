/* Notices query shapes that keep missing, so that a worker stops paying for them.
 *
 * Misses run up a debt and hits pay it off, the faster the dearer the query. A shape at the limit rests: only
 * a trial is let through now and then, and hits on what the trials stored end the rest. A cold cache looks
 * the same at first as queries that never repeat, so a query that does repeat is let through too. */
#ifndef SC_CACHE_ADMISSION_H
#define SC_CACHE_ADMISSION_H

#include "lib/base/moment.h"
#include "lib/base/text.h"

enum {
    SC_ADMISSION_SLOTS = 2048,
    SC_ADMISSION_SIGHTINGS = 32768,
    SC_ADMISSION_DEBT_LIMIT = 200,
    SC_ADMISSION_TRIAL_EVERY = 100,
};

typedef struct {
    uint64_t shape;
    sc_moment last_trial;
    uint16_t debt;
    uint16_t skipped;
    uint16_t worth; /* of a hit, in misses */
    bool cold;      /* as its latest miss was */
} sc_shape_record;

/* A zeroed one is ready. Shapes that share a slot push each other out, and start again without debt. */
typedef struct {
    sc_shape_record slots[SC_ADMISSION_SLOTS];
    uint16_t sightings[SC_ADMISSION_SIGHTINGS]; /* fingerprints of queries that were turned away */
} sc_admission;

typedef struct {
    sc_moment query_time;
    bool cold; /* there was no entry, and now there is: a repeat would have hit, for all we know */
} sc_miss;

bool sc_admission_admit(sc_admission *admission, uint64_t shape, sc_text sql, sc_text parameters,
                        sc_moment now);
void sc_admission_note_hit(sc_admission *admission, uint64_t shape);
void sc_admission_note_miss(sc_admission *admission, uint64_t shape, sc_miss miss, sc_moment now);

#endif
