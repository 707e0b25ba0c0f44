/* Serves entries: from the local tier, before the SQL is even read, or as they arrive from a cache server. */
#include "lib/session/session_private.h"

void sc_hits_identify(sc_session *session, const sc_query *query, sc_buffer *identity)
{
    const sc_digest *context = sc_state_context(&session->state);
    const sc_preparation *preparation = query->preparation;
    bool prepared_otherwise = sc_prepared_otherwise(preparation, context);
    char form[] = {query->format, (char)(query->describes | prepared_otherwise << 1)};
    identity->length = 0;
    sc_buffer_append(identity, context, sizeof(*context));
    sc_buffer_append(identity, form, sizeof(form));
    if (prepared_otherwise) {
        sc_buffer_append(identity, &preparation->context, sizeof(preparation->context));
    }
    sc_buffer_put_field(identity, query->sql);
    sc_buffer_append_text(identity, query->parameters);
}

static void serve(sc_session *session, const sc_query *query, const sc_local_item *item, const char *reason)
{
    sc_engine *engine = session->engine;
    sc_admission_note_hit(&engine->admission, item->shape);
    if (query->describes) {
        return;
    }
    sc_diagnostics_fall_behind(session, item->entry.found_rows);
    sc_report *report = &engine->last;
    report->outcome = SC_OUTCOME_HIT;
    report->reason = reason;
    report->node = item->node;
    sc_buffer_assign(&report->clocks, item->entry.clocks);
}

bool sc_hits_recall(sc_session *session, const sc_query *query, sc_answer *answer)
{
    sc_engine *engine = session->engine;
    const sc_state *state = &session->state;
    if (sc_eligibility_obstacle(session, query) != NULL || state->opaque || state->probe_is_due) {
        return false;
    }
    sc_hits_identify(session, query, &engine->identity);
    sc_local_entry *local = sc_local_find(engine->local, sc_buffer_text(&engine->identity));
    if (local == NULL) {
        return false;
    }
    const sc_local_item *item = sc_local_item_of(local);
    const sc_entry *entry = &item->entry;
    sc_moment now = session->started;
    bool valid = now < entry->expires && sc_entry_is_within(entry, query->ttl, now);
    bool excused = valid && sc_entry_may_be_stale(entry, query->max_stale, now);
    if (valid && !excused) {
        if (!sc_readings_take(engine->readings, entry->clocks, NULL, &engine->stamp) ||
            sc_readings_lack_follower(engine->readings)) {
            return false;
        }
        valid = sc_stamp_holds(entry->stamp, sc_buffer_text(&engine->stamp));
    }
    if (!valid) {
        sc_local_drop(local);
        return false;
    }
    *answer = (sc_answer){.result = entry->result, .local = local};
    engine->totals.local_hits += !query->describes;
    serve(session, query, item, excused ? "from the local tier, within maxStale" : "from the local tier");
    return true;
}

void sc_hits_take(sc_session *session, const sc_query *query, const sc_entry *entry, const char *reason,
                  sc_answer *answer)
{
    sc_local_item item = {*entry, session->plan.shape, session->lookup.lease.node};
    sc_local_keep(session->engine->local, &item);
    *answer = (sc_answer){.result = entry->result};
    serve(session, query, &item, reason);
}
