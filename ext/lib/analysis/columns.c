/* Which columns a SELECT reads, and which of them decide. A name counts for every column that it might mean,
 * in its own block and in those around it: too many can only cost a miss. */
#include "lib/analysis/narrower.h"

typedef enum {
    COPIES = 1 << 0,       /* the column goes to the result as it is, and decides nothing there */
    IN_AGGREGATE = 1 << 1, /* `(SELECT MAX(part.qty))` in a subquery aggregates the block that has `part` */
    IN_MATCH = 1 << 2,     /* relevance depends on the text of every row, and on their number */
    ADDS_COLUMNS = 1 << 3, /* the condition of a join that leaves the result's rows as they are */
} context;

static void read_list(sc_narrower *narrower, const sc_expression *list, const sc_scope *scope, unsigned how);
static void read_query(sc_narrower *narrower, const sc_block *query, const sc_scope *outer, unsigned how);

static uint64_t all_columns(sc_narrower *narrower, const sc_mention *mention)
{
    size_t count = mention->names->column_count;
    if (mention->picked == NULL) {
        return count < 64 ? sc_column_bit(count) - 1 : UINT64_MAX;
    }
    uint64_t columns = 0;
    for (size_t place = 0; place < count && sc_narrower_spend(narrower, 1); place++) {
        columns |= sc_column_bit(mention->picked[place]);
    }
    return columns;
}

static uint64_t columns_meant(sc_narrower *narrower, const sc_expression *name, const sc_mention *mention)
{
    if (!sc_narrower_spend(narrower, 1) || !sc_may_qualify(name, mention)) {
        return 0;
    }
    if (name->kind == SC_EXPRESSION_STAR) {
        return mention->table != NULL ? all_columns(narrower, mention) : 0;
    }
    size_t column = sc_find_column(narrower, mention, name->text);
    return column != SC_NO_COLUMN ? sc_column_bit(column) : 0;
}

/* An update of a column of any FULLTEXT index gives the row a new document id in them all, by which an older
 * snapshot finds no row. */
static uint64_t columns_searched(sc_narrower *narrower, const sc_table *table)
{
    uint64_t columns = 0;
    for (size_t i = 0; i < table->column_count && sc_narrower_spend(narrower, 1); i++) {
        const sc_column *column = &table->columns[i];
        bool is_document_id = sc_text_equal(column->name, SC_TEXT("FTS_DOC_ID"));
        columns |= column->is_full_text || is_document_id ? sc_column_bit(i) : 0;
    }
    return columns;
}

static void read_column(sc_narrower *narrower, const sc_expression *name, const sc_scope *scope, unsigned how)
{
    bool stays_in_block = name->kind == SC_EXPRESSION_STAR && name->qualifier.length == 0;
    for (; scope != NULL; scope = stays_in_block ? NULL : scope->outer) {
        for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
            uint64_t columns = columns_meant(narrower, name, mention);
            if (columns != 0 && (how & IN_MATCH)) {
                mention->is_searched = true;
                columns |= columns_searched(narrower, mention->table);
            }
            mention->columns |= columns;
            mention->deciding |= how & COPIES ? 0 : columns;
            mention->picks_rows |= columns != 0 && !(how & (COPIES | ADDS_COLUMNS));
            narrower->top_aggregates |=
                scope == narrower->top && (how & IN_AGGREGATE) &&
                (columns != 0 || (mention->table == NULL && sc_may_qualify(name, mention)));
        }
    }
}

/* In `SELECT qty AS n FROM part ORDER BY n`, qty decides. */
static void read_alias(sc_narrower *narrower, const sc_expression *name, unsigned how)
{
    if (narrower->top == NULL || name->qualifier.length > 0 || (how & COPIES)) {
        return;
    }
    const sc_expression *output = narrower->tree->block->outputs;
    for (; output != NULL && sc_narrower_spend(narrower, 1); output = output->next) {
        if (output->alias.length > 0 && sc_text_equal_folded(output->alias, name->text)) {
            narrower->top_aggregates |= (how & IN_AGGREGATE) != 0;
            if (output->kind == SC_EXPRESSION_COLUMN) {
                read_column(narrower, output, narrower->top, how);
            }
        }
    }
}

static void read_expression(sc_narrower *narrower, const sc_expression *node, const sc_scope *scope,
                            unsigned how)
{
    unsigned inner = how & ~COPIES;
    if (node->kind == SC_EXPRESSION_COLUMN || node->kind == SC_EXPRESSION_STAR) {
        read_column(narrower, node, scope, how);
        read_alias(narrower, node, how);
    } else if (node->kind == SC_EXPRESSION_SUBQUERY) {
        read_query(narrower, node->query, scope, inner);
    } else if (node->kind == SC_EXPRESSION_AGGREGATE) {
        narrower->top_aggregates |= scope == narrower->top;
        read_list(narrower, node->operands, scope, inner | IN_AGGREGATE);
    } else {
        read_list(narrower, node->operands, scope,
                  inner | (node->kind == SC_EXPRESSION_MATCH ? IN_MATCH : 0));
    }
}

static void read_list(sc_narrower *narrower, const sc_expression *list, const sc_scope *scope, unsigned how)
{
    for (const sc_expression *node = list; node != NULL && !narrower->gave_up; node = node->next) {
        read_expression(narrower, node, scope, how);
    }
}

/* `EXISTS (SELECT * FROM part)` reads no column. With DISTINCT and an OFFSET, or `GROUP BY 2`, it does. */
static bool ignores_its_outputs(const sc_block *block)
{
    return block->only_exists && block->outputs->kind == SC_EXPRESSION_STAR && block->outputs->next == NULL &&
           !block->is_distinct && block->group_by == NULL && block->having == NULL;
}

static void read_block(sc_narrower *narrower, const sc_scope *scope, unsigned how)
{
    const sc_block *block = scope->block;
    sc_find_ties(narrower, scope);
    for (const sc_from_item *item = block->from; item != NULL; item = item->next) {
        if (item->query != NULL && item->query->next == NULL) {
            sc_scope *derived = sc_scope_open(narrower, item->query, scope->outer);
            derived->reader = scope;
            read_block(narrower, derived, how);
        } else {
            read_query(narrower, item->query, scope->outer, how);
        }
    }
    const sc_expression *output = ignores_its_outputs(block) ? NULL : block->outputs;
    for (; output != NULL && !narrower->gave_up; output = output->next) {
        if (scope->reader == NULL || !sc_is_unused(narrower, scope->reader->block, block, output)) {
            read_expression(narrower, output, scope, scope == narrower->top ? COPIES : how);
        }
    }
    read_list(narrower, block->where, scope, how);
    read_list(narrower, block->group_by, scope, how);
    read_list(narrower, block->having, scope, how);
    read_list(narrower, sc_ignores_order(scope) ? NULL : block->order_by, scope, how);
    for (const sc_join *join = block->joins; join != NULL; join = join->next) {
        if (sc_join_is_idle(narrower, scope, join)) {
            continue;
        }
        bool only_adds = scope == narrower->top && sc_join_only_adds_columns(narrower, join);
        read_list(narrower, join->on, scope, only_adds ? ADDS_COLUMNS : how);
        read_list(narrower, join->using, scope, how);
    }
}

static void read_query(sc_narrower *narrower, const sc_block *query, const sc_scope *outer, unsigned how)
{
    for (const sc_block *block = query; block != NULL && !narrower->gave_up; block = block->next) {
        read_block(narrower, sc_scope_open(narrower, block, outer), how);
    }
}

void sc_narrow_select(sc_narrower *narrower)
{
    const sc_block *block = narrower->tree->block;
    if (block->next != NULL || block->is_parenthesized) {
        read_query(narrower, block, NULL, 0);
        return;
    }
    const sc_scope *scope = sc_scope_open(narrower, block, NULL);
    if (!block->is_distinct && !narrower->tree->has_window) {
        narrower->top = scope;
    }
    read_block(narrower, scope, 0);
    sc_result_plan *plan = &narrower->narrowing->result;
    plan->is_offset_known = block->offset == NULL || sc_count_of(narrower, block->offset, &plan->offset);
    plan->access = sc_find_access(narrower, scope);
    if (narrower->top == NULL) {
        return;
    }
    sc_find_bounds(narrower);
    sc_plan_result(narrower, block);
    sc_find_correlations(narrower, block);
}
