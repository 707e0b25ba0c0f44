/* The cascading keys that a write may set off, as a footprint lists them. */
#ifndef SC_CATALOG_CASCADE_H
#define SC_CATALOG_CASCADE_H

#include "lib/base/buffer.h"
#include "lib/base/reader.h"

typedef struct {
    sc_text parent_schema, parent_name;
    sc_text child_schema, child_name;
    sc_text columns; /* two fields for each part of the key: the parent's name and the child's */
    unsigned on_update, on_delete; /* what may happen to the child's rows, as SC_NAME_ flags */
    bool may_set_default;
} sc_cascade;

void sc_cascade_put(sc_buffer *list, const sc_cascade *cascade);

/* Takes the next one off the list, into which its texts point. */
bool sc_cascade_next(sc_reader *list, sc_cascade *cascade);

#endif
