/* From the names in a statement to tables and columns. */
#include "lib/analysis/narrower.h"

static bool is_defined_by_with(sc_narrower *narrower, const sc_from_item *item)
{
    const sc_expression *name = item->schema.length == 0 ? narrower->tree->with_names : NULL;
    for (; name != NULL && sc_narrower_spend(narrower, 1); name = name->next) {
        if (sc_text_equal_folded(name->text, item->name)) {
            return true;
        }
    }
    return false;
}

/* The server may take an ASCII name for one that is not. */
static bool has_plain_names(const sc_table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (!sc_text_is_ascii(table->columns[i].name)) {
            return false;
        }
    }
    return true;
}

static void identify(sc_narrower *narrower, const sc_from_item *item, sc_mention *mention)
{
    const sc_narrow_input *input = narrower->input;
    sc_text schema = item->schema.length > 0 ? item->schema : input->schema;
    sc_tables name = {0};
    sc_tables_add(&name, schema, item->name);
    mention->name = sc_arena_copy(narrower->arena, sc_text_of(name.data));
    sc_buffer_free(&name);

    if (is_defined_by_with(narrower, item)) {
        return;
    }
    const sc_table *table = sc_table_find(&input->records, schema, item->name);
    if (table != NULL && sc_narrower_spend(narrower, 8 * table->column_count) && has_plain_names(table)) {
        mention->table = table;
        mention->layout = sc_layout_of(table);
    }
}

sc_scope *sc_scope_open(sc_narrower *narrower, const sc_block *block, const sc_scope *outer)
{
    sc_scope *scope = sc_arena_allocate(narrower->arena, sizeof(sc_scope));
    scope->outer = outer;
    scope->mentions = sc_arena_allocate(narrower->arena, block->from_count * sizeof(sc_mention));
    for (const sc_from_item *item = block->from; item != NULL; item = item->next) {
        sc_mention *mention = &scope->mentions[scope->count++];
        mention->alias = item->alias;
        if (item->query == NULL) {
            identify(narrower, item, mention);
        }
        mention->is_whole = mention->table == NULL;
        mention->next = narrower->narrowing->mentions;
        narrower->narrowing->mentions = mention;
    }
    for (const sc_join *join = block->joins; join != NULL; join = join->next) {
        scope->has_using |= join->using != NULL;
        for (size_t i = join->first; i < join->end; i++) {
            scope->mentions[i].is_optional |= join->kind == (i < join->middle ? SC_JOIN_RIGHT : SC_JOIN_LEFT);
        }
    }
    sc_scope_pin(narrower, scope, block);
    return scope;
}

size_t sc_find_column(sc_narrower *narrower, const sc_mention *mention, sc_text name)
{
    const sc_table *table = mention->table;
    if (table == NULL || !sc_narrower_spend(narrower, table->column_count)) {
        return SC_NO_COLUMN;
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].name.length == name.length &&
            sc_text_equal_folded(table->columns[i].name, name)) {
            return i;
        }
    }
    return SC_NO_COLUMN;
}

/* Whether the case of an alias matters depends on the server's settings. */
bool sc_may_qualify(const sc_expression *column, const sc_mention *mention)
{
    return column->qualifier.length == 0 || sc_text_equal_folded(column->qualifier, mention->alias);
}

/* In `FROM part JOIN some_view WHERE qty = 1`, qty is part's: if the view had one too, the server would
 * refuse. With `USING (qty)` it would not. */
sc_mention *sc_scope_resolve(sc_narrower *narrower, const sc_scope *scope, const sc_expression *expression,
                             size_t *column)
{
    if (expression->kind != SC_EXPRESSION_COLUMN || expression->has_schema ||
        !sc_narrower_spend(narrower, scope->count)) {
        return NULL;
    }
    bool qualified = expression->qualifier.length > 0;
    sc_mention *found = NULL;
    size_t candidates = 0;
    for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
        if (!sc_may_qualify(expression, mention)) {
            continue;
        }
        size_t index = sc_find_column(narrower, mention, expression->text);
        candidates += qualified || index != SC_NO_COLUMN || (mention->table == NULL && scope->has_using);
        if (index != SC_NO_COLUMN && (!qualified || sc_text_equal(expression->qualifier, mention->alias))) {
            found = mention;
            *column = index;
        }
    }
    return candidates == 1 ? found : NULL;
}
