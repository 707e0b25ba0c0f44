/* The strict parser: one SELECT, INSERT, REPLACE, UPDATE or DELETE as a tree. It keeps the structure that
 * tells which rows and columns a statement concerns; of all other syntax it keeps only the operands. It
 * refuses what it does not know, and the classifier (statement.h) then has the last word. */
#ifndef SC_SQL_TREE_H
#define SC_SQL_TREE_H

#include "lib/base/arena.h"
#include "lib/sql/dialect.h"

/* Past any of these it refuses. */
enum {
    SC_PARSE_MOST_BYTES = 1 << 20,
    SC_PARSE_MOST_TOKENS = 50000,
    SC_PARSE_MOST_DEPTH = 64,
};

typedef struct sc_expression sc_expression;
typedef struct sc_block sc_block;

typedef enum {
    SC_EXPRESSION_OTHER, /* some function of its operands */
    SC_EXPRESSION_COLUMN,
    SC_EXPRESSION_STAR,
    SC_EXPRESSION_NULL,
    SC_EXPRESSION_NUMBER,
    SC_EXPRESSION_STRING,
    SC_EXPRESSION_HEX,    /* x'41' or 0x41 */
    SC_EXPRESSION_UNHEX,  /* of its one operand, a STRING or a PLACEHOLDER */
    SC_EXPRESSION_BINARY, /* _binary before its one operand, a STRING or a HEX */
    SC_EXPRESSION_PLACEHOLDER,
    SC_EXPRESSION_AND,
    SC_EXPRESSION_OR,
    SC_EXPRESSION_EQUAL,   /* = and IN: the first operand equals one of the others */
    SC_EXPRESSION_UNEQUAL, /* <> and != */
    SC_EXPRESSION_NOT,
    SC_EXPRESSION_AGGREGATE, /* also a function that is not built in, since it may be one */
    SC_EXPRESSION_MATCH,
    SC_EXPRESSION_INSERTED, /* VALUES(operand) */
    SC_EXPRESSION_SUBQUERY,
} sc_expression_kind;

/* Every list in the tree is linked by `next`. Names are unquoted, and printable ASCII. */
struct sc_expression {
    sc_expression_kind kind;
    bool is_negative;  /* NUMBER */
    bool needs_rows;   /* AGGREGATE: of no rows it is surely 0 or NULL */
    sc_text schema;    /* COLUMN, STAR: what stands before the qualifier; may be empty */
    sc_text qualifier; /* COLUMN, STAR; may be empty */
    sc_text text;      /* COLUMN: its name. NUMBER, STRING, PLACEHOLDER: as written. HEX: its digits */
    sc_text alias;     /* in a select list */
    size_t position;   /* PLACEHOLDER: how many come before it */
    sc_block *query;   /* SUBQUERY */
    sc_expression *operands;
    sc_expression *next;
};

typedef struct sc_from_item {
    sc_text schema, name;
    sc_text alias;   /* the name, if it has no other */
    sc_block *query; /* of a derived table, which has no name */
    struct sc_from_item *next;
} sc_from_item;

typedef enum {
    SC_JOIN_INNER,
    SC_JOIN_LEFT,
    SC_JOIN_RIGHT,
} sc_join_kind;

/* Joins the block's items first..middle-1 to its items middle..end-1. */
typedef struct sc_join {
    sc_join_kind kind;
    size_t first, middle, end;
    sc_expression *on;
    sc_expression *using;
    struct sc_join *next;
} sc_join;

/* One SELECT. A query is a list of them: the bodies of its WITH, and the sides of its unions. */
struct sc_block {
    sc_expression *outputs;
    sc_from_item *from;
    size_t from_count;
    sc_join *joins;
    sc_expression *where, *group_by, *having, *order_by, *limit, *offset;
    bool is_distinct;
    bool counts_found_rows;
    bool only_exists;      /* it is all that an EXISTS asks about */
    bool is_parenthesized; /* so its ORDER BY and LIMIT may be several, and only the operands are right */
    sc_block *next;
};

/* Whether it is an EXISTS, whose operand has a query of one block. */
static inline bool sc_is_exists(const sc_expression *expression)
{
    const sc_expression *operand = expression->operands;
    return operand != NULL && operand->query != NULL && operand->query->only_exists;
}

typedef enum {
    SC_TREE_SELECT,
    SC_TREE_INSERT,
    SC_TREE_REPLACE,
    SC_TREE_UPDATE,
    SC_TREE_DELETE,
} sc_tree_kind;

typedef struct {
    sc_tree_kind kind;
    sc_block *block;            /* of a write: its tables and its WHERE */
    sc_expression *targets;     /* DELETE: the aliases, as columns. INSERT: the columns, if it lists them */
    sc_expression *rows;        /* INSERT: the operands of each are its values; or one placeholder */
    sc_block *selected;         /* INSERT ... SELECT */
    sc_text row_alias;          /* INSERT ... VALUES (...) AS new */
    sc_expression *assignments; /* the operands of each are a column and its value; of an upsert too */
    sc_expression *with_names;  /* as columns, from anywhere in it */
    size_t placeholder_count;
    bool has_window;
    bool has_aggregate;
    bool has_calls_or_subqueries;
    bool has_subquery;   /* in an expression */
    bool sets_insert_id; /* it calls LAST_INSERT_ID */
    bool ignores_errors; /* IGNORE */
    bool returns_rows;   /* RETURNING */
    bool dialect_matters;
} sc_tree;

/* The tree lives in the arena and points into `sql`. After a refusal only `dialect_matters` is of use. */
bool sc_parse(sc_arena *arena, const sc_dialect *dialect, sc_text sql, sc_tree *tree);

#endif
