/* Turns what a write changed in some tables into what their foreign keys then change in others. */
#ifndef SC_ANALYSIS_CASCADES_H
#define SC_ANALYSIS_CASCADES_H

#include "lib/catalog/resolve.h"
#include "lib/notes/changes.h"

/* `own` has the write's changes to the tables that it names. `reached`, which is empty, gets every table that
 * one of the footprint's cascades leads to, with all that changes there: by the write itself too, or nothing.
 */
void sc_cascades_follow(const sc_records *records, const sc_footprint *footprint, const sc_changes *own,
                        sc_changes *reached);

#endif
