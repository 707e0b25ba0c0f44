#include <sodium.h>

#include "lib/analysis/fingerprint.h"
#include "lib/session/session_private.h"
#include "lib/sql/lexer.h"

bool sc_verifying_picks(const sc_engine *engine)
{
    double share = engine->settings.verify;
    return share > 0 && (share >= 1 || randombytes_random() < share * UINT32_MAX);
}

void sc_verifying_begin(sc_session *session, const sc_query *query, sc_answer *answer)
{
    sc_work *work = &session->work;
    sc_expectation *expected = &work->expected;
    const sc_entry *entry =
        answer->local != NULL ? &sc_local_item_of(answer->local)->entry : &work->lookup.entry;
    expected->is_under_way = true;
    expected->codec = query->codec;
    expected->fingerprint = sc_fingerprint(query->codec, entry->result);
    expected->may_differ = sc_entry_may_be_stale(entry, query->max_stale, work->started);
    sc_buffer_assign(&expected->basis.clocks, entry->basis.clocks);
    sc_buffer_assign(&expected->basis.uses, entry->basis.uses);
    sc_buffer_assign(&expected->basis.stamps, entry->basis.stamps);
    const sc_node *node = session->engine->last.node;

    sc_query direct = *query;
    direct.refusal = "it is being verified";
    *answer = (sc_answer){0};
    sc_loop_run(session, &direct, answer);
    expected->may_differ |= work->plan.footprint.uses_present_time;
    work->report.outcome = SC_OUTCOME_HIT;
    work->report.reason = "run on the database too, for selectcache.verify";
    work->report.node = node;
    sc_buffer_clear(&work->report.shape);
    sc_sql_shape(&session->state.dialect, query->sql, &work->report.shape);
}

static void report_difference(sc_session *session)
{
    sc_engine *engine = session->engine;
    sc_report *report = &session->work.report;
    engine->totals.differences++;
    report->differs = true;
    report->reason = "its cached rows differed from the database's";
    if (engine->settings.log != NULL) {
        sc_error line;
        SC_ERROR_SET(&line,
                     "cached rows differed from the database's, as after a write that was not seen: %.*s",
                     SC_TEXT_ARGUMENTS(sc_buffer_text(&report->shape)));
        for (char *byte = line.message; *byte != '\0'; byte++) {
            *byte = (char)((unsigned char)*byte < ' ' ? ' ' : *byte); /* a name may hold a line break */
        }
        engine->settings.log(line.message);
    }
    sc_text identity = sc_buffer_text(&session->work.identity);
    sc_local_entry *local = sc_local_find(engine->local, identity);
    if (local != NULL) {
        sc_local_drop(local);
    }
    sc_lookup_discard(&engine->cluster, identity);
}

/* Rows that differ are no fault if, by a reading from after them, a write may have come in between. */
void sc_verifying_end(sc_session *session, const sc_ending *ending)
{
    sc_engine *engine = session->engine;
    sc_expectation *expected = &session->work.expected;
    expected->is_under_way = false;
    if (ending->kind != SC_ENDING_DONE || ending->result.data == NULL || expected->may_differ ||
        !sc_engine_has_servers(engine)) {
        return;
    }
    engine->totals.verified++;
    session->work.counted.is_verified = true;
    if (sc_fingerprint(expected->codec, ending->result) != expected->fingerprint &&
        sc_verdict_holds(
            sc_readings_check(engine->cluster.readings, sc_basis_of(&expected->basis), SC_RULES_ALL))) {
        report_difference(session);
    }
}
