#include "lib/statement/read.h"

#include "lib/analysis/ill_formed.h"
#include "lib/link/diagnostics.h"
#include "lib/link/transaction.h"
#include "lib/sql/comments.h"
#include "lib/sql/lexer.h"
#include "lib/statement/eligibility.h"
#include "lib/statement/instances.h"
#include "lib/statement/memo.h"

enum {
    LEAST_UNNOTICED_LIMIT = 10000, /* a profile tells only whether sql_select_limit is below this */
};

typedef enum {
    HIT = SC_STEP_HIT,
    FILL = SC_STEP_FILL,
    BYPASS = SC_STEP_RUN,
    UNDECIDED,
} decision;

/* Without a reason, the report has one already. */
static decision bypass(sc_read *read, sc_reason reason)
{
    read->report->outcome = SC_OUTCOME_BYPASS;
    read->report->reason = reason != SC_REASON_NONE ? reason : read->report->reason;
    return BYPASS;
}

/* By which the host keeps its figures. */
static uint64_t shape_of(const sc_planner *planner)
{
    return sc_planner_shape(planner) ^ planner->engine->scope;
}

/* The part of the SQL that tells entries apart. */
static sc_text text_of(const sc_planner *planner)
{
    const sc_query *query = planner->query;
    return planner->engine->settings.ignores_comments &&
                   !sc_link_prepared_otherwise(planner->link, query->preparation)
               ? sc_sql_between_comments(&planner->link->profile.dialect, query->sql)
               : query->sql;
}

static void identify(const sc_planner *planner, sc_buffer *identity)
{
    const sc_link *link = planner->link;
    const sc_query *query = planner->query;
    bool prepared_otherwise = sc_link_prepared_otherwise(link, query->preparation);
    struct head {
        sc_digest context, profile;
        uint64_t instance;
        char form[2];
    } head = {link->context,
              link->profile.digest,
              sc_instance_id(link->instance),
              {query->format, (char)(query->describes | prepared_otherwise << 1)}};
    identity->length = 0;
    sc_buffer_append(identity, &head, offsetof(struct head, form) + sizeof(head.form));
    if (prepared_otherwise) {
        sc_buffer_append_text(identity, sc_digest_text(&query->preparation->context));
    }
    sc_buffer_put_field(identity, text_of(planner));
    sc_buffer_append_text(identity, query->parameters);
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

/* Looks in the worker's memory and on the host. */
static decision recall(sc_read *read, sc_answer *answer)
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

/* Asks the entry's cache server, and after a miss takes the lease or waits for its holder. */
static decision fetch(sc_read *read, sc_answer *answer)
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

/* The plan may have been made again since the claim. */
static decision prepare_fill(sc_read *read)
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

/* Lets go of a claim that is no longer for this statement, now that it has been planned again. */
static void review_claim(sc_read *read)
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

/* How well the link's profile must yet be known; SC_PROFILE_UNKNOWN if it will do. */
static sc_profile_knowledge wanted_profile(const sc_read *read)
{
    const sc_link *link = read->planner->link;
    if (link->unseen != SC_UNSEEN_NOTHING) {
        return SC_PROFILE_PROBED;
    }
    bool lacks_level =
        sc_link_is_transactional(link) && sc_levels_present(&link->levels) == SC_ISOLATION_UNKNOWN;
    sc_profile_knowledge wanted = read->is_claimed || lacks_level ? SC_PROFILE_OWN : SC_PROFILE_OF_LOGIN;
    return link->knowledge < wanted && sc_planner_may_ask(read->planner) ? wanted : SC_PROFILE_UNKNOWN;
}

/* Takes the next step for a statement that is planned. Whatever it learns may change the plan. */
static decision advance(sc_read *read, sc_answer *answer)
{
    sc_planner *planner = read->planner;
    const sc_query *query = planner->query;
    if (sc_eligibility_rules_out(planner, read->report)) {
        return bypass(read, SC_REASON_NONE);
    }
    /* The reply to a PREPARE holds no rows, and a question of ours would reset FOUND_ROWS(). */
    bool knows_instance =
        query->describes ? planner->link->instance != 0 : planner->progress.has_recent_instance;
    if (!knows_instance && sc_planner_may_ask(planner)) {
        if (planner->progress.has_sought_instance) {
            return bypass(read, SC_REASON_UNKNOWN_SERVER);
        }
        sc_planner_find_instance(planner);
        return UNDECIDED;
    }
    sc_reason obstacle = sc_instances_obstacle(planner->engine, planner->link);
    if (obstacle != SC_REASON_NONE) {
        return bypass(read, obstacle);
    }
    read->is_admitted = read->is_admitted || query->memos.count > 0 ||
                        sc_admission_admit(planner->engine->admission, shape_of(planner), text_of(planner),
                                           query->parameters, planner->started);
    if (!read->is_admitted) {
        return bypass(read, SC_REASON_KEEPS_MISSING);
    }
    if (read->is_claimed) {
        review_claim(read);
    }
    sc_profile_knowledge wanted = wanted_profile(read);
    if (wanted != SC_PROFILE_UNKNOWN) {
        if (!sc_planner_may_probe(planner)) {
            return bypass(read, SC_REASON_UNKNOWN_SETTINGS);
        }
        sc_planner_find_profile(planner, wanted);
        return UNDECIDED;
    }
    sc_snapshot_anticipate(read->snapshot, planner);
    if (read->is_claimed) {
        return prepare_fill(read);
    }
    decision recalled = recall(read, answer);
    return recalled != UNDECIDED ? recalled : fetch(read, answer);
}

/* An entry's clocks do not show a name that a temporary table hides, so then the plan has to come first. */
static bool may_recall_unplanned(const sc_read *read)
{
    const sc_planner *planner = read->planner;
    sc_link *link = planner->link;
    if (sc_eligibility_of_query(planner) != SC_REASON_NONE || !planner->progress.has_recent_instance ||
        sc_instances_obstacle(planner->engine, link) != SC_REASON_NONE) {
        return false;
    }
    /* A profile is judged by a reading, which is wasted on a statement that cannot hit. */
    if (link->knowledge == SC_PROFILE_UNKNOWN &&
        (!sc_planner_begins_with(planner, "select") ||
         !sc_profiles_recall(&planner->engine->profiles, link, planner->started, planner->query->ttl) ||
         sc_eligibility_of_query(planner) != SC_REASON_NONE)) {
        return false;
    }
    return link->unseen == SC_UNSEEN_NOTHING && link->schema_state == SC_SCHEMA_KNOWN &&
           link->temporaries.possible.count == 0 && !sc_snapshot_needs_plan(read->snapshot, planner);
}

sc_step sc_read_begin(sc_read *read, sc_answer *answer)
{
    sc_lookup_tidy(&read->lookup);
    read->is_admitted = read->is_claimed = read->expected.is_set = false;
    read->known_time = 0;
    read->miss = (sc_miss){.cold = true};
    read->report->reason = read->planner->link->login_is_secret ? SC_REASON_NOT_CACHED : SC_REASON_NOT_SHARED;
    read->report->cause.clock[0] = '\0';
    if (may_recall_unplanned(read) && recall(read, answer) == HIT) {
        return SC_STEP_HIT;
    }
    decision made;
    do {
        sc_planner_plan(read->planner);
        made = advance(read, answer);
    } while (made == UNDECIDED);
    if (made != FILL) {
        sc_lookup_withdraw(&read->lookup);
    }
    return (sc_step)made;
}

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
    return sc_verify_compare(&read->expected, &engine->cluster, ending->result);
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

void sc_read_free(sc_read *read)
{
    sc_lookup_free(&read->lookup);
    sc_basis_free(&read->expected.basis);
}
