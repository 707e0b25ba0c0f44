/* How far the promise reaches. The schedules go up to these limits. */
#ifndef TESTS_SIMULATION_PROMISES_H
#define TESTS_SIMULATION_PROMISES_H

#include <stdbool.h>

#include "lib/base/moment.h"

/* With a log, an announcement stays open while its writer lives, and for a minute more. Writers that
 * invalidate by tables announce too, owed ticks belong to the host, and a full server tells that it turned
 * someone away. */
#define HAS_LOG true

/* A write is overtaken if DDL gives it another table after it was planned, as by a new trigger. That table is
 * not in its announcement, so it is invalidated only as the write returns, and not at all if the writer is
 * killed or loses the reply. */
#define COVERS_OVERTAKEN_WRITES false

/* A known fault: a transaction's first write can be stamped by a newer reading than the one that confirmed
 * its records, so that DDL in between goes unnoticed. */
#define STAMPS_WRITES_BY_THEIR_RECORDS true

/* How late a write may commit: from its start, if its writer is killed and only timers cover it; and from the
 * loss of its connection. */
#define TIMER_COVER (4500 * SC_MILLISECOND)
#define LOSS_COVER (55 * SC_SECOND)

#define LONGEST_ORPHAN (HAS_LOG ? LOSS_COVER : TIMER_COVER)
#define LONGEST_STOP ((HAS_LOG ? 200 : 10) * SC_SECOND)

#endif
