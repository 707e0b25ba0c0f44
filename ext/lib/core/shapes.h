/* Notices query shapes that keep missing, so that a worker stops paying for them.
 *
 * Misses run up a debt and hits pay it off, the faster the dearer the query. A shape at the limit rests: only
 * a trial is let through now and then, and hits on what the trials stored end the rest. A cold cache looks
 * the same at first as queries that never repeat, so a query that does repeat is let through too. */
#ifndef SC_CORE_SHAPES_H
#define SC_CORE_SHAPES_H

#include "lib/base/moment.h"
#include "lib/base/text.h"

enum {
    SC_SHAPE_SLOTS = 2048,
    SC_SHAPE_SIGHTINGS = 32768,
    SC_SHAPE_DEBT_LIMIT = 200,
    SC_SHAPE_TRIAL_EVERY = 100,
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
    sc_shape_record slots[SC_SHAPE_SLOTS];
    uint16_t sightings[SC_SHAPE_SIGHTINGS]; /* fingerprints of queries that were turned away */
} sc_shapes;

typedef struct {
    sc_moment query_time;
    bool cold; /* there was no entry, and now there is: a repeat would have hit, for all we know */
} sc_miss;

bool sc_shapes_admit(sc_shapes *shapes, uint64_t shape, sc_text sql, sc_text parameters, sc_moment now);
void sc_shapes_note_hit(sc_shapes *shapes, uint64_t shape);
void sc_shapes_note_miss(sc_shapes *shapes, uint64_t shape, sc_miss miss, sc_moment now);

#endif
