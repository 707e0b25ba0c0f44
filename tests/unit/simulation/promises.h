/* How far the promise reaches. The schedules go up to these limits. */
#ifndef TESTS_SIMULATION_PROMISES_H
#define TESTS_SIMULATION_PROMISES_H

#include "lib/base/moment.h"

/* A write is overtaken if DDL gives it another table after it was planned, as by a new trigger. Its
 * announcement may lack that table only if the DDL is sent after it, and the write then runs later than this
 * after it. The table is invalidated as the write returns, and not at all if the writer is gone by then. */
#define OVERTAKING_COVER (10 * SC_MILLISECOND)

/* How late a write may commit: from its start, if its writer is killed and only tokens cover it; and
 * otherwise from the loss of its writer or its connection. */
#define TIMER_COVER (4500 * SC_MILLISECOND)
#define LOSS_COVER (55 * SC_SECOND)

/* How long a replica's readers may go without a write, if it lags by less than 5 s. */
#define REPEAT_COVER (6100 * SC_MILLISECOND)

#define LONGEST_STOP (200 * SC_SECOND)

#endif
