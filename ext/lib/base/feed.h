/* Texts that the workers of a host append to a circle of shared memory, where the newest overwrite the
 * oldest. There is no lock: a text carries a check of its place and bytes, so one that is half written or
 * overwritten cannot be read. */
#ifndef SC_BASE_FEED_H
#define SC_BASE_FEED_H

#include "lib/base/buffer.h"

/* A worker's way to one. Zeroed memory is an empty feed. */
typedef struct {
    _Atomic uint64_t *end; /* the place of the next text */
    char *bytes;
    size_t size;
} sc_feed;

static inline sc_feed sc_feed_open(void *memory, size_t size)
{
    return (sc_feed){memory, (char *)memory + sizeof(uint64_t), size - sizeof(uint64_t)};
}

static inline size_t sc_feed_longest(sc_feed feed)
{
    return feed.size / 8;
}

/* Returns its place. */
uint64_t sc_feed_append(sc_feed feed, sc_text text);

/* Replaces the contents of `out` with the text at `place`, and moves that on. False if it cannot be read. */
bool sc_feed_read(sc_feed feed, uint64_t *place, sc_buffer *out);

/* The same by a *ticket*, which is never 0. So a word of zeroed memory holds none, and redeems nothing. */
static inline uint64_t sc_feed_deposit(sc_feed feed, sc_text text)
{
    return sc_feed_append(feed, text) + 1;
}

static inline bool sc_feed_redeem(sc_feed feed, uint64_t ticket, sc_buffer *out)
{
    return ticket != 0 && sc_feed_read(feed, &(uint64_t){ticket - 1}, out);
}

#endif
