#include "lib/statement/session_private.h"

/* Long enough for the follower to tick for a write from outside. */
#define PRESUMED_TIME SC_SECOND

/* What some statements change. */
typedef struct {
    sc_changes instant;  /* visible at once, even inside a transaction */
    sc_changes deferred; /* until the commit */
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
        if (sc_tables_hold(sc_buffer_text(&part->instant_writes), table)) {
            sc_changes_add(&all->instant, table, sc_buffer_text(&note));
        }
    }
    sc_buffer_free(&note);
}

static void add_definitions(effect *all, const sc_plan *plan, const sc_plan_part *part, bool counts_unknown)
{
    if (part->is_postponed) {
        sc_changes_add(&all->instant, SC_CLOCK_NONTRANSACTIONAL, SC_TEXT(""));
        sc_changes_add(&all->deferred, SC_CLOCK_NONTRANSACTIONAL, SC_TEXT(""));
    }
    if (counts_unknown && (part->writes_unknown || part->changes_catalog)) {
        sc_changes_add(&all->instant, SC_CLOCK_EVERYTHING, SC_TEXT(""));
        sc_changes_add(&all->deferred, SC_CLOCK_EVERYTHING, SC_TEXT(""));
    }
    if (counts_unknown && part->changes_catalog) {
        sc_changes_add(&all->instant, SC_CLOCK_CATALOG, SC_TEXT(""));
    } else if (part->defines && plan->footprint.touched.length > 0) {
        sc_buffer note = {0};
        sc_note_of_names(sc_buffer_text(&plan->footprint.touched), &note);
        sc_changes_add(&all->instant, SC_CLOCK_CATALOG, sc_buffer_text(&note));
        sc_buffer_free(&note);
    }
}

/* Of the parts from `first` up to `end`. Without an ending, what is to be announced. */
static effect effect_of(const sc_work *work, size_t first, size_t end, const sc_ending *ending)
{
    bool is_told = ending != NULL && ending->kind == SC_ENDING_DONE && ending->is_ok_packet;
    const sc_write_outcome *outcome =
        is_told ? &(sc_write_outcome){ending->affected_rows, ending->insert_id} : NULL;
    effect all = {.is_plain = true};
    bool may_be_refused = false; /* and then those after it do not run either */
    for (const sc_plan_part *part = work->plan.parts + first; part < work->plan.parts + end; part++) {
        add_tables(&all, part, work->narrowing, outcome);
        may_be_refused |= ending == NULL && part->is_suspect;
        add_definitions(&all, &work->plan, part, !may_be_refused);
        all.is_plain &= part->is_plain;
    }
    sc_changes_sign(&all.instant, (sc_author)sc_work_shape(work));
    sc_changes_sign(&all.deferred, (sc_author)sc_work_shape(work));
    return all;
}

static void free_effect(effect *all)
{
    sc_changes_free(&all->instant);
    sc_changes_free(&all->deferred);
    sc_changes_free(&all->spared);
}

static bool stays_hidden(const sc_session *session)
{
    const sc_state *state = &session->state;
    return session->work.plan.effects.plain && !state->status_is_unsure &&
           (state->in_transaction || state->autocommit_is_off);
}

bool sc_writes_announce(sc_session *session)
{
    sc_writes *writes = &session->writes;
    const sc_cluster *cluster = &session->engine->cluster;
    effect may = effect_of(&session->work, 0, session->work.plan.part_count, NULL);
    sc_changes_add_all(&writes->announced, &may.instant);
    if (!stays_hidden(session)) {
        sc_changes_add_all(&writes->announced, &may.deferred);
        sc_changes_add_all(&writes->announced, &writes->uncommitted);
    }
    free_effect(&may);
    if (writes->announced.count > 0 && !sc_clocks_announce_plainly(cluster->clocks, &writes->announced)) {
        sc_message message = {.kind = SC_MESSAGE_ANNOUNCE,
                              .changes = &writes->announced,
                              .announcement = &writes->announcement};
        sc_readings_take(cluster->readings, (sc_reading_order){.message = &message});
    }
    return writes->announced.count > 0;
}

bool sc_writes_begin(sc_session *session, sc_text schema, bool records_are_confirmed)
{
    sc_writes *writes = &session->writes;
    const sc_plan *plan = &session->work.plan;
    writes->postponed_before = writes->postponed.length;
    if (plan->parts[0].is_postponed) {
        sc_postponed_add(&writes->postponed, &plan->statement, schema, &session->state.temporaries);
    }
    bool writes_tables = plan->effects.writes;
    if (writes_tables) {
        if (writes->subjects.length == 0 || !records_are_confirmed) {
            writes->stamp = (sc_stamp){0};
        }
        if (writes->subjects.length == 0 && records_are_confirmed) {
            sc_readings_stamp(session->engine->cluster.readings, SC_CLOCKS_CATALOG, &writes->stamp);
        }
        sc_consultation_subjects(&session->work.consultation, &writes->subjects);
    }
    return writes_tables || plan->effects.writes_unknown || writes->announced.count > 0;
}

/* The tables came from records that were confirmed before the write. If a DDL has touched those since, a new
 * trigger or key may have changed others. */
static bool may_have_reached_further(sc_session *session)
{
    sc_writes *writes = &session->writes;
    if (writes->subjects.length == 0) {
        return false;
    }
    sc_buffer uses = {0};
    sc_buffer field = {0};
    sc_uses_of_names(sc_buffer_text(&writes->subjects), &uses);
    sc_buffer_put_field(&field, sc_buffer_text(&uses));
    sc_basis basis = {
        SC_CLOCKS_CATALOG, sc_buffer_text(&field), {(const char *)&writes->stamp, sizeof(writes->stamp)}};
    sc_verdict verdict = sc_readings_check(session->engine->cluster.readings, basis, SC_RULES_ALL);
    sc_buffer_free(&uses);
    sc_buffer_free(&field);
    return !sc_verdict_holds(verdict);
}

static void send_ticks(const sc_cluster *cluster, sc_message message, bool is_in_doubt)
{
    if (is_in_doubt) {
        sc_clocks_doubt(cluster->clocks, message.changes);
    }
    sc_readings_take(cluster->readings, (sc_reading_order){.message = &message});
}

static bool ticks_everything(const sc_changes *changes)
{
    const sc_clock_change *everything = sc_changes_find(changes, SC_CLOCK_EVERYTHING);
    return everything != NULL && !everything->is_nothing;
}

static void tick(sc_session *session, sc_changes *due, const sc_ending *ending)
{
    sc_writes *writes = &session->writes;
    const sc_cluster *cluster = &session->engine->cluster;
    bool is_last = ending->kind != SC_ENDING_MORE;
    for (size_t i = 0; i < due->count; i++) {
        if (sc_changes_find(&writes->announced, due->items[i]->clock) == NULL) {
            writes->announcement = (sc_announcement){0}; /* so the servers learn of a write without one */
        }
    }
    for (size_t i = 0; is_last && i < writes->announced.count; i++) {
        sc_changes_add_nothing(due, writes->announced.items[i]->clock);
    }
    if (due->count == 0 || !sc_engine_has_servers(session->engine)) {
        return;
    }
    session->engine->totals.ticks++;
    bool is_in_doubt = ending->kind == SC_ENDING_UNKNOWN || session->work.plan.effects.lands_later;
    bool is_settled = ending->kind == SC_ENDING_DONE && !is_in_doubt;
    sc_message message = {.kind = is_last ? SC_MESSAGE_LAST_TICK : SC_MESSAGE_TICK,
                          .changes = due,
                          .announcement = &writes->announcement,
                          .is_seen_by_all = is_settled && session->engine->settings.assume_no_replicas};
    send_ticks(cluster, message, is_in_doubt);
    if (!ticks_everything(due) && may_have_reached_further(session)) {
        sc_changes everything = {0};
        sc_changes_add(&everything, SC_CLOCK_EVERYTHING, SC_TEXT(""));
        send_ticks(cluster, (sc_message){.kind = SC_MESSAGE_TICK, .changes = &everything}, is_in_doubt);
        sc_changes_free(&everything);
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
static effect effect_of_result(sc_session *session, const sc_ending *ending)
{
    const sc_work *work = &session->work;
    size_t first = session->writes.results;
    bool is_alone = ending->kind == SC_ENDING_MORE && first + 1 < work->plan.part_count &&
                    work->plan.parts[first].gives_one_result;
    session->writes.results += is_alone;
    session->writes.is_within_part = ending->kind == SC_ENDING_MORE && !is_alone;
    return effect_of(work, first, is_alone ? first + 1 : work->plan.part_count, ending);
}

/* Takes back what a statement that never ran would have added, or else drops the names that it has settled.
 */
static void follow_refusal(sc_session *session, const sc_ending *ending)
{
    sc_writes *writes = &session->writes;
    sc_plan *plan = &session->work.plan;
    if (ending->kind == SC_ENDING_ERROR && !writes->is_within_part &&
        sc_plan_refuse(plan, writes->results, ending->error)) {
        writes->postponed.length =
            plan->parts[0].is_postponed ? writes->postponed_before : writes->postponed.length;
    } else if (plan->effects.settles) {
        writes->postponed.length = 0;
    }
}

void sc_writes_end(sc_session *session, const sc_ending *ending)
{
    sc_writes *writes = &session->writes;
    follow_refusal(session, ending);
    effect did = effect_of_result(session, ending);
    if (did.spared.count > 0) {
        presume(writes, &did.spared, sc_engine_now(session->engine));
    }
    sc_changes_add_all(&writes->uncommitted, &did.deferred);

    /* An error or a lost connection may roll an open transaction back, but commits nothing that was hidden.
     */
    bool answered = ending->kind == SC_ENDING_DONE || ending->kind == SC_ENDING_MORE;
    bool is_open = answered ? (ending->status & SC_STATUS_IN_TRANSACTION) != 0
                            : !sc_state_is_idle(&session->state) || !session->work.plan.effects.plain;
    if (answered ? !(is_open && did.is_plain) : !stays_hidden(session)) {
        sc_changes_add_all(&did.instant, &writes->uncommitted);
    }
    if (answered && !is_open && writes->postponed_before > 0 && writes->postponed.length > 0) {
        sc_changes_add(&did.instant, SC_CLOCK_EVERYTHING, SC_TEXT("")); /* an end that was not foreseen */
    }
    tick(session, &did.instant, ending);
    free_effect(&did);

    /* What is written under LOCK TABLES ... WRITE CONCURRENT is ticked again by the statement that lets go.
     */
    const struct sc_effects *effects = &session->work.plan.effects;
    bool is_withheld =
        effects->locks_concurrently || (session->state.locks_concurrently && !(answered && effects->unlocks));
    if (!is_open && !is_withheld && ending->kind != SC_ENDING_UNKNOWN) {
        sc_changes_free(&writes->uncommitted);
        writes->postponed.length = 0;
        writes->subjects.length = ending->kind == SC_ENDING_MORE ? writes->subjects.length : 0;
    }
    if (ending->kind != SC_ENDING_MORE) {
        sc_changes_free(&writes->announced);
        writes->announcement = (sc_announcement){0};
        writes->results = 0;
    }
}

void sc_writes_close(sc_session *session)
{
    sc_changes *withheld = &session->writes.uncommitted;
    if (session->state.locks_concurrently && withheld->count > 0 && sc_engine_has_servers(session->engine)) {
        send_ticks(&session->engine->cluster, (sc_message){.kind = SC_MESSAGE_TICK, .changes = withheld},
                   true);
    }
}

const char *sc_writes_objection(sc_writes *writes, sc_basis basis, sc_moment now)
{
    if (sc_changes_overlap(&writes->uncommitted, basis).length > 0) {
        return SC_REASON_OWN_CHANGE;
    }
    forget_presumed(writes, now);
    for (size_t i = 0; i < writes->presumed_count; i++) {
        if (sc_changes_overlap(&writes->presumed[i].changes, basis).length > 0) {
            return "this connection has just tried to change what it reads";
        }
    }
    return NULL;
}

void sc_writes_free(sc_writes *writes)
{
    forget_presumed(writes, INT64_MAX);
    sc_changes_free(&writes->uncommitted);
    sc_changes_free(&writes->announced);
    sc_buffer_free(&writes->subjects);
    sc_buffer_free(&writes->postponed);
}
