/* Turns conditions into pins. Each pin comes from an equality, which NULL never satisfies. So it holds for
 * the optional side of an outer join too: the NULLs that stand in for a missing row fail just as the row did.
 */
#include "lib/analysis/narrower.h"

enum {
    PASSES = 3, /* each carries pins one join further */
};

typedef struct {
    sc_narrower *narrower;
    const sc_scope *scope;
    const sc_join *join;
} condition;

static sc_pin *pins_of(const condition *within, const sc_expression *expression);

static sc_pin *find_pin(sc_narrower *narrower, sc_pin *pins, const sc_mention *mention, size_t column)
{
    while (pins != NULL && (pins->mention != mention || pins->column != column)) {
        pins = sc_narrower_spend(narrower, 1) ? pins->next : NULL;
    }
    return pins;
}

static void add_hashes(sc_narrower *narrower, sc_pin *pin, const uint32_t *hashes, size_t count)
{
    if (count == 0 || !sc_narrower_spend(narrower, count)) {
        return;
    }
    if (pin->count + count > pin->capacity) {
        pin->capacity = 2 * pin->count + count;
        uint32_t *larger = sc_arena_allocate(narrower->arena, pin->capacity * sizeof(uint32_t));
        if (pin->count > 0) {
            memcpy(larger, pin->hashes, pin->count * sizeof(uint32_t));
        }
        pin->hashes = larger;
    }
    memcpy(pin->hashes + pin->count, hashes, count * sizeof(uint32_t));
    pin->count += count;
}

/* Both pins are true, so either will do. */
static void keep_narrower(sc_narrower *narrower, sc_pin **pins, sc_pin *pin)
{
    sc_pin *other = find_pin(narrower, *pins, pin->mention, pin->column);
    if (other == NULL) {
        pin->next = *pins;
        *pins = pin;
    } else if (pin->count > 0 && (other->count == 0 || pin->count < other->count)) {
        pin->next = other->next;
        *other = *pin;
    }
}

static sc_mention *resolve(const condition *within, const sc_expression *name, size_t *column)
{
    return sc_join_resolve(within->narrower, within->scope, within->join, name, column);
}

/* In `JOIN part p ON p.shelf_id = s.id WHERE s.id = 1`, only parts of shelf 1 matter. That is not so for
 * strings of two collations, or for a string and a number. */
static bool borrow_values(const condition *within, const sc_expression *name, sc_pin *pin)
{
    size_t column;
    sc_mention *mention = resolve(within, name, &column);
    mention =
        mention != NULL ? mention : sc_scope_resolve_outside(within->narrower, within->scope, name, &column);
    const sc_pin *lender =
        mention != NULL ? find_pin(within->narrower, mention->pins, mention, column) : NULL;
    if (lender == NULL || !sc_columns_compare_alike(&pin->mention->table->columns[pin->column],
                                                    &mention->table->columns[column])) {
        return false;
    }
    add_hashes(within->narrower, pin, lender->hashes, lender->count);
    return true;
}

/* Through an index, MySQL takes a word that an ENUM lacks for '', and so finds every row that was given any
 * such word. */
static bool finds_only_itself(sc_narrower *narrower, const sc_pin *pin, sc_value value)
{
    const sc_column *column = &pin->mention->table->columns[pin->column];
    return column->members.length == 0 || value.kind == SC_VALUE_NULL ||
           (sc_narrower_spend(narrower, column->members.length) &&
            sc_column_has_member(column, value.string));
}

/* One string among integers may have them all compared as doubles. */
static bool add_literals(sc_narrower *narrower, const sc_expression *first, const sc_expression *end,
                         const sc_domain *domain, sc_pin *pin)
{
    bool has_string = false;
    bool has_large = false;
    for (const sc_expression *operand = first; operand != end; operand = operand->next) {
        sc_values given = sc_values_of(narrower, operand);
        size_t done = 0;
        for (uint32_t hash;
             done < given.count && sc_literal_hash(narrower, domain, given.values[done], true, &hash) &&
             finds_only_itself(narrower, pin, given.values[done]);
             done++) {
            add_hashes(narrower, pin, &hash, 1);
            has_string |= given.values[done].kind == SC_VALUE_STRING;
            has_large |= given.values[done].magnitude >= SC_FIRST_INEXACT_DOUBLE;
        }
        if (done == 0 || done < given.count || narrower->gave_up) {
            return false;
        }
    }
    return !has_string || !has_large;
}

/* `sku = 'é'` has no hash, but is still one value to a unique key. `sku = 7` is many: '7', '07'. */
static bool is_one_string(const condition *within, const sc_expression *operand, const sc_domain *domain)
{
    return sc_value_of(within->narrower, operand).kind == SC_VALUE_STRING &&
           (domain->kind == SC_DOMAIN_TEXT || domain->kind == SC_DOMAIN_BYTES);
}

/* Pins `name` to the operands from `first` up to `end`. */
static sc_pin *pin_to(const condition *within, const sc_expression *name, const sc_expression *first,
                      const sc_expression *end)
{
    sc_pin pin = {0};
    pin.mention = resolve(within, name, &pin.column);
    if (pin.mention == NULL) {
        return NULL;
    }
    sc_domain domain = sc_domain_of(&pin.mention->table->columns[pin.column]);
    bool is_alone = first->next == end;
    bool hashed = is_alone && first->kind == SC_EXPRESSION_COLUMN
                      ? borrow_values(within, first, &pin)
                      : add_literals(within->narrower, first, end, &domain, &pin);
    if (!hashed && (!is_alone || !is_one_string(within, first, &domain))) {
        return NULL;
    }
    pin.is_single = pin.count <= 1;
    if (pin.is_single && domain.kind == SC_DOMAIN_INTEGER) {
        pin.integer = sc_value_as_integer(sc_value_of(within->narrower, first));
    }
    return memcpy(sc_arena_allocate(within->narrower->arena, sizeof(pin)), &pin, sizeof(pin));
}

static sc_pin *pins_of_equality(const condition *within, const sc_expression *left)
{
    const sc_expression *right = left->next;
    sc_pin *pins = pin_to(within, left, right, NULL);
    sc_pin *mirrored = right->next == NULL ? pin_to(within, right, left, right) : NULL;
    if (mirrored != NULL) {
        keep_narrower(within->narrower, &pins, mirrored);
    }
    return pins;
}

static sc_pin *pins_of_all(const condition *within, const sc_expression *operands)
{
    sc_pin *pins = NULL;
    for (const sc_expression *operand = operands; operand != NULL; operand = operand->next) {
        for (sc_pin *pin = pins_of(within, operand), *next; pin != NULL; pin = next) {
            next = pin->next;
            keep_narrower(within->narrower, &pins, pin);
        }
    }
    return pins;
}

/* `id = 1 OR id = 2` pins id. `id = 1 OR qty = 9` pins nothing. */
static sc_pin *pins_of_any(const condition *within, const sc_expression *operands)
{
    sc_pin *pins = pins_of(within, operands);
    for (const sc_expression *operand = operands->next; operand != NULL && pins != NULL;
         operand = operand->next) {
        sc_pin *branch = pins_of(within, operand);
        for (sc_pin **link = &pins; *link != NULL;) {
            sc_pin *pin = *link;
            const sc_pin *other = find_pin(within->narrower, branch, pin->mention, pin->column);
            if (other == NULL || other->count == 0 || pin->count == 0) {
                *link = pin->next;
                continue;
            }
            add_hashes(within->narrower, pin, other->hashes, other->count);
            pin->is_single = false;
            link = &pin->next;
        }
    }
    return pins;
}

static sc_pin *pins_of(const condition *within, const sc_expression *expression)
{
    switch (expression != NULL && !within->narrower->gave_up ? expression->kind : SC_EXPRESSION_OTHER) {
    case SC_EXPRESSION_EQUAL:
        return pins_of_equality(within, expression->operands);
    case SC_EXPRESSION_AND:
        return pins_of_all(within, expression->operands);
    case SC_EXPRESSION_OR:
        return pins_of_any(within, expression->operands);
    default:
        return NULL;
    }
}

/* `shelf s LEFT JOIN part p ON s.id = 1 AND p.qty = 5` pins p, and not s, all of whose rows are kept. */
bool sc_join_restricts(const sc_scope *scope, const sc_join *join, const sc_mention *mention)
{
    return join->kind != (mention < scope->mentions + join->middle ? SC_JOIN_LEFT : SC_JOIN_RIGHT);
}

static void apply(sc_narrower *narrower, const sc_scope *scope, const sc_join *join)
{
    condition within = {narrower, scope, join};
    for (sc_pin *pin = pins_of(&within, join->on), *next; pin != NULL; pin = next) {
        next = pin->next;
        if (sc_join_restricts(scope, join, pin->mention)) {
            keep_narrower(narrower, &pin->mention->pins, pin);
        }
    }
}

void sc_scope_pin(sc_narrower *narrower, const sc_scope *scope)
{
    for (size_t pass = 0; pass < PASSES && pass < scope->count; pass++) {
        for (const sc_join *join = &scope->conditions; join != NULL; join = join->next) {
            apply(narrower, scope, join);
        }
    }
}

/* `s.id = p.shelf_id AND p.qty > 0` requires an equality, and `s.id = p.shelf_id OR p.qty > 0` does not. */
static void visit_equalities(const condition *within, const sc_expression *expression,
                             sc_equality_visitor visit)
{
    const sc_expression *first = expression->operands;
    if (expression->kind == SC_EXPRESSION_AND) {
        for (const sc_expression *operand = first; operand != NULL; operand = operand->next) {
            visit_equalities(within, operand, visit);
        }
    } else if (expression->kind == SC_EXPRESSION_EQUAL && first->next->next == NULL) {
        visit(within->narrower, within->scope, within->join, first, first->next);
        visit(within->narrower, within->scope, within->join, first->next, first);
    }
}

void sc_join_visit_equalities(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                              sc_equality_visitor visit)
{
    if (join->on != NULL) {
        visit_equalities(&(condition){narrower, scope, join}, join->on, visit);
    }
}
