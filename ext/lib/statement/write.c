#include "lib/statement/write.h"

#include "lib/link/transaction.h"
#include "lib/statement/effect.h"
#include "lib/statement/overtaking.h"

/* Long enough for the follower to tick for a write from outside. */
#define PRESUMED_TIME SC_SECOND

static bool stays_hidden(const sc_planner *planner)
{
    return planner->plan.effects.plain && sc_link_is_transactional(planner->link) &&
           !sc_link_is_unsure(planner->link);
}

/* Again if it is planned again. */
static void announce(sc_writes *writes, const sc_planner *planner)
{
    sc_changes *announced = &writes->announcement.changes;
    sc_effect may = sc_effect_of(planner, 0, planner->plan.part_count, NULL);
    sc_changes_add_all(announced, &may.instant);
    if (!stays_hidden(planner)) {
        sc_changes_add_all(announced, &may.deferred);
        sc_changes_add_all(announced, &writes->uncommitted);
    }
    sc_effect_free(&may);
    if (announced->count > 0) {
        sc_clocks_announce(planner->engine->cluster.clocks, &writes->announcement);
    }
}

/* Whether a probe must come first, since the statement may mean something else in the link's true dialect. */
static bool lacks_dialect(sc_planner *planner)
{
    const struct sc_effects *effects = &planner->plan.effects;
    if (effects->writes) {
        sc_planner_narrow(planner);
    }
    return (effects->dialect_matters ||
            (effects->writes && sc_narrowing_needs_dialect(planner->narrowing))) &&
           planner->link->knowledge < SC_PROFILE_OWN && sc_planner_may_probe(planner);
}

/* An announcement takes a new reading along, by which the records are then confirmed. */
static sc_verdict_kind announce_and_confirm(sc_writes *writes, sc_planner *planner)
{
    if (planner->plan.effects.dialect_matters && planner->link->knowledge < SC_PROFILE_OWN) {
        sc_plan_distrust(&planner->plan);
    }
    announce(writes, planner);
    sc_clocks *clocks = planner->engine->cluster.clocks;
    sc_moment oldest = planner->started - (planner->plan.footprint.through_code ? 0 : SC_OLDEST_READING);
    if (writes->announcement.changes.count == 0 && planner->records.found.length > 0 &&
        sc_clocks_read_at(clocks) < oldest && !sc_clocks_read_freely(clocks, SC_TEXT(""), oldest)) {
        sc_clocks_read(clocks, SC_TEXT(""), NULL);
    }
    return sc_planner_confirm(planner);
}

/* Notes what the written tables were told by: names whose records have to wait, and the records at hand. */
static void note_sources(sc_writes *writes, sc_planner *planner, bool records_are_confirmed)
{
    const sc_plan *plan = &planner->plan;
    writes->postponed_before = writes->postponed.length;
    if (plan->parts[0].is_postponed) {
        sc_text schema = sc_link_schema(planner->link, planner->query->preparation);
        sc_postponed_add(&writes->postponed, &plan->statement, schema, &planner->link->temporaries);
    }
    if (!plan->effects.writes) {
        return;
    }
    if (!records_are_confirmed) {
        writes->stamp = (sc_stamp){0};
    } else if (writes->subjects.length == 0) {
        writes->stamp = sc_clocks_stamp(planner->engine->cluster.clocks);
    }
    sc_record_set_subjects(&planner->records, &writes->subjects);
}

static bool is_announced(const sc_writes *writes)
{
    return writes->announcement.changes.count > 0;
}

bool sc_write_begin(sc_writes *writes, sc_planner *planner)
{
    sc_verdict_kind verdict = SC_VERDICT_CHANGED;
    do {
        sc_planner_plan(planner);
        if (planner->describes || !sc_engine_has_servers(planner->engine)) {
            return false;
        }
        if (lacks_dialect(planner)) {
            sc_planner_find_profile(planner, SC_PROFILE_OWN);
        } else {
            verdict = announce_and_confirm(writes, planner);
        }
    } while (!planner->progress.is_planned || sc_planner_lacks_schema(planner));
    note_sources(writes, planner, verdict != SC_VERDICT_CHANGED);
    sc_clocks *clocks = planner->engine->cluster.clocks;
    bool is_ddl = sc_changes_find(&writes->announcement.changes, SC_CLOCK_CATALOG) != NULL;
    if (is_announced(writes) && !is_ddl && sc_clocks_state(clocks).answers &&
        sc_writes_allow_for_ddl(writes, clocks, sc_clocks_judge, &writes->announcement.changes)) {
        sc_clocks_announce(clocks, &writes->announcement);
    }
    return planner->plan.effects.writes || planner->plan.effects.writes_unknown || is_announced(writes);
}

static sc_source source_of(const sc_planner *planner, const sc_ending *ending)
{
    if (ending->kind != SC_ENDING_DONE) {
        return SC_SOURCE_UNKNOWN;
    }
    return planner->engine->settings.assume_no_replicas ? SC_SOURCE_SOLE
                                                        : sc_instance_source(planner->link->instance);
}

static void tick(sc_writes *writes, const sc_planner *planner, sc_changes *due, const sc_ending *ending)
{
    sc_engine *engine = planner->engine;
    sc_clocks *clocks = engine->cluster.clocks;
    bool is_last = ending->kind != SC_ENDING_MORE;
    if ((due->count == 0 && !(is_last && is_announced(writes))) || !sc_engine_has_servers(engine)) {
        return;
    }
    engine->totals.ticks++;
    if (ending->kind == SC_ENDING_UNKNOWN || planner->plan.effects.lands_later) {
        sc_changes_add_all(&writes->announcement.changes, due);
        sc_writes_allow_for_ddl(writes, clocks, sc_clocks_check, &writes->announcement.changes);
        sc_clocks_give_up(clocks, &writes->announcement);
        return;
    }
    bool overtaken = sc_writes_are_overtaken(writes, clocks, sc_clocks_judge);
    if (overtaken) {
        sc_changes_add_all(due, &writes->announcement.changes); /* which was widened for that */
    }
    sc_tick_terms terms = {.is_last = is_last,
                           .source = source_of(planner, ending),
                           .may_hurry = planner->plan.part_count == 1 && !overtaken};
    if (sc_clocks_conclude(clocks, &writes->announcement, due, terms) &&
        sc_writes_allow_for_ddl(writes, clocks, sc_clocks_check, due)) {
        sc_clocks_tick(clocks, due);
    }
}

static void forget_presumed(sc_writes *writes, sc_moment now)
{
    size_t kept = 0;
    for (size_t i = 0; i < writes->presumed_count; i++) {
        if (now < writes->presumed[i].until) {
            writes->presumed[kept++] = writes->presumed[i];
        } else {
            sc_changes_free(&writes->presumed[i].changes);
        }
    }
    writes->presumed_count = kept;
}

static void presume(sc_writes *writes, const sc_changes *spared, sc_moment now)
{
    forget_presumed(writes, now);
    if (writes->presumed_count < SC_MOST_PRESUMED) {
        writes->presumed[writes->presumed_count++] = (sc_presumed){0};
    }
    sc_presumed *latest = &writes->presumed[writes->presumed_count - 1];
    sc_changes_add_all(&latest->changes, spared);
    latest->until = now + PRESUMED_TIME;
}

/* Each result belongs to one statement, until one comes that may give several. From there on, and after the
 * last result, any of the rest may have run. */
static sc_effect effect_of_result(sc_writes *writes, const sc_planner *planner, const sc_ending *ending)
{
    size_t first = writes->results;
    bool is_alone = ending->kind == SC_ENDING_MORE && first + 1 < planner->plan.part_count &&
                    planner->plan.parts[first].gives_one_result;
    writes->results += is_alone;
    writes->is_within_part = ending->kind == SC_ENDING_MORE && !is_alone;
    return sc_effect_of(planner, first, is_alone ? first + 1 : planner->plan.part_count, ending);
}

/* Takes back what a statement that never ran would have added, or else drops the names that it settled. */
static void follow_refusal(sc_writes *writes, sc_planner *planner, const sc_ending *ending)
{
    sc_plan *plan = &planner->plan;
    if (ending->kind == SC_ENDING_ERROR && !writes->is_within_part &&
        sc_plan_refuse(plan, writes->results, ending->error)) {
        writes->postponed.length =
            plan->parts[0].is_postponed ? writes->postponed_before : writes->postponed.length;
    } else if (plan->effects.settles) {
        writes->postponed.length = 0;
    }
}

static bool has_rolled_back(const sc_planner *planner, const sc_ending *ending)
{
    return ending->kind == SC_ENDING_DONE && planner->plan.statement.rolls_back &&
           planner->plan.part_count == 1 && planner->link->locks != SC_LOCKS_CONCURRENT;
}

void sc_write_end(sc_writes *writes, sc_planner *planner, const sc_ending *ending)
{
    follow_refusal(writes, planner, ending);
    sc_effect did = effect_of_result(writes, planner, ending);
    if (did.spared.count > 0) {
        presume(writes, &did.spared, sc_engine_now(planner->engine));
    }
    sc_changes_add_all(&writes->uncommitted, &did.deferred);
    sc_changes_add_all(&writes->lasting, &did.lasting);

    /* An error or a lost connection may roll a transaction back, but commits nothing that was hidden. */
    bool answered = !sc_ending_failed(ending);
    bool is_open = answered ? (ending->status & SC_STATUS_IN_TRANSACTION) != 0
                            : !sc_link_is_idle(planner->link) || !planner->plan.effects.plain;
    if (answered ? !(is_open && did.is_plain) : !stays_hidden(planner)) {
        sc_changes_add_all(&did.instant,
                           has_rolled_back(planner, ending) ? &writes->lasting : &writes->uncommitted);
    }
    if (answered && !is_open && writes->postponed_before > 0 && writes->postponed.length > 0) {
        sc_changes_add(&did.instant, SC_CLOCK_EVERYTHING, SC_TEXT("")); /* an end that was not foreseen */
    }
    tick(writes, planner, &did.instant, ending);
    sc_effect_free(&did);

    /* What is written under a WRITE CONCURRENT lock is ticked again by the statement that lets go. */
    const struct sc_effects *effects = &planner->plan.effects;
    bool is_withheld = effects->locks_concurrently ||
                       (planner->link->locks == SC_LOCKS_CONCURRENT && !(answered && effects->unlocks));
    if (!is_open && !is_withheld && ending->kind != SC_ENDING_UNKNOWN) {
        sc_changes_free(&writes->uncommitted);
        sc_changes_free(&writes->lasting);
        writes->postponed.length = 0;
        writes->subjects.length = ending->kind == SC_ENDING_MORE ? writes->subjects.length : 0;
    }
    if (ending->kind != SC_ENDING_MORE) {
        sc_announcement_free(&writes->announcement);
        writes->results = 0;
    }
}

/* Tokens do not show DDL that is under way, only that some was begun lately. */
bool sc_writes_may_have_changed(const sc_writes *writes, sc_clocks *clocks, sc_basis basis)
{
    return sc_changes_overlap(&writes->uncommitted, basis).length > 0 ||
           sc_writes_are_overtaken(writes, clocks, sc_clocks_judge) ||
           (writes->subjects.length > 0 && sc_clocks_suspect_write(clocks, SC_CLOCKS_CATALOG));
}

sc_reason sc_writes_objection(sc_writes *writes, sc_clocks *clocks, sc_basis basis, sc_moment now)
{
    if (sc_writes_may_have_changed(writes, clocks, basis)) {
        return SC_REASON_OWN_CHANGE;
    }
    forget_presumed(writes, now);
    for (size_t i = 0; i < writes->presumed_count; i++) {
        if (sc_changes_overlap(&writes->presumed[i].changes, basis).length > 0) {
            return SC_REASON_OWN_ATTEMPT;
        }
    }
    return SC_REASON_NONE;
}

/* Nothing tells when the server has let go of its locks. */
void sc_writes_close(sc_writes *writes, const sc_engine *engine, const sc_link *link)
{
    if (link->locks == SC_LOCKS_CONCURRENT && writes->uncommitted.count > 0 &&
        sc_engine_has_servers(engine)) {
        sc_changes_add_all(&writes->announcement.changes, &writes->uncommitted);
        sc_clocks_give_up(engine->cluster.clocks, &writes->announcement);
    }
    forget_presumed(writes, INT64_MAX);
    sc_changes_free(&writes->uncommitted);
    sc_changes_free(&writes->lasting);
    sc_announcement_free(&writes->announcement);
    sc_buffer_free(&writes->subjects);
    sc_buffer_free(&writes->postponed);
}
