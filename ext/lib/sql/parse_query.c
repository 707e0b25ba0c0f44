/* SELECT, with its unions, WITH and joins. */
#include "lib/sql/parser.h"

enum {
    MOST_FROM_ITEMS = 64, /* the servers join no more */
};

/* `(SELECT 1) UNION ...` is a query, and `(SELECT 1) + 1` is not. */
bool sc_starts_query(const sc_parser_token *token)
{
    for (; sc_token_is(token, "("); token++) {
        if (!sc_token_is_any(token + token->link + 1, ") union except intersect order limit")) {
            return false;
        }
    }
    return sc_token_is(token, "select") || sc_token_is(token, "with");
}

static sc_from_item *add_from_item(sc_parser *parser, sc_block *block)
{
    sc_from_item **tail = &block->from;
    while (*tail != NULL) {
        tail = &(*tail)->next;
    }
    *tail = sc_arena_allocate(parser->arena, sizeof(sc_from_item));
    sc_parser_require(parser, ++block->from_count <= MOST_FROM_ITEMS);
    return *tail;
}

sc_from_item *sc_parse_table_name(sc_parser *parser, sc_block *block)
{
    sc_from_item *item = add_from_item(parser, block);
    sc_parser_require(parser, sc_parser_at_name(parser));
    item->name = sc_parse_name(parser);
    if (sc_parser_take(parser, ".")) {
        item->schema = item->name;
        item->name = sc_parse_name(parser);
    }
    item->alias = item->name;
    return item;
}

static void skip_index_hints(sc_parser *parser)
{
    while (sc_parser_take_any(parser, "use force ignore")) {
        sc_parser_require(parser, sc_parser_take_any(parser, "index key"));
        while (sc_parser_take_any(parser, "for join order group by")) {
        }
        sc_parse_tuple(parser, sc_parse_column);
    }
}

static void parse_factor(sc_parser *parser, sc_block *block)
{
    if (!sc_parser_take(parser, "(")) {
        sc_from_item *item = sc_parse_table_name(parser, block);
        sc_text alias = sc_parse_alias(parser);
        item->alias = alias.length > 0 ? alias : item->name;
        skip_index_hints(parser);
    } else if (sc_starts_query(parser->token)) {
        sc_from_item *item = add_from_item(parser, block);
        item->query = sc_parse_query(parser);
        parser->tree->has_calls_or_subqueries = true;
        sc_parser_expect(parser, ")");
        item->alias = sc_parse_alias(parser);
    } else {
        sc_parse_from(parser, block);
        sc_parser_expect(parser, ")");
    }
}

static bool take_join(sc_parser *parser, sc_join_kind *kind)
{
    *kind = sc_parser_take(parser, "left")    ? SC_JOIN_LEFT
            : sc_parser_take(parser, "right") ? SC_JOIN_RIGHT
                                              : SC_JOIN_INNER;
    if (*kind != SC_JOIN_INNER) {
        sc_parser_take(parser, "outer");
    } else if (!sc_parser_take_any(parser, "inner cross")) {
        return sc_parser_take_any(parser, "join straight_join");
    }
    sc_parser_expect(parser, "join");
    return true;
}

/* Joins group from the left. `a LEFT JOIN b JOIN c ON ... ON ...` does not, and is refused. So is a RIGHT
 * JOIN after a join with no condition, which servers have grouped in both ways. */
static void parse_joined(sc_parser *parser, sc_block *block)
{
    size_t first = block->from_count;
    bool lacks_condition = false;
    parse_factor(parser, block);
    for (sc_join_kind kind; take_join(parser, &kind);) {
        sc_join *join = sc_arena_allocate(parser->arena, sizeof(sc_join));
        *join = (sc_join){.kind = kind, .first = first, .middle = block->from_count};
        parse_factor(parser, block);
        join->end = block->from_count;
        if (sc_parser_take(parser, "on")) {
            join->on = sc_parse_expression(parser);
        } else if (sc_parser_take(parser, "using")) {
            join->using = sc_parse_tuple(parser, sc_parse_column);
        } else {
            lacks_condition = true;
            sc_parser_require(parser, kind == SC_JOIN_INNER);
        }
        sc_parser_require(parser, kind != SC_JOIN_RIGHT || !lacks_condition);
        join->next = block->joins;
        block->joins = join;
    }
}

void sc_parse_from(sc_parser *parser, sc_block *block)
{
    do {
        parse_joined(parser, block);
    } while (sc_parser_take(parser, ","));
}

sc_expression *sc_parse_output(sc_parser *parser)
{
    sc_expression *output = sc_parser_take(parser, "*") ? sc_parser_node(parser, SC_EXPRESSION_STAR, NULL)
                                                        : sc_parse_expression(parser);
    output->alias = sc_parse_alias(parser);
    return output;
}

/* Puts them before those that the list has. */
static void parse_sort_keys(sc_parser *parser, sc_expression **list)
{
    sc_parser_expect(parser, "by");
    do {
        sc_expression *key = sc_parse_expression(parser);
        key->next = *list;
        *list = key;
        sc_parser_take_any(parser, "asc desc");
    } while (sc_parser_take(parser, ","));
}

static sc_expression *parse_count(sc_parser *parser)
{
    sc_token_kind kind = parser->token->kind;
    sc_parser_require(parser, kind == SC_TOKEN_NUMBER || kind == SC_TOKEN_PLACEHOLDER);
    return sc_parse_operand(parser);
}

void sc_parse_order_and_limit(sc_parser *parser, sc_block *block)
{
    if (sc_parser_take(parser, "order")) {
        parse_sort_keys(parser, &block->order_by);
    }
    if (!sc_parser_take(parser, "limit")) {
        return;
    }
    block->limit = parse_count(parser);
    if (sc_parser_take(parser, ",")) {
        block->offset = block->limit;
        block->limit = parse_count(parser);
    } else if (sc_parser_take(parser, "offset")) {
        block->offset = parse_count(parser);
    }
}

static sc_block *parse_select(sc_parser *parser)
{
    static const char options[] =
        "all distinct distinctrow unique high_priority straight_join sql_small_result "
        "sql_big_result sql_buffer_result sql_no_cache sql_calc_found_rows";
    bool has_query_cache = parser->dialect->mariadb || parser->dialect->version < 80000;
    sc_block *block = sc_arena_allocate(parser->arena, sizeof(sc_block));
    sc_parser_expect(parser, "select");
    for (; sc_token_is_any(parser->token, options) ||
           (has_query_cache && sc_token_is(parser->token, "sql_cache"));
         sc_parser_advance(parser)) {
        block->is_distinct |= sc_token_is_any(parser->token, "distinct distinctrow unique");
        block->counts_found_rows |= sc_token_is(parser->token, "sql_calc_found_rows");
    }
    block->outputs = sc_parse_list(parser, sc_parse_output);
    if (sc_parser_take(parser, "from") && !sc_parser_take(parser, "dual")) {
        sc_parse_from(parser, block);
    }
    block->where = sc_parser_take(parser, "where") ? sc_parse_expression(parser) : NULL;
    if (sc_parser_take(parser, "group")) {
        parse_sort_keys(parser, &block->group_by);
    }
    block->having = sc_parser_take(parser, "having") ? sc_parse_expression(parser) : NULL;
    return block;
}

static void skip_locking(sc_parser *parser)
{
    if (sc_parser_take(parser, "for")) {
        sc_parser_require(parser, sc_parser_take_any(parser, "update share"));
        while (sc_parser_take_any(parser, "nowait skip locked")) {
        }
    } else if (sc_parser_take(parser, "lock")) {
        sc_parser_expect(parser, "in");
        sc_parser_expect(parser, "share");
        sc_parser_expect(parser, "mode");
    }
}

/* Links a query in parentheses at `tail`, and gives its last block. */
static sc_block *parse_nested(sc_parser *parser, sc_block **tail)
{
    sc_parser_expect(parser, "(");
    sc_block *last = *tail = sc_parse_query(parser);
    sc_parser_expect(parser, ")");
    while (last->next != NULL) {
        last = last->next;
    }
    last->is_parenthesized = true;
    return last;
}

static sc_block **parse_with(sc_parser *parser, sc_block **tail)
{
    sc_parser_take(parser, "recursive");
    do {
        sc_expression *name = sc_parse_column(parser);
        name->next = parser->tree->with_names;
        parser->tree->with_names = name;
        if (sc_token_is(parser->token, "(")) {
            sc_parse_tuple(parser, sc_parse_column);
        }
        sc_parser_expect(parser, "as");
        tail = &parse_nested(parser, tail)->next;
    } while (sc_parser_take(parser, ","));
    return tail;
}

/* The ORDER BY of a union goes to its last block. It can name only outputs, which count as read anyway. */
sc_block *sc_parse_query(sc_parser *parser)
{
    sc_block *first = NULL;
    sc_block **tail = sc_parser_take(parser, "with") ? parse_with(parser, &first) : &first;
    for (bool more = true; more;) {
        sc_block *last =
            sc_token_is(parser->token, "(") ? parse_nested(parser, tail) : (*tail = parse_select(parser));
        tail = &last->next;
        sc_parse_order_and_limit(parser, last);
        skip_locking(parser);
        more = sc_parser_take_any(parser, "union except intersect");
        if (more) {
            sc_parser_take_any(parser, "all distinct");
        }
    }
    return first;
}
