/* From the names in a statement to tables and columns. */
#include "lib/analysis/narrower.h"

#include "lib/catalog/projection.h"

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

static bool is_understood(sc_narrower *narrower, const sc_table *table)
{
    return table != NULL && sc_narrower_spend(narrower, 8 * table->column_count) && has_plain_names(table);
}

/* A view's WHERE is read along with any of its rows. False if it names what the table lacks. */
static bool read_filter(sc_narrower *narrower, const sc_expression *list, const sc_table *table,
                        uint64_t *columns)
{
    bool is_read = true;
    for (const sc_expression *node = list; node != NULL && is_read; node = node->next) {
        size_t column = node->kind == SC_EXPRESSION_COLUMN ? sc_table_column(table, node->text) : 0;
        is_read = column != SC_NO_COLUMN && sc_narrower_spend(narrower, table->column_count) &&
                  read_filter(narrower, node->operands, table, columns);
        *columns |= is_read && node->kind == SC_EXPRESSION_COLUMN ? sc_column_bit(column) : 0;
    }
    return is_read;
}

static bool see_through(sc_narrower *narrower, const sc_projection *projection, const sc_table *table,
                        sc_mention *mention)
{
    size_t *picked = sc_arena_allocate(narrower->arena, projection->view->column_count * sizeof(size_t));
    mention->picked = picked;
    for (const sc_expression *output = projection->block->outputs; output != NULL; output = output->next) {
        *picked = sc_table_column(table, output->text);
        if (*picked++ == SC_NO_COLUMN || !sc_narrower_spend(narrower, table->column_count)) {
            return false;
        }
    }
    bool is_read = read_filter(narrower, projection->block->where, table, &mention->deciding);
    mention->columns = mention->deciding;
    return is_read && is_understood(narrower, projection->view);
}

/* In a read, a projection counts as a mention of its table, since the footprint leaves that to us. */
static void identify(sc_narrower *narrower, const sc_from_item *item, sc_mention *mention)
{
    const sc_records *records = &narrower->input->records;
    sc_text schema = item->schema.length > 0 ? item->schema : narrower->input->schema;
    sc_text name = item->name;
    mention->schema = sc_text_equal(item->alias, name) ? schema : SC_TEXT("");
    const sc_table *table = sc_table_find(records, schema, name);
    const sc_projection *projection =
        table == NULL && !narrower->narrowing->is_write ? sc_projection_find(records, schema, name) : NULL;
    if (projection != NULL) {
        schema = projection->block->from->schema;
        name = projection->block->from->name;
        table = sc_table_find(records, schema, name);
    }
    sc_tables clock = {0};
    sc_tables_add(&clock, schema, name);
    mention->name = sc_arena_copy(narrower->arena, sc_text_of(clock.data));
    sc_buffer_free(&clock);

    if (!is_defined_by_with(narrower, item) && is_understood(narrower, table) &&
        (projection == NULL || see_through(narrower, projection, table, mention))) {
        mention->table = table;
        mention->names = projection != NULL ? projection->view : table;
        mention->layout = sc_layout_of(table);
    }
}

sc_scope *sc_scope_open(sc_narrower *narrower, const sc_block *block, const sc_scope *outer)
{
    sc_scope *scope = sc_arena_allocate(narrower->arena, sizeof(sc_scope));
    *scope = (sc_scope){.block = block, .outer = outer, .next = narrower->scopes};
    narrower->scopes = scope;
    scope->mentions = sc_arena_allocate(narrower->arena, block->from_count * sizeof(sc_mention));
    for (const sc_from_item *item = block->from; item != NULL; item = item->next) {
        sc_mention *mention = &scope->mentions[scope->count++];
        mention->alias = item->alias;
        mention->own_output = mention->tied_output = SC_NO_COLUMN;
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
    scope->conditions =
        (sc_join){.kind = SC_JOIN_INNER, .end = scope->count, .on = block->where, .next = block->joins};
    sc_scope_pin(narrower, scope);
    return scope;
}

const sc_scope *sc_scope_of(sc_narrower *narrower, const sc_block *block)
{
    const sc_scope *scope = narrower->scopes;
    while (scope != NULL && scope->block != block) {
        scope = sc_narrower_spend(narrower, 1) ? scope->next : NULL;
    }
    return scope;
}

size_t sc_find_column(sc_narrower *narrower, const sc_mention *mention, sc_text name)
{
    if (mention->table == NULL || !sc_narrower_spend(narrower, mention->names->column_count)) {
        return SC_NO_COLUMN;
    }
    size_t place = sc_table_column(mention->names, name);
    return place != SC_NO_COLUMN ? sc_column_at(mention, place) : SC_NO_COLUMN;
}

/* Whether the case of an alias matters depends on the server's settings. */
bool sc_may_qualify(const sc_expression *column, const sc_mention *mention)
{
    return column->qualifier.length == 0 || sc_text_equal_folded(column->qualifier, mention->alias);
}

/* Under `FROM shop.part`, `shop.part.id` is its column, and `other.part.id` one of a block further out. */
static bool surely_qualifies(const sc_expression *column, const sc_mention *mention)
{
    return column->qualifier.length == 0 ||
           (sc_text_equal(column->qualifier, mention->alias) &&
            (column->schema.length == 0 || sc_text_equal(column->schema, mention->schema)));
}

/* In `FROM part JOIN some_view WHERE qty = 1`, qty is part's: if the view had one too, the server would
 * refuse. With `USING (qty)` it would not. */
sc_mention *sc_scope_resolve(sc_narrower *narrower, const sc_scope *scope, const sc_expression *expression,
                             size_t *column)
{
    if (expression->kind != SC_EXPRESSION_COLUMN || !sc_narrower_spend(narrower, scope->count)) {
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
        if (index != SC_NO_COLUMN && surely_qualifies(expression, mention)) {
            found = mention;
            *column = index;
        }
    }
    return candidates == 1 ? found : NULL;
}

sc_mention *sc_join_resolve(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                            const sc_expression *name, size_t *column)
{
    sc_mention *first = scope->mentions;
    sc_mention *mention = sc_scope_resolve(narrower, scope, name, column);
    return mention != NULL && mention >= first + join->first && mention < first + join->end ? mention : NULL;
}

sc_mention *sc_scope_resolve_outside(sc_narrower *narrower, const sc_scope *scope, const sc_expression *name,
                                     size_t *column)
{
    const sc_scope *home = NULL;
    size_t candidates = 0;
    for (const sc_scope *around = scope; around != NULL; around = around->outer) {
        for (size_t i = 0; i < around->count && sc_narrower_spend(narrower, 1); i++) {
            if (sc_may_qualify(name, &around->mentions[i])) {
                home = around;
                candidates++;
            }
        }
    }
    bool is_sure = name->qualifier.length > 0 && candidates == 1 && home != scope;
    return is_sure ? sc_scope_resolve(narrower, home, name, column) : NULL;
}
