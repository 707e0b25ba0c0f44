/* After a hit, the server still describes the statement before it. A plain SELECT FOUND_ROWS() is answered
 * here; before any other question of that kind, the server runs a stand-in that leaves it as the real one
 * would have. */
#include <inttypes.h>

#include "lib/session/session_private.h"

/* MySQL warns that both SQL_CALC_FOUND_ROWS and FOUND_ROWS() are deprecated, whenever it parses them. */
#define STAND_IN(selection) "SELECT " selection " FROM (SELECT 1) one LIMIT 0"

void sc_session_note_warning(sc_session *session)
{
    session->arrears.stand_in = STAND_IN("SQL_CALC_FOUND_ROWS 1");
}

void sc_diagnostics_fall_behind(sc_session *session, uint64_t found_rows)
{
    session->arrears.stand_in = STAND_IN("1");
    session->arrears.count_is_behind = true;
    session->arrears.found_rows = found_rows;
}

bool sc_diagnostics_answer(sc_session *session, const sc_query *query, sc_answer *answer)
{
    if (!session->arrears.count_is_behind ||
        session->work.plan.effects.diagnostics != SC_DIAGNOSTICS_ONLY_FOUND_ROWS ||
        session->work.plan.effects.several || query->describes || query->refusal != NULL ||
        session->state.dialect.garbles_results) {
        return false;
    }
    *answer = (sc_answer){.found_rows = session->arrears.found_rows,
                          .column = session->work.plan.statement.subject};
    session->arrears.found_rows = 1; /* its own */
    session->arrears.stand_in = query->preparation == NULL ? STAND_IN("FOUND_ROWS()") : STAND_IN("1");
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
    *found_rows = UINT64_MAX;
    if (!session->database.query(session->database.link,
                                 SC_TEXT("SELECT CAST(FOUND_ROWS() AS BINARY) LIMIT 1"), take_count,
                                 found_rows) ||
        *found_rows == UINT64_MAX) {
        return false;
    }
    sc_diagnostics_fall_behind(session, *found_rows);
    return true;
}

/* A SELECT that finds `count` rows and sends none: a product of digits, cut off. Each server reads one of
 * the comments, which lift max_join_size. */
static void write_stand_in(sc_buffer *sql, uint64_t count)
{
    sc_buffer_printf(
        sql, "/*M! SET STATEMENT sql_big_selects = 1 FOR */ SELECT /*+ SET_VAR(sql_big_selects = ON) */ "
             "SQL_CALC_FOUND_ROWS 1 FROM (SELECT 1 FROM (SELECT 1) one");
    for (uint64_t rest = count; rest > 0; rest /= 10) {
        sc_buffer_printf(sql, ", (SELECT 0");
        for (int digit = 1; digit < 10; digit++) {
            sc_buffer_printf(sql, " UNION ALL SELECT %d", digit);
        }
        sc_buffer_printf(sql, ") digit%" PRIu64, rest);
    }
    sc_buffer_printf(sql, " LIMIT %" PRIu64 ") found LIMIT 0", count);
}

void sc_diagnostics_catch_up(sc_session *session)
{
    const sc_plan *plan = &session->work.plan;
    sc_buffer sql = {0};
    if (session->arrears.count_is_behind && plan->effects.diagnostics >= SC_DIAGNOSTICS_FOUND_ROWS) {
        write_stand_in(&sql, session->arrears.found_rows);
    } else if (session->arrears.stand_in != NULL && plan->effects.diagnostics == SC_DIAGNOSTICS_OTHER) {
        sc_buffer_append_text(&sql, sc_text_of(session->arrears.stand_in));
    }
    if (sql.length > 0) {
        session->database.query(session->database.link, sc_buffer_text(&sql), NULL, NULL);
        sc_buffer_free(&sql);
    }
    session->arrears.stand_in = NULL;
    /* Statements that look for no rows leave FOUND_ROWS() as it was. */
    bool lists =
        plan->statement.kind == SC_STATEMENT_HARMLESS && plan->effects.diagnostics == SC_DIAGNOSTICS_NONE;
    if (lists || plan->effects.several || plan->statement.kind == SC_STATEMENT_READ ||
        plan->statement.kind == SC_STATEMENT_WRITE || plan->statement.kind == SC_STATEMENT_CALL ||
        plan->statement.kind == SC_STATEMENT_UNKNOWN) {
        session->arrears.count_is_behind = false;
    }
}
