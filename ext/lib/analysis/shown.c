/* Reads from a result which rows of a table it shows. */
#include "lib/analysis/narrower.h"

#include "lib/base/memory.h"

enum {
    MOST_SHOWN_ROWS = 2500, /* their hashes fit in the uses */
    MOST_SHOWN_KEYS = 8,
};

typedef struct {
    const sc_shown_key *key;
    uint32_t *hashes;
    size_t count, capacity;
    bool is_unknown; /* one of its values might be any */
} shown_column;

typedef struct {
    const sc_result_plan *plan;
    shown_column columns[MOST_SHOWN_KEYS];
    size_t column_count;
    size_t rows;
} shown_rows;

/* A question mark may stand for a character that the connection's set lacks. */
static bool may_be_garbled(const sc_result_plan *plan, sc_text text)
{
    return plan->may_garble_text || (text.length > 0 && memchr(text.data, '?', text.length) != NULL);
}

static void take_value(const sc_result_plan *plan, shown_column *column, sc_value value)
{
    const sc_domain *domain = &column->key->domain;
    if (value.kind == SC_VALUE_NULL && !domain->has_null) {
        return; /* an outer join found no row */
    }
    value = domain->kind == SC_DOMAIN_INTEGER ? sc_value_as_integer(value) : value;
    bool is_text = value.kind == SC_VALUE_STRING && domain->kind == SC_DOMAIN_TEXT;
    column->hashes = sc_grow(column->hashes, &column->capacity, column->count + 1, sizeof(uint32_t));
    column->is_unknown = (is_text && may_be_garbled(plan, value.string)) ||
                         !sc_value_hash(domain, value, &column->hashes[column->count++]);
}

static bool take_cell(void *context, size_t output, size_t width, sc_value value)
{
    shown_rows *found = context;
    found->rows += output == 0;
    for (shown_column *column = found->columns; column < found->columns + found->column_count; column++) {
        column->is_unknown |= column->key->output >= width;
        if (column->key->output == output && !column->is_unknown) {
            take_value(found->plan, column, value);
        }
    }
    return found->rows <= MOST_SHOWN_ROWS && (found->plan->width == 0 || found->plan->width == width);
}

/* A row that is not shown either fails the conditions or lies outside the LIMIT. If it goes, the rows after
 * an offset move up, a count of found rows falls, and an outer join may put NULLs in its place. */
static unsigned traits_of(const sc_result_plan *plan, const sc_mention *mention, size_t rows)
{
    bool counts_unshown = plan->counts_found_rows && rows >= plan->limit;
    bool ignores_losses = !plan->may_skip_rows && !counts_unshown && !mention->is_optional;
    bool is_full = rows > 0 && mention->has_fixed_key && !mention->is_optional;
    return (rows == 0 ? SC_USE_SHOWS_NO_ROW : 0) | (ignores_losses ? SC_USE_IGNORES_LOSSES : 0) |
           (is_full ? SC_USE_IS_FULL : 0);
}

void sc_add_shown(const sc_narrowing *narrowing, const sc_mention *mention, sc_text result, sc_region *use)
{
    shown_rows found = {.plan = &narrowing->result};
    for (const sc_shown_key *key = mention->shown_keys; key != NULL && found.column_count < MOST_SHOWN_KEYS;
         key = key->next) {
        found.columns[found.column_count++].key = key;
    }
    bool is_read = narrowing->codec->read_result(result, take_cell, &found);
    use->traits = is_read ? traits_of(found.plan, mention, found.rows) : 0;
    for (shown_column *column = found.columns; column < found.columns + found.column_count; column++) {
        for (size_t i = 0; is_read && !column->is_unknown && i < column->count; i++) {
            sc_region_pin(use, SC_PIN_SHOWN, column->key->column, column->hashes[i]);
        }
        free(column->hashes);
    }
}

static bool take_first_cell(void *context, size_t output, size_t width, sc_value value)
{
    (void)output;
    (void)width;
    sc_value number = sc_value_as_integer(value);
    bool is_zero = number.kind == SC_VALUE_INTEGER && number.magnitude == 0;
    *(bool *)context = value.kind != SC_VALUE_NULL && !is_zero;
    return false;
}

bool sc_narrowing_row_proves_reading(const sc_narrowing *narrowing, sc_text result)
{
    if (narrowing == NULL) {
        return false;
    }
    bool proves = narrowing->result.needs_transactional_row;
    if (!proves && narrowing->result.sums_transactional_rows && result.data != NULL &&
        narrowing->codec != NULL) {
        narrowing->codec->read_result(result, take_first_cell, &proves);
    }
    return proves;
}
