/* A door's way to read its own parameters and results as values. Strings point into the bytes that were
 * given. Each function returns false if the bytes are malformed, and what it has visited is then ignored. */
#ifndef SC_ANALYSIS_CODEC_H
#define SC_ANALYSIS_CODEC_H

#include "lib/analysis/values.h"

/* Called in order of position; for a list, once for each value in it or in its rows. `name` is empty, or has
 * no colon. */
typedef void (*sc_parameter_visitor)(void *context, size_t position, sc_text name, sc_value value);

/* Called for each cell, row by row. False stops the reading, and is returned. */
typedef bool (*sc_cell_visitor)(void *context, size_t column, size_t column_count, sc_value value);

typedef struct sc_codec {
    /* NULL if the door has none. */
    bool (*read_parameters)(sc_text parameters, size_t placeholder_count, sc_parameter_visitor visit,
                            void *context);
    bool (*read_result)(sc_text result, sc_cell_visitor visit, void *context);
    bool quotes_parameters; /* it sends them as literals within the SQL */
} sc_codec;

#endif
