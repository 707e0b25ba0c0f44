#include "lib/statement/session_private.h"

#include <assert.h>

#define CHANGED "its rows may have changed since the transaction began"

static bool repeats_reads(const sc_state *state)
{
    return sc_snapshot_applies(state) && sc_state_isolation(state) != SC_ISOLATION_READ_COMMITTED;
}

const char *sc_snapshot_obstacle(const sc_state *state)
{
    switch (sc_snapshot_applies(state) ? sc_state_isolation(state) : SC_ISOLATION_READ_COMMITTED) {
    case SC_ISOLATION_READ_UNCOMMITTED:
        return "the isolation level is READ UNCOMMITTED";
    case SC_ISOLATION_SERIALIZABLE:
        return "in a SERIALIZABLE transaction";
    case SC_ISOLATION_UNKNOWN:
        return state->probed ? "the transaction's isolation level is not known" : NULL;
    default:
        return NULL;
    }
}

/* With autocommit off a read begins the transaction, at any level, and PDO refuses to commit without one. */
static bool is_due_to_open(const sc_session *session)
{
    const sc_state *state = &session->state;
    return repeats_reads(state) ? session->snapshot.phase != SC_SNAPSHOT_OPEN
                                : state->autocommit_is_off && !state->in_transaction;
}

/* Only for a statement that is planned. */
static bool read_may_open(const sc_session *session)
{
    return is_due_to_open(session) && session->work.plan.footprint.reads_transactional;
}

bool sc_snapshot_needs_plan(const sc_session *session)
{
    const sc_state *state = &session->state;
    return sc_snapshot_applies(state) && (is_due_to_open(session) || sc_session_has_deferred(session) ||
                                          sc_state_isolation(state) == SC_ISOLATION_UNKNOWN);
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

static bool may_open_snapshot(const sc_session *session)
{
    const sc_plan *plan = &session->work.plan;
    if (plan->effects.several || plan->statement.kind == SC_STATEMENT_CALL ||
        plan->statement.kind == SC_STATEMENT_UNKNOWN || plan->statement.opens_snapshot) {
        return true;
    }
    return may_read_rows(plan) && (sc_snapshot_applies(&session->state) || session->state.status_is_unsure);
}

void sc_snapshot_anticipate(sc_session *session)
{
    sc_snapshot *snapshot = &session->snapshot;
    sc_engine *engine = session->engine;
    if (snapshot->phase != SC_SNAPSHOT_NONE || session->work.describes || !may_open_snapshot(session)) {
        return;
    }
    snapshot->phase = SC_SNAPSHOT_POSSIBLE;
    snapshot->before.clocks.length = 0;
    if (engine->settings.caches_transactions && sc_engine_has_servers(engine) &&
        sc_state_isolation(&session->state) != SC_ISOLATION_READ_COMMITTED) {
        sc_readings_copy(engine->cluster.readings, sc_buffer_text(&session->work.plan.footprint.reads),
                         &snapshot->before);
        snapshot->before_at = sc_readings_time(engine->cluster.readings);
    }
    snapshot->catalog = (sc_stamp){0};
    if (sc_engine_has_servers(engine)) {
        if (sc_readings_time(engine->cluster.readings) == 0) {
            sc_readings_take(engine->cluster.readings, (sc_reading_order){0});
        }
        sc_readings_stamp(engine->cluster.readings, SC_CLOCKS_CATALOG, &snapshot->catalog);
    }
}

/* Gives the basis the stamps from before. False if that reading lacks one of its clocks. */
static bool backdate(sc_snapshot *snapshot, sc_basis *basis)
{
    snapshot->stamps.length = 0;
    for (sc_text rest = basis->clocks, name; sc_tables_next(&rest, &name);) {
        sc_basis before = sc_basis_of(&snapshot->before);
        sc_dependency then;
        do {
            if (!sc_basis_next(&before, &then)) {
                return false;
            }
        } while (!sc_text_equal(then.clock, name));
        sc_buffer_append(&snapshot->stamps, then.stamp, sizeof(sc_stamp));
    }
    basis->stamps = sc_buffer_text(&snapshot->stamps);
    return true;
}

static bool holds_where_written(sc_session *session, sc_basis basis)
{
    sc_text written = sc_buffer_text(&session->snapshot.written);
    sc_basis one = basis;
    for (sc_dependency on; written.length > 0 && sc_basis_next(&basis, &on); one = basis) {
        one.clocks.length -= basis.clocks.length;
        if (sc_tables_hold(written, on.clock) &&
            !sc_verdict_holds(
                sc_readings_check(session->engine->cluster.readings, one, SC_RULES_ONLY_VALUES))) {
            return false;
        }
    }
    return true;
}

/* A row that a result no longer shows may be one that the snapshot still has, so that excuses nothing. */
static const char *objection_since_before(sc_session *session, sc_basis basis)
{
    sc_readings *readings = session->engine->cluster.readings;
    if (session->state.instance & SC_INSTANCE_REPLICA) {
        return "in a transaction on a replica, whose changes arrive unannounced";
    }
    if (!backdate(&session->snapshot, &basis)) {
        return "this worker had not read its tables lately when the transaction began";
    }
    sc_verdict verdict = sc_readings_check(readings, basis, SC_RULES_WITHOUT_SHOWN);
    if (!sc_readings_know_all_writes(readings, basis.clocks)) {
        return "in a transaction, while a write to its tables may be under way unannounced";
    }
    return sc_verdict_holds(verdict) && holds_where_written(session, basis) ? NULL : CHANGED;
}

/* A transaction that has done nothing yet can simply be begun again, which reads no table. */
static const char *run_stand_in(sc_session *session)
{
    const sc_footprint *footprint = &session->work.plan.footprint;
    if (footprint->snapshot_table.length == 0 && !session->snapshot.is_untouched) {
        return "it is the transaction's first read, and names no table to open the snapshot with";
    }
    assert(session->snapshot.is_untouched || !sc_session_has_deferred(session));
    sc_buffer sql = {0};
    if (session->snapshot.is_untouched) {
        sc_buffer_assign(&sql, SC_TEXT("START TRANSACTION WITH CONSISTENT SNAPSHOT"));
    } else {
        sc_buffer_printf(&sql, "SELECT 1 FROM %.*s LIMIT 1",
                         SC_TEXT_ARGUMENTS(sc_buffer_text(&footprint->snapshot_table)));
    }
    bool opened = sc_session_has_deferred(session)
                      ? sc_deferral_replace(session, sc_buffer_text(&sql))
                      : session->database.query(session->database.link, sc_buffer_text(&sql), NULL, NULL);
    sc_buffer_free(&sql);
    sc_engine_end_reuse(session->engine);
    if (!opened) {
        if (!session->snapshot.is_untouched && session->door.pass_error_on != NULL) {
            session->door.pass_error_on(session->door.link);
        }
        session->state.status_is_unsure = true;
        return "the transaction's snapshot could not be opened";
    }
    session->snapshot.phase = SC_SNAPSHOT_OPEN;
    session->state.in_transaction = true;
    sc_state_follow_isolation(&session->state, SC_STATEMENT_READ, false);
    return NULL;
}

bool sc_snapshot_open(sc_session *session, unsigned traits)
{
    bool opens = read_may_open(session) && (traits & SC_ENTRY_PROVES_READING);
    const char *failure = opens ? run_stand_in(session) : NULL;
    sc_session_send_deferred(session);
    if (failure != NULL) {
        session->work.report.reason = failure;
    }
    return failure == NULL;
}

const char *sc_snapshot_objection(sc_session *session, const sc_entry *entry)
{
    sc_basis basis = entry->basis;
    if (read_may_open(session)) {
        return "only the database can tell whether it opens the transaction's snapshot";
    }
    if (!repeats_reads(&session->state)) {
        return NULL;
    }
    const char *objection = objection_since_before(session, basis);
    if (objection == NULL &&
        !sc_verdict_holds(sc_readings_check(session->engine->cluster.readings, basis, SC_RULES_ALL))) {
        return CHANGED;
    }
    return objection;
}

const char *sc_snapshot_stamp(sc_session *session, sc_owned_basis *basis)
{
    if (!repeats_reads(&session->state)) {
        return NULL;
    }
    for (sc_text rest = sc_buffer_text(&basis->clocks), table; sc_tables_next(&rest, &table);) {
        if (sc_tables_hold(sc_buffer_text(&session->snapshot.written), table)) {
            return "its transaction has written to a table that it reads";
        }
    }
    /* The rows are as old as the snapshot, and only their TTL ends what a write from outside has outdated. */
    sc_lookup *lookup = &session->work.lookup;
    sc_moment age = (sc_engine_now(session->engine) - session->snapshot.before_at) / SC_SECOND;
    const char *objection = objection_since_before(session, sc_basis_of(basis));
    if (objection == NULL && age >= lookup->ttl) {
        return "its transaction is older than the TTL";
    }
    if (objection == NULL) {
        lookup->age = (uint32_t)age;
        sc_buffer_assign(&basis->stamps, sc_buffer_text(&session->snapshot.stamps));
    }
    return objection;
}

bool sc_snapshot_was_read(const sc_session *session, const sc_ending *ending)
{
    return ending->rows > 0 && sc_narrowing_row_proves_reading(session->work.narrowing, ending->result);
}

/* Whatever may have ended the transaction and begun another leaves the reading from before as good as it was,
 * since that is still from before. A rollback to a savepoint from before the first read ends the snapshot. */
void sc_snapshot_follow(sc_session *session, const sc_ending *ending)
{
    sc_snapshot *snapshot = &session->snapshot;
    const sc_plan *plan = &session->work.plan;
    sc_statement_kind kind = plan->effects.several ? SC_STATEMENT_UNKNOWN : plan->statement.kind;
    bool done = ending->kind == SC_ENDING_DONE;
    snapshot->is_untouched = done && kind == SC_STATEMENT_BEGIN && plan->statement.begins_plainly &&
                             !session->state.next_transaction_is_set;
    for (size_t i = 0; i < plan->part_count; i++) {
        sc_tables_add_all(&snapshot->written, sc_buffer_text(&plan->parts[i].writes));
    }
    if (done && (!session->state.in_transaction || kind == SC_STATEMENT_BEGIN)) {
        snapshot->written.length = 0;
    }
    if (done &&
        (!session->state.in_transaction || (kind == SC_STATEMENT_BEGIN && !plan->statement.opens_snapshot))) {
        snapshot->phase = SC_SNAPSHOT_NONE;
    } else if (done && (kind == SC_STATEMENT_BEGIN ||
                        (session->work.fills && sc_snapshot_was_read(session, ending)))) {
        snapshot->phase = SC_SNAPSHOT_OPEN;
    } else if (snapshot->phase == SC_SNAPSHOT_OPEN &&
               !(done && plan->effects.plain && kind != SC_STATEMENT_SAVEPOINT)) {
        snapshot->phase = SC_SNAPSHOT_POSSIBLE;
    }
}

void sc_snapshot_free(sc_snapshot *snapshot)
{
    sc_basis_free(&snapshot->before);
    sc_buffer_free(&snapshot->stamps);
    sc_buffer_free(&snapshot->written);
}
