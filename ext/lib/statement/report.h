/* What became of a statement, and of all the statements of a request. */
#ifndef SC_STATEMENT_REPORT_H
#define SC_STATEMENT_REPORT_H

#include "lib/base/moment.h"
#include "lib/memcached/pool.h"
#include "lib/notes/changes.h"
#include "lib/sql/tables.h"

typedef enum {
    SC_OUTCOME_HIT,
    SC_OUTCOME_MISS,
    SC_OUTCOME_BYPASS,
    SC_OUTCOME_OWN, /* the cache ran it for itself; only the observer hears of these */
} sc_outcome;

/* The change that kept an entry from being served. */
typedef struct {
    char clock[132]; /* empty if none did */
    sc_author author;
} sc_cause;

typedef struct {
    sc_outcome outcome;
    const char *reason; /* a constant; NULL when it is `detail` */
    sc_error detail;
    sc_cause cause;
    bool differs;     /* it was a hit that selectcache.verify found wrong */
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
    uint64_t ticks; /* statements and calls that invalidated something */
    sc_moment time;
} sc_totals;

/* Hears of every statement once it has ended. */
typedef void (*sc_observer)(const sc_report *report);

static inline const char *sc_report_reason(const sc_report *report)
{
    return report->reason != NULL ? report->reason : report->detail.message;
}

static inline const char *sc_outcome_name(sc_outcome outcome)
{
    static const char *const names[] = {"hit", "miss", "bypass", "own"};
    return names[outcome];
}

#endif
