/* Notices query shapes that keep missing, so that a worker stops paying for them.
 *
 * Misses run up a debt and hits pay it off, the faster the dearer the query. A shape at the limit rests: only
 * a trial is let through now and then, and hits on what the trials stored end the rest. */
#ifndef SC_CORE_SHAPES_H
#define SC_CORE_SHAPES_H

#include <stdbool.h>

#include "lib/base/moment.h"

enum {
    SC_SHAPE_SLOTS = 2048,
    SC_SHAPE_DEBT_LIMIT = 200,
    SC_SHAPE_TRIAL_EVERY = 50,
};

typedef struct {
    uint64_t shape;
    sc_moment last_trial;
    uint16_t debt;
    uint16_t skipped;
    uint16_t worth; /* of a hit, in misses */
} sc_shape_record;

/* A zeroed one is ready. Shapes that share a slot push each other out, and start again without debt. */
typedef struct {
    sc_shape_record slots[SC_SHAPE_SLOTS];
} sc_shapes;

bool sc_shapes_admit(sc_shapes *shapes, uint64_t shape, sc_moment now);
void sc_shapes_note_hit(sc_shapes *shapes, uint64_t shape);
void sc_shapes_note_miss(sc_shapes *shapes, uint64_t shape, sc_moment query_time, sc_moment now);

#endif
