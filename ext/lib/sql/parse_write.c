/* INSERT, REPLACE, UPDATE and DELETE. DELAYED is refused, since its reply says nothing of what it will do. */
#include "lib/sql/parser.h"

static sc_expression *parse_assignment(sc_parser *parser)
{
    sc_expression *column = sc_parse_column(parser);
    sc_parser_expect(parser, "=");
    column->next = sc_parse_expression(parser);
    return sc_parser_node(parser, SC_EXPRESSION_OTHER, column);
}

/* `SET a = 1, b = 2` is kept as `(a, b) VALUES (1, 2)`. */
static void parse_row_of_assignments(sc_parser *parser)
{
    sc_tree *tree = parser->tree;
    tree->rows = sc_parser_node(parser, SC_EXPRESSION_OTHER, NULL);
    sc_expression **columns = &tree->targets;
    sc_expression **values = &tree->rows->operands;
    for (sc_expression *pair = sc_parse_list(parser, parse_assignment); pair != NULL; pair = pair->next) {
        *columns = pair->operands;
        *values = pair->operands->next;
        columns = &(*columns)->next;
        values = &(*values)->next;
    }
    *columns = NULL;
}

static sc_expression *parse_row(sc_parser *parser)
{
    return sc_parser_node(parser, SC_EXPRESSION_OTHER, sc_parse_tuple(parser, sc_parse_expression));
}

static void parse_insert(sc_parser *parser)
{
    sc_tree *tree = parser->tree;
    sc_parser_take(parser, "into");
    sc_parse_table_name(parser, tree->block);
    if (sc_token_is(parser->token, "(") && !sc_starts_query(parser->token + 1)) {
        tree->targets = sc_parse_tuple(parser, sc_parse_column);
    }
    if (sc_parser_take_any(parser, "values value")) {
        tree->rows = parser->token->kind == SC_TOKEN_PLACEHOLDER ? sc_parse_operand(parser)
                                                                 : sc_parse_list(parser, parse_row);
    } else if (tree->targets == NULL && sc_parser_take(parser, "set")) {
        parse_row_of_assignments(parser);
    } else {
        tree->selected = sc_parse_query(parser);
        tree->has_calls_or_subqueries = true;
    }
    if (tree->rows != NULL && sc_parser_take(parser, "as")) {
        tree->row_alias = sc_parse_name(parser);
    }
    if (tree->kind == SC_TREE_INSERT && sc_parser_take(parser, "on")) {
        sc_parser_expect(parser, "duplicate");
        sc_parser_expect(parser, "key");
        sc_parser_expect(parser, "update");
        tree->assignments = sc_parse_list(parser, parse_assignment);
    }
}

static void parse_choice_of_rows(sc_parser *parser)
{
    sc_block *block = parser->tree->block;
    block->where = sc_parser_take(parser, "where") ? sc_parse_expression(parser) : NULL;
    sc_parse_order_and_limit(parser, block);
}

static void parse_update(sc_parser *parser)
{
    sc_parse_from(parser, parser->tree->block);
    sc_parser_expect(parser, "set");
    parser->tree->assignments = sc_parse_list(parser, parse_assignment);
    parse_choice_of_rows(parser);
}

/* `DELETE FROM t` has no targets; `DELETE a, b FROM ...` and `DELETE FROM a, b USING ...` have. */
static void parse_delete(sc_parser *parser)
{
    sc_tree *tree = parser->tree;
    bool from_first = sc_parser_take(parser, "from");
    const sc_parser_token *start = parser->token;
    do {
        sc_expression *target = sc_parse_column(parser);
        target->text = target->kind == SC_EXPRESSION_STAR ? target->qualifier : target->text;
        target->next = tree->targets;
        tree->targets = target;
    } while (sc_parser_take(parser, ","));
    if (!sc_parser_take(parser, from_first ? "using" : "from")) {
        tree->targets = NULL;
        parser->token = start;
        sc_parser_require(parser, from_first && !parser->failed);
    }
    sc_parse_from(parser, tree->block);
    parse_choice_of_rows(parser);
}

void sc_parse_write(sc_parser *parser)
{
    sc_tree *tree = parser->tree;
    const sc_parser_token *verb = parser->token;
    tree->block = sc_arena_allocate(parser->arena, sizeof(sc_block));
    sc_parser_require(parser, sc_parser_take_any(parser, "insert replace update delete"));
    while (sc_parser_take_any(parser, "low_priority high_priority ignore") ||
           (sc_token_is(verb, "delete") && sc_parser_take(parser, "quick"))) {
        tree->ignores_errors |= sc_token_is(parser->token - 1, "ignore");
    }
    sc_parser_require(parser, !sc_token_is(parser->token, "delayed"));
    if (sc_token_is(verb, "update")) {
        tree->kind = SC_TREE_UPDATE;
        parse_update(parser);
    } else if (sc_token_is(verb, "delete")) {
        tree->kind = SC_TREE_DELETE;
        parse_delete(parser);
    } else {
        tree->kind = sc_token_is(verb, "insert") ? SC_TREE_INSERT : SC_TREE_REPLACE;
        parse_insert(parser);
    }
    tree->returns_rows = sc_parser_take(parser, "returning");
    if (tree->returns_rows) {
        sc_parse_list(parser, sc_parse_output);
    }
}
