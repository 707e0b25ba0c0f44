#include "lib/statement/memo.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "lib/link/transaction.h"
#include "lib/statement/memo_state.h"
#include "lib/statement/read.h"
#include "lib/statement/write.h"

void sc_memo_spoil(sc_memo *memo, sc_reason reason, const char *subject)
{
    if (sc_memo_may_store(memo)) {
        memo->is_spoiled = true;
        sc_report_explain(&memo->report, reason, subject);
        sc_lookup_abandon(&memo->lookup); /* those who wait for the value are let go at once */
    }
}

static void bypass(sc_memo *memo, sc_reason reason)
{
    memo->report.outcome = SC_OUTCOME_BYPASS;
    sc_memo_spoil(memo, reason, memo->engine->settings.fault);
}

static bool is_in_transaction(const sc_engine *engine)
{
    const sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        if (sc_link_in_transaction(&session->link) ||
            (sc_link_is_unsure(&session->link) && session->writes->uncommitted.count > 0)) {
            return true;
        }
    }
    return false;
}

static sc_reason identify(sc_memo *memo, const sc_memo_request *request)
{
    sc_text place[] = {request->file, request->host};
    if (!sc_memo_scope_find(&memo->scope, memo->engine, place, request->login, request->outer.count > 0)) {
        return SC_REASON_MEMO_UNKNOWN_SCHEMA;
    }
    sc_memo_scope_aim(&memo->scope, memo->engine, request->key, &memo->lookup);
    memo->lookup.ttl = request->ttl;
    memo->report.reason = memo->lookup.is_shared ? SC_REASON_NOT_CACHED : SC_REASON_MEMO_NOT_SHARED;
    return SC_REASON_NONE;
}

static sc_lookup_status revive(sc_memo *memo, sc_lookup_status status, bool is_fetched)
{
    sc_lookup_status after = sc_lookup_revive(&memo->lookup, status, is_fetched);
    memo->is_revived = after == SC_LOOKUP_FOUND && status != SC_LOOKUP_FOUND;
    return after;
}

/* The lease is taken if there is no value. */
static sc_lookup_status fetch(sc_memo *memo, const sc_memo_request *request)
{
    sc_lookup *lookup = &memo->lookup;
    sc_basis_begin_memo(&lookup->basis, SC_TEXT(""));
    lookup->will_claim = !request->is_damaged && !request->only_looks;
    sc_lookup_status status = sc_lookup_fetch(lookup);
    status = request->is_damaged ? status : revive(memo, status, true);
    memo->report.node = lookup->labels.node;
    if (status == SC_LOOKUP_OUTDATED || status == SC_LOOKUP_UNDER_WAY) {
        sc_engine_explain(memo->engine, status, lookup->verdict, &memo->report);
    }
    if (status >= SC_LOOKUP_NO_CLOCKS) {
        return status;
    }
    if (request->is_damaged) {
        return SC_LOOKUP_ABSENT;
    }
    return status == SC_LOOKUP_FOUND || request->only_looks ? status : sc_lookup_claim(lookup);
}

static sc_reason objection(const sc_memo *memo, sc_basis basis)
{
    sc_reason found = SC_REASON_NONE;
    const sc_session_state *session = NULL;
    LIST_FOREACH(session, &memo->engine->sessions, siblings)
    {
        found = found != SC_REASON_NONE ? found
                                        : sc_writes_objection(session->writes, memo->engine->cluster.clocks,
                                                              basis, memo->started);
    }
    return found;
}

static void conclude(sc_memo *memo, sc_text clocks)
{
    memo->is_open = false;
    sc_ingredients_free(&memo->ingredients);
    memo->report.time = sc_engine_now(memo->engine) - memo->started;
    sc_buffer_assign(&memo->report.clocks, clocks);
    if (memo->is_page) {
        return;
    }
    memo->engine->totals.memos[memo->report.outcome]++;
    sc_statistics_count_memo(memo->engine->statistics,
                             memo->report.outcome == SC_OUTCOME_HIT || memo->is_verified,
                             memo->started + memo->report.time);
}

/* Gives the value that the look-up found, unless it must be computed all the same. */
static void serve(sc_memo *memo, sc_reason source, sc_memos outer, sc_text *value)
{
    const sc_entry *entry = memo->lookup.found;
    memo->report.node = entry->labels.node;
    sc_reason refusal = objection(memo, entry->basis);
    memo->is_verified = refusal == SC_REASON_NONE && sc_memos_verify(outer, memo->engine->settings.verify);
    if (refusal != SC_REASON_NONE || memo->is_verified) {
        bypass(memo, memo->is_verified ? SC_REASON_MEMO_VERIFIED : refusal);
        return;
    }
    sc_memos_depend_on_memo(outer, memo);
    memo->report.outcome = SC_OUTCOME_HIT;
    memo->report.reason = source;
    memo->saving = entry->saving;
    conclude(memo, entry->basis.clocks);
    *value = entry->result;
}

static void look_up(sc_memo *memo, const sc_memo_request *request, sc_text *value)
{
    sc_lookup *lookup = &memo->lookup;
    sc_lookup_status status =
        request->is_damaged ? SC_LOOKUP_ABSENT : revive(memo, sc_lookup_recall(lookup, memo->started), false);
    bool is_settled = status == SC_LOOKUP_FOUND || status == SC_LOOKUP_HALTED;
    if (status < SC_LOOKUP_NO_CLOCKS) {
        sc_engine_explain(memo->engine, status, lookup->verdict, &memo->report);
    }
    status = is_settled ? status : fetch(memo, request);
    if (status == SC_LOOKUP_FOUND) {
        serve(memo,
              memo->is_revived                 ? SC_REASON_MEMO_REVIVED
              : sc_lookup_is_from_host(lookup) ? SC_REASON_FROM_HOST
              : is_settled                     ? SC_REASON_FROM_WORKER
                                               : SC_REASON_FROM_SERVER,
              request->outer, value);
    } else if (status == SC_LOOKUP_NO_CLOCKS || status == SC_LOOKUP_HALTED) {
        sc_engine_explain(memo->engine, status, lookup->verdict, &memo->report);
        bypass(memo, memo->report.reason);
    } else {
        sc_basis_union_add(&memo->reads, sc_basis_of(&lookup->basis));
    }
}

/* The time that it would be by now with no cache. */
static sc_saving uncached_time(const sc_engine *engine)
{
    return (sc_saving){sc_engine_now(engine) + engine->totals.net_time, engine->totals.unsure_time};
}

/* With no cache, each of its statements is a round trip at least. */
static void time_computing(sc_memo *memo)
{
    const sc_engine *engine = memo->engine;
    sc_saving now = uncached_time(engine);
    sc_saving run = {now.time - memo->computing_since.time, now.unsure - memo->computing_since.unsure};
    sc_moment statements = (sc_moment)(engine->totals.statements - memo->statements_before);
    sc_lookup_time(&memo->lookup, run, statements * engine->quickest_trip);
}

sc_memo *sc_memo_begin(sc_engine *engine, const sc_memo_request *request, sc_text *value)
{
    sc_memo *memo = sc_allocate(sizeof(*memo));
    memo->engine = engine;
    memo->holders = 1;
    memo->is_page = request->is_page;
    memo->is_open = true;
    memo->started = sc_engine_begin_statement(engine);
    memo->expires = INT64_MAX;
    memo->report.outcome = SC_OUTCOME_MISS;
    *value = (sc_text){0};
    sc_memos_limit(request->outer, memo->started + request->ttl * SC_SECOND);
    sc_reason refusal = sc_engine_obstacle(engine);
    if (refusal == SC_REASON_NONE) {
        refusal = is_in_transaction(engine) ? SC_REASON_MEMO_IN_TRANSACTION : request->refusal;
    }
    refusal = refusal != SC_REASON_NONE ? refusal : identify(memo, request);
    if (refusal != SC_REASON_NONE) {
        bypass(memo, refusal);
    } else {
        look_up(memo, request, value);
    }
    if (!memo->is_page) {
        sc_engine_charge(engine, memo->started, sc_memo_saving(memo));
    }
    memo->computing_since = uncached_time(engine);
    memo->statements_before = engine->totals.statements;
    return memo;
}

/* The application may run it on any connection that it has. On one with another login, schema or settings it
 * would be another read, and might fail. */
static sc_text sql_for_any_connection(const sc_engine *engine, sc_text identity)
{
    sc_text sql = {0};
    const sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        if (!session->is_put_away && (sql = sc_read_plain_sql(identity, &session->link)).data == NULL) {
            break;
        }
    }
    return sql;
}

void sc_memo_list_doubts(sc_memo *memo, sc_buffer *queries)
{
    sc_buffer identities = {0};
    sc_engine_begin_statement(memo->engine);
    if (sc_memo_may_store(memo) && !is_in_transaction(memo->engine)) {
        sc_lookup_list_doubts(&memo->lookup, &identities);
    }
    bool are_plain = true;
    for (sc_reader reader = {.rest = sc_buffer_text(&identities)}; are_plain && reader.rest.length > 0;) {
        sc_text sql = sql_for_any_connection(memo->engine, sc_reader_field(&reader));
        are_plain = sql.data != NULL;
        sc_buffer_put_field(queries, sql);
    }
    queries->length = are_plain ? queries->length : 0;
    sc_buffer_free(&identities);
}

void sc_memo_set_rechecking(sc_memo *memo, bool is_rechecking)
{
    memo->ingredients.is_rechecking = is_rechecking;
}

sc_text sc_memo_look_again(sc_memo *memo)
{
    sc_text value = {0};
    sc_moment now = sc_engine_begin_statement(memo->engine);
    if (sc_memo_may_store(memo) && !is_in_transaction(memo->engine) &&
        revive(memo, sc_lookup_recall(&memo->lookup, now), false) == SC_LOOKUP_FOUND) {
        sc_lookup_withdraw(&memo->lookup);
        serve(memo, SC_REASON_MEMO_REVIVED, (sc_memos){0}, &value);
    }
    return value;
}

static sc_reason store(sc_memo *memo, sc_text value)
{
    sc_lookup *lookup = &memo->lookup;
    sc_moment seconds_left = (memo->expires - sc_engine_now(memo->engine)) / SC_SECOND;
    if (memo->unfinished_reads > 0 || seconds_left < 1) {
        return memo->unfinished_reads > 0 ? SC_REASON_MEMO_READ_UNFINISHED : SC_REASON_MEMO_EXPIRING;
    }
    lookup->ttl = seconds_left < lookup->ttl ? (uint32_t)seconds_left : lookup->ttl;
    lookup->ingredients = &memo->ingredients;
    return sc_lookup_store(lookup, value, 0, 0) ? SC_REASON_NONE : SC_REASON_MEMO_TOO_LARGE;
}

bool sc_memo_end(sc_memo *memo, sc_text value, sc_reason reason)
{
    if (!memo->is_open) {
        return false;
    }
    sc_moment computed = sc_engine_now(memo->engine);
    time_computing(memo);
    if (!memo->is_spoiled) {
        sc_basis_begin_memo(&memo->lookup.basis, sc_buffer_text(&memo->reads.clocks));
        sc_basis_union_add(&memo->reads, sc_basis_of(&memo->lookup.basis));
    }
    sc_basis_union_finish(&memo->reads, &memo->lookup.basis);
    sc_reason failure = memo->is_spoiled ? SC_REASON_NONE : value.data != NULL ? store(memo, value) : reason;
    memo->report.reason = failure != SC_REASON_NONE ? failure : memo->report.reason;
    sc_lookup_abandon(&memo->lookup);
    conclude(memo, sc_buffer_text(&memo->lookup.basis.clocks));
    if (!memo->is_page) {
        sc_engine_charge(memo->engine, computed, SC_NO_SAVING);
    }
    return !memo->is_spoiled && failure == SC_REASON_NONE;
}

void sc_memo_rename(sc_memo *memo, sc_text key)
{
    sc_buffer identity = {0};
    sc_memo_scope_identify(&memo->scope, key, &identity);
    sc_lookup_rename(&memo->lookup, sc_buffer_text(&identity));
    sc_buffer_free(&identity);
}

sc_saving sc_memo_saving(const sc_memo *memo)
{
    return memo->saving;
}

bool sc_memo_is_open(const sc_memo *memo)
{
    return memo->is_open;
}

bool sc_memo_may_store(const sc_memo *memo)
{
    return memo->is_open && !memo->is_spoiled;
}

const sc_report *sc_memo_report(const sc_memo *memo)
{
    return &memo->report;
}

sc_memo *sc_memo_hold(sc_memo *memo)
{
    memo->holders++;
    return memo;
}

void sc_memo_release(sc_memo *memo)
{
    if (memo != NULL && --memo->holders == 0) {
        assert(!memo->is_open);
        sc_basis_union_finish(&memo->reads, &memo->lookup.basis);
        sc_memo_scope_free(&memo->scope);
        sc_lookup_free(&memo->lookup);
        sc_buffer_free(&memo->report.clocks);
        free(memo);
    }
}
