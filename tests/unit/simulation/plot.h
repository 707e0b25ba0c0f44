/* What a schedule is about. Each leans on a few kinds of trouble and leaves the others out, which reaches
 * rare orders of events sooner than an even mix does. */
#ifndef TESTS_SIMULATION_PLOT_H
#define TESTS_SIMULATION_PLOT_H

#include "memo.h"
#include "schedule.h"

enum {
    FAVOURITE_READS = 3,
    RECIPES = 3,
};

typedef struct {
    mix mix;
    statement reads[FAVOURITE_READS];
    recipe recipes[RECIPES];
    bool races_to_insert, has_memos, has_settings;
    bool redefines_view, redefines_trigger;
    bool has_ambushes; /* writers wait for another's statement, and then race it */
    uint32_t delay_odds;

    unsigned victim; /* the promise holds while any one server is at fault */
    bool has_faults, has_kills, has_stops, has_lock_waits;
    bool is_leisurely; /* readers are still at it when a slow write commits */
    bool fills_both;   /* both clock servers turn connections away */
    unsigned losses_left;
    int qty;
} schedule_plot;

extern schedule_plot plot;

void plot_choose(mix chosen);

statement any_read(void);
statement favourite_read(void);
statement any_write(void);
statement random_write(verb chosen);
statement any_definition(void);

#endif
