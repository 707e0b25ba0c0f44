/* Under `AFTER UPDATE ... INSERT INTO history (part_id) VALUES (NEW.id)`, `UPDATE part ... WHERE id = 7` adds
 * to the history of part 7 alone. Whether the trigger gets as far as its INSERT is not asked. */
#include "lib/analysis/narrower.h"

#include "lib/catalog/audits.h"

/* Whether each value of the one is stored in the other as it is. */
static bool copies_exactly(const sc_column *from, const sc_column *to)
{
    return sc_columns_hold_alike(from, to) && (to->is_nullable || !from->is_nullable) && !to->auto_increments;
}

static unsigned side_named(const sc_expression *value)
{
    bool is_column = value->kind == SC_EXPRESSION_COLUMN && value->schema.length == 0;
    return !is_column                                               ? 0
           : sc_text_equal_folded(value->qualifier, SC_TEXT("new")) ? SC_PIN_AFTER
           : sc_text_equal_folded(value->qualifier, SC_TEXT("old")) ? SC_PIN_BEFORE
                                                                    : 0;
}

static void pin_row(const sc_table *table, const sc_audit *audit, const sc_stored_region *cause,
                    sc_region *row)
{
    const sc_expression *rows = audit->tree.rows;
    const sc_expression *value =
        audit->sees_final_row && rows != NULL && rows->next == NULL ? rows->operands : NULL;
    for (const sc_expression *name = audit->tree.targets; name != NULL && value != NULL;
         name = name->next, value = value->next) {
        size_t from = side_named(value) != 0 ? sc_table_column(table, value->text) : SC_NO_COLUMN;
        size_t to = sc_table_column(audit->target, name->text);
        if (from != SC_NO_COLUMN && to != SC_NO_COLUMN &&
            copies_exactly(&table->columns[from], &audit->target->columns[to])) {
            sc_region_copy_pin(cause, side_named(value), from, row, SC_PIN_AFTER, to);
        }
    }
}

static void add_rows(const sc_table *table, const sc_audit *audit, sc_text causes, sc_changes *changes)
{
    sc_buffer note = {0};
    sc_region row = {0};
    sc_regions_start(&note, sc_layout_of(audit->target));
    for (sc_reader rest = sc_regions_open(causes); sc_regions_remain(&rest);) {
        sc_stored_region cause = sc_regions_next(&rest);
        sc_region_reset(&row, SC_CHANGE_INSERT);
        pin_row(table, audit, &cause, &row);
        sc_note_add(&note, &row);
    }
    sc_tables clock = {0};
    sc_tables_add(&clock, audit->target->schema, audit->target->name);
    sc_changes_add(changes, sc_text_of(clock.data), sc_buffer_text(&note));
    sc_buffer_free(&clock);
    sc_buffer_free(&note);
    sc_region_free(&row);
}

static void drop_explained(sc_narrowing *narrowing)
{
    sc_buffer left = {0};
    for (sc_text rest = narrowing->indirect, table; sc_tables_next(&rest, &table);) {
        if (sc_changes_find(&narrowing->side_effects, table) == NULL) {
            sc_buffer_append(&left, table.data, table.length + 1);
        }
    }
    narrowing->indirect = sc_arena_copy(&narrowing->arena, sc_buffer_text(&left));
    sc_buffer_free(&left);
}

/* None for REPLACE and an upsert, which fire several. */
static unsigned only_event(const sc_tree *tree)
{
    return tree->kind == SC_TREE_UPDATE                                ? SC_NAME_UPDATE
           : tree->kind == SC_TREE_DELETE                              ? SC_NAME_DELETE
           : tree->kind == SC_TREE_INSERT && tree->assignments == NULL ? SC_NAME_INSERT
                                                                       : 0;
}

void sc_follow_triggers(sc_narrower *narrower, const sc_mention *mention, sc_text note)
{
    const sc_narrow_input *input = narrower->input;
    unsigned event = only_event(narrower->tree);
    sc_arena syntax = {0};
    sc_audit *audits = NULL;
    if (event != 0 && note.length > SC_REGIONS_HEAD && !input->footprint->through_code &&
        sc_audits_find(&input->records, mention->table, event, &syntax, &audits)) {
        for (const sc_audit *audit = audits; audit != NULL; audit = audit->next) {
            add_rows(mention->table, audit, note, &narrower->narrowing->side_effects);
        }
        drop_explained(narrower->narrowing);
    }
    sc_arena_free(&syntax);
}
