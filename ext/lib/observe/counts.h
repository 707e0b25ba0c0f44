/* What a worker counts. Times are counted as moments, and sent in microseconds. */
#ifndef SC_OBSERVE_COUNTS_H
#define SC_OBSERVE_COUNTS_H

#include "lib/base/buffer.h"

typedef enum {
    /* Of each shape, and of all. */
    SC_COUNT_HITS,
    SC_COUNT_MISSES,
    SC_COUNT_BYPASSES, /* of reads */
    SC_COUNT_WRITES,
    SC_COUNT_REFILLS,  /* misses whose rows could be compared with the outdated ones */
    SC_COUNT_NEEDLESS, /* those of them that had not changed */
    SC_COUNT_VERIFIED,
    SC_COUNT_DIFFERENCES,
    SC_COUNT_DATABASE_TIME, /* of the application's statements */
    SC_COUNT_SAVED_TIME,    /* what the hits would have taken with no cache */
    SC_COUNT_CACHE_TIME,    /* all that the cache took: its work, its own SQL and its waits */
    SC_SHAPE_COUNTS,

    /* Only of all. */
    SC_COUNT_WAIT_TIME = SC_SHAPE_COUNTS, /* of the requests' trips to cache servers */
    SC_COUNT_UNSURE_TIME,                 /* of that saved: see sc_saving */
    SC_COUNT_MEMO_HITS,
    SC_COUNT_MEMO_MISSES, /* and bypasses */
    SC_COUNT_PAGE_HITS,
    SC_COUNT_PAGE_MISSES,
    SC_COUNT_PAGE_BYPASSES,
    SC_COUNT_PAGE_STORES,
    SC_COUNT_REQUESTS,
    SC_COUNT_STATEMENTS, /* that the application gave in those */
    SC_COUNT_DATABASE_TRIPS,
    SC_COUNT_SERVER_TRIPS,
    SC_COUNTS,
} sc_count;

extern const char *const sc_count_names[SC_COUNTS];

/* Turns the times among the first `count` into microseconds. */
void sc_counts_convert(uint64_t *counts, size_t count);

/* Appends each after a tab. */
void sc_counts_put(sc_buffer *line, const uint64_t *counts, size_t count);

#endif
