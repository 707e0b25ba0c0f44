/* Whether the server reads a row for a SELECT, and so opens a snapshot, whatever the tables hold.
 *
 * It must if some rows that the tables could hold would meet the conditions, since InnoDB never claims that a
 * range is empty without looking. `WHERE id = 1` is such a condition. `WHERE id = 1 AND id = 2`, `id = NULL`
 * and `tiny = 300` are not, and only the optimizer knows which of those it sees through. */
#include "lib/analysis/narrower.h"

static bool can_have_row(sc_narrower *narrower, const sc_scope *scope);

typedef enum {
    NOT_OF_CONSTANTS,
    ALWAYS_TRUE,
    NEVER_TRUE,
} constancy;

/* Query builders write `1 = 1` before a list of conditions, and `0 = 1` for an empty IN. */
static constancy constancy_of(sc_narrower *narrower, const sc_expression *condition)
{
    const sc_expression *first = condition->operands;
    if (condition->kind != SC_EXPRESSION_EQUAL || first->next->next != NULL) {
        return NOT_OF_CONSTANTS;
    }
    sc_value left = sc_value_of(narrower, first);
    sc_value right = sc_value_of(narrower, first->next);
    if (left.kind != SC_VALUE_INTEGER || right.kind != SC_VALUE_INTEGER) {
        return NOT_OF_CONSTANTS;
    }
    return left.magnitude == right.magnitude && left.negative == right.negative ? ALWAYS_TRUE : NEVER_TRUE;
}

static bool is_never_true(sc_narrower *narrower, const sc_expression *condition)
{
    bool is_never = constancy_of(narrower, condition) == NEVER_TRUE;
    const sc_expression *operand = condition->kind == SC_EXPRESSION_AND ? condition->operands : NULL;
    for (; operand != NULL && !is_never; operand = operand->next) {
        is_never = is_never_true(narrower, operand);
    }
    return is_never;
}

/* Columns that the conditions make equal. The first of them stands for all. */
typedef struct sc_peers {
    const sc_column *column;
    struct sc_peers *first; /* NULL in the first */
    bool is_limited;        /* they cannot hold just any value, so a second limit may contradict that */
} peers;

static peers *peers_of(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                       const sc_expression *name)
{
    size_t column;
    sc_mention *mention = sc_join_resolve(narrower, scope, join, name, &column);
    mention = mention != NULL ? mention : sc_scope_resolve_outside(narrower, scope, name, &column);
    if (mention == NULL) {
        return NULL;
    }
    if (mention->peers == NULL) {
        mention->peers = sc_arena_allocate(narrower->arena, mention->table->column_count * sizeof(peers));
    }
    peers *found = &mention->peers[column];
    found->column = &mention->table->columns[column];
    while (found->first != NULL && sc_narrower_spend(narrower, 1)) {
        found = found->first;
    }
    return found;
}

/* False if they have a limit already. */
static bool take_limit(peers *limited)
{
    bool was_free = limited != NULL && !limited->is_limited;
    if (was_free) {
        limited->is_limited = true;
    }
    return was_free;
}

/* `a = 300 AND b = a` can hold if both are INTs. If b is a TINYINT, that is a second limit. */
static bool join_peers(peers *one, peers *other)
{
    if (one == NULL || other == NULL || one == other ||
        !sc_columns_compare_alike(one->column, other->column)) {
        return false;
    }
    other->first = one;
    return (!other->is_limited || take_limit(one)) &&
           (sc_columns_hold_alike(one->column, other->column) || take_limit(one));
}

/* A hash ignores padding, which a comparison may not. An ENUM's hash does not prove a member. */
static bool can_hold(sc_narrower *narrower, const sc_column *column, sc_value value)
{
    sc_domain domain = sc_domain_of(column);
    sc_text string = value.string;
    uint32_t hash;
    if (value.kind == SC_VALUE_NULL || !sc_literal_hash(narrower, &domain, value, false, &hash)) {
        return false;
    }
    switch (domain.kind) {
    case SC_DOMAIN_TEXT:
        return string.length == 0 || string.data[string.length - 1] != ' ';
    case SC_DOMAIN_BYTES:
        return sc_text_equal(column->data_type, SC_TEXT("binary")) ? string.length == column->length
                                                                   : string.length <= column->length;
    default:
        return domain.kind != SC_DOMAIN_ENUM;
    }
}

/* Of an integer, one value is as easily avoided as met. */
static bool can_compare(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                        const sc_expression *comparison)
{
    const sc_expression *right = comparison->operands->next;
    peers *left = peers_of(narrower, scope, join, comparison->operands);
    bool equates = comparison->kind == SC_EXPRESSION_EQUAL;
    if (equates && right->kind == SC_EXPRESSION_COLUMN) {
        return join_peers(left, peers_of(narrower, scope, join, right));
    }
    sc_values given = sc_values_of(narrower, right);
    return take_limit(left) && given.count > 0 && can_hold(narrower, left->column, given.values[0]) &&
           (equates || sc_domain_of(left->column).kind == SC_DOMAIN_INTEGER);
}

static bool has_only_plain_tables(const sc_scope *scope)
{
    bool are_plain = scope->count > 0;
    for (const sc_mention *mention = scope->mentions; mention < scope->mentions + scope->count; mention++) {
        are_plain &= mention->table != NULL && mention->table->is_always_asked && mention->picked == NULL &&
                     !mention->is_searched;
    }
    return are_plain;
}

/* Only a row that was read can make `EXISTS (SELECT 1 FROM part ...)` true. `SELECT COUNT(*)` needs none. */
static bool can_be_false(sc_narrower *narrower, const sc_expression *condition)
{
    const sc_scope *scope =
        sc_is_exists(condition) ? sc_scope_of(narrower, condition->operands->query) : NULL;
    return scope != NULL && has_only_plain_tables(scope) && !narrower->tree->has_aggregate;
}

/* One branch of an OR is enough, and so is one value of an IN. */
static bool can_be_true(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                        const sc_expression *condition)
{
    const sc_expression *operand = condition->operands;
    switch (condition->kind) {
    case SC_EXPRESSION_AND:
        while (operand != NULL && can_be_true(narrower, scope, join, operand)) {
            operand = operand->next;
        }
        return operand == NULL;
    case SC_EXPRESSION_OR:
        return can_be_true(narrower, scope, join, operand);
    case SC_EXPRESSION_EQUAL:
        return constancy_of(narrower, condition) == ALWAYS_TRUE ||
               can_compare(narrower, scope, join, condition);
    case SC_EXPRESSION_UNEQUAL:
        return can_compare(narrower, scope, join, condition);
    case SC_EXPRESSION_NOT:
        return can_be_false(narrower, operand);
    default:
        return sc_is_exists(condition) && can_have_row(narrower, sc_scope_of(narrower, operand->query));
    }
}

static bool can_have_row(sc_narrower *narrower, const sc_scope *scope)
{
    const sc_block *block = scope != NULL ? scope->block : NULL;
    uint64_t limit = 1;
    if (block == NULL || !has_only_plain_tables(scope) || scope->has_using || block->having != NULL ||
        block->offset != NULL || (block->limit != NULL && !sc_count_of(narrower, block->limit, &limit)) ||
        limit == 0) {
        return false;
    }
    const sc_join *join = &scope->conditions;
    while (join != NULL && (join->on == NULL || can_be_true(narrower, scope, join, join->on))) {
        join = join->next;
    }
    return join == NULL;
}

/* A subquery, a view or a stored function may be run before the server looks at the WHERE. */
static bool is_turned_down_at_once(sc_narrower *narrower, const sc_scope *scope)
{
    const sc_expression *where = scope->block->where;
    return scope == narrower->scopes && !narrower->input->footprint->through_code &&
           has_only_plain_tables(scope) && where != NULL && is_never_true(narrower, where);
}

sc_access sc_find_access(sc_narrower *narrower, const sc_scope *scope)
{
    return is_turned_down_at_once(narrower, scope) ? SC_ACCESS_NEVER
           : can_have_row(narrower, scope)         ? SC_ACCESS_ALWAYS
                                                   : SC_ACCESS_UNSURE;
}
