/* A plain SELECT FOUND_ROWS() is answered here. Before any other statement that may ask about the one before
 * it, itself or in stored code, the server runs a stand-in that leaves it as the application's would have. */
#include <inttypes.h>

#include "lib/statement/session_private.h"

#define COUNTING "SQL_CALC_FOUND_ROWS 1"

/* MySQL warns that both SQL_CALC_FOUND_ROWS and FOUND_ROWS() are deprecated, whenever it parses them. */
void sc_session_note_warning(sc_session *session)
{
    session->arrears.selection = COUNTING;
    session->arrears.has_warnings = false;
}

void sc_diagnostics_fall_behind(sc_session *session, const sc_entry *entry)
{
    session->arrears = (sc_arrears){.is_behind = true,
                                    .row_count = -1,
                                    .count = SC_COUNT_BEHIND,
                                    .found_rows = entry->found_rows,
                                    .was_counted = entry->traits & SC_ENTRY_COUNTS_FOUND_ROWS};
}

/* Statements that look for no rows leave FOUND_ROWS() as it was. */
static bool looks_for_rows(const sc_plan *plan, bool has_rows)
{
    sc_statement_kind kind = plan->statement.kind;
    bool lists =
        kind == SC_STATEMENT_HARMLESS && has_rows && plan->effects.diagnostics == SC_DIAGNOSTICS_NONE;
    return lists || plan->effects.several || kind == SC_STATEMENT_READ || kind == SC_STATEMENT_WRITE ||
           kind == SC_STATEMENT_CALL || kind == SC_STATEMENT_UNKNOWN;
}

/* Some writes leave FOUND_ROWS() alone. That matters once SQL_CALC_FOUND_ROWS has shown an interest in it. */
static bool may_outlast(const sc_arrears *arrears, const sc_plan *plan)
{
    return arrears->was_counted && arrears->count != SC_COUNT_UNDEFINED &&
           plan->statement.kind == SC_STATEMENT_WRITE && !plan->effects.several;
}

void sc_diagnostics_follow(sc_session *session, const sc_ending *ending)
{
    sc_arrears *arrears = &session->arrears;
    const sc_plan *plan = &session->work.plan;
    bool failed = ending->kind == SC_ENDING_ERROR || ending->kind == SC_ENDING_UNKNOWN;
    bool has_rows = !failed && !ending->is_ok_packet;
    bool ends_call = plan->statement.kind == SC_STATEMENT_CALL && !failed;
    arrears->is_behind = false;
    arrears->row_count = ending->is_ok_packet ? (int64_t)ending->affected_rows : -1;
    /* XA refuses one, and MySQL's ROLLBACK would warn of it. */
    bool is_bound = session->state.in_xa ||
                    ((ending->status & SC_STATUS_IN_TRANSACTION) && !session->state.dialect.mariadb);
    arrears->may_make_temporaries = plan->footprint.may_make_temporaries && !is_bound;
    /* MariaDB keeps warnings until a statement uses a table. */
    arrears->has_warnings =
        failed || ending->warnings > 0 || (arrears->has_warnings && !plan->effects.names_tables);
    arrears->selection = NULL;
    if (may_outlast(arrears, plan)) {
        arrears->count = arrears->count == SC_COUNT_BEHIND ? SC_COUNT_BEHIND : SC_COUNT_UNREAD;
    } else if ((looks_for_rows(plan, has_rows) && !session->work.describes) || arrears->row_count > 0) {
        bool counts_more = plan->statement.counts_found_rows || plan->statement.skips_rows;
        bool is_plain = plan->statement.kind != SC_STATEMENT_CALL &&
                        plan->statement.kind != SC_STATEMENT_UNKNOWN && !plan->effects.several;
        arrears->count = !has_rows && !ends_call    ? SC_COUNT_UNDEFINED
                         : counts_more || !is_plain ? SC_COUNT_UNREAD
                                                    : SC_COUNT_KNOWN;
        arrears->found_rows = ending->rows;
        arrears->was_counted = plan->statement.counts_found_rows;
    }
}

bool sc_diagnostics_are_at_stake(const sc_session *session)
{
    const sc_arrears *arrears = &session->arrears;
    return !arrears->is_behind && (arrears->has_warnings || arrears->row_count > 0);
}

bool sc_diagnostics_would_be_lost(const sc_session *session)
{
    const sc_arrears *arrears = &session->arrears;
    return sc_diagnostics_are_at_stake(session) && (arrears->has_warnings || !arrears->may_make_temporaries);
}

/* A table that is not loaded may have a trigger that asks, or be a view that does. It is loaded all the same,
 * since otherwise any write that follows another could invalidate everything. */
bool sc_diagnostics_allow_own(const sc_session *session)
{
    const sc_plan *plan = &session->work.plan;
    /* Only a read has its names resolved when it is prepared. */
    bool may_ask = plan->footprint.lacks_routine ||
                   (session->work.describes && plan->statement.kind != SC_STATEMENT_READ);
    const sc_arrears *arrears = &session->arrears;
    /* Only MariaDB shows stored code the warnings from before, and only a procedure. */
    bool shows_warnings = (session->state.dialect.mariadb || !session->state.has_profile) &&
                          (plan->statement.kind == SC_STATEMENT_CALL || plan->effects.several);
    bool can_restore = (arrears->row_count <= 0 || arrears->may_make_temporaries) &&
                       !(arrears->has_warnings && shows_warnings);
    bool would_show = plan->footprint.diagnostics != SC_DIAGNOSTICS_NONE || (may_ask && !can_restore);
    return plan->effects.diagnostics == SC_DIAGNOSTICS_NONE &&
           !(would_show && sc_diagnostics_are_at_stake(session));
}

bool sc_diagnostics_are_wanted(const sc_session *session)
{
    const sc_footprint *footprint = &session->work.plan.footprint;
    return session->arrears.row_count > 0 &&
           (footprint->diagnostics != SC_DIAGNOSTICS_NONE || footprint->lacks_routine);
}

void sc_diagnostics_give_way(sc_session *session)
{
    sc_arrears *arrears = &session->arrears;
    if (arrears->count == SC_COUNT_UNREAD) {
        sc_diagnostics_count(session, &(uint64_t){0});
    }
    arrears->is_behind = true;
    arrears->count = arrears->count == SC_COUNT_KNOWN ? SC_COUNT_BEHIND : arrears->count;
}

bool sc_diagnostics_answer(sc_session *session, const sc_query *query, sc_answer *answer)
{
    if (session->arrears.count != SC_COUNT_BEHIND ||
        session->work.plan.effects.diagnostics != SC_DIAGNOSTICS_ONLY_FOUND_ROWS ||
        session->work.plan.effects.several || query->describes || query->refusal != NULL ||
        session->state.dialect.garbles_results) {
        return false;
    }
    *answer = (sc_answer){.found_rows = session->arrears.found_rows,
                          .column = session->work.plan.statement.subject};
    sc_diagnostics_fall_behind(session, &(sc_entry){.found_rows = 1});
    session->arrears.selection = query->preparation == NULL ? "FOUND_ROWS()" : NULL;
    return true;
}

static void take_count(void *context, const sc_text *columns, size_t count)
{
    uint64_t *found_rows = context;
    if (count != 1 || !sc_text_to_number(columns[0], found_rows)) {
        *found_rows = UINT64_MAX;
    }
}

bool sc_diagnostics_count(sc_session *session, uint64_t *found_rows)
{
    sc_arrears *arrears = &session->arrears;
    *found_rows = UINT64_MAX;
    arrears->count = SC_COUNT_UNDEFINED;
    if (!session->database.query(session->database.link,
                                 SC_TEXT("SELECT CAST(FOUND_ROWS() AS BINARY) LIMIT 1"), take_count,
                                 found_rows) ||
        *found_rows == UINT64_MAX) {
        return false;
    }
    arrears->count = SC_COUNT_BEHIND;
    arrears->found_rows = *found_rows;
    return true;
}

/* A derived table of the numbers from 1 to `count`. They form a binary tree, so the recursion is shallow, and
 * there is no join for max_join_size to object to. The product makes the column wide enough. */
static void append_numbers(sc_buffer *sql, uint64_t count)
{
    sc_buffer_printf(sql, "(WITH RECURSIVE tree (n) AS (SELECT 1 + 0 * %" PRIu64, count);
    for (int bit = 0; bit < 2; bit++) {
        sc_buffer_printf(sql, " UNION ALL SELECT 2 * n + %d FROM tree WHERE 2 * n + %d <= %" PRIu64, bit, bit,
                         count);
    }
    sc_buffer_printf(sql, ") SELECT n FROM tree) numbers");
}

static void run(sc_session *session, sc_buffer *sql)
{
    session->database.query(session->database.link, sc_buffer_text(sql), NULL, NULL);
    sc_buffer_free(sql);
}

/* FOUND_ROWS() counts the rows that an offset skips. A proxy keeps the two statements on one connection if it
 * sees SQL_CALC_FOUND_ROWS, and from then on all others. */
static void find_rows(sc_session *session, const sc_arrears *left, uint64_t count)
{
    const char *selection = count > 0 && left->was_counted ? COUNTING : left->selection;
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT %s FROM ", selection != NULL ? selection : "1");
    if (count > 0) {
        append_numbers(&sql, count);
        sc_buffer_printf(&sql, " LIMIT %" PRIu64 ", 1", count);
    } else {
        sc_buffer_printf(&sql, "(SELECT 1 LIMIT 0) nothing LIMIT 0");
    }
    run(session, &sql);
}

static void drop_count_table(sc_session *session)
{
    if (session->count_table.length > 0) {
        sc_buffer sql = {0};
        sc_buffer_printf(&sql, "DROP TEMPORARY TABLE %.*s",
                         SC_TEXT_ARGUMENTS(sc_buffer_text(&session->count_table)));
        sc_buffer_free(&session->count_table);
        run(session, &sql);
    }
}

/* Nothing but a write gives a count above 0. This is needed only if the code that asks has just been loaded.
 */
static void affect_rows(sc_session *session, const sc_arrears *left)
{
    sc_buffer sql = {0};
    if (left->row_count == 0) {
        sc_buffer_printf(&sql, "/* no rows affected */"); /* on MySQL, DO would set FOUND_ROWS() */
        run(session, &sql);
    } else if (left->row_count > 0 && left->may_make_temporaries) {
        sc_buffer table = {0};
        sc_append_quoted_name(&table, sc_buffer_text(&session->state.schema),
                              SC_TEXT("selectcache_row_count"));
        sc_buffer_printf(&sql, "CREATE TEMPORARY TABLE %.*s (PRIMARY KEY (n)) SELECT n FROM ",
                         SC_TEXT_ARGUMENTS(sc_buffer_text(&table)));
        append_numbers(&sql, (uint64_t)left->row_count);
        run(session, &sql);
        session->count_table = table;
    }
}

void sc_diagnostics_catch_up(sc_session *session)
{
    const sc_plan *plan = &session->work.plan;
    const sc_arrears left = session->arrears;
    sc_diagnostics asked = plan->effects.diagnostics > plan->footprint.diagnostics
                               ? plan->effects.diagnostics
                               : plan->footprint.diagnostics;
    /* Code that is hidden or not loaded may ask anything. */
    bool hides_code = plan->footprint.writes_unknown && plan->statement.kind != SC_STATEMENT_DDL &&
                      !plan->effects.settles && !plan->statement.looks_malformed;
    bool may_ask = hides_code || asked != SC_DIAGNOSTICS_NONE;
    bool restores_count = left.count == SC_COUNT_BEHIND &&
                          (hides_code || asked >= SC_DIAGNOSTICS_FOUND_ROWS || may_outlast(&left, plan));
    bool restores_rest =
        left.is_behind && (asked != SC_DIAGNOSTICS_NONE || (hides_code && left.row_count <= 0));
    if (restores_count || restores_rest || !may_ask) {
        drop_count_table(session);
    }
    if (!restores_count && !restores_rest) {
        return;
    }
    find_rows(session, &left, restores_count ? left.found_rows : 0);
    if (may_ask) {
        affect_rows(session, &left);
    }
    session->arrears.count = restores_count ? SC_COUNT_KNOWN : left.count;
}
