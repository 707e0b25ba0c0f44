/* What census.c, which counts, shares with summary.c, which sends. */
#ifndef SC_STATEMENT_CENSUS_PRIVATE_H
#define SC_STATEMENT_CENSUS_PRIVATE_H

#include <sys/types.h>

#include "lib/statement/census.h"

enum {
    SC_CENSUS_PLACES = 1024,
    SC_MOST_SHAPES = SC_CENSUS_PLACES / 2, /* any more are only counted in the totals */
};

typedef struct {
    uint64_t shape;
    uint64_t counts[SC_COUNTS];
    bool is_counted;
    unsigned votes;   /* for the reason */
    char reason[208]; /* enough for the longest name of a table, and what happened to it */
    sc_text text;
    char bytes[];
} sc_tally;

struct sc_census {
    const sc_cluster *cluster;
    sc_tally *places[SC_CENSUS_PLACES];
    size_t shape_count;
    uint64_t totals[SC_COUNTS];
    sc_map causes; /* the start of an "outdated" line, and its count */
    sc_buffer worker;

    pid_t owner; /* of the counts, which a forked child must not send again; 0 while there are none */
    sc_moment busy_since; /* the first count of this request that is not sent, or 0 */
    sc_moment sent_at;
    pid_t sender;
    unsigned slot;
};

/* Appends a tab and the text, which may hold tabs and line breaks of its own. */
void sc_summary_put_column(sc_buffer *line, sc_text text);

/* Sends the counts off, and zeroes those of the shapes that fit. False if no clock server is up. */
bool sc_summary_send(sc_census *census);

#endif
