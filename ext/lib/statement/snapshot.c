#include "lib/statement/snapshot.h"

#include "lib/link/deferred.h"
#include "lib/link/transaction.h"

/* Any reading is safe as the one from before, but all that is written after it counts against a hit. */
#define OLDEST_READING_BEFORE (100 * SC_MILLISECOND)

typedef sc_verdict (*judge)(sc_clocks *clocks, const sc_basis *basis, sc_rules rules);

static bool repeats_reads(const sc_link *link)
{
    return sc_link_is_transactional(link) && sc_levels_present(&link->levels) != SC_ISOLATION_READ_COMMITTED;
}

/* With autocommit off a read begins the transaction, at any level, and PDO refuses to commit without one. */
static bool is_due_to_open(const sc_snapshot *snapshot, const sc_link *link)
{
    return repeats_reads(link) ? snapshot->phase != SC_SNAPSHOT_OPEN
                               : link->autocommit_is_off && !sc_link_in_transaction(link);
}

sc_reason sc_snapshot_obstacle(const sc_planner *planner)
{
    return !repeats_reads(planner->link) || planner->describes     ? SC_REASON_NONE
           : planner->link->instance & SC_INSTANCE_REPLICA         ? SC_REASON_SNAPSHOT_ON_REPLICA
           : sc_clocks_use_tokens(planner->engine->cluster.clocks) ? SC_REASON_SNAPSHOT_UNANNOUNCED
                                                                   : SC_REASON_NONE;
}

bool sc_snapshot_needs_plan(const sc_snapshot *snapshot, const sc_planner *planner)
{
    const sc_link *link = planner->link;
    return sc_link_is_transactional(link) && !planner->describes &&
           (is_due_to_open(snapshot, link) || sc_levels_present(&link->levels) == SC_ISOLATION_UNKNOWN);
}

/* While it is due to open, no entry is judged without a plan. */
static bool read_may_open(const sc_snapshot *snapshot, const sc_planner *planner)
{
    return is_due_to_open(snapshot, planner->link) && planner->plan.footprint.reads_transactional;
}

/* CHECKSUM TABLE, HANDLER and MySQL's SHOW do, though the classifier finds no table in them. */
static bool may_read_rows(const sc_plan *plan)
{
    switch (plan->statement.kind) {
    case SC_STATEMENT_SET:
    case SC_STATEMENT_USE:
    case SC_STATEMENT_BEGIN:
    case SC_STATEMENT_END:
    case SC_STATEMENT_SAVEPOINT:
    case SC_STATEMENT_NEXT_TRANSACTION:
        return plan->effects.names_tables;
    default:
        return true;
    }
}

static bool may_open_snapshot(const sc_link *link, const sc_plan *plan)
{
    if (plan->effects.several || plan->statement.kind == SC_STATEMENT_CALL ||
        plan->statement.kind == SC_STATEMENT_UNKNOWN || plan->statement.opens_snapshot) {
        return true;
    }
    return may_read_rows(plan) && (link->transaction != SC_TRANSACTION_NONE || link->autocommit_is_off);
}

void sc_snapshot_anticipate(sc_snapshot *snapshot, const sc_planner *planner)
{
    bool may_be_open = snapshot->phase != SC_SNAPSHOT_NONE && !sc_link_begin_waits(planner->link);
    if (may_be_open || planner->describes || !may_open_snapshot(planner->link, &planner->plan)) {
        return;
    }
    snapshot->phase = SC_SNAPSHOT_POSSIBLE;
    sc_clocks *clocks = planner->engine->cluster.clocks;
    bool may_hit = planner->engine->settings.caches_transactions && !sc_clocks_use_tokens(clocks) &&
                   sc_levels_present(&planner->link->levels) != SC_ISOLATION_READ_COMMITTED;
    sc_moment read_at = sc_clocks_read_at(clocks);
    if (sc_engine_has_servers(planner->engine) &&
        (read_at == 0 || (may_hit && planner->started - read_at > OLDEST_READING_BEFORE))) {
        sc_clocks_refresh(clocks, sc_buffer_text(&planner->plan.footprint.reads));
    }
    snapshot->before = sc_clocks_stamp(clocks);
    snapshot->before_at = sc_clocks_read_at(clocks);
}

static sc_reason run_stand_in(sc_snapshot *snapshot, const sc_planner *planner)
{
    sc_text table = sc_buffer_text(&planner->plan.footprint.snapshot_table);
    if (table.length == 0 && !planner->link->has_just_begun) {
        return SC_REASON_SNAPSHOT_NO_TABLE;
    }
    bool opened = sc_link_open_snapshot(planner->link, table);
    sc_engine_end_reuse(planner->engine);
    snapshot->phase = opened ? SC_SNAPSHOT_OPEN : snapshot->phase;
    return opened ? SC_REASON_NONE : SC_REASON_SNAPSHOT_FAILED;
}

/* With autocommit off, even such a read has to reach the database if it begins the transaction. */
static bool leaves_it_unopened(const sc_planner *planner, const sc_entry *entry)
{
    return (entry->traits & SC_ENTRY_NEVER_READS) && sc_link_in_transaction(planner->link) &&
           planner->plan.footprint.snapshot_table.length > 0;
}

/* A write that is under way will be ticked after the reading from before, and so rule the entry out. */
sc_reason sc_snapshot_open(sc_snapshot *snapshot, const sc_planner *planner, const sc_entry *entry)
{
    if (planner->describes || !read_may_open(snapshot, planner)) {
        return SC_REASON_NONE;
    }
    if (leaves_it_unopened(planner, entry)) {
        sc_buffer_assign(&snapshot->unread_table, sc_buffer_text(&planner->plan.footprint.snapshot_table));
    }
    if (!(entry->traits & SC_ENTRY_PROVES_READING)) {
        return SC_REASON_NONE;
    }
    sc_verdict known = sc_clocks_judge(planner->engine->cluster.clocks, &entry->basis, SC_RULES_ALL);
    if (known.kind == SC_VERDICT_UNDER_WAY && repeats_reads(planner->link)) {
        return SC_REASON_SNAPSHOT_CHANGED;
    }
    return known.kind == SC_VERDICT_CHANGED ? SC_REASON_NONE : run_stand_in(snapshot, planner);
}

static bool holds_where_written(const sc_snapshot *snapshot, sc_clocks *clocks, sc_basis basis)
{
    sc_text written = sc_buffer_text(&snapshot->written);
    sc_basis one = basis;
    for (sc_dependency on; written.length > 0 && sc_basis_next(&basis, &on); one = basis) {
        one.clocks.length -= basis.clocks.length;
        if (sc_tables_hold(written, on.clock) &&
            !sc_verdict_holds(sc_clocks_check(clocks, &one, SC_RULES_ONLY_VALUES))) {
            return false;
        }
    }
    return true;
}

/* A row that a result no longer shows may be one that the snapshot still has, so that excuses nothing. */
static sc_reason objection_since_before(const sc_snapshot *snapshot, const sc_planner *planner,
                                        sc_basis basis, judge by)
{
    sc_clocks *clocks = planner->engine->cluster.clocks;
    if (sc_snapshot_obstacle(planner) != SC_REASON_NONE) {
        return sc_snapshot_obstacle(planner);
    }
    basis.stamp = snapshot->before;
    sc_verdict verdict = by(clocks, &basis, SC_RULES_WITHOUT_SHOWN);
    if (!sc_clocks_know_all_writes(clocks)) {
        return SC_REASON_SNAPSHOT_UNANNOUNCED;
    }
    return sc_verdict_holds(verdict) && holds_where_written(snapshot, clocks, basis)
               ? SC_REASON_NONE
               : SC_REASON_SNAPSHOT_CHANGED;
}

sc_reason sc_snapshot_objection(const sc_snapshot *snapshot, const sc_planner *planner, const sc_entry *entry)
{
    sc_basis basis = entry->basis;
    if (read_may_open(snapshot, planner)) {
        return leaves_it_unopened(planner, entry) ? SC_REASON_NONE : SC_REASON_SNAPSHOT_UNSURE;
    }
    if (!repeats_reads(planner->link)) {
        return SC_REASON_NONE;
    }
    sc_reason objection = objection_since_before(snapshot, planner, basis, sc_clocks_check);
    if (objection == SC_REASON_NONE &&
        !sc_verdict_holds(sc_clocks_check(planner->engine->cluster.clocks, &basis, SC_RULES_ALL))) {
        return SC_REASON_SNAPSHOT_CHANGED;
    }
    return objection;
}

sc_reason sc_snapshot_stamp(const sc_snapshot *snapshot, const sc_planner *planner, sc_lookup *lookup)
{
    if (!repeats_reads(planner->link)) {
        return SC_REASON_NONE;
    }
    for (sc_text rest = sc_buffer_text(&lookup->basis.clocks), table; sc_tables_next(&rest, &table);) {
        if (sc_tables_hold(sc_buffer_text(&snapshot->written), table)) {
            return SC_REASON_OWN_WRITE;
        }
    }
    /* The rows are as old as the snapshot, and only their TTL ends what a write from outside has outdated. */
    sc_moment age = (sc_engine_now(planner->engine) - snapshot->before_at) / SC_SECOND;
    /* Whoever finds the entry judges all that came after its stamp, so this takes no new reading. */
    sc_reason objection =
        objection_since_before(snapshot, planner, sc_basis_of(&lookup->basis), sc_clocks_judge);
    if (objection != SC_REASON_NONE || age >= sc_lookup_ttl(lookup, lookup->labels)) {
        return objection != SC_REASON_NONE ? objection : SC_REASON_SNAPSHOT_TOO_OLD;
    }
    lookup->age = (uint32_t)age;
    lookup->basis.stamp = snapshot->before;
    return SC_REASON_NONE;
}

unsigned sc_snapshot_traits(const sc_planner *planner, const sc_ending *ending)
{
    sc_access access = sc_narrowing_access(planner->narrowing);
    bool was_read = (access == SC_ACCESS_ALWAYS && !planner->link->profile.limits_rows) ||
                    (ending->rows > 0 && sc_narrowing_row_proves_reading(planner->narrowing, ending->result));
    return was_read ? SC_ENTRY_PROVES_READING : access == SC_ACCESS_NEVER ? SC_ENTRY_NEVER_READS : 0;
}

/* Any later, it would replace the ROW_COUNT() and warnings of a statement that has run meanwhile. */
void sc_snapshot_catch_up(sc_snapshot *snapshot, const sc_planner *planner)
{
    bool only_ends = planner->plan.statement.kind == SC_STATEMENT_END && !planner->plan.effects.several;
    if (snapshot->unread_table.length > 0 && !only_ends && !planner->describes) {
        sc_link_touch(planner->link, sc_buffer_text(&snapshot->unread_table));
        snapshot->unread_table.length = 0;
    }
}

/* Whatever may have ended the transaction and begun another leaves the reading from before as good as it was,
 * since that is still from before. A rollback to a savepoint from before the first read ends the snapshot. */
void sc_snapshot_follow(sc_snapshot *snapshot, const sc_planner *planner, bool is_fill,
                        const sc_ending *ending)
{
    const sc_plan *plan = &planner->plan;
    bool done = ending->kind == SC_ENDING_DONE;
    bool has_begun = done && !plan->effects.several && plan->statement.kind == SC_STATEMENT_BEGIN;
    bool has_ended = done && !sc_link_in_transaction(planner->link);
    for (size_t i = 0; i < plan->part_count; i++) {
        sc_tables_add_all(&snapshot->written, sc_buffer_text(&plan->parts[i].writes));
    }
    if (planner->link->transaction != SC_TRANSACTION_OPEN || has_begun ||
        (done && plan->statement.kind == SC_STATEMENT_END)) {
        snapshot->unread_table.length = 0;
    }
    if (has_ended || has_begun) {
        snapshot->written.length = 0;
        snapshot->phase = !has_ended && plan->statement.opens_snapshot ? SC_SNAPSHOT_OPEN : SC_SNAPSHOT_NONE;
    } else if (done && is_fill && (sc_snapshot_traits(planner, ending) & SC_ENTRY_PROVES_READING)) {
        snapshot->phase = SC_SNAPSHOT_OPEN;
    } else if (snapshot->phase == SC_SNAPSHOT_OPEN &&
               !(done && plan->effects.plain &&
                 (plan->effects.several || plan->statement.kind != SC_STATEMENT_SAVEPOINT))) {
        snapshot->phase = SC_SNAPSHOT_POSSIBLE;
    }
}

void sc_snapshot_free(sc_snapshot *snapshot)
{
    sc_buffer_free(&snapshot->written);
    sc_buffer_free(&snapshot->unread_table);
}
