#include "lib/analysis/narrower.h"

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"

enum {
    LONGEST_LITERAL = 1024, /* no longer one has a hash */
    MOST_PARAMETER_VALUES = SC_PARSE_MOST_TOKENS,
};

typedef struct {
    sc_narrower *narrower;
    sc_value *values; /* of all parameters, one after another */
    size_t count, capacity;
} parameter_list;

static void take_parameter(void *context, size_t position, sc_text name, sc_value value)
{
    parameter_list *list = context;
    sc_narrower *narrower = list->narrower;
    narrower->gave_up |=
        position >= narrower->tree->placeholder_count || list->count == MOST_PARAMETER_VALUES;
    if (narrower->gave_up) {
        return;
    }
    list->values = sc_grow(list->values, &list->capacity, list->count + 1, sizeof(sc_value));
    list->values[list->count++] = value;
    if (narrower->parameters[position].count++ == 0 && name.length > 0) {
        sc_map_put(&narrower->named_parameters, name, &narrower->parameters[position]);
    }
}

void sc_read_parameters(sc_narrower *narrower)
{
    const sc_narrow_input *input = narrower->input;
    size_t count = narrower->tree->placeholder_count;
    if (count == 0 || input->codec == NULL || input->codec->read_parameters == NULL) {
        return;
    }
    parameter_list list = {.narrower = narrower};
    narrower->parameters = sc_arena_allocate(narrower->arena, count * sizeof(sc_values));
    if (input->codec->read_parameters(input->parameters, count, take_parameter, &list) && list.count > 0) {
        size_t size = list.count * sizeof(sc_value);
        const sc_value *values = memcpy(sc_arena_allocate(narrower->arena, size), list.values, size);
        for (size_t i = 0; i < count; values += narrower->parameters[i++].count) {
            narrower->parameters[i].values = values;
        }
    } else {
        narrower->parameters = NULL;
    }
    free(list.values);
}

static sc_values parameter_of(const sc_narrower *narrower, const sc_expression *placeholder)
{
    if (narrower->parameters == NULL) {
        return (sc_values){0};
    }
    sc_text name = {placeholder->text.data + 1, placeholder->text.length - 1};
    const sc_values *found = name.length > 0 ? sc_map_get(&narrower->named_parameters, name)
                                             : &narrower->parameters[placeholder->position];
    return found != NULL ? *found : (sc_values){0};
}

/* While the dialect is unknown the backslashes stay in, which keeps the string from getting a hash. */
static sc_value string_of(sc_narrower *narrower, sc_text literal)
{
    const sc_dialect *dialect = narrower->input->dialect;
    if (literal.length > LONGEST_LITERAL ||
        (dialect->charset > SC_CHARSET_OTHER && !sc_text_is_ascii(literal))) {
        return (sc_value){.kind = SC_VALUE_UNKNOWN};
    }
    bool escapes = dialect->version != 0 && !dialect->no_backslash_escapes;
    char *bytes = sc_arena_allocate(narrower->arena, literal.length);
    return sc_value_of_string(sc_string_unquote(literal, escapes, bytes));
}

/* An odd number of digits is read as if after a 0. */
static sc_value bytes_of_digits(sc_narrower *narrower, sc_text digits)
{
    size_t length = (digits.length + 1) / 2;
    if (digits.length > LONGEST_LITERAL) {
        return (sc_value){.kind = SC_VALUE_UNKNOWN};
    }
    char *bytes = sc_arena_allocate(narrower->arena, length + 1);
    for (size_t i = 0, place = digits.length % 2; i < digits.length; i++, place++) {
        char digit = sc_fold(digits.data[i]);
        if ((digit < '0' || digit > '9') && (digit < 'a' || digit > 'f')) {
            return (sc_value){.kind = SC_VALUE_UNKNOWN};
        }
        bytes[place / 2] = (char)(bytes[place / 2] << 4 | (digit <= '9' ? digit - '0' : digit - 'a' + 10));
    }
    return (sc_value){.kind = SC_VALUE_BYTES, .string = {bytes, length}};
}

/* UNHEX() and _binary. */
static sc_value bytes_of_operand(sc_narrower *narrower, const sc_expression *expression)
{
    sc_value operand = sc_value_of(narrower, expression->operands);
    if (expression->kind == SC_EXPRESSION_BINARY) {
        operand.kind = operand.kind == SC_VALUE_STRING ? SC_VALUE_BYTES : operand.kind;
        return operand;
    }
    return operand.kind == SC_VALUE_STRING ? bytes_of_digits(narrower, operand.string)
                                           : (sc_value){.kind = SC_VALUE_UNKNOWN};
}

sc_values sc_values_of(sc_narrower *narrower, const sc_expression *expression)
{
    sc_value value = {.kind = SC_VALUE_NULL};
    switch (expression->kind) {
    case SC_EXPRESSION_PLACEHOLDER:
        return parameter_of(narrower, expression);
    case SC_EXPRESSION_NUMBER:
        value = sc_value_of_digits(expression->text);
        value.negative = expression->is_negative && value.magnitude > 0;
        break;
    case SC_EXPRESSION_STRING:
        value = string_of(narrower, expression->text);
        break;
    case SC_EXPRESSION_HEX:
        value = bytes_of_digits(narrower, expression->text);
        value.is_verbatim = true;
        break;
    case SC_EXPRESSION_UNHEX:
    case SC_EXPRESSION_BINARY:
        value = bytes_of_operand(narrower, expression);
        break;
    case SC_EXPRESSION_NULL:
        break;
    default:
        return (sc_values){0};
    }
    return (sc_values){memcpy(sc_arena_allocate(narrower->arena, sizeof(value)), &value, sizeof(value)), 1};
}

sc_value sc_value_of(sc_narrower *narrower, const sc_expression *expression)
{
    sc_values given = sc_values_of(narrower, expression);
    return given.count == 1 ? given.values[0] : (sc_value){.kind = SC_VALUE_UNKNOWN};
}

bool sc_count_of(sc_narrower *narrower, const sc_expression *expression, uint64_t *count)
{
    sc_value value = sc_value_as_integer(sc_value_of(narrower, expression));
    bool known = value.kind == SC_VALUE_INTEGER && !value.negative;
    *count = known ? value.magnitude : 0;
    return known;
}

/* One character set, swe7, has letters in place of these. */
static bool is_same_in_all_charsets(sc_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr("@[\\]^`{|}~", text.data[i]) != NULL) {
            return false;
        }
    }
    return true;
}

bool sc_literal_hash(sc_narrower *narrower, const sc_domain *domain, sc_value value, bool finds_rows,
                     uint32_t *hash)
{
    const sc_dialect *dialect = narrower->input->dialect;
    if (!sc_value_hash(domain, value, hash)) {
        return false;
    }
    if (value.kind == SC_VALUE_NULL || value.is_verbatim || domain->kind == SC_DOMAIN_INTEGER ||
        (domain->kind != SC_DOMAIN_BYTES && is_same_in_all_charsets(value.string))) {
        return true;
    }
    narrower->narrowing->needs_dialect |= dialect->version == 0 && finds_rows;
    return dialect->version != 0 && !dialect->converts_strings;
}
