/* What becomes of the rows that the database gave a read: they are stored, or compared with a hit's. */
#include "lib/link/diagnostics.h"
#include "lib/sql/lexer.h"
#include "lib/statement/eligibility.h"
#include "lib/statement/memo.h"
#include "lib/statement/old_rows.h"
#include "lib/statement/read_steps.h"

enum {
    LEAST_UNNOTICED_LIMIT = 10000, /* a profile tells only whether sql_select_limit is below this */
};

/* FOUND_ROWS() counts the skipped rows too. An empty result does not tell how many there were to skip.
 * SQL_CALC_FOUND_ROWS adds those past the limit, of which a last page has none. */
static bool count_found_rows(const sc_planner *planner, uint64_t rows, uint64_t *found_rows)
{
    const sc_statement *statement = &planner->plan.statement;
    uint64_t offset = 0;
    bool is_known = !statement->skips_rows ||
                    (sc_narrowing_offset(planner->narrowing, &offset) && (rows > 0 || offset == 0));
    *found_rows = offset + rows;
    if (is_known && statement->counts_found_rows && !planner->describes &&
        sc_narrowing_reaches_end(planner->narrowing, rows) && !planner->link->profile.limits_rows &&
        rows < LEAST_UNNOTICED_LIMIT) {
        sc_diagnostics_note_count(planner->link, *found_rows);
        return true;
    }
    return planner->describes || (is_known && !statement->counts_found_rows) ||
           sc_diagnostics_count(planner->link, found_rows);
}

static sc_reason store(sc_read *read, const sc_ending *ending)
{
    const sc_planner *planner = read->planner;
    sc_reason obstacle = sc_eligibility_of_result(planner, ending, read->ill_formed);
    if (obstacle != SC_REASON_NONE) {
        return obstacle;
    }
    uint64_t found_rows;
    if (!count_found_rows(planner, ending->rows, &found_rows)) {
        return SC_REASON_NO_FOUND_ROWS;
    }
    if (ending->warnings > 0 && !planner->describes) {
        sc_diagnostics_note_warning(planner->link);
    }
    sc_planner_narrow_basis(planner, ending->result, &read->lookup.basis);
    read->lookup.basis.source = sc_instance_source(planner->link->instance);
    unsigned traits = sc_snapshot_traits(planner, ending) |
                      (planner->plan.statement.counts_found_rows ? SC_ENTRY_COUNTS_FOUND_ROWS : 0) |
                      (read->ill_formed > 0 ? SC_ENTRY_WARNS_OF_STRINGS : 0);
    return sc_lookup_store(&read->lookup, ending->result, found_rows, traits) ? SC_REASON_NONE
                                                                              : SC_REASON_ENTRY_TOO_LARGE;
}

sc_comparison sc_read_end_fill(sc_read *read, const sc_ending *ending, sc_memos memos)
{
    sc_engine *engine = read->planner->engine;
    sc_lookup *lookup = &read->lookup;
    sc_moment now = sc_engine_now(engine);
    sc_reason failure = store(read, ending);
    if (failure == SC_REASON_NONE) {
        sc_memos_depend(memos, lookup, read->planner->link);
    } else {
        read->report->reason = failure;
        sc_lookup_abandon(lookup);
        sc_memos_spoil(memos, SC_REASON_MEMO_READ_NOT_STORED, sc_reason_text(failure));
    }
    read->miss.query_time = now - lookup->asked;
    read->miss.cold &= failure == SC_REASON_NONE;
    sc_admission_note_miss(engine->admission, shape_of(read->planner), read->miss, now);
    sc_comparison comparison = sc_verify_compare(&read->expected, &engine->cluster, ending->result);
    if (comparison == SC_ROWS_AGREE) {
        sc_old_rows_earn(read->planner, &read->report->cause);
    }
    return comparison;
}

/* Rows may differ if the application accepts old ones, or if they depend on the present time. */
bool sc_read_begin_verify(sc_read *read)
{
    const sc_planner *planner = read->planner;
    const sc_query *query = planner->query;
    if (query->describes || !sc_memos_verify(query->memos, planner->engine->settings.verify)) {
        return false;
    }
    const sc_entry *entry = read->lookup.found;
    read->expected.is_set = false;
    if (!sc_entry_may_be_stale(entry, query->max_stale, planner->started) &&
        !entry->labels.uses_present_time) {
        sc_verify_expect(&read->expected, query->codec, entry->result, entry->basis);
    }
    read->report->reason = SC_REASON_VERIFIED;
    sc_buffer_clear(&read->report->shape);
    sc_sql_shape(&planner->link->profile.dialect, query->sql, &read->report->shape);
    return true;
}

sc_comparison sc_read_end_verify(sc_read *read, const sc_ending *ending, sc_memos memos)
{
    sc_engine *engine = read->planner->engine;
    sc_text result = ending->kind == SC_ENDING_DONE ? ending->result : (sc_text){0};
    sc_comparison comparison = sc_verify_compare(&read->expected, &engine->cluster, result);
    engine->totals.verified += comparison != SC_NOT_COMPARED;
    if (comparison == SC_ROWS_DIFFER) {
        engine->totals.differences++;
        read->report->reason = SC_REASON_ROWS_DIFFERED;
        sc_engine_log(engine,
                      "cached rows differed from the database's, as after a write that was not seen: %.*s",
                      SC_TEXT_ARGUMENTS(sc_buffer_text(&read->report->shape)));
        sc_lookup_discard(&read->lookup);
        sc_memos_discard(memos);
    }
    return comparison;
}
