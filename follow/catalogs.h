/* Turns changes into the names of clocks, with catalogs that it loads when it first needs them. */
#ifndef FOLLOW_CATALOGS_H
#define FOLLOW_CATALOGS_H

#include "follow/source.h"
#include "lib/base/moment.h"

/* Set the first two and zero the rest. */
typedef struct {
    follow_source *source;
    bool assume_no_hidden_effects;
    sc_map by_schema;
    sc_moment expiry;
    sc_map reported; /* why everything was ticked: each reason is logged once */
} follow_catalogs;

/* Fills the empty `clocks`. */
void follow_catalogs_name_clocks(follow_catalogs *catalogs, const follow_changes *changes, sc_tables *clocks);

void follow_catalogs_forget(follow_catalogs *catalogs);
void follow_catalogs_free(follow_catalogs *catalogs);

#endif
