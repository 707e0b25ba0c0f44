/* The statements that the simulated application sends, as SQL for the cache and as data for the database.
 * Both tables, a and b, are (id INT PRIMARY KEY, kind INT, qty INT). */
#ifndef TESTS_SIMULATION_STATEMENTS_H
#define TESTS_SIMULATION_STATEMENTS_H

#include "lib/base/text.h"

enum {
    TABLES = 2,
    IDS = 3,
    KINDS = 2,
};

typedef enum {
    READ_ROW,  /* by id */
    READ_KIND, /* the rows of a kind, with their ids */
    COUNT_KIND,
    READ_JOINED, /* both tables' rows with an id */
    SET_QTY,
    SET_KIND,
    INSERT_IGNORE,
    DELETE_ROW,
    BEGIN,
    COMMIT,
    ROLLBACK,
} verb;

typedef struct {
    verb verb;
    int table, id, kind, qty;
} statement;

typedef struct {
    bool exists;
    int kind, qty;
} row;

typedef struct {
    row rows[TABLES][IDS];
} contents;

/* Cells in decimal with a space after each, and a semicolon after each row. */
typedef struct {
    char text[64];
} result;

typedef struct {
    char text[96];
} sql;

static inline bool is_read(statement asked)
{
    return asked.verb <= READ_JOINED;
}

static inline bool is_write(statement asked)
{
    return asked.verb >= SET_QTY && asked.verb <= DELETE_ROW;
}

static inline bool results_equal(const result *left, const result *right)
{
    return strcmp(left->text, right->text) == 0;
}

sql statement_sql(statement asked);
result statement_evaluate(statement read, const contents *tables);

/* False if it changed nothing. */
bool statement_apply(statement write, contents *tables);

#endif
