/* Literals, columns, calls and whatever else stands between operators. */
#include "lib/sql/parser.h"

static sc_expression *parse_call(sc_parser *parser, const sc_parser_token *name, bool qualified);

static const sc_word *word_of(const sc_parser_token *token)
{
    uint64_t hash;
    return sc_word_find(token->kind == SC_TOKEN_WORD ? token->text : SC_TEXT("?"), &hash);
}

static sc_expression *parse_column_or_call(sc_parser *parser)
{
    const sc_parser_token *name = parser->token;
    sc_expression *column = sc_parse_column(parser);
    if (sc_token_is(parser->token, "(")) {
        return parse_call(parser, name, column->qualifier.length > 0);
    }
    /* A column named current_date has to be quoted. */
    column->kind = word_of(name)->traits & SC_TRAIT_NILADIC ? SC_EXPRESSION_OTHER : column->kind;
    return column;
}

/* Many functions have a syntax of their own: CAST(a AS CHAR(3)), TRIM(LEADING a FROM b). None of it can pin,
 * so it is enough to take every name for a column and to find the subqueries. */
static sc_expression *parse_arguments(sc_parser *parser)
{
    if (sc_token_is(parser->token, "(") && sc_starts_query(parser->token + 1)) {
        return sc_parse_parenthesized(parser);
    }
    sc_expression *first = NULL;
    sc_expression **tail = &first;
    sc_parser_expect(parser, "(");
    while (!parser->failed && !sc_parser_take(parser, ")")) {
        const sc_parser_token *token = parser->token;
        sc_parser_require(parser, !sc_token_is_any(token, "select table ;"));
        if (sc_token_is(parser->token, "(")) {
            *tail = sc_parser_node(parser, SC_EXPRESSION_OTHER, parse_arguments(parser));
        } else if (token->kind == SC_TOKEN_WORD || token->kind == SC_TOKEN_IDENTIFIER) {
            sc_parser_require(parser, !sc_token_is(token, "match") || sc_token_is(token + 1, "("));
            *tail = parse_column_or_call(parser);
        } else {
            sc_parser_advance(parser);
            continue;
        }
        tail = &(*tail)->next;
    }
    return first;
}

static bool may_aggregate(const sc_dialect *dialect, const sc_parser_token *name)
{
    const sc_word *word = word_of(name);
    uint32_t since = dialect->mariadb ? word->mariadb_since : word->mysql_since;
    return since == 0 || (since != SC_SINCE_ALWAYS && dialect->version < since) ||
           sc_token_is_any(name, "count sum min max avg group_concat bit_and bit_or bit_xor std stddev "
                                 "stddev_pop stddev_samp var_pop var_samp variance json_arrayagg "
                                 "json_objectagg st_collect median percentile_cont percentile_disc");
}

static sc_expression *parse_call(sc_parser *parser, const sc_parser_token *name, bool qualified)
{
    sc_expression *call = sc_parser_node(parser, SC_EXPRESSION_OTHER, parse_arguments(parser));
    sc_expression *argument = call->operands;
    if (sc_token_is_any(name, "values value") && sc_token_is(name + 3, ")") && argument != NULL) {
        call->kind = SC_EXPRESSION_INSERTED;
        return call;
    }
    /* GROUP BY ROLLUP(id) adds a row with NULL in place of what it groups by. */
    sc_parser_require(parser, !sc_token_is_any(name, "rollup cube"));
    parser->tree->has_calls_or_subqueries = true;
    parser->tree->sets_insert_id |= sc_text_contains_folded(name->text, "last_insert_id");
    if (!qualified && sc_token_is(name, "exists") && argument != NULL &&
        argument->kind == SC_EXPRESSION_SUBQUERY && argument->query != NULL) {
        argument->query->only_exists = argument->query->next == NULL && !argument->query->is_parenthesized;
    }
    if (sc_token_is(name, "match")) {
        call->kind = SC_EXPRESSION_MATCH;
    } else if (qualified || may_aggregate(parser->dialect, name)) {
        call->kind = SC_EXPRESSION_AGGREGATE;
        call->needs_rows = !qualified && sc_token_is_any(name, "count sum min max avg");
        parser->tree->has_aggregate = true;
    }
    bool is_window = sc_parser_take(parser, "over");
    if (is_window || (call->kind == SC_EXPRESSION_MATCH && sc_parser_take(parser, "against"))) {
        call->next = parse_arguments(parser);
        return sc_parser_node(parser, SC_EXPRESSION_OTHER, call);
    }
    return call;
}

static sc_expression *parse_case(sc_parser *parser)
{
    sc_expression *first = NULL;
    sc_expression **tail = &first;
    sc_parser_take(parser, "when");
    do {
        *tail = sc_parse_expression(parser);
        tail = &(*tail)->next;
    } while (sc_parser_take_any(parser, "when then else"));
    sc_parser_expect(parser, "end");
    return sc_parser_node(parser, SC_EXPRESSION_OTHER, first);
}

static sc_expression *parse_interval(sc_parser *parser)
{
    sc_expression *amount = sc_parse_expression(parser);
    sc_parser_require(
        parser, sc_parser_take_any(parser, "microsecond second minute hour day week month quarter year "
                                           "minute_second hour_second hour_minute day_second day_minute "
                                           "day_hour year_month"));
    return sc_parser_node(parser, SC_EXPRESSION_OTHER, amount);
}

static sc_expression *parse_token(sc_parser *parser, sc_expression_kind kind)
{
    sc_expression *node = sc_parser_node(parser, kind, NULL);
    node->text = parser->token->text;
    node->position = parser->token->link;
    sc_parser_advance(parser);
    return node;
}

/* Only a single string in plain quotes or in hexadecimal is taken at its word: not b'1', and not 'a' 'b'. */
static sc_expression *parse_string(sc_parser *parser)
{
    sc_expression *string = parse_token(parser, SC_EXPRESSION_OTHER);
    sc_text text = string->text;
    char opening = text.length >= 2 ? sc_fold(text.data[0]) : '?';
    if (opening == '\'' || opening == '"') {
        string->kind = SC_EXPRESSION_STRING;
    } else if (opening == 'x' || (opening == '0' && text.data[1] == 'x')) {
        string->kind = SC_EXPRESSION_HEX;
        string->text = (sc_text){text.data + 2, text.length - (opening == '0' ? 2 : 3)};
    }
    for (; parser->token->kind == SC_TOKEN_STRING; sc_parser_advance(parser)) {
        string->kind = SC_EXPRESSION_OTHER;
    }
    return string;
}

/* DATE '2020-01-01' and _utf8mb4 'a', which might also be a column and its alias. */
static sc_expression *parse_introduced(sc_parser *parser)
{
    bool is_binary = sc_token_is(parser->token, "_binary");
    sc_expression *prefix = sc_parse_column(parser);
    sc_expression *string = parse_string(parser);
    return is_binary && string->kind != SC_EXPRESSION_OTHER
               ? sc_parser_node(parser, SC_EXPRESSION_BINARY, string)
               : sc_parser_node(parser, SC_EXPRESSION_OTHER, prefix);
}

/* `UNHEX('41')` and `UNHEX(?)`, but not `UNHEX(MD5('a'))`. */
static bool starts_unhex_of_value(const sc_parser_token *token)
{
    return sc_token_is(token, "unhex") && sc_token_is(token + 1, "(") && token[1].link == 2 &&
           (token[2].kind == SC_TOKEN_STRING || token[2].kind == SC_TOKEN_PLACEHOLDER);
}

static sc_expression *parse_word(sc_parser *parser)
{
    const sc_parser_token *word = parser->token;
    const sc_parser_token *next = sc_parser_peek(parser);
    if (sc_parser_take(parser, "case")) {
        return parse_case(parser);
    }
    if (sc_parser_take(parser, "interval")) {
        return parse_interval(parser);
    }
    if (sc_token_is(word, "null")) {
        return parse_token(parser, SC_EXPRESSION_NULL);
    }
    if (sc_token_is(word, "true") || sc_token_is(word, "false")) {
        sc_expression *truth = parse_token(parser, SC_EXPRESSION_NUMBER);
        truth->text = sc_token_is(word, "true") ? SC_TEXT("1") : SC_TEXT("0");
        return truth;
    }
    if (sc_token_is(word, "default") && !sc_token_is(next, "(")) {
        return parse_token(parser, SC_EXPRESSION_OTHER);
    }
    if (next->kind == SC_TOKEN_STRING &&
        (word->text.data[0] == '_' || sc_token_is_any(word, "date time timestamp"))) {
        return parse_introduced(parser);
    }
    if (starts_unhex_of_value(word)) {
        sc_parser_advance(parser);
        return sc_parser_node(parser, SC_EXPRESSION_UNHEX, sc_parse_parenthesized(parser));
    }
    sc_parser_require(parser, sc_token_is(next, "(")
                                  ? !sc_token_is_any(word, "select from where")
                                  : sc_parser_at_name(parser) && !sc_token_is(word, "match"));
    return parse_column_or_call(parser);
}

static sc_expression *parse_primary(sc_parser *parser)
{
    switch (parser->token->kind) {
    case SC_TOKEN_WORD:
        return parse_word(parser);
    case SC_TOKEN_IDENTIFIER:
        return parse_column_or_call(parser);
    case SC_TOKEN_STRING:
        return parse_string(parser);
    case SC_TOKEN_NUMBER:
        return parse_token(parser, SC_EXPRESSION_NUMBER);
    case SC_TOKEN_PLACEHOLDER:
        return parse_token(parser, SC_EXPRESSION_PLACEHOLDER);
    case SC_TOKEN_VARIABLE:
        return parse_token(parser, SC_EXPRESSION_OTHER);
    default: {
        sc_expression *inside = sc_parse_parenthesized(parser);
        return inside->next == NULL ? inside : sc_parser_node(parser, SC_EXPRESSION_OTHER, inside);
    }
    }
}

sc_expression *sc_parse_operand(sc_parser *parser)
{
    if (sc_token_is(parser->token, "-") && sc_parser_peek(parser)->kind == SC_TOKEN_NUMBER) {
        sc_parser_advance(parser);
        sc_expression *number = parse_token(parser, SC_EXPRESSION_NUMBER);
        number->is_negative = true;
        return number;
    }
    sc_expression_kind kind = sc_token_is(parser->token, "not") ? SC_EXPRESSION_NOT : SC_EXPRESSION_OTHER;
    size_t prefixes = 0;
    while (sc_parser_take_any(parser, "not - + ! ~ binary")) {
        prefixes++;
    }
    sc_expression *primary = parse_primary(parser);
    return prefixes == 0 ? primary
                         : sc_parser_node(parser, prefixes == 1 ? kind : SC_EXPRESSION_OTHER, primary);
}
