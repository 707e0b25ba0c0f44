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
    const sc_mention *mention;
    shown_column columns[MOST_SHOWN_KEYS];
    size_t column_count;
    shown_column listed; /* of the mention's bound, if it has to be counted and is shown */
    size_t rows;
    bool has_own, lacks_tied; /* in the row at hand */
    bool is_missing;          /* from some row of the result */
    bool is_awaited;          /* and a new row might fill that gap */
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
    bool is_text = value.kind == SC_VALUE_STRING && sc_domain_holds_text(domain->kind);
    column->hashes = sc_grow(column->hashes, &column->capacity, column->count + 1, sizeof(uint32_t));
    column->is_unknown = (is_text && may_be_garbled(plan, value.string)) ||
                         !sc_value_hash(domain, value, &column->hashes[column->count++]);
}

static void offer(const sc_result_plan *plan, shown_column *column, size_t output, size_t width,
                  sc_value value)
{
    column->is_unknown |= column->key->output >= width;
    if (column->key->output == output && !column->is_unknown) {
        take_value(plan, column, value);
    }
}

static void watch_for_gaps(shown_rows *found, size_t output, size_t width, sc_value value)
{
    found->has_own |= output == found->mention->own_output && value.kind != SC_VALUE_NULL;
    found->lacks_tied |= output == found->mention->tied_output && value.kind == SC_VALUE_NULL;
    if (output + 1 == width) {
        found->is_missing |= !found->has_own;
        found->is_awaited |= !found->has_own && !found->lacks_tied;
        found->has_own = found->lacks_tied = false;
    }
}

static bool take_cell(void *context, size_t output, size_t width, sc_value value)
{
    shown_rows *found = context;
    found->rows += output == 0;
    for (shown_column *column = found->columns; column < found->columns + found->column_count; column++) {
        offer(found->plan, column, output, width, value);
    }
    if (found->listed.key != NULL) {
        offer(found->plan, &found->listed, output, width, value);
    }
    if (found->mention->is_optional) {
        watch_for_gaps(found, output, width, value);
    }
    return found->rows <= MOST_SHOWN_ROWS && (found->plan->width == 0 || found->plan->width == width);
}

static int compare_hashes(const void *left, const void *right)
{
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

static size_t count_different(shown_column *column)
{
    if (column->is_unknown || column->count == 0) {
        return 0;
    }
    qsort(column->hashes, column->count, sizeof(uint32_t), compare_hashes);
    size_t count = 1;
    for (size_t i = 1; i < column->count; i++) {
        count += column->hashes[i] != column->hashes[i - 1];
    }
    return count;
}

/* Only in a join can a row of the list stand twice. */
static bool counts_listed(const sc_result_plan *plan, const sc_mention *mention)
{
    return mention->bound.rows > 1 && !plan->has_one_mention;
}

/* `WHERE id IN (1, 2)` is full with two rows, and not with one, which a join may give twice. A LEFT JOIN that
 * only adds columns is full unless it found nothing for some value. */
static bool is_full(shown_rows *found)
{
    const sc_mention *mention = found->mention;
    size_t reached = counts_listed(found->plan, mention) ? count_different(&found->listed) : found->rows;
    return (mention->only_adds_columns && !found->is_awaited) ||
           (mention->bound.rows > 0 && reached >= mention->bound.rows && !found->is_missing);
}

/* A row that is not shown either fails the conditions or lies outside the LIMIT. If it goes, the rows after
 * an offset move up, a count of found rows falls, and an outer join may put NULLs in its place. */
static unsigned traits_of(shown_rows *found)
{
    const sc_result_plan *plan = found->plan;
    if (is_full(found)) {
        return (found->rows == 0 ? SC_USE_SHOWS_NO_ROW : 0) | SC_USE_IGNORES_LOSSES | SC_USE_IS_FULL;
    }
    bool counts_unshown = plan->counts_found_rows && found->rows >= plan->limit;
    bool ignores_losses = found->mention->only_adds_columns ||
                          (!plan->may_skip_rows && !counts_unshown && !found->mention->is_optional);
    return (found->rows == 0 ? SC_USE_SHOWS_NO_ROW : 0) | (ignores_losses ? SC_USE_IGNORES_LOSSES : 0);
}

const sc_shown_key *sc_shown_key_of(const sc_mention *mention, size_t column)
{
    const sc_shown_key *key = mention->shown_keys;
    while (key != NULL && key->column != column) {
        key = key->next;
    }
    return key;
}

/* And frees its values. */
static void pin_values(shown_column *values, bool is_read, unsigned side, size_t column, sc_region *use)
{
    for (size_t i = 0; is_read && !values->is_unknown && i < values->count; i++) {
        sc_region_pin(use, side, column, values->hashes[i]);
    }
    free(values->hashes);
}

bool sc_add_correlated(const sc_narrowing *narrowing, const sc_mention *mention, sc_text result,
                       sc_region *use)
{
    shown_rows found = {.plan = &narrowing->result, .mention = mention, .listed.key = mention->outer_key};
    bool is_read = narrowing->codec->read_result(result, take_cell, &found);
    pin_values(&found.listed, is_read, SC_PIN_WANTED, mention->correlated_column, use);
    return !is_read || found.rows > 0;
}

void sc_add_shown(const sc_narrowing *narrowing, const sc_mention *mention, sc_text result, sc_region *use)
{
    shown_rows found = {.plan = &narrowing->result, .mention = mention};
    for (const sc_shown_key *key = mention->shown_keys; key != NULL && found.column_count < MOST_SHOWN_KEYS;
         key = key->next) {
        found.columns[found.column_count++].key = key;
    }
    found.listed.key = counts_listed(found.plan, mention)
                           ? sc_shown_key_of(mention->bound.listed, mention->bound.column)
                           : NULL;
    bool is_read = narrowing->codec->read_result(result, take_cell, &found);
    use->traits = is_read ? traits_of(&found) : 0;
    for (shown_column *column = found.columns; column < found.columns + found.column_count; column++) {
        pin_values(column, is_read, SC_PIN_SHOWN, column->key->column, use);
    }
    free(found.listed.hashes);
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
