/* What a block's use of a nested query leaves out: columns of a derived table that nothing names, its order
 * and repeats, and the rows of a subquery that belong to no row of the result. */
#include "lib/analysis/narrower.h"

/* For an output that something else may refer to. */
typedef struct {
    sc_narrower *narrower;
    const sc_expression *output;
    bool counts_stars;
} search;

static bool is_named_in_query(const search *sought, const sc_block *query);

static bool is_named_in(const search *sought, const sc_expression *list)
{
    const sc_expression *output = sought->output;
    sc_text name = output->alias.length > 0 ? output->alias : output->text;
    for (const sc_expression *node = list; node != NULL; node = node->next) {
        bool names_it = node->kind == SC_EXPRESSION_STAR
                            ? sought->counts_stars
                            : node->kind == SC_EXPRESSION_COLUMN && sc_text_equal_folded(node->text, name);
        if (!sc_narrower_spend(sought->narrower, 1) ||
            (node != output &&
             (names_it || is_named_in(sought, node->operands) || is_named_in_query(sought, node->query)))) {
            return true;
        }
    }
    return false;
}

static bool is_named_in_block(const search *sought, const sc_block *block)
{
    bool is_named = is_named_in(sought, block->outputs) || is_named_in(sought, block->where) ||
                    is_named_in(sought, block->group_by) || is_named_in(sought, block->having) ||
                    is_named_in(sought, block->order_by);
    for (const sc_join *join = block->joins; join != NULL && !is_named; join = join->next) {
        is_named = is_named_in(sought, join->on) || is_named_in(sought, join->using);
    }
    for (const sc_from_item *item = block->from; item != NULL && !is_named; item = item->next) {
        is_named = is_named_in_query(sought, item->query);
    }
    return is_named;
}

static bool is_named_in_query(const search *sought, const sc_block *query)
{
    while (query != NULL && !is_named_in_block(sought, query)) {
        query = query->next;
    }
    return query != NULL;
}

static bool is_one_block(const sc_block *query)
{
    return query->next == NULL && !query->is_parenthesized;
}

/* Only their names can make its outputs decide which rows it has. */
static bool only_lists_outputs(const sc_block *block)
{
    return is_one_block(block) && !block->is_distinct && block->group_by == NULL &&
           !sc_may_order_by_position(block);
}

/* `SELECT COUNT(*) FROM (SELECT id, qty FROM part) d` reads no column. With DISTINCT inside, it does. */
bool sc_is_unused(sc_narrower *narrower, const sc_block *around, const sc_block *derived,
                  const sc_expression *output)
{
    return output->kind == SC_EXPRESSION_COLUMN && only_lists_outputs(derived) &&
           !is_named_in_block(&(search){narrower, output, .counts_stars = true}, around);
}

static bool are_columns(const sc_expression *list)
{
    while (list != NULL && (list->kind == SC_EXPRESSION_COLUMN || list->kind == SC_EXPRESSION_STAR)) {
        list = list->next;
    }
    return list == NULL;
}

/* So it has no aggregate and no window. */
static bool only_copies_columns(const sc_block *block)
{
    return !block->is_parenthesized && are_columns(block->outputs) && are_columns(block->order_by) &&
           block->group_by == NULL && block->having == NULL;
}

static bool drops_repeats(const sc_scope *scope)
{
    return scope != NULL && scope->block->is_distinct && only_copies_columns(scope->block);
}

/* With a LIMIT, a repeated row would push another out. */
static bool only_feeds_distinct(const sc_scope *scope)
{
    return only_copies_columns(scope->block) && scope->block->limit == NULL && scope->block->offset == NULL &&
           drops_repeats(scope->reader);
}

bool sc_ignores_repeats(const sc_scope *scope)
{
    return drops_repeats(scope) || only_feeds_distinct(scope);
}

static bool only_sums_up(const sc_scope *scope)
{
    const sc_block *block = scope != NULL ? scope->block : NULL;
    return block != NULL && block->outputs->needs_rows && block->outputs->next == NULL &&
           block->group_by == NULL && block->having == NULL;
}

/* A server may keep the order of a derived table, and applications count on that. But not in
 * `SELECT DISTINCT a FROM (SELECT a FROM t ORDER BY b) d`, if that is then sorted anew or only counted. */
bool sc_ignores_order(const sc_scope *scope)
{
    if (!only_feeds_distinct(scope)) {
        return false;
    }
    const sc_block *reader = scope->reader->block;
    return reader->order_by != NULL ||
           (reader->limit == NULL && reader->offset == NULL && only_sums_up(scope->reader->reader));
}

static bool is_pinned(const sc_mention *mention, size_t column)
{
    const sc_pin *pin = mention->pins;
    while (pin != NULL && pin->column != column) {
        pin = pin->next;
    }
    return pin != NULL;
}

static void correlate(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                      const sc_expression *inner_name, const sc_expression *outer_name)
{
    size_t column, outer_column;
    sc_mention *inner = sc_join_resolve(narrower, scope, join, inner_name, &column);
    const sc_mention *outer = sc_scope_resolve_outside(narrower, scope, outer_name, &outer_column);
    if (inner != NULL && outer != NULL && outer->is_traceable && !inner->is_searched &&
        inner->outer_key == NULL && !is_pinned(inner, column) &&
        sc_columns_compare_alike(&inner->table->columns[column], &outer->table->columns[outer_column])) {
        inner->outer_key = sc_shown_key_of(outer, outer_column);
        inner->correlated_column = column;
    }
}

/* The server may run it for a row that it then leaves out, and a second row would fail the statement. */
static const sc_block *subquery_of_one_row(sc_narrower *narrower, const sc_expression *output)
{
    const sc_block *block = sc_is_exists(output) ? output->operands->query : output->query;
    uint64_t limit = 0;
    if (block == NULL || !is_one_block(block)) {
        return NULL;
    }
    bool is_limited = block->limit != NULL && sc_count_of(narrower, block->limit, &limit) && limit == 1;
    return block->only_exists || is_limited || (block->outputs->needs_rows && block->group_by == NULL) ? block
                                                                                                       : NULL;
}

/* In `SELECT s.*, (SELECT COUNT(*) FROM part p WHERE p.shelf_id = s.id) AS n FROM shelf s LIMIT 5`, only the
 * parts of those five shelves matter. With `ORDER BY n` they all do. An output with no alias has its own text
 * for a name. */
void sc_find_correlations(sc_narrower *narrower, const sc_block *block)
{
    bool has_no_references = block->having == NULL && block->order_by == NULL;
    for (const sc_expression *output = block->outputs; output != NULL; output = output->next) {
        const sc_block *subquery = subquery_of_one_row(narrower, output);
        const sc_scope *scope = subquery != NULL ? sc_scope_of(narrower, subquery) : NULL;
        if (scope != NULL && only_lists_outputs(block) &&
            (has_no_references || (output->alias.length > 0 &&
                                   !is_named_in_block(&(search){narrower, .output = output}, block)))) {
            sc_join_visit_equalities(narrower, scope, &scope->conditions, correlate);
        }
    }
}
