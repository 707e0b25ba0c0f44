/* The compressed events: MariaDB's statements and rows (zlib) and MySQL's whole transactions (zstd). Each
 * function is false for damaged data, and for an event that unpacks to more than 64 MB. */
#ifndef FOLLOW_COMPRESSION_H
#define FOLLOW_COMPRESSION_H

#include "lib/base/buffer.h"
#include "lib/base/reader.h"

bool follow_inflate(sc_text packed, sc_buffer *out);

/* Calls `visit` for each event inside, holding one at a time. */
bool follow_unpack_transaction(sc_reader *body, void (*visit)(void *context, sc_text event), void *context);

#endif
