#include "lib/observe/counts.h"

#include <inttypes.h>

const char *const sc_count_names[SC_COUNTS] = {
    "hits",        "misses",      "bypasses",      "writes",         "refills",     "needless",
    "verified",    "differences", "database_time", "saved_time",     "cache_time",  "wait_time",
    "unsure_time", "memo_hits",   "memo_misses",   "page_hits",      "page_misses", "page_bypasses",
    "page_stores", "requests",    "statements",    "database_trips", "server_trips"};

void sc_counts_convert(uint64_t *counts, size_t count)
{
    for (size_t i = SC_COUNT_DATABASE_TIME; i <= SC_COUNT_UNSURE_TIME && i < count; i++) {
        counts[i] /= 1000;
    }
}

void sc_counts_put(sc_buffer *line, const uint64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sc_buffer_printf(line, "\t%" PRIu64, counts[i]);
    }
}
