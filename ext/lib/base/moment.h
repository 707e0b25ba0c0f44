/* Time is always this host's monotonic clock, so neither a stepped clock nor another host's can matter. */
#ifndef SC_BASE_MOMENT_H
#define SC_BASE_MOMENT_H

#include <stdint.h>
#include <time.h>

/* Nanoseconds: a point in time, or the distance between two. */
typedef int64_t sc_moment;

#define SC_MILLISECOND ((sc_moment)1000000)
#define SC_SECOND ((sc_moment)1000000000)

static inline sc_moment sc_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SC_SECOND + now.tv_nsec;
}

#endif
