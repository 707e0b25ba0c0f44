/* Texts that the workers of a host append to a circle of shared memory, where the newest overwrite the
 * oldest. There is no lock: a text carries a check of its place and bytes, so one that is half written or
 * overwritten cannot be read. */
#ifndef SC_BASE_FEED_H
#define SC_BASE_FEED_H

#include "lib/base/buffer.h"

enum {
    SC_FEED_SIZE = 512 * 1024,
    SC_LONGEST_FEED_TEXT = SC_FEED_SIZE / 8,
};

/* A zeroed one is empty. */
typedef struct {
    _Atomic uint64_t end; /* the place of the next text */
    char bytes[SC_FEED_SIZE];
} sc_feed;

/* Returns its place. */
uint64_t sc_feed_append(sc_feed *feed, sc_text text);

/* Replaces the contents of `out` with the text at `place`, and moves that on. False if it cannot be read. */
bool sc_feed_read(const sc_feed *feed, uint64_t *place, sc_buffer *out);

#endif
