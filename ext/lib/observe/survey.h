/* What an operator asks of all hosts at once, through the cache servers. The cluster must have some. */
#ifndef SC_OBSERVE_SURVEY_H
#define SC_OBSERVE_SURVEY_H

#include "lib/observe/statistics.h"

typedef struct {
    const sc_node *node;
    bool keeps_clocks;
    bool is_local; /* no other host reaches it by this address */
    sc_server_signs signs;
    uint64_t totals[SC_COUNTS]; /* if it keeps clocks and answers */
} sc_server_state;

/* Visits the clock servers, and then the other servers. */
void sc_survey(const sc_cluster *cluster, void (*visit)(void *context, const sc_server_state *state),
               void *context);

/* While it is paused nothing is served or stored, and resuming invalidates everything. False unless every
 * clock server confirmed. */
bool sc_pause(const sc_cluster *cluster, bool paused);

#endif
