#include "lib/statement/write.h"

#include "lib/link/transaction.h"

/* Long enough for the follower to tick for a write from outside. */
#define PRESUMED_TIME SC_SECOND

/* What some statements change. */
typedef struct {
    sc_changes instant;  /* visible at once, even inside a transaction */
    sc_changes deferred; /* until the commit */
    sc_changes lasting;  /* of those, what a rollback may not undo */
    sc_changes spared;   /* what they might have changed, and did not */
    bool is_plain;
} effect;

static void add_tables(effect *all, const sc_plan_part *part, const sc_narrowing *narrowing,
                       const sc_write_outcome *outcome)
{
    sc_buffer note = {0};
    for (sc_text rest = sc_buffer_text(&part->writes), table; sc_tables_next(&rest, &table);) {
        if (!sc_narrowing_note(narrowing, table, outcome, &note)) {
            if (outcome != NULL && sc_narrowing_note(narrowing, table, NULL, &note)) {
                sc_changes_add(&all->spared, table, sc_buffer_text(&note));
            }
            continue;
        }
        sc_changes_add(&all->deferred, table, sc_buffer_text(&note));
        if (!sc_tables_hold(sc_buffer_text(&part->undone_writes), table)) {
            sc_changes_add(&all->lasting, table, sc_buffer_text(&note));
        }
        if (sc_tables_hold(sc_buffer_text(&part->instant_writes), table)) {
            sc_changes_add(&all->instant, table, sc_buffer_text(&note));
        }
    }
    sc_buffer_free(&note);
}

/* Such as CREATE INDEX, which may take long while the table goes on being written. */
static bool only_alters(const sc_plan *plan)
{
    const sc_statement *ddl = &plan->statement;
    return plan->part_count == 1 && ddl->name_count == 1 && ddl->names[0].flags == SC_NAME_ALTERED &&
           !ddl->changes_keys && !ddl->links_table;
}

static void add_for_good(effect *all, sc_text clock)
{
    sc_changes_add(&all->instant, clock, SC_TEXT(""));
    sc_changes_add(&all->deferred, clock, SC_TEXT(""));
    sc_changes_add(&all->lasting, clock, SC_TEXT(""));
}

static void add_definitions(effect *all, const sc_plan *plan, const sc_plan_part *part, bool counts_unknown)
{
    if (part->is_postponed) {
        add_for_good(all, SC_CLOCK_NONTRANSACTIONAL);
    }
    if (counts_unknown && (part->writes_unknown || part->changes_catalog)) {
        add_for_good(all, SC_CLOCK_EVERYTHING);
    }
    if (counts_unknown && part->changes_catalog) {
        sc_changes_add(&all->instant, SC_CLOCK_CATALOG, SC_TEXT(""));
    } else if (part->defines && plan->footprint.touched.length > 0) {
        sc_buffer note = {0};
        (only_alters(plan) ? sc_note_of_alteration
                           : sc_note_of_names)(sc_buffer_text(&plan->footprint.touched), &note);
        sc_changes_add(&all->instant, SC_CLOCK_CATALOG, sc_buffer_text(&note));
        sc_buffer_free(&note);
    }
}

/* Of the parts from `first` up to `end`. Without an ending, what is to be announced. */
static effect effect_of(const sc_planner *planner, size_t first, size_t end, const sc_ending *ending)
{
    bool is_told = ending != NULL && ending->kind == SC_ENDING_DONE && ending->is_ok_packet;
    const sc_write_outcome *outcome =
        is_told ? &(sc_write_outcome){ending->affected_rows, ending->insert_id} : NULL;
    effect all = {.is_plain = true};
    bool may_be_refused = false; /* and then those after it do not run either */
    for (const sc_plan_part *part = planner->plan.parts + first; part < planner->plan.parts + end; part++) {
        add_tables(&all, part, planner->narrowing, outcome);
        may_be_refused |= ending == NULL && part->is_suspect;
        add_definitions(&all, &planner->plan, part, !may_be_refused);
        all.is_plain &= part->is_plain;
    }
    sc_changes_sign(&all.instant, (sc_author)sc_planner_shape(planner));
    sc_changes_sign(&all.deferred, (sc_author)sc_planner_shape(planner));
    sc_changes_sign(&all.lasting, (sc_author)sc_planner_shape(planner));
    return all;
}

static void free_effect(effect *all)
{
    sc_changes_free(&all->instant);
    sc_changes_free(&all->deferred);
    sc_changes_free(&all->lasting);
    sc_changes_free(&all->spared);
}

static bool stays_hidden(const sc_planner *planner)
{
    return planner->plan.effects.plain && sc_link_is_transactional(planner->link) &&
           !sc_link_is_unsure(planner->link);
}

/* Again if it is planned again. */
static void announce(sc_writes *writes, const sc_planner *planner)
{
    sc_changes *announced = &writes->announcement.changes;
    effect may = effect_of(planner, 0, planner->plan.part_count, NULL);
    sc_changes_add_all(announced, &may.instant);
    if (!stays_hidden(planner)) {
        sc_changes_add_all(announced, &may.deferred);
        sc_changes_add_all(announced, &writes->uncommitted);
    }
    free_effect(&may);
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

typedef sc_verdict (*judge)(sc_clocks *clocks, const sc_basis *basis, sc_rules rules);

static bool holds(const sc_writes *writes, sc_clocks *clocks, judge by, void (*uses_of)(sc_text, sc_buffer *))
{
    sc_buffer uses = {0};
    sc_buffer field = {0};
    uses_of(sc_buffer_text(&writes->subjects), &uses);
    sc_buffer_put_field(&field, sc_buffer_text(&uses));
    sc_verdict verdict = by(
        clocks, &(sc_basis){SC_CLOCKS_CATALOG, sc_buffer_text(&field), .stamp = writes->stamp}, SC_RULES_ALL);
    sc_buffer_free(&uses);
    sc_buffer_free(&field);
    return sc_verdict_holds(verdict);
}

/* The notes came from records that were confirmed before the write. If a DDL has touched those since, or is
 * about to, the notes may be wrong, and a new trigger or key may change other tables. */
static bool is_overtaken(const sc_writes *writes, sc_clocks *clocks, judge by)
{
    return writes->subjects.length > 0 && !holds(writes, clocks, by, sc_uses_of_names);
}

/* Widens the changes if the write is overtaken, and says whether it did. */
static bool allow_for_ddl(const sc_writes *writes, sc_clocks *clocks, judge by, sc_changes *changes)
{
    const sc_clock_change *everything = sc_changes_find(changes, SC_CLOCK_EVERYTHING);
    if ((everything != NULL && !everything->is_nothing) || !is_overtaken(writes, clocks, by)) {
        return false;
    }
    if (!holds(writes, clocks, by, sc_uses_of_reach)) {
        sc_changes_add(changes, SC_CLOCK_EVERYTHING, SC_TEXT(""));
        return true;
    }
    for (size_t i = 0; i < changes->count; i++) {
        if (!sc_text_equal(changes->items[i]->clock, SC_CLOCK_CATALOG)) {
            sc_changes_add(changes, changes->items[i]->clock, SC_TEXT(""));
        }
    }
    return true;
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
        allow_for_ddl(writes, clocks, sc_clocks_judge, &writes->announcement.changes)) {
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
        allow_for_ddl(writes, clocks, sc_clocks_check, &writes->announcement.changes);
        sc_clocks_give_up(clocks, &writes->announcement);
        return;
    }
    bool overtaken = is_overtaken(writes, clocks, sc_clocks_judge);
    if (overtaken) {
        sc_changes_add_all(due, &writes->announcement.changes); /* which was widened for that */
    }
    sc_tick_terms terms = {.is_last = is_last,
                           .source = source_of(planner, ending),
                           .may_hurry = planner->plan.part_count == 1 && !overtaken};
    if (sc_clocks_conclude(clocks, &writes->announcement, due, terms) &&
        allow_for_ddl(writes, clocks, sc_clocks_check, due)) {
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
static effect effect_of_result(sc_writes *writes, const sc_planner *planner, const sc_ending *ending)
{
    size_t first = writes->results;
    bool is_alone = ending->kind == SC_ENDING_MORE && first + 1 < planner->plan.part_count &&
                    planner->plan.parts[first].gives_one_result;
    writes->results += is_alone;
    writes->is_within_part = ending->kind == SC_ENDING_MORE && !is_alone;
    return effect_of(planner, first, is_alone ? first + 1 : planner->plan.part_count, ending);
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
    effect did = effect_of_result(writes, planner, ending);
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
    free_effect(&did);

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
           is_overtaken(writes, clocks, sc_clocks_judge) ||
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
