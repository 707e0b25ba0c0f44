/* The strict parser's tokens and names. All tokens are read first, so that looking past a parenthesis is one
 * step and nothing is ever parsed twice. */
#include "lib/sql/parser.h"

#include "lib/base/memory.h"

typedef struct {
    sc_parser_token *tokens;
    size_t count, capacity;
    size_t open[SC_PARSE_MOST_DEPTH]; /* the parentheses that have not closed */
    size_t depth;
} token_list;

static bool touches(const sc_parser_token *token, sc_text next)
{
    return token->text.data + token->text.length == next.data;
}

/* The lexer gives an operator a character at a time. */
static bool extend_operator(sc_parser_token *last, sc_token next)
{
    sc_parser_token longer = {SC_TOKEN_SYMBOL, 0, {last->text.data, last->text.length + next.text.length}};
    bool extends = last->kind == SC_TOKEN_SYMBOL && next.kind == SC_TOKEN_SYMBOL &&
                   touches(last, next.text) && sc_token_is_any(&longer, "<= >= <> != <=> << >> && || -> ->>");
    *last = extends ? longer : *last;
    return extends;
}

/* In `order.limit` neither word is a keyword. */
static void mark_dotted_words(sc_parser_token *last, sc_parser_token *token)
{
    if (token->kind == SC_TOKEN_WORD && sc_token_is(last, ".") && touches(last, token->text)) {
        token->kind = SC_TOKEN_IDENTIFIER;
    } else if (last->kind == SC_TOKEN_WORD && sc_token_is(token, ".") && touches(last, token->text)) {
        last->kind = SC_TOKEN_IDENTIFIER;
    }
}

static bool add_token(token_list *list, sc_token next, sc_tree *tree)
{
    if (list->count > 0 && extend_operator(&list->tokens[list->count - 1], next)) {
        return true;
    }
    list->tokens = sc_grow(list->tokens, &list->capacity, list->count + 1, sizeof(sc_parser_token));
    size_t index = list->count++;
    sc_parser_token *token = &list->tokens[index];
    *token = (sc_parser_token){next.kind, 0, next.text};
    if (index > 0) {
        mark_dotted_words(token - 1, token);
    }
    tree->has_window |= sc_token_is(token, "over");
    tree->dialect_matters |= token->kind == SC_TOKEN_STRING && token->text.data[0] == '"';
    if (token->kind == SC_TOKEN_PLACEHOLDER) {
        token->link = (uint32_t)tree->placeholder_count++;
    } else if (sc_token_is(token, "(")) {
        if (list->depth == SC_PARSE_MOST_DEPTH) {
            return false;
        }
        list->open[list->depth++] = index;
    } else if (sc_token_is(token, ")")) {
        if (list->depth == 0) {
            return false;
        }
        size_t opening = list->open[--list->depth];
        list->tokens[opening].link = (uint32_t)(index - opening);
    }
    return token->kind != SC_TOKEN_BROKEN && list->count <= SC_PARSE_MOST_TOKENS;
}

static bool read_tokens(token_list *list, const sc_dialect *dialect, sc_text sql, sc_tree *tree)
{
    sc_lexer lexer = sc_lexer_start(dialect, sql);
    sc_token token;
    bool readable;
    do {
        token = sc_lexer_next(&lexer);
        readable = add_token(list, token, tree);
    } while (readable && token.kind != SC_TOKEN_END);
    tree->dialect_matters |= lexer.dialect_matters;
    return readable && list->depth == 0 && !lexer.sets_variables;
}

bool sc_parse(sc_arena *arena, const sc_dialect *dialect, sc_text sql, sc_tree *tree)
{
    *tree = (sc_tree){0};
    token_list list = {0};
    bool parsed = sql.length <= SC_PARSE_MOST_BYTES && !dialect->oracle && !dialect->brackets_quote &&
                  read_tokens(&list, dialect, sql, tree);
    if (parsed) {
        sc_parser parser = {arena, dialect, tree, list.tokens, &list.tokens[list.count - 1], 0, false};
        if (sc_token_is_any(parser.token, "select with (")) {
            tree->block = sc_parse_query(&parser);
        } else {
            sc_parse_write(&parser);
        }
        sc_parser_take(&parser, ";");
        parsed = !parser.failed && parser.token == parser.end;
    }
    free(list.tokens);
    return parsed;
}

sc_expression *sc_parser_node(sc_parser *parser, sc_expression_kind kind, sc_expression *operands)
{
    sc_expression *node = sc_arena_allocate(parser->arena, sizeof(sc_expression));
    node->kind = kind;
    node->operands = operands;
    return node;
}

bool sc_parser_at_name(const sc_parser *parser)
{
    static const char clauses[] =
        "from where on join inner left right set order group limit having union as using for cross natural "
        "straight_join except intersect lock into use force ignore partition window procedure returning "
        "values select table with fetch and or not when then else";
    const sc_parser_token *token = parser->token;
    return token->kind == SC_TOKEN_IDENTIFIER ||
           (token->kind == SC_TOKEN_WORD && !sc_token_is_any(token, clauses));
}

/* Only in plain ASCII is it sure which names the server takes for the same. `_rowid` is another name for a
 * key, and `rownum` depends on other rows. */
sc_text sc_parse_name(sc_parser *parser)
{
    sc_token_kind kind = parser->token->kind;
    sc_text name = parser->token->text;
    bool quoted = kind != SC_TOKEN_END && strchr("`\"'", name.data[0]) != NULL && name.length >= 2;
    name = quoted ? (sc_text){name.data + 1, name.length - 2} : name;
    bool plain = (kind == SC_TOKEN_WORD || kind == SC_TOKEN_IDENTIFIER || quoted) && name.length > 0 &&
                 name.data[0] != ' ' && name.data[name.length - 1] != ' ';
    for (size_t i = 0; quoted && plain && i < name.length; i++) {
        plain = name.data[i] >= ' ' && strchr("`\"'\\\x7f", name.data[i]) == NULL;
    }
    sc_parser_advance(parser);
    sc_parser_require(parser, plain && sc_text_is_ascii(name) &&
                                  !sc_text_equal_folded(name, SC_TEXT("_rowid")) &&
                                  !sc_text_equal_folded(name, SC_TEXT("rownum")));
    return name;
}

sc_text sc_parse_alias(sc_parser *parser)
{
    bool has_alias =
        sc_parser_take(parser, "as") || sc_parser_at_name(parser) || parser->token->kind == SC_TOKEN_STRING;
    return has_alias ? sc_parse_name(parser) : SC_TEXT("");
}

sc_expression *sc_parse_column(sc_parser *parser)
{
    sc_expression *column = sc_parser_node(parser, SC_EXPRESSION_COLUMN, NULL);
    column->text = sc_parse_name(parser);
    while (column->kind == SC_EXPRESSION_COLUMN && sc_parser_take(parser, ".")) {
        column->schema = column->qualifier;
        column->qualifier = column->text;
        if (sc_parser_take(parser, "*")) {
            column->kind = SC_EXPRESSION_STAR;
        } else {
            column->text = sc_parse_name(parser);
        }
    }
    return column;
}

sc_expression *sc_parse_list(sc_parser *parser, sc_expression *(*parse_item)(sc_parser *))
{
    sc_expression *first = parse_item(parser);
    for (sc_expression *last = first; sc_parser_take(parser, ","); last = last->next) {
        last->next = parse_item(parser);
    }
    return first;
}

sc_expression *sc_parse_tuple(sc_parser *parser, sc_expression *(*parse_item)(sc_parser *))
{
    sc_parser_expect(parser, "(");
    sc_expression *items = sc_token_is(parser->token, ")") ? NULL : sc_parse_list(parser, parse_item);
    sc_parser_expect(parser, ")");
    return items;
}
