#include "lib/link/diagnostics.h"

#include <inttypes.h>

#include "lib/link/deferred.h"

#define COUNTING "SQL_CALC_FOUND_ROWS 1"

void sc_diagnostics_note_warning(sc_link *link)
{
    link->last.selection = link->last.was_counted ? COUNTING : NULL;
    link->last.warns_of_strings = true;
    link->last.has_warnings = false;
}

void sc_diagnostics_note_hit(sc_link *link, uint64_t found_rows, bool was_counted)
{
    link->unsent.length = link->ill_formed.length = 0;
    link->last =
        (sc_last_statement){.is_behind = true,
                            .row_count = -1,
                            .keeps_old_warnings = link->last.has_warnings || link->last.keeps_old_warnings,
                            .found = SC_FOUND_BY_LINK,
                            .found_rows = found_rows,
                            .was_counted = was_counted};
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
static bool may_outlast(const sc_last_statement *last, const sc_plan *plan)
{
    return last->was_counted && last->found != SC_FOUND_UNDEFINED &&
           plan->statement.kind == SC_STATEMENT_WRITE && !plan->effects.several;
}

void sc_diagnostics_follow(sc_link *link, const sc_plan *plan, bool describes, const sc_ending *ending)
{
    sc_last_statement *last = &link->last;
    sc_statement_kind kind = plan->statement.kind;
    bool failed = sc_ending_failed(ending);
    bool has_rows = !failed && !ending->is_ok_packet;
    link->unsent.length = describes ? 0 : link->unsent.length;
    last->is_behind = false;
    last->row_count = ending->is_ok_packet ? (int64_t)ending->affected_rows : -1;
    /* XA refuses one, and MySQL's ROLLBACK would warn of it. */
    bool is_bound =
        link->in_xa || ((ending->status & SC_STATUS_IN_TRANSACTION) && !link->profile.dialect.mariadb);
    last->may_make_temporaries = plan->footprint.may_make_temporaries && !is_bound;
    /* MariaDB keeps warnings until a statement uses a table. */
    last->has_warnings =
        failed || ending->warnings > 0 || (last->has_warnings && !plan->effects.names_tables);
    last->warnings = ending->warnings;
    last->selection = NULL;
    last->warns_of_strings = false;
    if (may_outlast(last, plan)) {
        last->found = last->found == SC_FOUND_BY_LINK ? SC_FOUND_BY_LINK : SC_FOUND_BY_SERVER;
    } else if ((looks_for_rows(plan, has_rows) && !describes) || last->row_count > 0) {
        bool is_defined = has_rows || (kind == SC_STATEMENT_CALL && !failed);
        bool counts_its_rows = kind != SC_STATEMENT_CALL && kind != SC_STATEMENT_UNKNOWN &&
                               !plan->effects.several && !plan->statement.counts_found_rows &&
                               !plan->statement.skips_rows;
        last->found = !is_defined       ? SC_FOUND_UNDEFINED
                      : counts_its_rows ? SC_FOUND_BY_BOTH
                                        : SC_FOUND_BY_SERVER;
        last->found_rows = ending->rows;
        last->was_counted = plan->statement.counts_found_rows;
    }
    last->keeps_old_warnings &= !plan->effects.names_tables && !last->has_warnings && last->row_count <= 0 &&
                                last->found != SC_FOUND_BY_SERVER;
    if (last->keeps_old_warnings) {
        sc_diagnostics_give_way(link);
    }
}

sc_stake sc_diagnostics_at_stake(const sc_link *link)
{
    const sc_last_statement *last = &link->last;
    if (last->is_behind || (!last->has_warnings && last->row_count <= 0)) {
        return SC_STAKE_NOTHING;
    }
    return last->has_warnings || !last->may_make_temporaries ? SC_STAKE_IRREPLACEABLE : SC_STAKE_RESTORABLE;
}

/* A table that is not loaded may have a trigger that asks, or be a view that does. It is loaded all the same,
 * since otherwise any write that follows another could invalidate everything. */
bool sc_diagnostics_allow_own(const sc_link *link, const sc_plan *plan, bool describes)
{
    const sc_last_statement *last = &link->last;
    /* Only a read has its names resolved when it is prepared. */
    bool may_ask = plan->footprint.lacks_routine || (describes && plan->statement.kind != SC_STATEMENT_READ);
    /* Only MariaDB shows stored code the warnings from before, and only a procedure. */
    bool shows_warnings = (link->profile.dialect.mariadb || link->knowledge == SC_PROFILE_UNKNOWN) &&
                          (plan->statement.kind == SC_STATEMENT_CALL || plan->effects.several);
    bool can_restore =
        (last->row_count <= 0 || last->may_make_temporaries) && !(last->has_warnings && shows_warnings);
    bool would_show = plan->footprint.diagnostics != SC_DIAGNOSTICS_NONE || (may_ask && !can_restore);
    return plan->effects.diagnostics == SC_DIAGNOSTICS_NONE &&
           (!would_show || sc_diagnostics_at_stake(link) == SC_STAKE_NOTHING);
}

void sc_diagnostics_give_way(sc_link *link)
{
    if (link->last.found == SC_FOUND_BY_SERVER) {
        sc_diagnostics_count(link, &(uint64_t){0});
    }
    link->last.is_behind = true;
    link->last.found = link->last.found == SC_FOUND_BY_BOTH ? SC_FOUND_BY_LINK : link->last.found;
}

bool sc_diagnostics_answer(sc_link *link, const sc_plan *plan, bool is_prepared, uint64_t *found_rows)
{
    if (link->last.found != SC_FOUND_BY_LINK || plan->effects.diagnostics != SC_DIAGNOSTICS_ONLY_FOUND_ROWS ||
        plan->effects.several || link->profile.dialect.garbles_results) {
        return false;
    }
    *found_rows = link->last.found_rows;
    sc_diagnostics_note_hit(link, 1, false);
    link->last.selection = is_prepared ? NULL : "FOUND_ROWS()";
    return true;
}

void sc_diagnostics_note_count(sc_link *link, uint64_t found_rows)
{
    link->last.found = SC_FOUND_BY_LINK;
    link->last.found_rows = found_rows;
}

static void take_count(void *context, const sc_text *columns, size_t count)
{
    uint64_t *found_rows = context;
    if (count != 1 || !sc_text_to_number(columns[0], found_rows)) {
        *found_rows = UINT64_MAX;
    }
}

bool sc_diagnostics_count(sc_link *link, uint64_t *found_rows)
{
    sc_text sql = SC_TEXT("SELECT CAST(FOUND_ROWS() AS BINARY) LIMIT 1");
    *found_rows = UINT64_MAX;
    link->last.found = SC_FOUND_UNDEFINED;
    if (!link->database.query(link, sql, take_count, found_rows) || *found_rows == UINT64_MAX) {
        return false;
    }
    sc_diagnostics_note_count(link, *found_rows);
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

static void run(sc_link *link, sc_buffer *sql)
{
    link->database.query(link, sc_buffer_text(sql), NULL, NULL);
    sc_buffer_free(sql);
}

/* FOUND_ROWS() counts the rows that an offset skips. A proxy keeps the two statements on one connection if it
 * sees SQL_CALC_FOUND_ROWS, and from then on all others. */
static void find_rows(sc_link *link, const sc_last_statement *left, uint64_t count)
{
    const char *selection = count > 0 && left->was_counted ? COUNTING : left->selection;
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT %s", selection != NULL ? selection : "1");
    if (left->warns_of_strings) {
        sc_buffer_append_text(&sql, sc_buffer_text(&link->ill_formed));
    }
    sc_buffer_printf(&sql, " FROM ");
    if (count > 0) {
        append_numbers(&sql, count);
        sc_buffer_printf(&sql, " LIMIT %" PRIu64 ", 1", count);
    } else {
        sc_buffer_printf(&sql, "(SELECT 1 LIMIT 0) nothing LIMIT 0");
    }
    run(link, &sql);
}

static void drop_count_table(sc_link *link)
{
    if (link->count_table.length > 0) {
        sc_buffer sql = {0};
        sc_buffer_printf(&sql, "DROP TEMPORARY TABLE %.*s",
                         SC_TEXT_ARGUMENTS(sc_buffer_text(&link->count_table)));
        sc_buffer_free(&link->count_table);
        run(link, &sql);
    }
}

/* Nothing but a write gives a count above 0. It is needed only if the code that asks was just loaded. */
static void affect_rows(sc_link *link, const sc_last_statement *left)
{
    sc_buffer sql = {0};
    if (left->row_count == 0) {
        sc_buffer_printf(&sql, SC_EMPTY_STATEMENT);
        run(link, &sql);
    } else if (left->row_count > 0 && left->may_make_temporaries) {
        sc_buffer table = {0};
        sc_append_quoted_name(&table, sc_buffer_text(&link->schema), SC_TEXT("selectcache_row_count"));
        sc_buffer_printf(&sql, "CREATE TEMPORARY TABLE %.*s (PRIMARY KEY (n)) SELECT n FROM ",
                         SC_TEXT_ARGUMENTS(sc_buffer_text(&table)));
        append_numbers(&sql, (uint64_t)left->row_count);
        run(link, &sql);
        link->count_table = table;
    }
}

void sc_diagnostics_catch_up(sc_link *link, const sc_plan *plan, bool keeps_warnings)
{
    const sc_last_statement left = link->last;
    sc_diagnostics asked = plan->effects.diagnostics > plan->footprint.diagnostics
                               ? plan->effects.diagnostics
                               : plan->footprint.diagnostics;
    /* Code that is hidden or not loaded may ask anything. */
    bool hides_code = plan->footprint.writes_unknown && plan->statement.kind != SC_STATEMENT_DDL &&
                      !plan->effects.settles && !plan->statement.looks_malformed;
    bool may_ask = hides_code || asked != SC_DIAGNOSTICS_NONE;
    bool restores_count = left.found == SC_FOUND_BY_LINK &&
                          (hides_code || asked >= SC_DIAGNOSTICS_FOUND_ROWS || may_outlast(&left, plan));
    bool restores_rest =
        left.is_behind && (asked != SC_DIAGNOSTICS_NONE || (hides_code && left.row_count <= 0));
    if (restores_count || restores_rest || !may_ask) {
        drop_count_table(link);
    }
    if (restores_count || restores_rest) {
        find_rows(link, &left, restores_count ? left.found_rows : 0);
        if (may_ask && link->unsent.length == 0) {
            affect_rows(link, &left);
        }
        link->last.found = restores_count ? SC_FOUND_BY_BOTH : left.found;
    }
    /* It does no harm to run that twice, and it raises its own warnings. */
    if ((may_ask || (keeps_warnings && left.has_warnings)) && link->unsent.length > 0 &&
        sc_link_catch_up(link, SC_FOR_OWN)) {
        link->door.query(link->door.link, sc_buffer_text(&link->unsent), NULL, NULL);
    }
    link->unsent.length = 0;
}
