/* What became of a statement, and of all the statements of a request. */
#ifndef SC_STATEMENT_REPORT_H
#define SC_STATEMENT_REPORT_H

#include "lib/observe/statistics.h"

typedef struct {
    sc_outcome outcome;
    sc_reason reason;
    sc_reason detailed; /* the reason whose text, with its subject, is in `detail` */
    sc_error detail;
    sc_cause cause;
    sc_tables clocks; /* that it depends on or ticks */
    const sc_node *node;
    sc_moment time;
    sc_buffer shape; /* only while something observes */
} sc_report;

typedef struct {
    uint64_t outcomes[SC_OUTCOME_BYPASS + 1];
    uint64_t local_hits;
    uint64_t verified, differences;
    uint64_t memos[SC_OUTCOME_BYPASS + 1];
    uint64_t ticks;                      /* statements and calls that invalidated something */
    uint64_t statements, database_trips; /* both with PREPAREs; the second with the cache's own SQL */
    sc_moment time;
    sc_moment net_time;    /* saved less spent */
    sc_moment unsure_time; /* of that saved */
} sc_totals;

/* Hears of every statement once it has ended. */
typedef void (*sc_observer)(const sc_report *report);

/* Sets the reason, and fills in the subject if there is one. */
void sc_report_explain(sc_report *report, sc_reason reason, const char *subject);

/* Gives the report another reason, and keeps its text. */
void sc_report_reclassify(sc_report *report, sc_reason reason);

const char *sc_report_reason(const sc_report *report);

#endif
