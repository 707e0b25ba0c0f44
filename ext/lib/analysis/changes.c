/* The notes of UPDATE and DELETE. */
#include "lib/analysis/narrower.h"

/* An AUTO_INCREMENT column may take 0 or NULL as a call for a new id. */
sc_cell_pin sc_stored_value(sc_narrower *narrower, const sc_table *table, size_t column, sc_value value)
{
    const sc_column *target = &table->columns[column];
    sc_cell_pin cell = {0};
    cell.is_null = value.kind == SC_VALUE_NULL && !target->is_generated &&
                   (target->is_nullable || target->auto_increments);
    if (target->auto_increments && sc_value_as_integer(value).magnitude == 0) {
        return cell;
    }
    sc_domain domain = sc_domain_of(target);
    cell.is_pinned = sc_literal_hash(narrower, &domain, value, sc_is_key_column(table, column), &cell.hash);
    return cell;
}

static size_t assigned_column(sc_narrower *narrower, const sc_mention *mention, const sc_expression *name)
{
    return sc_may_qualify(name, mention) ? sc_find_column(narrower, mention, name->text) : SC_NO_COLUMN;
}

/* `qty = VALUES(qty)`, or `qty = new.qty` after `AS new`. */
static bool copies_inserted(const sc_tree *tree, const sc_expression *name, const sc_expression *value)
{
    bool by_alias = tree->row_alias.length > 0 && sc_text_equal(value->qualifier, tree->row_alias);
    const sc_expression *source = value->kind == SC_EXPRESSION_INSERTED ? value->operands
                                  : by_alias                            ? value
                                                                        : NULL;
    return source != NULL && source->kind == SC_EXPRESSION_COLUMN &&
           sc_text_equal_folded(source->text, name->text);
}

/* A value pins only if it is surely the last that its column gets: not in `SET qty = 1, qty = qty + 1`. */
bool sc_start_update(sc_narrower *narrower, const sc_mention *mention, const sc_cell_pin *inserted,
                     sc_region *change)
{
    const sc_tree *tree = narrower->tree;
    uint64_t assigned = 0;
    uint64_t unsure = sc_columns_set_implicitly(mention->table);
    for (const sc_expression *pair = tree->assignments; pair != NULL; pair = pair->next) {
        size_t column = assigned_column(narrower, mention, pair->operands);
        uint64_t bit = column != SC_NO_COLUMN ? sc_column_bit(column) : 0;
        size_t resolved;
        bool is_sure = sc_scope_resolve(narrower, narrower->top, pair->operands, &resolved) == mention;
        unsure |= is_sure ? assigned & bit : bit;
        assigned |= bit;
    }
    sc_region_reset(change, SC_CHANGE_UPDATE);
    change->columns = assigned | unsure;
    for (const sc_expression *pair = tree->assignments; pair != NULL; pair = pair->next) {
        const sc_expression *name = pair->operands;
        size_t column = assigned_column(narrower, mention, name);
        if (column == SC_NO_COLUMN || (unsure & sc_column_bit(column))) {
            continue;
        }
        sc_cell_pin cell =
            inserted != NULL && copies_inserted(tree, name, name->next)
                ? inserted[column]
                : sc_stored_value(narrower, mention->table, column, sc_value_of(narrower, name->next));
        if (cell.is_pinned) {
            sc_region_pin(change, SC_PIN_AFTER, column, cell.hash);
        }
    }
    return assigned != 0;
}

void sc_pin_old_value(sc_region *change, size_t column, uint32_t hash)
{
    bool stays = change->traits == SC_CHANGE_UPDATE && (change->columns & sc_column_bit(column)) == 0;
    sc_region_pin(change, stays ? SC_PIN_BEFORE | SC_PIN_AFTER : SC_PIN_BEFORE, column, hash);
}

static bool may_be_target(const sc_expression *target, const sc_mention *mention)
{
    return sc_text_equal_folded(target->text, mention->alias);
}

static bool start_delete(const sc_tree *tree, const sc_mention *mention, sc_region *change)
{
    bool is_target = tree->targets == NULL;
    for (const sc_expression *target = tree->targets; target != NULL; target = target->next) {
        is_target |= may_be_target(target, mention);
    }
    sc_region_reset(change, SC_CHANGE_DELETE);
    return is_target;
}

void sc_check_targets(sc_narrower *narrower)
{
    const sc_scope *scope = narrower->top;
    bool deletes = narrower->tree->kind == SC_TREE_DELETE;
    const sc_expression *item = deletes ? narrower->tree->targets : narrower->tree->assignments;
    for (; item != NULL && sc_narrower_spend(narrower, 2 * scope->count); item = item->next) {
        bool fits = false;
        for (const sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count;
             mention++) {
            fits |= deletes ? may_be_target(item, mention)
                    : mention->table == NULL
                        ? sc_may_qualify(item->operands, mention)
                        : assigned_column(narrower, mention, item->operands) != SC_NO_COLUMN;
        }
        narrower->gave_up |= !fits;
    }
}

static void write_note(sc_narrower *narrower, sc_mention *mention, sc_region *change)
{
    for (const sc_pin *pin = mention->pins; pin != NULL; pin = pin->next) {
        for (size_t i = 0; i < pin->count; i++) {
            sc_pin_old_value(change, pin->column, pin->hashes[i]);
        }
    }
    if (narrower->input->old_row != NULL) {
        sc_pin_old_row(narrower, mention->table, change);
    }
    sc_buffer note = {0};
    sc_regions_start(&note, mention->layout);
    sc_note_add(&note, change);
    mention->note = sc_arena_copy(narrower->arena, sc_buffer_text(&note));
    sc_buffer_free(&note);
}

void sc_narrow_change(sc_narrower *narrower)
{
    const sc_scope *scope = narrower->top;
    bool updates = narrower->tree->kind == SC_TREE_UPDATE;
    sc_region change = {0};
    for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
        if (mention->table == NULL || !(updates ? sc_start_update(narrower, mention, NULL, &change)
                                                : start_delete(narrower->tree, mention, &change))) {
            continue;
        }
        write_note(narrower, mention, &change);
        /* `UPDATE part a, part b SET a.qty = 1, b.sku = 'x'` may leave a row as neither change describes it.
         */
        for (const sc_mention *other = scope->mentions; updates && other < mention; other++) {
            mention->is_whole |= other->note.length > 0 && sc_text_equal(other->name, mention->name);
        }
    }
    sc_region_free(&change);
}
