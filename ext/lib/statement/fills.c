/* Stores what the database answered after a miss, and tells the memos that it ran inside. */
#include "lib/statement/session_private.h"

#include "lib/analysis/fingerprint.h"
#include "lib/sql/lexer.h"

static bool has_user_variable(const sc_dialect *dialect, sc_text sql)
{
    sc_lexer lexer = sc_lexer_start(dialect, sql);
    for (sc_token token; (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END;) {
        if (token.kind == SC_TOKEN_VARIABLE && (token.text.length < 2 || token.text.data[1] != '@')) {
            return true;
        }
    }
    return false;
}

/* Such as SET NAMES or SELECT @@sql_mode, which many applications send on every request. A memo's scope holds
 * those settings, but no user variable. */
static bool tells_of_connection_alone(const sc_session *session, sc_text sql)
{
    const sc_plan *plan = &session->work.plan;
    const sc_statement *statement = &plan->statement;
    return !plan->effects.several && !plan->effects.names_tables && !statement->is_volatile &&
           !statement->uses_present_time && statement->kind != SC_STATEMENT_HARMLESS &&
           (statement->kind != SC_STATEMENT_READ || !has_user_variable(&session->state.dialect, sql));
}

void sc_fills_note_outdated(sc_session *session, const sc_query *query)
{
    sc_work *work = &session->work;
    sc_text result;
    work->counted.is_refill = !query->describes && sc_lookup_outdated_result(&work->lookup, &result);
    if (work->counted.is_refill) {
        work->codec = query->codec;
        work->outdated_rows = sc_fingerprint(query->codec, result);
    }
}

void sc_fills_begin(sc_session *session, const sc_query *query, const sc_answer *answer)
{
    sc_work *work = &session->work;
    if (query->memos.count == 0) {
        return;
    }
    work->memos = sc_memos_copy(query->memos);
    if (work->describes || work->expected.is_under_way) {
        return;
    }
    if (work->fills) {
        sc_memos_await(work->memos, 1);
    } else if (answer->may_write) {
        sc_memos_spoil(query->memos, "a statement inside it may have written",
                       sc_report_reason(&work->report));
    } else if (!tells_of_connection_alone(session, query->sql)) {
        sc_memos_spoil(query->memos, "a statement inside it was not cached", sc_report_reason(&work->report));
    }
}

static const char *obstacle(const sc_session *session, const sc_ending *ending)
{
    const sc_dialect *dialect = &session->state.dialect;
    bool warns = session->work.plan.statement.counts_found_rows && !dialect->mariadb &&
                 dialect->version >= SC_FIRST_MYSQL_THAT_WARNS;
    if (ending->kind == SC_ENDING_ERROR || ending->kind == SC_ENDING_UNKNOWN) {
        return "not stored: the statement failed";
    }
    if (ending->warnings > (warns ? 1 : 0) && !session->work.describes) {
        return "not stored: it raised warnings";
    }
    if (ending->result.data == NULL || ending->kind == SC_ENDING_MORE) {
        return ending->unrecorded != NULL ? ending->unrecorded : "not stored: the result was not read whole";
    }
    /* Installers ask this way whether a table is there yet, and often have the mysql shell make it. */
    if (session->work.plan.statement.shows_definitions && ending->rows == 0 && !session->work.describes) {
        return "not stored: it shows nothing";
    }
    if (!sc_engine_has_servers(session->engine)) {
        return "selectcache.servers is empty";
    }
    return sc_state_obstacle(&session->state, session->engine->settings.caches_transactions);
}

/* FOUND_ROWS() counts the skipped rows too. An empty result does not tell how many there were to skip. */
static bool count_found_rows(sc_session *session, uint64_t rows, uint64_t *found_rows)
{
    const sc_work *work = &session->work;
    const sc_statement *statement = &work->plan.statement;
    uint64_t offset = 0;
    bool is_known = !statement->skips_rows ||
                    (sc_narrowing_offset(work->narrowing, &offset) && (rows > 0 || offset == 0));
    *found_rows = offset + rows;
    return work->describes || (is_known && !statement->counts_found_rows) ||
           sc_diagnostics_count(session, found_rows);
}

/* NULL if it was stored, or else why not. */
static const char *store(sc_session *session, const sc_ending *ending)
{
    sc_engine *engine = session->engine;
    const char *reason = obstacle(session, ending);
    if (reason != NULL) {
        return reason;
    }
    uint64_t found_rows;
    if (!count_found_rows(session, ending->rows, &found_rows)) {
        return "not stored: FOUND_ROWS() could not be read";
    }
    if (ending->warnings > 0 && !session->work.describes) {
        sc_session_note_warning(session);
    }
    sc_lookup *lookup = &session->work.lookup;
    sc_analysis_uses(session, ending->result);
    lookup->traits = (sc_snapshot_was_read(session, ending) ? SC_ENTRY_PROVES_READING : 0) |
                     (session->work.plan.statement.counts_found_rows ? SC_ENTRY_COUNTS_FOUND_ROWS : 0);
    bool fits = sc_lookup_store(lookup, ending->result, found_rows);
    sc_local_item item = sc_work_item(&session->work);
    sc_local_keep(engine->local, &item);
    return fits ? NULL : "not stored: the result is too large for a cache server";
}

void sc_fills_end(sc_session *session, const sc_ending *ending)
{
    sc_moment now = sc_engine_now(session->engine);
    sc_census_item *counted = &session->work.counted;
    counted->is_refill &= ending->result.data != NULL;
    counted->is_needless = counted->is_refill &&
                           sc_fingerprint(session->work.codec, ending->result) == session->work.outdated_rows;
    const char *reason = store(session, ending);
    sc_memos memos = session->work.describes ? (sc_memos){0} : session->work.memos;
    if (reason != NULL) {
        session->work.report.reason = reason;
        sc_lookup_abandon(&session->work.lookup);
        sc_memos_spoil(memos, "a read inside it was not cached", reason);
    } else {
        sc_memos_depend(memos, session->work.lookup.entry.basis, session->work.lookup.entry.expires);
    }
    sc_memos_await(memos, -1);
    sc_miss miss = {.query_time = now - session->work.lookup.asked,
                    .cold = session->work.entry_was_absent && reason == NULL};
    sc_admission_note_miss(&session->engine->admission, sc_work_shape(&session->work), miss, now);
}

/* Code that catches the error is likely to return an apology, which no write would drop. */
void sc_fills_leave_memos(sc_session *session, const sc_ending *ending)
{
    if (ending->kind == SC_ENDING_ERROR || ending->kind == SC_ENDING_UNKNOWN) {
        sc_memos_spoil(session->work.memos, "something inside it failed", "a statement");
    }
    sc_memos_free(&session->work.memos);
}
