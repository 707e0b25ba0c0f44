/* A worker that makes up its pages, by the plot. */
#ifndef TESTS_SIMULATION_PLAYER_H
#define TESTS_SIMULATION_PLAYER_H

#include "plot.h"

typedef struct {
    worker worker; /* first, as its process is in that */
    const char *name;
    unsigned host;
    sc_settings settings;
    bool reads_committed, has_account_of_host;
    bool is_running;
    unsigned writes_left;
} player;

/* Its settings must be filled in. */
void player_start(player *self);
void player_stop(player *self);

/* Each takes a player, and is an actor's whole life. */
void player_act(void *context);   /* a few pages of anything */
void player_audit(void *context); /* a page of all the favourite reads */
void player_visit(void *context); /* a page of one other read */

#endif
