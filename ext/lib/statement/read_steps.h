/* Shared by the files of a read. Nothing else includes it. */
#ifndef SC_STATEMENT_READ_STEPS_H
#define SC_STATEMENT_READ_STEPS_H

#include "lib/sql/comments.h"
#include "lib/statement/read.h"

typedef enum {
    HIT = SC_STEP_HIT,
    FILL = SC_STEP_FILL,
    BYPASS = SC_STEP_RUN,
    UNDECIDED,
} decision;

/* Without a reason, the report has one already. */
static inline decision bypass(sc_read *read, sc_reason reason)
{
    read->report->outcome = SC_OUTCOME_BYPASS;
    read->report->reason = reason != SC_REASON_NONE ? reason : read->report->reason;
    return BYPASS;
}

/* By which the host keeps its figures. */
static inline uint64_t shape_of(const sc_planner *planner)
{
    return sc_planner_shape(planner) ^ planner->engine->scope;
}

/* The part of the SQL that tells entries apart. */
static inline sc_text text_of(const sc_planner *planner)
{
    const sc_query *query = planner->query;
    return planner->engine->settings.ignores_comments &&
                   !sc_link_prepared_otherwise(planner->link, query->preparation)
               ? sc_sql_between_comments(&planner->link->profile.dialect, query->sql)
               : query->sql;
}

/* Looks in the worker's memory and on the host. */
decision sc_read_recall(sc_read *read, sc_answer *answer);

/* Asks the entry's cache server, and after a miss takes the lease or waits for its holder. */
decision sc_read_fetch(sc_read *read, sc_answer *answer);

/* Lets go of a claim that is no longer for this statement, now that it has been planned again. */
void sc_read_review_claim(sc_read *read);

/* For one that is claimed. The plan may have been made again since. */
decision sc_read_prepare_fill(sc_read *read);

#endif
