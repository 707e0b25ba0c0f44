/* MySQL warns once of each quoted string that is not UTF-8, such as a binary key that PDO has put into the
 * statement, whatever the string is then used for. Those warnings follow from the statement alone. */
#ifndef SC_ANALYSIS_ILL_FORMED_H
#define SC_ANALYSIS_ILL_FORMED_H

#include "lib/analysis/codec.h"

/* How many such warnings are certain. Replaces the contents of `outputs` with what makes a SELECT raise the
 * same ones: for each, a comma and an output. `codec` may be NULL. */
size_t sc_find_ill_formed(const sc_dialect *dialect, sc_text sql, sc_text parameters, const sc_codec *codec,
                          sc_buffer *outputs);

#endif
