/* Turns one write into notes for the tables that it reaches. No I/O. */
#ifndef FOLLOW_EFFECTS_H
#define FOLLOW_EFFECTS_H

#include "follow/writes.h"
#include "lib/catalog/resolve.h"
#include "lib/notes/changes.h"

/* Fills the empty `footprint`. Its `touched` gets the tables that are gone or may be temporary. The
 * resolver's schema and dialect are not used. */
void follow_effects_resolve(const follow_write *write, const sc_resolver *resolver, sc_footprint *footprint);

/* Adds a note for each table that the footprint has, and for each that the write names as a target, in case
 * records were missing. It leaves the footprint's flags to the caller. */
void follow_effects_add(const follow_write *write, const sc_records *records, const sc_footprint *footprint,
                        sc_changes *changes);

/* Adds every MyISAM table, for a write to a table that may have been a MERGE table. */
void follow_effects_add_merged(sc_changes *changes);

#endif
