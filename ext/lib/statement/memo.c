#include "lib/statement/memo_private.h"

#include <assert.h>

#include "lib/base/memory.h"

static const char *obstacle(const sc_engine *engine, const sc_memo_request *request)
{
    if (engine->settings.fault != NULL) {
        return engine->settings.fault;
    }
    if (!sc_engine_has_servers(engine)) {
        return "selectcache.servers is empty";
    }
    const sc_session *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        if (session->state.in_transaction ||
            (session->state.status_is_unsure && session->writes.uncommitted.count > 0)) {
            return "a transaction is open";
        }
    }
    return request->refusal;
}

static const char *objection(const sc_memo *memo, sc_basis basis)
{
    sc_session *session = NULL;
    LIST_FOREACH(session, &memo->engine->sessions, siblings)
    {
        const char *found = sc_writes_objection(&session->writes, basis, memo->started);
        if (found != NULL) {
            return found;
        }
    }
    return sc_readings_obstacle(memo->engine->cluster.readings);
}

static void bypass(sc_memo *memo, const char *reason)
{
    memo->report.outcome = SC_OUTCOME_BYPASS;
    memo->report.reason = reason;
    memo->is_spoiled = true;
}

/* NULL, or else why it has no identity. */
static const char *identify(sc_memo *memo, const sc_memo_request *request)
{
    const char *doubt = sc_memo_scope_find(&memo->scope, memo->engine, request);
    sc_buffer_assign(&memo->lookup.identity, sc_digest_text(&memo->scope.digest));
    sc_buffer_append_text(&memo->lookup.identity, request->key);
    memo->lookup.is_shared = memo->scope.is_secret;
    memo->report.reason =
        memo->scope.is_secret
            ? "not in the cache"
            : "not in this worker; to share values where no login has a password, set selectcache.secret";
    return doubt;
}

/* NULL if the local tier has no value that will do. */
static const sc_entry *recall(sc_memo *memo)
{
    sc_engine *engine = memo->engine;
    sc_local_entry *local = sc_local_find(engine->local, sc_buffer_text(&memo->lookup.identity));
    if (local == NULL) {
        return NULL;
    }
    const sc_local_item *item = sc_local_item_of(local);
    if (memo->started >= item->entry.expires ||
        !sc_entry_is_within(&item->entry, memo->lookup.ttl, memo->started)) {
        memo->report.reason = SC_REASON_EXPIRED;
        return NULL;
    }
    sc_verdict verdict = sc_local_check(local, engine->cluster.readings);
    if (!sc_verdict_holds(verdict)) {
        sc_engine_explain(engine, verdict, &memo->report);
        return NULL;
    }
    memo->report.reason = "from the local tier";
    memo->report.node = item->node;
    return &item->entry;
}

/* NULL if the cache servers have none either; then the lease is taken, unless the memo is bypassed. */
static const sc_entry *look_up(sc_memo *memo, bool is_damaged)
{
    sc_engine *engine = memo->engine;
    sc_lookup *lookup = &memo->lookup;
    sc_basis_begin(&lookup->basis, SC_TEXT(""));
    sc_lookup_status status = sc_lookup_find(&engine->cluster, lookup);
    memo->report.node = lookup->lease.node;
    const char *halt = sc_readings_obstacle(engine->cluster.readings);
    if (status == SC_LOOKUP_NO_CLOCKS || halt != NULL) {
        bypass(memo, halt != NULL ? halt : "no clock server answered");
        return NULL;
    }
    if (status == SC_LOOKUP_OUTDATED) {
        sc_engine_explain(engine, lookup->verdict, &memo->report);
    }
    if (is_damaged ||
        (status != SC_LOOKUP_FOUND && sc_lookup_claim(&engine->cluster, lookup) != SC_LOOKUP_FOUND)) {
        sc_gathering_add(&memo->gathering, sc_basis_of(&lookup->basis));
        return NULL;
    }
    sc_engine_end_reuse(engine);
    sc_local_keep(engine->local, &(sc_local_item){.entry = lookup->entry, .node = lookup->lease.node});
    memo->report.reason = "from a cache server";
    return &lookup->entry;
}

static void conclude(sc_memo *memo, sc_text clocks)
{
    memo->is_open = false;
    memo->report.time = sc_engine_now(memo->engine) - memo->started;
    sc_buffer_assign(&memo->report.clocks, clocks);
    memo->engine->totals.memos[memo->report.outcome]++;
    sc_census_count_memo(memo->engine->census, memo->report.outcome == SC_OUTCOME_HIT || memo->is_verified,
                         memo->started + memo->report.time);
}

sc_memo *sc_memo_begin(sc_engine *engine, const sc_memo_request *request, sc_text *value)
{
    sc_memo *memo = sc_allocate(sizeof(*memo));
    memo->engine = engine;
    memo->holders = 1;
    memo->is_open = true;
    memo->started = sc_engine_now(engine);
    memo->expires = INT64_MAX;
    memo->report.outcome = SC_OUTCOME_MISS;
    *value = (sc_text){0};
    sc_memos_limit_lives(request->outer, memo->started + request->ttl * SC_SECOND);
    const char *refusal = obstacle(engine, request);
    refusal = refusal != NULL ? refusal : identify(memo, request);
    if (refusal != NULL) {
        bypass(memo, refusal);
        return memo;
    }
    sc_readings_begin_statement(engine->cluster.readings, memo->started);
    memo->lookup.ttl = request->ttl;

    const sc_entry *entry = request->is_damaged ? NULL : recall(memo);
    entry = entry != NULL ? entry : look_up(memo, request->is_damaged);
    refusal = entry != NULL ? objection(memo, entry->basis) : NULL;
    if (entry != NULL && refusal == NULL && sc_verifying_picks(engine, request->outer)) {
        memo->is_verified = true;
        refusal = "computed again, for selectcache.verify";
    }
    if (refusal != NULL) {
        bypass(memo, refusal);
    } else if (entry != NULL) {
        memo->report.outcome = SC_OUTCOME_HIT;
        sc_memos_check_scope(request->outer, memo);
        sc_memos_depend(request->outer, entry->basis, sc_entry_expiry(entry, request->ttl));
        conclude(memo, entry->basis.clocks);
        *value = entry->result;
    }
    return memo;
}

/* NULL if it was stored, or else why not. */
static const char *store(sc_memo *memo, sc_text value)
{
    sc_lookup *lookup = &memo->lookup;
    sc_moment seconds_left = (memo->expires - sc_engine_now(memo->engine)) / SC_SECOND;
    if (memo->unfinished_reads > 0) {
        return "not stored: a result inside it had not been read to its end";
    }
    if (seconds_left < 1) {
        return "not stored: something that it read expires within a second";
    }
    lookup->ttl = seconds_left < lookup->ttl ? (uint32_t)seconds_left : lookup->ttl;
    bool fits = sc_lookup_store(lookup, value, 0);
    sc_local_keep(memo->engine->local, &(sc_local_item){.entry = lookup->entry, .node = lookup->lease.node});
    return fits ? NULL : "not stored: the value is too large for a cache server";
}

bool sc_memo_end(sc_memo *memo, sc_text value, const char *reason)
{
    if (!memo->is_open) {
        return false;
    }
    sc_gathering_finish(&memo->gathering, &memo->lookup.basis);
    const char *failure = memo->is_spoiled ? NULL : value.data != NULL ? store(memo, value) : reason;
    memo->report.reason = failure != NULL ? failure : memo->report.reason;
    sc_lookup_abandon(&memo->lookup);
    conclude(memo, sc_buffer_text(&memo->lookup.basis.clocks));
    return !memo->is_spoiled && failure == NULL;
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
        sc_memo_scope_free(&memo->scope);
        sc_lookup_free(&memo->lookup);
        sc_buffer_free(&memo->report.clocks);
        free(memo);
    }
}
