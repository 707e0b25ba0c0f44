/* LZ4 where it pays. The format is a number, 0 for plain bytes or else their length before compression,
 * and then the bytes. */
#ifndef SC_CACHE_PACKING_H
#define SC_CACHE_PACKING_H

#include "lib/base/buffer.h"

/* Appends to `out`. */
void sc_pack(sc_text plain, sc_buffer *out);

/* `plain` points into `packed` or into `scratch`. False if the bytes are damaged or would exceed `limit`. */
bool sc_unpack(sc_text packed, size_t limit, sc_buffer *scratch, sc_text *plain);

#endif
