/* What the result of a plain SELECT will tell about each of its tables. */
#include "lib/analysis/narrower.h"

static bool is_in_key(const sc_unique_key *key, size_t column)
{
    for (size_t i = 0; i < key->column_count; i++) {
        if (key->columns[i] == column) {
            return true;
        }
    }
    return false;
}

bool sc_is_key_column(const sc_table *table, size_t column)
{
    for (size_t i = 0; i < table->unique_key_count; i++) {
        if (is_in_key(&table->unique_keys[i], column)) {
            return true;
        }
    }
    return false;
}

/* Writes find their rows by unique keys, and cascades by foreign ones. */
static void show_key(sc_narrower *narrower, sc_mention *mention, size_t column, size_t output)
{
    const sc_column *shown = &mention->table->columns[column];
    if (!sc_narrower_spend(narrower, 1) ||
        !(shown->is_referring || sc_is_key_column(mention->table, column))) {
        return;
    }
    sc_shown_key **tail = &mention->shown_keys;
    while (*tail != NULL && (*tail)->column != column) {
        tail = &(*tail)->next;
    }
    if (*tail == NULL) {
        *tail = sc_arena_allocate(narrower->arena, sizeof(sc_shown_key));
        **tail = (sc_shown_key){column, output, sc_domain_of(shown), NULL};
    }
}

/* `SELECT p.shelf_id ... JOIN shelf s ON s.id = p.shelf_id` shows s.id too. */
static void show_tied(sc_narrower *narrower, const sc_mention *shown, size_t column, size_t output)
{
    const sc_scope *scope = narrower->top;
    for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
        for (const sc_tie *tie = mention->ties; tie != NULL && sc_narrower_spend(narrower, 1);
             tie = tie->next) {
            if (tie->other == shown && tie->other_column == column) {
                mention->tied_output = output;
                show_key(narrower, mention, tie->column, output);
            }
        }
    }
}

static void show(sc_narrower *narrower, sc_mention *mention, size_t column, size_t output)
{
    if (mention->own_output == SC_NO_COLUMN || !mention->table->columns[column].is_nullable) {
        mention->own_output = output;
    }
    show_key(narrower, mention, column, output);
    show_tied(narrower, mention, column, output);
}

/* False if it is not sure what it stands for. USING moves its columns to the front of a bare star. */
static bool expand_star(sc_narrower *narrower, const sc_expression *star, size_t *output)
{
    const sc_scope *scope = narrower->top;
    size_t candidates = 0;
    for (size_t i = 0; i < scope->count; i++) {
        candidates += sc_may_qualify(star, &scope->mentions[i]);
    }
    if (star->qualifier.length > 0 ? candidates != 1 : scope->has_using) {
        return false;
    }
    for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
        if (!sc_may_qualify(star, mention)) {
            continue;
        }
        if (mention->table == NULL || !sc_narrower_spend(narrower, mention->names->column_count)) {
            return false;
        }
        for (size_t place = 0; place < mention->names->column_count; place++) {
            if (!mention->names->columns[place].is_invisible) {
                show(narrower, mention, sc_column_at(mention, place), (*output)++);
            }
        }
    }
    return true;
}

/* Returns the result's width, or 0 if it had to stop short. */
static size_t find_shown_keys(sc_narrower *narrower, const sc_block *block)
{
    size_t output = 0;
    for (const sc_expression *item = block->outputs; item != NULL; item = item->next) {
        size_t column;
        sc_mention *mention = sc_scope_resolve(narrower, narrower->top, item, &column);
        if (mention != NULL) {
            show(narrower, mention, column, output);
        }
        if (item->kind != SC_EXPRESSION_STAR) {
            output++;
        } else if (!expand_star(narrower, item, &output)) {
            return 0;
        }
    }
    return output;
}

static bool is_alias(sc_narrower *narrower, const sc_block *block, const sc_expression *name)
{
    const sc_expression *item = name->qualifier.length == 0 ? block->outputs : NULL;
    while (item != NULL && !sc_text_equal_folded(item->alias, name->text) && sc_narrower_spend(narrower, 1)) {
        item = item->next;
    }
    return item != NULL;
}

/* With `GROUP BY part.id`, a row of the result is one part. With `GROUP BY part.shelf_id` it is not. */
static bool is_grouped_by_its_key(sc_narrower *narrower, const sc_block *block, const sc_mention *mention)
{
    const sc_table *table = mention->table;
    const sc_unique_key *key = table->unique_keys;
    while (key < table->unique_keys + table->unique_key_count && !key->is_primary) {
        key++;
    }
    if (key == table->unique_keys + table->unique_key_count) {
        return false;
    }
    size_t covered = 0;
    for (size_t i = 0; i < key->column_count; i++) {
        bool found = false;
        for (const sc_expression *term = block->group_by; term != NULL; term = term->next) {
            size_t column;
            if (sc_scope_resolve(narrower, narrower->top, term, &column) != mention ||
                !is_in_key(key, column) || is_alias(narrower, block, term)) {
                return false;
            }
            found |= column == key->columns[i];
        }
        covered += found;
    }
    return covered == key->column_count && covered > 0;
}

static bool names_a_column(const sc_expression *expression)
{
    bool found = expression->kind == SC_EXPRESSION_COLUMN;
    for (const sc_expression *operand = expression->operands; operand != NULL && !found;
         operand = operand->next) {
        found = names_a_column(operand);
    }
    return found;
}

/* `ORDER BY 3` makes an output decide, and so may `ORDER BY +3` and `ORDER BY ?`. */
bool sc_may_order_by_position(const sc_block *block)
{
    for (const sc_expression *term = block->order_by; term != NULL; term = term->next) {
        if (!names_a_column(term)) {
            return true;
        }
    }
    return false;
}

void sc_plan_result(sc_narrower *narrower, const sc_block *block)
{
    sc_result_plan *plan = &narrower->narrowing->result;
    plan->width = find_shown_keys(narrower, block);
    plan->may_skip_rows = !plan->is_offset_known || plan->offset > 0;
    plan->has_one_mention = narrower->top->count == 1;
    plan->counts_found_rows = block->counts_found_rows;
    plan->may_garble_text = narrower->input->dialect->garbles_results;
    plan->only_lists_rows = !narrower->top_aggregates && block->group_by == NULL && block->having == NULL;
    plan->has_limit = block->limit != NULL;
    if (plan->has_limit) {
        sc_count_of(narrower, block->limit, &plan->limit);
    }
    bool all_decide = sc_may_order_by_position(block);
    bool needs_row = false;
    const sc_scope *scope = narrower->top;
    for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
        if (mention->table != NULL && !mention->is_searched) {
            mention->deciding = all_decide ? mention->columns : mention->deciding;
            mention->is_traceable = block->group_by != NULL ? is_grouped_by_its_key(narrower, block, mention)
                                                            : !narrower->top_aggregates;
            mention->only_adds_columns &= !all_decide;
            needs_row |= !mention->is_optional && mention->table->is_transactional;
        }
    }
    plan->needs_transactional_row = needs_row && (block->group_by != NULL || !narrower->top_aggregates);
    plan->sums_transactional_rows = needs_row && block->outputs->needs_rows && !plan->may_garble_text;
}
