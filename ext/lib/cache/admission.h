/* What a host has learned of each shape, and what it does about that.
 *
 * Misses run up a debt and hits pay it off, the faster the dearer the query. A shape at the limit rests: only
 * a trial is let through now and then, and hits on what the trials stored end the rest. A cold cache looks
 * the same at first as queries that never repeat, so a query that does repeat is let through too.
 *
 * The workers of a host share it with no lock. Any values are valid, and an update may be lost. */
#ifndef SC_CACHE_ADMISSION_H
#define SC_CACHE_ADMISSION_H

#include "lib/base/moment.h"
#include "lib/base/text.h"

/* A crowd that runs a query no slower than this costs less than its leases would. */
#define SC_ALWAYS_QUICK (5 * SC_MILLISECOND)

enum {
    SC_ADMISSION_SLOTS = 4096,
    SC_ADMISSION_SIGHTINGS = 32768,
    SC_ADMISSION_DEBT_LIMIT = 200,
    SC_ADMISSION_TRIAL_EVERY = 100,
};

typedef struct {
    _Atomic uint64_t shape;
    _Atomic uint32_t last_trial; /* in milliseconds, which wrap round */
    _Atomic uint32_t query_time; /* in microseconds; 0 before its first miss */
    _Atomic uint8_t debt;
    _Atomic uint8_t skipped;
    _Atomic uint8_t cold;         /* as its latest miss was */
    _Atomic uint8_t not_found;    /* how little the cache servers have lately had of it */
    _Atomic uint8_t not_asked;    /* misses since they were asked */
    _Atomic uint8_t leads_to_hit; /* how often it was lately followed by a reading */
} sc_shape_figures;

/* A zeroed one is ready. Shapes that share a slot push each other out, and start again as new. */
typedef struct {
    sc_shape_figures slots[SC_ADMISSION_SLOTS];
    _Atomic uint16_t sightings[SC_ADMISSION_SIGHTINGS]; /* fingerprints of queries that were turned away */
} sc_admission;

typedef struct {
    sc_moment query_time;
    bool cold; /* there was no entry, and now there is: a repeat would have hit, for all we know */
} sc_miss;

bool sc_admission_admit(sc_admission *admission, uint64_t shape, sc_text sql, sc_text parameters,
                        sc_moment now);
void sc_admission_note_hit(sc_admission *admission, uint64_t shape);
/* For an entry on the host that no longer holds. A wait to learn that counts as a miss of its own. */
void sc_admission_note_outdated(sc_admission *admission, uint64_t shape, bool waited);
void sc_admission_note_miss(sc_admission *admission, uint64_t shape, sc_miss miss, sc_moment now);

/* Whether a query that the host lacks is worth a wait for its cache server: it is slow beside that wait, or
 * new here, or mostly found there. `query_time` is what this very query is known to take, or 0. */
bool sc_admission_should_fetch(sc_admission *admission, uint64_t shape, sc_moment query_time, sc_moment wait);
void sc_admission_note_fetch(sc_admission *admission, uint64_t shape, bool was_found);

/* Whether one that is fetched is worth a lease too: it is new here, or not quick. */
bool sc_admission_should_lease(sc_admission *admission, uint64_t shape, sc_moment query_time);

/* Whether a statement of this shape is likely to be followed by one that needs a reading. */
bool sc_admission_expects_hit(sc_admission *admission, uint64_t shape);
void sc_admission_note_sequel(sc_admission *admission, uint64_t shape, bool needed_reading);

#endif
