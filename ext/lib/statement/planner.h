/* Finds out what a statement does. The analysis is pure; the planner fetches what that lacks, which is the
 * instance, the schema and the records, and has the statement analysed again. */
#ifndef SC_STATEMENT_PLANNER_H
#define SC_STATEMENT_PLANNER_H

#include "lib/statement/engine.h"
#include "lib/statement/query.h"
#include "lib/statement/visit.h"

/* The caller fills in the first group, and leaves the rest zeroed. It serves statement after statement. */
typedef struct {
    sc_engine *engine;
    sc_link *link;
    const sc_postponed *postponed;   /* of the link's transaction; NULL if no statement is to run */
    const sc_stamp *before_snapshot; /* see sc_record_source */

    const sc_query *query; /* only until the statement is sent */
    sc_moment started;
    bool describes;
    sc_plan plan;
    sc_record_set records;
    sc_narrowing *narrowing;
    sc_old_row old_row; /* if it is wanted */
    sc_moment load_failed_at;
    sc_visit visit;
    struct sc_progress {
        bool is_planned; /* by all that is known now */
        bool has_sought_instance, has_recent_instance;
        bool probe_failed, load_failed;
        bool asked_about_views, has_no_views;
        bool forgoes_records; /* on a first visit */
        bool wants_old_row;
        unsigned fetches, outdated_plans;
    } progress;
} sc_planner;

/* No I/O, and no analysis yet. */
void sc_planner_begin(sc_planner *planner, const sc_query *query, sc_moment now);
void sc_planner_free(sc_planner *planner);

/* Makes the best plan that can be had. Call it again after any of the next three. */
void sc_planner_plan(sc_planner *planner);

void sc_planner_find_instance(sc_planner *planner);

/* Gets the link's profile, at least as well known as `wanted`; with SC_PROFILE_PROBED, and what was unseen.
 */
void sc_planner_find_profile(sc_planner *planner, sc_profile_knowledge wanted);

/* Holds the plan's records against the latest reading. If one was outdated the statement is no longer
 * planned, unless that keeps happening. */
sc_verdict_kind sc_planner_confirm(sc_planner *planner);

/* Plans a statement that is not to run, by current records. The caller frees the planner. */
sc_planner sc_planner_of_unsent(sc_engine *engine, sc_link *link, sc_text sql);

/* Whether a statement of the cache's own may go ahead of this one; and a probe, which is tried until one
 * fails. */
bool sc_planner_may_ask(const sc_planner *planner);
bool sc_planner_may_probe(const sc_planner *planner);

/* Whether a probe must say which schema the statement's names are in. */
bool sc_planner_lacks_schema(const sc_planner *planner);

/* Works out which rows and columns it reads or changes, unless that is done or cannot be. */
void sc_planner_narrow(sc_planner *planner);

/* Statements that share it differ only in their values. */
static inline uint64_t sc_planner_shape(const sc_planner *planner)
{
    return planner->plan.statement.shape + planner->describes;
}

/* The first gives the clocks of the statement's entry, and the second its uses too. The third narrows those
 * by the result. */
void sc_planner_clocks(const sc_planner *planner, sc_tables *clocks);
void sc_planner_basis(sc_planner *planner, sc_owned_basis *basis);
void sc_planner_narrow_basis(const sc_planner *planner, sc_text result, sc_owned_basis *basis);

/* Whether the statement's first word is one of these, which stand between spaces. It needs no plan. */
bool sc_planner_begins_with(const sc_planner *planner, const char *words);

#endif
