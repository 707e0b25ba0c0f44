/* A read's look-up: what tells its entry apart, where that is sought, and whether this link may have it. */
#include "lib/analysis/ill_formed.h"
#include "lib/link/diagnostics.h"
#include "lib/link/transaction.h"
#include "lib/statement/memo.h"
#include "lib/statement/read_steps.h"

/* How an identity begins. Then come the context of a preparation that differs, the SQL and the parameters. */
typedef struct {
    sc_digest context, profile;
    uint64_t instance;
    char format, is_special;
} head;

#define HEAD_SIZE (offsetof(head, is_special) + 1)

static void identify(const sc_planner *planner, sc_buffer *identity)
{
    const sc_link *link = planner->link;
    const sc_query *query = planner->query;
    bool prepared_otherwise = sc_link_prepared_otherwise(link, query->preparation);
    head start = {link->context, link->profile.digest, sc_instance_id(link->instance), query->format,
                  (char)(query->describes | prepared_otherwise << 1)};
    identity->length = 0;
    sc_buffer_append(identity, &start, HEAD_SIZE);
    if (prepared_otherwise) {
        sc_buffer_append_text(identity, sc_digest_text(&query->preparation->context));
    }
    sc_buffer_put_field(identity, text_of(planner));
    sc_buffer_append_text(identity, query->parameters);
}

sc_text sc_read_plain_sql(sc_text identity, const sc_link *link)
{
    sc_reader reader = {.rest = identity};
    sc_text start = sc_reader_bytes(&reader, HEAD_SIZE);
    sc_text sql = sc_reader_field(&reader);
    bool is_plain = !reader.failed && start.data[offsetof(head, is_special)] == 0 && reader.rest.length == 0;
    return is_plain &&
                   memcmp(start.data + offsetof(head, context), &link->context, sizeof(link->context)) == 0
               ? sql
               : (sc_text){0};
}

static size_t find_ill_formed(const sc_planner *planner)
{
    const sc_query *query = planner->query;
    return sc_find_ill_formed(&planner->link->profile.dialect, query->sql, query->parameters, query->codec,
                              &planner->link->ill_formed);
}

/* Serves the entry that the look-up found, unless this connection must not have it, though others may. */
static decision serve(sc_read *read, sc_reason source, sc_answer *answer)
{
    const sc_planner *planner = read->planner;
    const sc_entry *entry = read->lookup.found;
    if (!read->lookup.is_excused) {
        sc_reason objection = sc_writes_objection(read->writes, planner->engine->cluster.clocks, entry->basis,
                                                  planner->started);
        if (objection == SC_REASON_NONE && !planner->describes) {
            objection = sc_snapshot_objection(read->snapshot, planner, entry);
        }
        if (objection != SC_REASON_NONE) {
            return bypass(read, objection);
        }
    }
    sc_admission_note_hit(planner->engine->admission, entry->labels.shape ^ planner->engine->scope);
    if (!planner->describes) {
        sc_diagnostics_note_hit(planner->link, entry->found_rows, entry->traits & SC_ENTRY_COUNTS_FOUND_ROWS);
        if ((entry->traits & SC_ENTRY_WARNS_OF_STRINGS) && find_ill_formed(planner) > 0) {
            sc_diagnostics_note_warning(planner->link);
        }
        if (planner->query->memos.count > 0) {
            sc_memos_depend(planner->query->memos, &read->lookup, planner->link);
        }
    }
    read->report->outcome = SC_OUTCOME_HIT;
    read->report->reason = source;
    read->report->node = entry->labels.node;
    answer->result = entry->result;
    return HIT;
}

static decision serve_fetched(sc_read *read, sc_reason source, sc_answer *answer)
{
    sc_reason failure = sc_snapshot_open(read->snapshot, read->planner, read->lookup.found);
    return failure != SC_REASON_NONE ? bypass(read, failure) : serve(read, source, answer);
}

decision sc_read_recall(sc_read *read, sc_answer *answer)
{
    const sc_planner *planner = read->planner;
    const sc_query *query = planner->query;
    sc_engine *engine = planner->engine;
    sc_lookup *lookup = &read->lookup;
    bool is_capped =
        (planner->link->instance & SC_INSTANCE_REPLICA) && engine->settings.replica_ttl < query->ttl;
    identify(planner, &lookup->identity);
    lookup->ttl = is_capped ? engine->settings.replica_ttl : query->ttl;
    lookup->now_ttl = query->now_ttl;
    lookup->needs_true_time = query->needs_true_time;
    lookup->wants_memory = query->keeps_values;
    lookup->max_stale = sc_link_is_transactional(planner->link) ? 0 : query->max_stale;

    /* The snapshot is opened first, since another connection may change the memory while that takes. */
    if (sc_snapshot_needs_plan(read->snapshot, planner)) {
        const sc_entry *entry = sc_lookup_peek(lookup);
        sc_reason failure = entry != NULL ? sc_snapshot_open(read->snapshot, planner, entry) : SC_REASON_NONE;
        if (failure != SC_REASON_NONE) {
            return bypass(read, failure);
        }
    }
    sc_lookup_status status = sc_lookup_recall(lookup, planner->started);
    if (status == SC_LOOKUP_FOUND) {
        sc_reason source = sc_lookup_is_from_host(lookup)
                               ? (lookup->is_excused ? SC_REASON_FROM_HOST_STALE : SC_REASON_FROM_HOST)
                           : lookup->is_excused ? SC_REASON_FROM_WORKER_STALE
                                                : SC_REASON_FROM_WORKER;
        decision served = serve(read, source, answer);
        answer->local = served == HIT ? lookup->local : NULL;
        engine->totals.local_hits += served == HIT && !planner->describes;
        return served;
    }
    sc_engine_explain(engine, status, lookup->verdict, read->report);
    if (status == SC_LOOKUP_EXPIRED || status == SC_LOOKUP_OUTDATED) {
        read->known_time = lookup->found->query_time;
        read->miss.cold = false;
        sc_admission_note_outdated(engine->admission, lookup->found->labels.shape ^ engine->scope,
                                   lookup->waited);
        if (status == SC_LOOKUP_OUTDATED && !planner->describes) {
            sc_verify_expect(&read->expected, query->codec, lookup->found->result, (sc_basis){0});
        }
        sc_local_drop(lookup->local);
    }
    return status <= SC_LOOKUP_OUTDATED ? UNDECIDED : bypass(read, SC_REASON_NONE);
}

/* UNDECIDED if the statement is to be planned again, and FILL if its plan holds. */
static decision confirm_plan(sc_read *read)
{
    if (sc_planner_confirm(read->planner) == SC_VERDICT_FRESH) {
        return FILL;
    }
    return read->planner->progress.is_planned ? bypass(read, SC_REASON_DEFINITION_CHANGING) : UNDECIDED;
}

/* A quick query goes straight to the database. One through stored code needs its records to be current, and
 * one in a transaction that has written needs a reading from after that. */
static bool may_skip_servers(sc_read *read)
{
    sc_planner *planner = read->planner;
    sc_engine *engine = planner->engine;
    bool may_hit = sc_lookup_serving_ttl(&read->lookup, read->lookup.labels) > 0;
    read->lookup.will_claim =
        may_hit && sc_admission_should_lease(engine->admission, shape_of(planner), read->known_time);
    bool is_worth_it = may_hit && (read->lookup.is_shared || read->lookup.will_claim) &&
                       sc_admission_should_fetch(engine->admission, shape_of(planner), read->known_time,
                                                 sc_clocks_wait(engine->cluster.clocks));
    if (is_worth_it || planner->plan.footprint.through_code ||
        (read->writes->subjects.length > 0 && !sc_clocks_may_reuse(engine->cluster.clocks))) {
        return false;
    }
    sc_planner_basis(planner, &read->lookup.basis);
    return sc_lookup_skip(&read->lookup);
}

decision sc_read_fetch(sc_read *read, sc_answer *answer)
{
    sc_planner *planner = read->planner;
    sc_lookup *lookup = &read->lookup;
    lookup->is_shared = planner->link->login_is_secret;
    lookup->labels.shape = sc_planner_shape(planner);
    lookup->labels.uses_present_time = planner->plan.footprint.uses_present_time;
    if (may_skip_servers(read)) {
        decision by_plan = confirm_plan(read);
        read->is_claimed = by_plan == FILL;
        read->report->outcome = by_plan == BYPASS ? SC_OUTCOME_BYPASS : SC_OUTCOME_MISS;
        read->report->node = lookup->labels.node;
        return by_plan == BYPASS ? BYPASS : UNDECIDED;
    }
    sc_planner_clocks(planner, &lookup->basis.clocks);
    sc_lookup_status status = sc_lookup_fetch(lookup);
    if (status < SC_LOOKUP_UNDER_WAY) {
        sc_admission_note_fetch(planner->engine->admission, shape_of(planner), status == SC_LOOKUP_FOUND);
    }
    if (status == SC_LOOKUP_FOUND) {
        return serve_fetched(read, SC_REASON_FROM_SERVER, answer);
    }
    decision by_plan = status < SC_LOOKUP_NO_CLOCKS ? confirm_plan(read) : FILL;
    if (by_plan != FILL) {
        return by_plan;
    }
    sc_engine_explain(planner->engine, status, lookup->verdict, read->report);
    if (status == SC_LOOKUP_UNDER_WAY || status >= SC_LOOKUP_NO_CLOCKS) {
        return bypass(read, SC_REASON_NONE);
    }
    read->report->outcome = SC_OUTCOME_MISS;
    read->report->node = lookup->labels.node;
    read->miss.cold &= status == SC_LOOKUP_ABSENT;
    sc_text outdated;
    if (status == SC_LOOKUP_OUTDATED && !planner->describes && sc_lookup_outdated_result(lookup, &outdated)) {
        sc_verify_expect(&read->expected, planner->query->codec, outdated, (sc_basis){0});
    }

    sc_planner_basis(planner, &lookup->basis);
    status = lookup->will_claim ? sc_lookup_claim(lookup) : SC_LOOKUP_ABSENT;
    if (status == SC_LOOKUP_FOUND) {
        return serve_fetched(
            read, sc_lookup_is_from_host(lookup) ? SC_REASON_FROM_HOST : SC_REASON_FROM_SERVER_AFTER_WAIT,
            answer);
    }
    sc_engine_explain(planner->engine, status, lookup->verdict, read->report);
    read->is_claimed = status == SC_LOOKUP_ABSENT;
    return read->is_claimed ? UNDECIDED : bypass(read, SC_REASON_NONE);
}

decision sc_read_prepare_fill(sc_read *read)
{
    sc_planner *planner = read->planner;
    sc_lookup *lookup = &read->lookup;
    sc_planner_narrow(planner);
    decision by_plan = confirm_plan(read);
    if (by_plan != FILL) {
        return by_plan;
    }
    sc_planner_basis(planner, &lookup->basis);
    lookup->labels.uses_present_time = planner->plan.footprint.uses_present_time;
    if (sc_writes_may_have_changed(read->writes, planner->engine->cluster.clocks,
                                   sc_basis_of(&lookup->basis))) {
        return bypass(read, SC_REASON_OWN_CHANGE);
    }
    sc_reason objection =
        planner->describes ? SC_REASON_NONE : sc_snapshot_stamp(read->snapshot, planner, lookup);
    read->ill_formed = planner->describes ? 0 : find_ill_formed(planner);
    return objection != SC_REASON_NONE ? bypass(read, objection) : FILL;
}

void sc_read_review_claim(sc_read *read)
{
    sc_buffer identity = {0};
    sc_tables clocks = {0};
    identify(read->planner, &identity);
    sc_planner_clocks(read->planner, &clocks);
    if (!sc_text_equal(sc_buffer_text(&identity), sc_buffer_text(&read->lookup.identity)) ||
        !sc_text_equal(sc_buffer_text(&clocks), sc_buffer_text(&read->lookup.basis.clocks))) {
        sc_lookup_withdraw(&read->lookup);
        read->is_claimed = false;
    }
    sc_buffer_free(&identity);
    sc_buffer_free(&clocks);
}
