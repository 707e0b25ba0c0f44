#include "lib/statement/planner.h"

#include "lib/link/diagnostics.h"
#include "lib/link/probe.h"
#include "lib/link/transaction.h"
#include "lib/sql/lexer.h"
#include "lib/sql/words.h"
#include "lib/statement/instances.h"

enum {
    MOST_FETCHES = 16, /* of records for one statement; each goes one view, trigger or key deeper */
    MOST_OUTDATED_PLANS = 4,
};

#define LOAD_RETRY_TIME SC_SECOND

static bool will_run(const sc_planner *planner)
{
    return planner->postponed != NULL;
}

void sc_planner_begin(sc_planner *planner, const sc_query *query, sc_moment now)
{
    planner->query = query;
    planner->started = now;
    planner->describes = query->describes;
    planner->progress = (struct sc_progress){
        .has_recent_instance = sc_instances_recall(planner->engine, planner->link, now),
        .load_failed = planner->load_failed_at != 0 && now - planner->load_failed_at < LOAD_RETRY_TIME};
    sc_record_set_begin(&planner->records, &planner->engine->records, now);
    if (will_run(planner)) {
        sc_visit_note(&planner->visit, planner->engine, planner->link, now);
    }
}

void sc_planner_free(sc_planner *planner)
{
    sc_plan_free(&planner->plan);
    sc_record_set_free(&planner->records);
    sc_visit_end(&planner->visit);
    sc_narrowing_destroy(planner->narrowing);
    sc_buffer_free(&planner->old_row.question);
    sc_buffer_free(&planner->old_row.cells);
}

bool sc_planner_may_ask(const sc_planner *planner)
{
    return sc_diagnostics_allow_own(planner->link, &planner->plan, planner->describes);
}

bool sc_planner_may_probe(const sc_planner *planner)
{
    return !planner->progress.probe_failed && sc_planner_may_ask(planner);
}

/* In a transaction MySQL describes no table, so it would never be known whether that has code which asks. */
static bool must_spare_diagnostics(const sc_planner *planner)
{
    const sc_link *link = planner->link;
    bool is_futile = sc_link_occasion(link) == SC_LOAD_IN_TRANSACTION && !link->profile.dialect.mariadb &&
                     planner->records.absent.length > 0 && !planner->plan.footprint.lacks_routine &&
                     !planner->plan.effects.settles;
    return !sc_planner_may_ask(planner) || (is_futile && sc_diagnostics_at_stake(link) != SC_STAKE_NOTHING);
}

static bool is_lone_read(const sc_plan *plan)
{
    return !plan->effects.several && !plan->effects.settles &&
           (plan->statement.kind == SC_STATEMENT_READ ||
            (plan->statement.kind == SC_STATEMENT_HARMLESS && plan->statement.commits_nothing));
}

/* Keeps a plan with absent records from invalidating everything, where that is safe. While the database is
 * down or refuses to describe itself, a read must not empty the cache that the other pages live on. */
static void allow_for_absent(sc_planner *planner)
{
    sc_plan *plan = &planner->plan;
    const sc_link *link = planner->link;
    bool load_failed = planner->progress.load_failed;
    bool reads_no_view =
        plan->footprint.writes_only_if_view && (planner->progress.has_no_views || load_failed);
    if (is_lone_read(plan) && (reads_no_view || (load_failed && link->knowledge < SC_PROFILE_OWN))) {
        sc_plan_trust(plan);
    } else if (sc_link_is_transactional(link) && !sc_link_is_unsure(link)) {
        sc_plan_postpone(plan);
    }
}

/* What is sent to a server that is no database is planned as nothing. */
static void analyse(sc_planner *planner)
{
    const sc_link *link = planner->link;
    const sc_query *query = planner->query;
    sc_record_set *records = &planner->records;
    sc_record_set_restart(records, sc_link_catalog(link));
    sc_plan_input input = {.sql = link->instance & SC_INSTANCE_FOREIGN ? SC_TEXT("") : query->sql,
                           .describes = query->describes,
                           .schema = sc_link_schema(link, query->preparation),
                           .dialect = &link->profile.dialect,
                           .dialect_is_lost = sc_link_prepared_otherwise(link, query->preparation),
                           .temporaries = &link->temporaries,
                           .texts = sc_buffer_text(&link->texts),
                           .postponed = will_run(planner) ? sc_buffer_text(planner->postponed) : SC_TEXT(""),
                           .autocommit_is_off = link->autocommit_is_off,
                           .locks_tables = link->locks != SC_LOCKS_NONE,
                           .records = sc_engine_has_servers(planner->engine) ? sc_record_set_records(records)
                                                                             : (sc_records){0},
                           .assume_no_hidden_effects = planner->engine->settings.assume_no_hidden_effects};
    sc_plan_make(&planner->plan, &input);
    sc_footprint *footprint = &planner->plan.footprint;
    if (footprint->reads.length > 0) {
        sc_tables_add_all(&footprint->reads, sc_buffer_text(&footprint->views));
    }
    sc_narrowing_destroy(planner->narrowing);
    planner->narrowing = NULL;
    planner->progress.is_planned = true;
    if (will_run(planner) && planner->progress.fetches == 0 && !link->last.has_warnings &&
        !must_spare_diagnostics(planner)) {
        sc_record_set_catch_up(records, sc_link_occasion(link));
    }
    if (will_run(planner) && records->absent.length > 0) {
        allow_for_absent(planner);
    }
    if (planner->progress.forgoes_records) {
        SC_ERROR_SET(&footprint->reason, "it is part of the first visit to a schema that was idle");
        footprint->writes_unknown = planner->plan.effects.writes_unknown; /* so no code is hidden */
    }
    if (planner->plan.effects.changes_definitions || footprint->changes_catalog) {
        sc_visit_end(&planner->visit);
    }
}

/* Whether it must be known which server the statement's names belong to, before any record is used. */
static bool lacks_instance(const sc_planner *planner)
{
    const struct sc_effects *effects = &planner->plan.effects;
    return planner->link->instance == 0 && (effects->names_tables || effects->writes_unknown) &&
           !planner->progress.has_sought_instance && sc_planner_may_ask(planner);
}

void sc_planner_find_instance(sc_planner *planner)
{
    planner->progress.has_sought_instance = true;
    planner->progress.has_recent_instance = sc_instances_ask(planner->engine, planner->link);
    planner->progress.is_planned = false;
}

/* A read otherwise learns that on its way to the cache. */
bool sc_planner_lacks_schema(const sc_planner *planner)
{
    const sc_plan *plan = &planner->plan;
    bool may_write =
        plan->effects.writes || plan->effects.several || plan->statement.kind != SC_STATEMENT_READ;
    return plan->effects.names_tables && sc_planner_may_probe(planner) &&
           (planner->link->schema_state != SC_SCHEMA_KNOWN ||
            (may_write &&
             !sc_profiles_know_schema(&planner->engine->profiles, planner->link, planner->started)));
}

void sc_planner_find_profile(sc_planner *planner, sc_profile_knowledge wanted)
{
    sc_profiles *profiles = &planner->engine->profiles;
    sc_link *link = planner->link;
    bool is_found = wanted == SC_PROFILE_PROBED ? sc_probe_unseen(link)
                    : wanted == SC_PROFILE_OWN
                        ? sc_profiles_confirm(profiles, link, planner->started)
                        : sc_profiles_find(profiles, link, planner->started, planner->query->ttl);
    planner->progress.probe_failed = !is_found;
    planner->progress.is_planned = false;
}

static void fetch_records(sc_planner *planner)
{
    sc_link *link = planner->link;
    /* What waits for the sake of the diagnostics is loaded later, like what waits for a commit. */
    bool waits = must_spare_diagnostics(planner);
    sc_record_source source = {.database = waits || planner->progress.load_failed ? NULL : &link->database,
                               .occasion = waits ? SC_LOAD_IN_TRANSACTION : sc_link_occasion(link),
                               .is_shared = link->login_is_secret,
                               .before_snapshot =
                                   planner->plan.effects.settles ? planner->before_snapshot : NULL};
    if (!sc_record_set_fetch(&planner->records, source)) {
        planner->progress.load_failed = true;
        /* What XA refuses is possible again as soon as it ends. */
        planner->load_failed_at = link->in_xa ? 0 : sc_engine_now(planner->engine);
    }
    planner->progress.fetches++;
    planner->progress.is_planned = false;
    if (planner->progress.forgoes_records) { /* what was ruled out was about other records */
        planner->progress.forgoes_records = planner->progress.has_no_views = false;
        planner->progress.asked_about_views = false;
    }
}

/* Whether it is a read that surely writes nothing, unless one of its absent records is a view's. */
static bool fears_view(const sc_planner *planner)
{
    return planner->plan.footprint.writes_only_if_view && is_lone_read(&planner->plan) && will_run(planner) &&
           !planner->describes && !planner->progress.asked_about_views && !planner->progress.load_failed &&
           !must_spare_diagnostics(planner) && sc_planner_may_probe(planner);
}

static void rule_out_views(sc_planner *planner)
{
    if (planner->link->knowledge < SC_PROFILE_OWN) {
        sc_planner_find_profile(planner, SC_PROFILE_OWN);
        return;
    }
    planner->progress.has_no_views = sc_record_set_rule_out_views(&planner->records, planner->link);
    planner->progress.asked_about_views = true;
    planner->progress.is_planned = false;
}

/* Whether it is a read that can do without its lacking records, unless one of them is a view's. */
static bool may_forgo_records(const sc_planner *planner)
{
    const sc_footprint *footprint = &planner->plan.footprint;
    const sc_query *query = planner->query;
    return sc_visit_is_first(&planner->visit, planner->started) && planner->records.lacking.length > 0 &&
           planner->progress.fetches == 0 && query->memos.count == 0 &&
           query->ttl <= planner->engine->settings.ttl && is_lone_read(&planner->plan) &&
           footprint->writes.length == 0 && !footprint->through_code && !footprint->lacks_routine &&
           (!footprint->writes_unknown || footprint->writes_only_if_view) && sc_link_is_idle(planner->link) &&
           !planner->progress.load_failed && !must_spare_diagnostics(planner) &&
           sc_planner_may_probe(planner);
}

static void try_to_forgo_records(sc_planner *planner)
{
    if (planner->link->knowledge < SC_PROFILE_OWN) {
        sc_planner_find_profile(planner, SC_PROFILE_OWN);
    } else if (sc_visit_rule_out_views(&planner->visit, planner->link,
                                       sc_buffer_text(&planner->records.lacking), planner->started)) {
        sc_record_set_forgo(&planner->records);
        planner->progress.forgoes_records = planner->progress.has_no_views = true;
        planner->progress.asked_about_views = true;
        planner->progress.fetches++;
        planner->progress.is_planned = false;
    } else {
        fetch_records(planner);
    }
}

void sc_planner_plan(sc_planner *planner)
{
    do {
        if (!planner->progress.is_planned) {
            analyse(planner);
        }
        if (!sc_engine_has_servers(planner->engine)) {
            return;
        }
        if (lacks_instance(planner)) {
            sc_planner_find_instance(planner);
        } else if (sc_planner_lacks_schema(planner)) {
            sc_planner_find_profile(planner, SC_PROFILE_OWN);
        } else if (may_forgo_records(planner)) {
            try_to_forgo_records(planner);
        } else if (planner->records.lacking.length > 0 && planner->progress.fetches < MOST_FETCHES) {
            fetch_records(planner);
        } else if (fears_view(planner)) {
            rule_out_views(planner);
        }
    } while (!planner->progress.is_planned);
}

sc_verdict_kind sc_planner_confirm(sc_planner *planner)
{
    sc_verdict_kind verdict = sc_record_set_confirm(&planner->records);
    if (verdict == SC_VERDICT_CHANGED && ++planner->progress.outdated_plans < MOST_OUTDATED_PLANS) {
        planner->progress.is_planned = false;
    }
    return verdict;
}

sc_planner sc_planner_of_unsent(sc_engine *engine, sc_link *link, sc_text sql)
{
    sc_planner planner = {.engine = engine, .link = link};
    sc_query query = {.sql = sql};
    sc_planner_begin(&planner, &query, sc_engine_now(engine));
    sc_clocks_read(engine->cluster.clocks, SC_TEXT(""), NULL);
    while (!planner.progress.is_planned) {
        sc_planner_plan(&planner);
        sc_planner_confirm(&planner);
    }
    planner.query = NULL;
    return planner;
}

void sc_planner_narrow(sc_planner *planner)
{
    static const sc_dialect unknown = {0};
    const sc_link *link = planner->link;
    const sc_query *query = planner->query;
    const struct sc_effects *effects = &planner->plan.effects;
    if (planner->narrowing != NULL || !planner->engine->settings.invalidates_rows || query->describes ||
        effects->several || effects->writes_unknown || sc_link_prepared_otherwise(link, query->preparation) ||
        link->temporaries.possible.count > 0 || link->unseen == SC_UNSEEN_TEMPORARIES ||
        link->lost != SC_UNSEEN_NOTHING || (link->may_have_set_insert_id && effects->inserts)) {
        return;
    }
    sc_narrow_input input = {.sql = query->sql,
                             .parameters = query->parameters,
                             .codec = query->codec,
                             .dialect = link->knowledge >= SC_PROFILE_OWN ? &link->profile.dialect : &unknown,
                             .schema = sc_link_schema(link, query->preparation),
                             .records = sc_record_set_records(&planner->records),
                             .footprint = &planner->plan.footprint,
                             .old_row = planner->progress.wants_old_row ? &planner->old_row : NULL};
    planner->narrowing = sc_narrow(&input);
}

void sc_planner_clocks(const sc_planner *planner, sc_tables *clocks)
{
    sc_buffer_assign(clocks, SC_CLOCKS_ALL);
    if (!planner->describes) {
        sc_buffer_append_text(clocks, sc_buffer_text(&planner->plan.footprint.reads));
    }
}

void sc_planner_basis(sc_planner *planner, sc_owned_basis *basis)
{
    sc_tables subjects = {0};
    sc_planner_narrow(planner);
    sc_record_set_subjects(&planner->records, &subjects);
    sc_basis_begin(basis, sc_buffer_text(&subjects));
    sc_planner_clocks(planner, &basis->clocks);
    if (planner->plan.statement.shows_definitions) {
        basis->uses.length = 0; /* all of the catalog */
    }
    sc_planner_narrow_basis(planner, (sc_text){0}, basis);
    sc_buffer_free(&subjects);
}

/* The first two fields stay, because the records that they name may be gone by the time there is a result. */
void sc_planner_narrow_basis(const sc_planner *planner, sc_text result, sc_owned_basis *basis)
{
    sc_basis rest = sc_basis_of(basis);
    sc_dependency on;
    sc_basis_next(&rest, &on);
    sc_basis_next(&rest, &on);
    basis->uses.length -= rest.uses.length;
    sc_buffer uses = {0};
    while (sc_tables_next(&rest.clocks, &on.clock)) {
        sc_narrowing_uses(planner->narrowing, on.clock, result, &uses);
        sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    }
    sc_buffer_free(&uses);
}

bool sc_planner_begins_with(const sc_planner *planner, const char *words)
{
    sc_lexer lexer = sc_lexer_start(&planner->link->profile.dialect, planner->query->sql);
    return sc_is_one_of(sc_lexer_next(&lexer).text, words);
}
