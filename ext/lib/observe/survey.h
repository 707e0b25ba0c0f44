/* What an operator asks of all hosts at once, through the cache servers. The cluster must have some. */
#ifndef SC_OBSERVE_SURVEY_H
#define SC_OBSERVE_SURVEY_H

#include "lib/observe/statistics.h"

typedef struct {
    const sc_node *node;
    bool keeps_clocks;
    bool is_local;              /* no other host reaches it by this address */
    sc_clock_state clock;       /* of another server, only whether it answers */
    sc_moment trip;             /* the time of one, if it answers */
    uint64_t totals[SC_COUNTS]; /* if it keeps clocks and answers */
} sc_server_state;

/* Visits the clock servers, and then the other servers. */
void sc_survey(const sc_cluster *cluster, void (*visit)(void *context, const sc_server_state *state),
               void *context);

#endif
