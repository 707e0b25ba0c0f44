/* What the strict parser's files share. After a failure every token is the end, so all loops stop and callers
 * check once. No function returns NULL where it promises a node. */
#ifndef SC_SQL_PARSER_H
#define SC_SQL_PARSER_H

#include "lib/sql/lexer.h"
#include "lib/sql/tree.h"
#include "lib/sql/words.h"

typedef struct {
    sc_token_kind kind; /* a word next to a dot is an IDENTIFIER; `<=` and the like are one SYMBOL */
    uint32_t link;      /* of a placeholder: its position. Of "(": how many tokens further on it closes */
    sc_text text;
} sc_parser_token;

typedef struct {
    sc_arena *arena;
    const sc_dialect *dialect;
    sc_tree *tree;
    const sc_parser_token *token;
    const sc_parser_token *end; /* of kind END */
    size_t depth;
    bool failed;
} sc_parser;

static inline void sc_parser_require(sc_parser *parser, bool condition)
{
    if (!condition) {
        parser->failed = true;
        parser->token = parser->end;
    }
}

static inline void sc_parser_advance(sc_parser *parser)
{
    parser->token += parser->token < parser->end;
}

static inline const sc_parser_token *sc_parser_peek(const sc_parser *parser)
{
    return parser->token + (parser->token < parser->end);
}

/* Whether it is this keyword, given in lower case, or this symbol. */
static inline bool sc_token_is(const sc_parser_token *token, const char *spelling)
{
    return token->text.length == strlen(spelling) && sc_fold(token->text.data[0]) == spelling[0] &&
           (token->kind == SC_TOKEN_WORD || token->kind == SC_TOKEN_SYMBOL) &&
           sc_text_equal_folded(token->text, sc_text_of(spelling));
}

/* Likewise for a list: "left right". */
static inline bool sc_token_is_any(const sc_parser_token *token, const char *spellings)
{
    return (token->kind == SC_TOKEN_WORD || token->kind == SC_TOKEN_SYMBOL) &&
           sc_is_one_of(token->text, spellings);
}

static inline bool sc_parser_take(sc_parser *parser, const char *spelling)
{
    bool found = sc_token_is(parser->token, spelling);
    parser->token += found;
    return found;
}

static inline bool sc_parser_take_any(sc_parser *parser, const char *spellings)
{
    bool found = sc_token_is_any(parser->token, spellings);
    parser->token += found;
    return found;
}

static inline void sc_parser_expect(sc_parser *parser, const char *spelling)
{
    sc_parser_require(parser, sc_parser_take(parser, spelling));
}

sc_expression *sc_parser_node(sc_parser *parser, sc_expression_kind kind, sc_expression *operands);

/* Whether a name stands here, and not a word that begins a clause. */
bool sc_parser_at_name(const sc_parser *parser);
sc_text sc_parse_name(sc_parser *parser);

/* Empty if there is none. */
sc_text sc_parse_alias(sc_parser *parser);

/* `c`, `t.c`, `s.t.c` or `t.*`. */
sc_expression *sc_parse_column(sc_parser *parser);

sc_expression *sc_parse_operand(sc_parser *parser);
sc_expression *sc_parse_expression(sc_parser *parser);

/* One item or more, with commas between. */
sc_expression *sc_parse_list(sc_parser *parser, sc_expression *(*parse_item)(sc_parser *));

/* The same in parentheses; NULL if they are empty. */
sc_expression *sc_parse_tuple(sc_parser *parser, sc_expression *(*parse_item)(sc_parser *));

/* A subquery or a list, in parentheses. */
sc_expression *sc_parse_parenthesized(sc_parser *parser);

bool sc_starts_query(const sc_parser_token *token);
sc_block *sc_parse_query(sc_parser *parser);
sc_expression *sc_parse_output(sc_parser *parser);
void sc_parse_order_and_limit(sc_parser *parser, sc_block *block);

/* Both add to the block's `from`: a table's name alone, and a whole list with its joins. */
sc_from_item *sc_parse_table_name(sc_parser *parser, sc_block *block);
void sc_parse_from(sc_parser *parser, sc_block *block);

void sc_parse_write(sc_parser *parser);

#endif
