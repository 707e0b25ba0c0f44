#include "lib/core/shapes.h"

/* A miss adds two or three trips to cache servers. Beside a query this slow that is nothing. */
#define SLOW_QUERY (20 * SC_MILLISECOND)
#define TIME_WORTH_A_MISS (SC_MILLISECOND / 2)
#define LONGEST_REST SC_SECOND

bool sc_shapes_admit(sc_shapes *shapes, uint64_t shape, sc_moment now)
{
    sc_shape_record *record = &shapes->slots[shape % SC_SHAPE_SLOTS];
    if (record->shape != shape || record->debt < SC_SHAPE_DEBT_LIMIT) {
        return true;
    }
    if (++record->skipped < SC_SHAPE_TRIAL_EVERY && now - record->last_trial < LONGEST_REST) {
        return false;
    }
    record->skipped = 0;
    record->last_trial = now;
    return true;
}

void sc_shapes_note_hit(sc_shapes *shapes, uint64_t shape)
{
    sc_shape_record *record = &shapes->slots[shape % SC_SHAPE_SLOTS];
    if (record->shape == shape) {
        record->debt = record->debt > record->worth ? (uint16_t)(record->debt - record->worth) : 0;
    }
}

void sc_shapes_note_miss(sc_shapes *shapes, uint64_t shape, sc_moment query_time, sc_moment now)
{
    sc_shape_record *record = &shapes->slots[shape % SC_SHAPE_SLOTS];
    if (record->shape != shape) {
        *record = (sc_shape_record){.shape = shape};
    }
    record->last_trial = now;
    if (query_time >= SLOW_QUERY) {
        record->debt = record->debt > 0 ? (uint16_t)(record->debt - 1) : 0;
        return;
    }
    record->worth = (uint16_t)(2 + query_time / TIME_WORTH_A_MISS);
    if (record->debt < SC_SHAPE_DEBT_LIMIT) {
        record->debt++;
    }
}
