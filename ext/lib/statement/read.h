/* The way of a read: from this host, from a cache server, or from the database and then stored. */
#ifndef SC_STATEMENT_READ_H
#define SC_STATEMENT_READ_H

#include "lib/statement/snapshot.h"
#include "lib/statement/write.h"

/* The caller fills in the first group, and leaves the rest zeroed. It serves statement after statement. */
typedef struct {
    sc_planner *planner;
    sc_snapshot *snapshot;
    sc_writes *writes;
    sc_report *report;

    sc_lookup lookup;
    bool is_admitted;
    bool is_claimed;      /* the look-up has missed, and the statement is to fill it */
    sc_moment known_time; /* that the query took for an entry that no longer holds, or 0 */
    size_t ill_formed;    /* how many strings of the query MySQL will warn of */
    sc_miss miss;
    sc_expectation expected; /* the outdated rows of a miss, or those of a hit that is verified */
} sc_read;

/* For a statement that the planner has begun. HIT, with the entry in the look-up; FILL; or else RUN, for what
 * is not to be cached. It sets the report's outcome and reason. */
sc_step sc_read_begin(sc_read *read, sc_answer *answer);

/* After FILL: stores the result, and tells the memos that it ran inside. */
sc_comparison sc_read_end_fill(sc_read *read, const sc_ending *ending, sc_memos memos);

/* After HIT: whether it is to be run on the database too. If so, call the second with its first result. */
bool sc_read_begin_verify(sc_read *read);
sc_comparison sc_read_end_verify(sc_read *read, const sc_ending *ending, sc_memos memos);

/* The SQL in a read's identity. NULL data if that alone would not run it again on this connection. */
sc_text sc_read_plain_sql(sc_text identity, const sc_link *link);

void sc_read_free(sc_read *read);

#endif
