/* Serves entries: from the local tier, before the SQL is even read, or as they arrive from a cache server. */
#include "lib/statement/session_private.h"

#include "lib/sql/comments.h"

sc_text sc_hits_text(sc_session *session, const sc_query *query)
{
    sc_state *state = &session->state;
    return session->engine->settings.ignores_comments &&
                   !sc_prepared_otherwise(query->preparation, sc_state_context(state))
               ? sc_sql_between_comments(&state->dialect, query->sql)
               : query->sql;
}

void sc_hits_identify(sc_session *session, const sc_query *query)
{
    const sc_digest *context = sc_state_context(&session->state);
    const sc_preparation *preparation = query->preparation;
    bool prepared_otherwise = sc_prepared_otherwise(preparation, context);
    uint64_t instance = sc_instance_id(session->state.instance);
    char form[] = {query->format, (char)(query->describes | prepared_otherwise << 1)};

    sc_buffer *identity = &session->work.identity;
    identity->length = 0;
    sc_buffer_append(identity, context, sizeof(*context));
    sc_buffer_append_text(identity, sc_digest_text(&session->state.profile));
    sc_buffer_append(identity, &instance, sizeof(instance));
    sc_buffer_append(identity, form, sizeof(form));
    if (prepared_otherwise) {
        sc_buffer_append(identity, &preparation->context, sizeof(preparation->context));
    }
    sc_buffer_put_field(identity, sc_hits_text(session, query));
    sc_buffer_append_text(identity, query->parameters);
}

static void serve(sc_session *session, const sc_query *query, const sc_local_item *item, const char *reason)
{
    sc_engine *engine = session->engine;
    sc_admission_note_hit(&engine->admission, item->shape);
    if (query->describes) {
        return;
    }
    if (query->memos.count > 0) {
        sc_memos_depend(query->memos, item->entry.basis,
                        sc_entry_expiry(&item->entry, sc_query_ttl(session, query, item->uses_present_time)));
    }
    sc_diagnostics_fall_behind(session, &item->entry);
    sc_report *report = &engine->last;
    report->outcome = SC_OUTCOME_HIT;
    report->reason = reason;
    report->node = item->node;
    sc_buffer_assign(&report->clocks, item->entry.basis.clocks);
}

/* Whether this connection must not have an entry that others may. */
static bool is_refused(sc_session *session, const sc_query *query, const sc_entry *entry)
{
    const char *objection = sc_writes_objection(&session->writes, entry->basis, session->work.started);
    if (objection == NULL && !query->describes) {
        objection = sc_snapshot_objection(session, entry);
    }
    if (objection != NULL) {
        session->work.report.reason = objection;
    }
    return objection != NULL;
}

/* The entry is dropped if it can never be served again. */
static sc_recall check(sc_session *session, sc_local_entry *local)
{
    sc_readings *readings = session->engine->cluster.readings;
    sc_verdict verdict = sc_local_check(local, readings);
    const char *obstacle =
        verdict.kind == SC_VERDICT_UNANSWERED ? "no clock server answered" : sc_readings_obstacle(readings);
    if (obstacle != NULL) {
        session->work.report.reason = obstacle;
        return SC_RECALL_REFUSED;
    }
    if (sc_verdict_holds(verdict)) {
        return SC_RECALL_HIT;
    }
    sc_engine_explain(session->engine, verdict, &session->work.report);
    if (verdict.kind == SC_VERDICT_UNDER_WAY) {
        return SC_RECALL_REFUSED;
    }
    sc_local_drop(local);
    return SC_RECALL_MISS;
}

sc_recall sc_hits_recall(sc_session *session, const sc_query *query, sc_answer *answer)
{
    sc_engine *engine = session->engine;
    sc_hits_identify(session, query);
    sc_local_entry *local = sc_local_find(engine->local, sc_buffer_text(&session->work.identity));
    /* The snapshot is opened first, since another connection may change the tier while that takes. */
    if (local != NULL && !query->describes && sc_snapshot_needs_plan(session)) {
        if (!sc_snapshot_open(session, sc_local_item_of(local)->entry.traits)) {
            return SC_RECALL_REFUSED;
        }
        local = sc_local_find(engine->local, sc_buffer_text(&session->work.identity));
    }
    if (local == NULL) {
        return SC_RECALL_MISS;
    }
    const sc_local_item *item = sc_local_item_of(local);
    const sc_entry *entry = &item->entry;
    sc_moment now = session->work.started;
    uint32_t ttl = sc_query_ttl(session, query, item->uses_present_time);
    if (ttl == 0) {
        return SC_RECALL_MISS;
    }
    if (now >= entry->expires || !sc_entry_is_within(entry, ttl, now)) {
        session->work.report.reason = SC_REASON_EXPIRED;
        sc_local_drop(local);
        return SC_RECALL_MISS;
    }
    bool excused = sc_entry_may_be_stale(entry, query->max_stale, now) &&
                   !sc_snapshot_applies(&session->state) &&
                   sc_readings_allow_stale(engine->cluster.readings, entry->basis);
    sc_recall recall = excused ? SC_RECALL_HIT : check(session, local);
    if (recall != SC_RECALL_HIT || (!excused && is_refused(session, query, entry))) {
        return recall == SC_RECALL_MISS ? SC_RECALL_MISS : SC_RECALL_REFUSED;
    }
    *answer = (sc_answer){.result = entry->result, .local = local};
    engine->totals.local_hits += !query->describes;
    serve(session, query, item, excused ? "from the local tier, within maxStale" : "from the local tier");
    return SC_RECALL_HIT;
}

bool sc_hits_take(sc_session *session, const sc_query *query, const char *reason, sc_answer *answer)
{
    const sc_lookup *lookup = &session->work.lookup;
    sc_local_item item = sc_work_item(&session->work);
    sc_engine_end_reuse(session->engine);
    sc_local_keep(session->engine->local, &item);
    bool excused = sc_entry_may_be_stale(&item.entry, lookup->max_stale, session->work.started);
    if (!query->describes && !sc_snapshot_open(session, item.entry.traits)) {
        return false;
    }
    if (!excused && is_refused(session, query, &item.entry)) {
        return false;
    }
    *answer = (sc_answer){.result = item.entry.result};
    serve(session, query, &item, reason);
    return true;
}
