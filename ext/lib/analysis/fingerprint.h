#ifndef SC_ANALYSIS_FINGERPRINT_H
#define SC_ANALYSIS_FINGERPRINT_H

#include "lib/analysis/codec.h"

/* A hash that two results share if they have the same rows, in any order. Of bytes that cannot be read as
 * rows, it is a hash of those. */
uint64_t sc_fingerprint(const sc_codec *codec, sc_text result);

#endif
