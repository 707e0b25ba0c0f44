/* Operators. Only three levels matter: OR, AND, and all that binds more tightly. A run of the last is a
 * comparison only if it has one operator, so their order among themselves, which sql_mode changes, is moot.
 */
#include "lib/sql/parser.h"

sc_expression *sc_parse_parenthesized(sc_parser *parser)
{
    sc_expression *inside;
    sc_parser_expect(parser, "(");
    if (sc_starts_query(parser->token)) {
        inside = sc_parser_node(parser, SC_EXPRESSION_SUBQUERY, NULL);
        inside->query = sc_parse_query(parser);
        parser->tree->has_calls_or_subqueries = parser->tree->has_subquery = true;
    } else {
        inside = sc_parse_list(parser, sc_parse_expression);
    }
    sc_parser_expect(parser, ")");
    return inside;
}

/* Takes an operator, and gives the operands after it: none for IS NULL. False if no operator stands here. */
static bool take_operation(sc_parser *parser, size_t *open_betweens, sc_expression **operands)
{
    static const char infixes[] =
        "= < > <= >= <> != <=> + - * / % & | ^ << >> -> ->> like regexp rlike div mod";
    if (sc_parser_take(parser, "is")) {
        sc_parser_take(parser, "not");
        sc_parser_require(parser, sc_parser_take_any(parser, "null true false unknown"));
        return true;
    }
    if (sc_parser_take(parser, "collate")) {
        sc_parse_name(parser);
        return true;
    }
    bool negated = sc_parser_take(parser, "not");
    if (sc_parser_take(parser, "in")) {
        *operands = sc_parse_parenthesized(parser);
        return true;
    }
    if (sc_parser_take(parser, "between")) {
        ++*open_betweens;
    } else if (*open_betweens > 0 && sc_parser_take(parser, "and")) {
        --*open_betweens;
    } else if (!sc_parser_take_any(parser, infixes) && !sc_parser_take(parser, "escape")) {
        sc_parser_require(parser, !negated && *open_betweens == 0);
        return false;
    }
    *operands = sc_parse_operand(parser);
    return true;
}

/* `id = 1` and `id IN (1, 2)` are comparisons; `id = 1 + 1`, `NOT id = 1` and `id = 1 IS FALSE` are not. */
static sc_expression *parse_predicate(sc_parser *parser)
{
    sc_expression *first = sc_parse_operand(parser);
    sc_expression_kind kind = sc_token_is_any(parser->token, "= in")    ? SC_EXPRESSION_EQUAL
                              : sc_token_is_any(parser->token, "<> !=") ? SC_EXPRESSION_UNEQUAL
                                                                        : SC_EXPRESSION_OTHER;
    size_t operations = 0;
    size_t open_betweens = 0;
    for (sc_expression *last = first; take_operation(parser, &open_betweens, &last->next); operations++) {
        while (last->next != NULL) {
            last = last->next;
        }
    }
    if (operations == 0) {
        return first;
    }
    return sc_parser_node(parser, operations == 1 ? kind : SC_EXPRESSION_OTHER, first);
}

static sc_expression *parse_conjunction(sc_parser *parser)
{
    sc_expression *first = parse_predicate(parser);
    for (sc_expression *last = first; sc_parser_take(parser, "and") || sc_parser_take(parser, "&&");
         last = last->next) {
        last->next = parse_predicate(parser);
    }
    return first->next == NULL ? first : sc_parser_node(parser, SC_EXPRESSION_AND, first);
}

/* `||` is OR, or joins strings under PIPES_AS_CONCAT. Taking the whole for unknown is right for both. */
sc_expression *sc_parse_expression(sc_parser *parser)
{
    /* A cycle of the grammar passes through here or through parentheses, whose depth is limited already. */
    sc_parser_require(parser, parser->depth < SC_PARSE_MOST_DEPTH);
    if (parser->failed) {
        return sc_parser_node(parser, SC_EXPRESSION_OTHER, NULL);
    }
    parser->depth++;
    sc_expression_kind kind = SC_EXPRESSION_OR;
    sc_expression *first = parse_conjunction(parser);
    for (sc_expression *last = first; sc_token_is_any(parser->token, "or xor ||"); last = last->next) {
        kind = sc_token_is(parser->token, "or") ? kind : SC_EXPRESSION_OTHER;
        sc_parser_advance(parser);
        last->next = parse_conjunction(parser);
    }
    parser->depth--;
    return first->next == NULL ? first : sc_parser_node(parser, kind, first);
}
