/* What the statements of a plan change: the clocks, with their notes. */
#ifndef SC_STATEMENT_EFFECT_H
#define SC_STATEMENT_EFFECT_H

#include "lib/statement/planner.h"

typedef struct {
    sc_changes instant;  /* visible at once, even inside a transaction */
    sc_changes deferred; /* until the commit */
    sc_changes lasting;  /* of those, what a rollback may not undo */
    sc_changes spared;   /* what they might have changed, and did not */
    bool is_plain;
} sc_effect;

/* Of the parts from `first` up to `end`. Without an ending, what is to be announced. */
sc_effect sc_effect_of(const sc_planner *planner, size_t first, size_t end, const sc_ending *ending);
void sc_effect_free(sc_effect *all);

#endif
