#include "lib/statement/effect.h"

static void add_tables(sc_effect *all, const sc_plan_part *part, const sc_narrowing *narrowing,
                       const sc_write_outcome *outcome)
{
    sc_buffer note = {0};
    for (sc_text rest = sc_buffer_text(&part->writes), table; sc_tables_next(&rest, &table);) {
        if (!sc_narrowing_note(narrowing, table, outcome, &note)) {
            if (outcome != NULL && sc_narrowing_note(narrowing, table, NULL, &note)) {
                sc_changes_add(&all->spared, table, sc_buffer_text(&note));
            }
            continue;
        }
        sc_changes_add(&all->deferred, table, sc_buffer_text(&note));
        if (!sc_tables_hold(sc_buffer_text(&part->undone_writes), table)) {
            sc_changes_add(&all->lasting, table, sc_buffer_text(&note));
        }
        if (sc_tables_hold(sc_buffer_text(&part->instant_writes), table)) {
            sc_changes_add(&all->instant, table, sc_buffer_text(&note));
        }
    }
    sc_buffer_free(&note);
}

/* Such as CREATE INDEX, which may take long while the table goes on being written. */
static bool only_alters(const sc_plan *plan)
{
    const sc_statement *ddl = &plan->statement;
    return plan->part_count == 1 && ddl->name_count == 1 && ddl->names[0].flags == SC_NAME_ALTERED &&
           !ddl->changes_keys && !ddl->links_table;
}

static void add_for_good(sc_effect *all, sc_text clock)
{
    sc_changes_add(&all->instant, clock, SC_TEXT(""));
    sc_changes_add(&all->deferred, clock, SC_TEXT(""));
    sc_changes_add(&all->lasting, clock, SC_TEXT(""));
}

static void add_definitions(sc_effect *all, const sc_plan *plan, const sc_plan_part *part,
                            bool counts_unknown)
{
    if (part->is_postponed) {
        add_for_good(all, SC_CLOCK_NONTRANSACTIONAL);
    }
    if (counts_unknown && (part->writes_unknown || part->changes_catalog)) {
        add_for_good(all, SC_CLOCK_EVERYTHING);
    }
    if (counts_unknown && part->changes_catalog) {
        sc_changes_add(&all->instant, SC_CLOCK_CATALOG, SC_TEXT(""));
    } else if (part->defines && plan->footprint.touched.length > 0) {
        sc_buffer note = {0};
        (only_alters(plan) ? sc_note_of_alteration
                           : sc_note_of_names)(sc_buffer_text(&plan->footprint.touched), &note);
        sc_changes_add(&all->instant, SC_CLOCK_CATALOG, sc_buffer_text(&note));
        sc_buffer_free(&note);
    }
}

sc_effect sc_effect_of(const sc_planner *planner, size_t first, size_t end, const sc_ending *ending)
{
    bool is_told = ending != NULL && ending->kind == SC_ENDING_DONE && ending->is_ok_packet;
    const sc_write_outcome *outcome =
        is_told ? &(sc_write_outcome){ending->affected_rows, ending->insert_id} : NULL;
    sc_effect all = {.is_plain = true};
    bool may_be_refused = false; /* and then those after it do not run either */
    for (const sc_plan_part *part = planner->plan.parts + first; part < planner->plan.parts + end; part++) {
        add_tables(&all, part, planner->narrowing, outcome);
        may_be_refused |= ending == NULL && part->is_suspect;
        add_definitions(&all, &planner->plan, part, !may_be_refused);
        all.is_plain &= part->is_plain;
    }
    sc_changes_sign(&all.instant, (sc_author)sc_planner_shape(planner));
    sc_changes_sign(&all.deferred, (sc_author)sc_planner_shape(planner));
    sc_changes_sign(&all.lasting, (sc_author)sc_planner_shape(planner));
    return all;
}

void sc_effect_free(sc_effect *all)
{
    sc_changes_free(&all->instant);
    sc_changes_free(&all->deferred);
    sc_changes_free(&all->lasting);
    sc_changes_free(&all->spared);
}
