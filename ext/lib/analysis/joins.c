/* Bounds the rows of each table that can matter to a block. A result that shows them all is full. */
#include "lib/analysis/narrower.h"

enum {
    PASSES = 4, /* each carries bounds at least one join further */
};

static void add_tie(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                    const sc_expression *name, const sc_expression *other_name)
{
    size_t column, other_column;
    sc_mention *mention = sc_join_resolve(narrower, scope, join, name, &column);
    const sc_mention *other = sc_join_resolve(narrower, scope, join, other_name, &other_column);
    if (mention != NULL && other != NULL && mention != other && sc_join_restricts(scope, join, mention) &&
        sc_columns_compare_alike(&mention->table->columns[column], &other->table->columns[other_column])) {
        sc_tie tie = {column, other, other_column, mention->ties};
        mention->ties = memcpy(sc_arena_allocate(narrower->arena, sizeof(tie)), &tie, sizeof(tie));
    }
}

void sc_find_ties(sc_narrower *narrower, const sc_scope *scope)
{
    for (const sc_join *join = &scope->conditions; scope->count > 1 && join != NULL; join = join->next) {
        sc_join_visit_equalities(narrower, scope, join, add_tie);
    }
}

static sc_bound tighter(sc_bound one, sc_bound other)
{
    return one.rows == 0 || (other.rows > 0 && other.rows < one.rows) ? other : one;
}

/* An ENUM may have two members that are equal as text. */
static sc_bound bound_of_column(sc_narrower *narrower, const sc_mention *mention, size_t column,
                                bool for_each_row)
{
    sc_bound bound = {0};
    for (const sc_pin *pin = mention->pins; pin != NULL && sc_narrower_spend(narrower, 1); pin = pin->next) {
        if (pin->column == column && mention->table->columns[column].members.length == 0) {
            bound = (sc_bound){pin->is_single ? 1 : pin->count, mention, column};
        }
    }
    for (const sc_tie *tie = mention->ties; tie != NULL && sc_narrower_spend(narrower, 1); tie = tie->next) {
        if (tie->column == column) {
            bound = tighter(bound, for_each_row ? (sc_bound){.rows = 1} : tie->other->bound);
        }
    }
    return bound;
}

/* `WHERE p.id IN (1, 2)` allows two parts, and so two of the shelves that `s.id = p.shelf_id` finds. It
 * allows any number of the lines that `l.part_id = p.id` finds. Two lists in one key bound nothing here. With
 * `for_each_row`, the rows of the other mentions are taken as given. */
static sc_bound bound_of(sc_narrower *narrower, const sc_mention *mention, bool for_each_row)
{
    sc_bound best = {0};
    for (size_t i = 0; mention->table != NULL && i < mention->table->unique_key_count; i++) {
        const sc_unique_key *key = &mention->table->unique_keys[i];
        sc_bound bound = {.rows = !key->is_partial};
        for (size_t part = 0; part < key->column_count && bound.rows > 0; part++) {
            sc_bound next = bound_of_column(narrower, mention, key->columns[part], for_each_row);
            if (bound.rows == 1) {
                bound = next;
            } else if (next.rows != 1 && (next.listed != bound.listed || next.column != bound.column)) {
                bound.rows = 0;
            }
        }
        best = tighter(best, bound);
    }
    return best;
}

/* A subquery there could fail the statement. */
static bool only_equates_columns(const sc_expression *condition)
{
    bool does = condition->kind == SC_EXPRESSION_AND || condition->kind == SC_EXPRESSION_EQUAL;
    for (const sc_expression *operand = condition->operands; operand != NULL && does;
         operand = operand->next) {
        does = condition->kind == SC_EXPRESSION_AND ? only_equates_columns(operand)
                                                    : operand->kind == SC_EXPRESSION_COLUMN;
    }
    return does;
}

/* `SELECT p.id FROM part p LEFT JOIN shelf s ON s.id = p.shelf_id` is the same without the join. With
 * `LEFT JOIN line l ON l.part_id = p.id`, which may repeat a part, that takes a DISTINCT. */
bool sc_join_is_idle(sc_narrower *narrower, const sc_scope *scope, const sc_join *join)
{
    sc_mention *added = &scope->mentions[join->middle];
    if (join->kind != SC_JOIN_LEFT || join->middle + 1 != join->end || added->table == NULL ||
        added->columns != 0 || join->on == NULL || !only_equates_columns(join->on)) {
        return false;
    }
    added->is_idle = sc_ignores_repeats(scope) || bound_of(narrower, added, true).rows == 1;
    return added->is_idle;
}

/* `part p LEFT JOIN shelf s ON s.id = p.shelf_id` gives one row for each part, whatever the shelves. It does
 * not with `WHERE s.id IS NULL` or `ORDER BY s.label`, nor by a column of s that is not unique. */
bool sc_join_only_adds_columns(sc_narrower *narrower, const sc_join *join)
{
    sc_mention *added = &narrower->top->mentions[join->middle];
    if (join->kind != SC_JOIN_LEFT || join->middle + 1 != join->end || added->picks_rows) {
        return false;
    }
    added->only_adds_columns = bound_of(narrower, added, true).rows == 1;
    return added->only_adds_columns;
}

void sc_find_bounds(sc_narrower *narrower)
{
    const sc_scope *scope = narrower->top;
    for (size_t pass = 0; pass < PASSES && pass < scope->count; pass++) {
        for (sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
            if (mention->bound.rows == 0) {
                mention->bound = bound_of(narrower, mention, false);
            }
        }
    }
}
