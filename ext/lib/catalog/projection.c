#include "lib/catalog/record_data.h"

static bool keeps_rows_apart(const sc_tree *tree)
{
    const sc_block *block = tree->block;
    return tree->kind == SC_TREE_SELECT && !tree->has_calls_or_subqueries && block->next == NULL &&
           block->from_count == 1 && block->from->schema.length > 0 && !block->is_parenthesized &&
           !block->is_distinct && block->group_by == NULL && block->having == NULL &&
           block->order_by == NULL && block->limit == NULL;
}

/* MySQL keeps the names of `CREATE VIEW v (a, b)` apart from the text, so they are taken from its columns. */
void sc_projection_decode(sc_record *record)
{
    sc_tree tree;
    if (!record->is_view || !record->is_complete || record->code == NULL ||
        !sc_parse(&record->syntax, &record->code->dialect, record->code->text, &tree) ||
        !keeps_rows_apart(&tree)) {
        sc_arena_free(&record->syntax);
        return;
    }
    size_t count = 0;
    const sc_expression *output = tree.block->outputs;
    for (; output != NULL && output->kind == SC_EXPRESSION_COLUMN; output = output->next) {
        count++;
    }
    if (output == NULL && count == record->table.column_count) {
        record->projection = (sc_projection){&record->table, tree.block};
    }
}

const sc_projection *sc_projection_find(const sc_records *records, sc_text schema, sc_text name)
{
    const sc_record *record = sc_record_of_table(records, schema, name);
    return record != NULL && record->projection.block != NULL ? &record->projection : NULL;
}
