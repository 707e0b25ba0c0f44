/* One run of several workers, with random statements, timing and faults, all within what the promise covers.
 */
#ifndef TESTS_SIMULATION_SCHEDULE_H
#define TESTS_SIMULATION_SCHEDULE_H

#include "worker.h"

typedef enum {
    MIX_ROWS,
    MIX_TABLES,           /* selectcache.invalidation = tables */
    MIX_BOTH,             /* each worker has either */
    MIX_TRANSACTIONS,     /* rows, with selectcache.transactions */
    MIX_ONE_CLOCK_SERVER, /* either, and that server only restarts */
    MIX_STOCK,            /* either, and one clock server or both are stock memcached */
    MIX_DEFINITIONS,      /* rows, with DDL */
    MIX_FAILOVER,         /* rows; a clock server misses writes, and is later the only one */
    MIX_UNSEEN_WRITER,    /* one worker has another namespace, which does break the promise */
    MIXES,
} mix;

/* Leaves what happened in `scene`. */
void schedule_run(mix chosen, uint64_t seed);

#endif
