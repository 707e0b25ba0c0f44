/* The order of a read's steps, and what must be known of the link before each. */
#include "lib/link/transaction.h"
#include "lib/statement/eligibility.h"
#include "lib/statement/instances.h"
#include "lib/statement/read_steps.h"

/* How well the link's profile must yet be known; SC_PROFILE_UNKNOWN if it will do. */
static sc_profile_knowledge wanted_profile(const sc_read *read)
{
    const sc_link *link = read->planner->link;
    if (link->unseen != SC_UNSEEN_NOTHING) {
        return SC_PROFILE_PROBED;
    }
    bool lacks_level =
        sc_link_is_transactional(link) && sc_levels_present(&link->levels) == SC_ISOLATION_UNKNOWN;
    sc_profile_knowledge wanted = read->is_claimed || lacks_level ? SC_PROFILE_OWN : SC_PROFILE_OF_LOGIN;
    return link->knowledge < wanted && sc_planner_may_ask(read->planner) ? wanted : SC_PROFILE_UNKNOWN;
}

/* Takes the next step for a statement that is planned. Whatever it learns may change the plan. */
static decision advance(sc_read *read, sc_answer *answer)
{
    sc_planner *planner = read->planner;
    const sc_query *query = planner->query;
    if (sc_eligibility_rules_out(planner, read->report)) {
        return bypass(read, SC_REASON_NONE);
    }
    /* The reply to a PREPARE holds no rows, and a question of ours would reset FOUND_ROWS(). */
    bool knows_instance =
        query->describes ? planner->link->instance != 0 : planner->progress.has_recent_instance;
    if (!knows_instance && sc_planner_may_ask(planner)) {
        if (planner->progress.has_sought_instance) {
            return bypass(read, SC_REASON_UNKNOWN_SERVER);
        }
        sc_planner_find_instance(planner);
        return UNDECIDED;
    }
    sc_reason obstacle = sc_instances_obstacle(planner->engine, planner->link);
    if (obstacle != SC_REASON_NONE) {
        return bypass(read, obstacle);
    }
    read->is_admitted = read->is_admitted || query->memos.count > 0 ||
                        sc_admission_admit(planner->engine->admission, shape_of(planner), text_of(planner),
                                           query->parameters, planner->started);
    if (!read->is_admitted) {
        return bypass(read, SC_REASON_KEEPS_MISSING);
    }
    if (read->is_claimed) {
        sc_read_review_claim(read);
    }
    sc_profile_knowledge wanted = wanted_profile(read);
    if (wanted != SC_PROFILE_UNKNOWN) {
        if (!sc_planner_may_probe(planner)) {
            return bypass(read, SC_REASON_UNKNOWN_SETTINGS);
        }
        sc_planner_find_profile(planner, wanted);
        return UNDECIDED;
    }
    sc_snapshot_anticipate(read->snapshot, planner);
    if (read->is_claimed) {
        return sc_read_prepare_fill(read);
    }
    decision recalled = sc_read_recall(read, answer);
    return recalled != UNDECIDED ? recalled : sc_read_fetch(read, answer);
}

/* An entry's clocks do not show a name that a temporary table hides, so then the plan has to come first. */
static bool may_recall_unplanned(const sc_read *read)
{
    const sc_planner *planner = read->planner;
    sc_link *link = planner->link;
    if (sc_eligibility_of_query(planner) != SC_REASON_NONE || !planner->progress.has_recent_instance ||
        sc_instances_obstacle(planner->engine, link) != SC_REASON_NONE) {
        return false;
    }
    /* A profile is judged by a reading, which is wasted on a statement that cannot hit. */
    if (link->knowledge == SC_PROFILE_UNKNOWN &&
        (!sc_planner_begins_with(planner, "select") ||
         !sc_profiles_recall(&planner->engine->profiles, link, planner->started, planner->query->ttl) ||
         sc_eligibility_of_query(planner) != SC_REASON_NONE)) {
        return false;
    }
    return link->unseen == SC_UNSEEN_NOTHING && link->schema_state == SC_SCHEMA_KNOWN &&
           link->temporaries.possible.count == 0 && !sc_snapshot_needs_plan(read->snapshot, planner);
}

sc_step sc_read_begin(sc_read *read, sc_answer *answer)
{
    sc_lookup_tidy(&read->lookup);
    read->is_admitted = read->is_claimed = read->expected.is_set = false;
    read->known_time = read->lookup.earlier_run = 0;
    read->miss = (sc_miss){.cold = true};
    read->report->reason = read->planner->link->login_is_secret ? SC_REASON_NOT_CACHED : SC_REASON_NOT_SHARED;
    read->report->cause.clock[0] = '\0';
    if (may_recall_unplanned(read) && sc_read_recall(read, answer) == HIT) {
        return SC_STEP_HIT;
    }
    decision made;
    do {
        sc_planner_plan(read->planner);
        made = advance(read, answer);
    } while (made == UNDECIDED);
    if (made != FILL) {
        sc_lookup_withdraw(&read->lookup);
    }
    return (sc_step)made;
}

void sc_read_free(sc_read *read)
{
    sc_lookup_free(&read->lookup);
    sc_basis_free(&read->expected.basis);
}
