#include <sodium.h>

#include "lib/analysis/fingerprint.h"
#include "lib/sql/lexer.h"
#include "lib/statement/session_private.h"

bool sc_verifying_picks(const sc_engine *engine, sc_memos outer)
{
    double share = engine->settings.verify;
    return share > 0 &&
           (share >= 1 || sc_memos_are_verified(outer) || randombytes_random() < share * UINT32_MAX);
}

void sc_verifying_discard(sc_engine *engine, sc_text identity)
{
    sc_local_entry *local = sc_local_find(engine->local, identity);
    if (local != NULL) {
        sc_local_drop(local);
    }
    sc_lookup_discard(&engine->cluster, identity);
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
        engine->settings.log(line.message);
    }
    sc_verifying_discard(engine, sc_buffer_text(&session->work.identity));
    sc_memos_discard(session->work.memos);
}

/* Without journals, all that shows of a write that has committed and not yet ticked is the token that it set
 * beforehand. A writer's token expires, and a reader's does not. */
static bool has_writers_token(const sc_cluster *cluster, sc_text clocks)
{
    sc_batch *batch = sc_batch_create(cluster->pool);
    size_t count = 0;
    for (sc_text name; sc_tables_next(&clocks, &name);) {
        sc_key key;
        sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, name, &key);
        for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++, count++) {
            sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_GET,
                                              .node = sc_clocks_server(cluster->clocks, i),
                                              .key = sc_key_text(&key),
                                              .wants_ttl = true});
        }
    }
    sc_batch_wait(batch);
    bool is_found = false;
    for (size_t i = 0; i < count; i++) {
        sc_reply reply = sc_batch_reply(batch, i);
        is_found |= reply.status == SC_REPLY_DONE && reply.ttl >= 0;
    }
    sc_batch_destroy(batch);
    return is_found;
}

/* By a reading from after the database's rows. */
static bool may_have_met_write(const sc_cluster *cluster, sc_basis basis)
{
    return !sc_verdict_holds(sc_readings_check(cluster->readings, basis, SC_RULES_ALL)) ||
           (!sc_readings_know_all_writes(cluster->readings, basis.clocks) &&
            has_writers_token(cluster, basis.clocks));
}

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
        !may_have_met_write(&engine->cluster, sc_basis_of(&expected->basis))) {
        report_difference(session);
    }
}
