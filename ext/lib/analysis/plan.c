/* Classifies each statement of the SQL and resolves its names. */
#include "lib/analysis/plan.h"

#include "lib/base/memory.h"
#include "lib/notes/basis.h"

typedef struct {
    sc_plan *plan;
    const sc_plan_input *input;
    sc_plan_part *part;
} planner;

static bool is_temporary(void *context, sc_text schema, sc_text table)
{
    const planner *work = context;
    return sc_temporaries_may_hold(work->input->temporaries, schema, table);
}

static bool is_link(void *context, sc_text schema, sc_text table)
{
    const planner *work = context;
    return sc_temporaries_may_link(work->input->temporaries, schema, table);
}

static sc_text schema_for(const planner *work)
{
    return work->plan->effects.may_change_schema ? SC_TEXT("") : work->input->schema;
}

/* In `DROP PROCEDURE p; CREATE PROCEDURE p() ...; CALL p()`, the record at hand is of the old p. */
static const sc_record *find_untouched(void *context, sc_text key)
{
    const planner *work = context;
    const sc_records *records = &work->input->records;
    const sc_record *record = records->find(records->context, key);
    bool is_outdated = record != NULL && work->plan->part_count > 1 &&
                       sc_record_is_touched(record, sc_buffer_text(&work->plan->footprint.touched));
    return is_outdated ? NULL : record;
}

static sc_resolver resolver_of(planner *work)
{
    return (sc_resolver){.records = {find_untouched, work},
                         .is_temporary = is_temporary,
                         .is_link = is_link,
                         .context = work,
                         .schema = schema_for(work),
                         .dialect = work->input->dialect,
                         .assume_no_hidden_effects = work->input->assume_no_hidden_effects};
}

static void resolve(planner *work)
{
    sc_resolver resolver = resolver_of(work);
    if (work->input->records.find != NULL) {
        sc_resolve(&resolver, &work->plan->statement, &work->plan->footprint);
    }
}

static void give_up(planner *work, const char *reason)
{
    sc_footprint *footprint = &work->plan->footprint;
    work->plan->effects.may_change_schema = true;
    work->part->is_plain = work->part->gives_one_result = false;
    footprint->uncacheable = footprint->writes_unknown = true;
    footprint->changes_catalog = footprint->changes_session = footprint->sets_next_transaction = true;
    footprint->diagnostics = SC_DIAGNOSTICS_FOUND_ROWS;
    SC_ERROR_SET(&footprint->reason, "%s", reason);
}

static bool dialect_matters(const planner *work, const sc_statement *statement)
{
    bool legible = statement->name_count == 0 || sc_text_is_ascii(schema_for(work));
    for (size_t i = 0; legible && i < statement->name_count; i++) {
        legible = sc_text_is_ascii(statement->names[i].schema) && sc_text_is_ascii(statement->names[i].name);
    }
    return statement->dialect_matters || !legible;
}

static void plan_ddl(planner *work, const sc_statement *statement)
{
    struct sc_effects *effects = &work->plan->effects;
    const sc_temporaries *temporaries = work->input->temporaries;
    resolve(work);
    if (!effects->several && sc_temporaries_cover(temporaries, schema_for(work), statement)) {
        return;
    }
    work->part->defines = true;
    work->part->changes_catalog = work->plan->footprint.writes_unknown;
    /* Only a lone statement is followed, and one that lacks the word TEMPORARY may still drop or rename such
     * a table. */
    effects->obscures_temporaries |=
        effects->several && (statement->temporary || temporaries->possible.count > 0);
}

static void plan_effects(planner *work, const sc_statement *statement)
{
    struct sc_effects *effects = &work->plan->effects;
    switch (statement->kind) {
    case SC_STATEMENT_UNKNOWN:
        give_up(work, "the statement is not understood");
        work->plan->footprint.makes_link |= statement->links_table;
        break;
    case SC_STATEMENT_DDL:
        plan_ddl(work, statement);
        break;
    case SC_STATEMENT_USE:
        effects->may_change_schema = effects->several;
        break;
    case SC_STATEMENT_SET:
        resolve(work);
        effects->sets_insert_id |= statement->sets_insert_id;
        effects->obscures_settings |=
            statement->computed || (effects->several && statement->assignment_count > 0);
        break;
    case SC_STATEMENT_LOCK:
        effects->locks = true;
        effects->unlocks = false;
        break;
    case SC_STATEMENT_BEGIN:
    case SC_STATEMENT_UNLOCK:
        effects->unlocks = true;
        break;
    case SC_STATEMENT_NEXT_TRANSACTION:
        effects->sets_next_transaction = true;
        break;
    case SC_STATEMENT_SAVEPOINT:
    case SC_STATEMENT_END:
        work->part->writes_unknown = statement->writes_unknown;
        break;
    default:
        resolve(work);
    }
}

/* Where the transaction may go on, its snapshot must stay as it is, so the postponed writes stay unknown. */
static void plan_postponed(planner *work, const sc_statement *statement)
{
    sc_plan *plan = work->plan;
    sc_commitment end =
        sc_commitment_of(statement, work->input->autocommit_is_off, work->input->locks_tables);
    work->part->may_commit = end != SC_KEEPS_TRANSACTION || plan->footprint.may_commit;
    if (work->input->postponed.length == 0 || !work->part->may_commit || plan->effects.settles) {
        return;
    }
    if (end == SC_ENDS_TRANSACTION && plan->part_count == 1 && work->input->records.find != NULL) {
        sc_postponed_resolve(work->input->postponed, resolver_of(work), &plan->footprint);
        plan->effects.settles = plan->effects.writes = true;
    } else {
        work->part->writes_unknown = true;
    }
}

static sc_plan_part *add_part(sc_plan *plan, sc_statement_kind kind)
{
    plan->parts = sc_grow(plan->parts, &plan->part_capacity, plan->part_count + 1, sizeof(sc_plan_part));
    sc_plan_part *part = &plan->parts[plan->part_count++];
    *part = (sc_plan_part){.is_plain = kind == SC_STATEMENT_READ || kind == SC_STATEMENT_WRITE ||
                                       kind == SC_STATEMENT_SAVEPOINT,
                           .gives_one_result = kind != SC_STATEMENT_CALL};
    return part;
}

/* The footprint's flags stay set once a statement has set them, which only makes later parts wider. */
static void finish_part(sc_plan *plan, sc_plan_part *part)
{
    const sc_footprint *footprint = &plan->footprint;
    struct sc_effects *effects = &plan->effects;
    if (footprint->writes.length > 0) {
        sc_buffer_assign(&part->writes, sc_buffer_text(&footprint->writes));
        sc_buffer_assign(&part->instant_writes, sc_buffer_text(&footprint->instant_writes));
        sc_buffer_assign(&part->undone_writes, sc_buffer_text(&footprint->undone_writes));
    }
    part->changes_catalog |= footprint->changes_catalog;
    part->writes_unknown |= footprint->writes_unknown;
    part->is_suspect = footprint->names_nothing || plan->statement.looks_malformed;

    effects->plain &= part->is_plain;
    effects->leaves_state |= footprint->leaves_state;
    effects->lands_later |= footprint->lands_later;
    effects->sets_next_transaction |= footprint->sets_next_transaction;
    effects->uses_xa |= footprint->uses_xa || plan->statement.uses_xa;
    effects->writes |= part->writes.length > 0;
    effects->writes_unknown |= part->writes_unknown;
    effects->changes_definitions |= part->defines || part->changes_catalog;
    effects->obscures_settings |= footprint->changes_session;
    effects->obscures_temporaries |= footprint->changes_session;
}

static void plan_statement(planner *work, const sc_statement *statement)
{
    struct sc_effects *effects = &work->plan->effects;
    sc_statement_kind kind = statement->kind;
    work->part = add_part(work->plan, kind);
    work->plan->footprint.writes.length = work->plan->footprint.instant_writes.length = 0;
    work->plan->footprint.undone_writes.length = 0;
    work->plan->footprint.names_nothing = false;
    effects->several |= statement->rest.length > 0;
    /* A SET can wait for another process, as in SET @held = GET_LOCK('a', 5). */
    effects->touches_data |=
        kind != SC_STATEMENT_USE &&
        (kind != SC_STATEMENT_SET || statement->name_count > 0 || statement->is_volatile);
    effects->names_tables |= statement->name_count > 0 || statement->shows_definitions;
    effects->locks_concurrently |= statement->locks_concurrently;
    effects->lands_later |= statement->lands_later;
    effects->leaves_state |= statement->leaves_state || effects->several;
    effects->looks_back |= statement->looks_back;
    effects->inserts |= statement->inserts && work->plan->part_count == 1;
    effects->dialect_matters |= dialect_matters(work, statement);
    sc_diagnostics_raise(&effects->diagnostics, statement->diagnostics);
    if (statement->dialect_matters && (work->input->dialect_is_lost || effects->obscures_settings)) {
        give_up(work, "the settings that its text is read under have changed");
    } else if (!work->input->describes || kind == SC_STATEMENT_READ) {
        plan_effects(work, statement);
    }
    if (!work->input->describes) {
        plan_postponed(work, statement);
    }
    finish_part(work->plan, work->part);
}

static void drop_parts(sc_plan *plan)
{
    while (plan->part_count > 0) {
        sc_plan_part *part = &plan->parts[--plan->part_count];
        sc_buffer_free(&part->writes);
        sc_buffer_free(&part->instant_writes);
        sc_buffer_free(&part->undone_writes);
    }
}

void sc_plan_make(sc_plan *plan, const sc_plan_input *input)
{
    planner work = {.plan = plan, .input = input};
    drop_parts(plan);
    sc_footprint_clear(&plan->footprint);
    plan->effects = (struct sc_effects){.plain = true};
    sc_buffer_assign(&plan->texts, input->texts);
    sc_text rest = input->sql;
    do {
        sc_statement_classify(&plan->statement, input->dialect, rest);
        sc_texts_follow(&plan->texts, schema_for(&work), input->dialect, &plan->statement, &plan->executed);
        plan_statement(&work, &plan->statement);
        if (plan->effects.obscures_settings) {
            sc_buffer_clear(&plan->texts);
        }
        rest = plan->statement.rest;
    } while (rest.length > 0);
    if (plan->footprint.reads_nontransactional) {
        sc_tables_add_name(&plan->footprint.reads, SC_CLOCK_NONTRANSACTIONAL);
    }
}

void sc_plan_free(sc_plan *plan)
{
    drop_parts(plan);
    free(plan->parts);
    sc_buffer_free(&plan->texts);
    sc_buffer_free(&plan->executed);
    sc_statement_free(&plan->statement);
    sc_footprint_free(&plan->footprint);
}
