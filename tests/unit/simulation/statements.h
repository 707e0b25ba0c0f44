/* The statements that the simulated application sends, as SQL for the cache and as data for the database.
 * Both tables, a and b, are (id INT PRIMARY KEY, kind INT, qty INT). The view v shows one of them. While the
 * trigger exists, an UPDATE of a row of a copies its qty to b. */
#ifndef TESTS_SIMULATION_STATEMENTS_H
#define TESTS_SIMULATION_STATEMENTS_H

#include "lib/base/text.h"

enum {
    TABLES = 2,
    VIEW = TABLES, /* in place of a table */
    IDS = 3,
    KINDS = 2,
    USUAL_PRECISION = 4,
};

#define TRIGGER_BODY "UPDATE b SET qty = NEW.qty WHERE id = NEW.id"
#define TRIGGER_TEXT "TRIGGER mirror AFTER UPDATE ON a FOR EACH ROW " TRIGGER_BODY

typedef enum {
    READ_ROW,  /* by id */
    READ_KIND, /* the rows of a kind, with their ids */
    COUNT_KIND,
    READ_QUOTIENT, /* by id, with as many decimals as the connection's precision */
    READ_JOINED,   /* both tables' rows with an id */
    SET_QTY,
    SET_KIND,
    INSERT_IGNORE,
    DELETE_ROW,
    DEFINE_VIEW,
    CREATE_TRIGGER,
    DROP_TRIGGER,
    SET_PRECISION,
    READ_COMMITTED, /* sets the isolation level */
    BEGIN,
    COMMIT,
    ROLLBACK,
} verb;

typedef struct {
    verb verb;
    int table, id, kind, qty, precision;
} statement;

typedef struct {
    bool exists;
    int kind, qty;
} row;

typedef struct {
    int viewed; /* a table */
    bool has_trigger;
} definitions;

typedef struct {
    row rows[TABLES][IDS];
    definitions defined;
} contents;

/* Cells in decimal with a space after each, and a semicolon after each row. */
typedef struct {
    char text[64];
} result;

typedef struct {
    char text[128];
} sql;

static inline bool is_read(statement asked)
{
    return asked.verb <= READ_JOINED;
}

static inline bool is_write(statement asked)
{
    return asked.verb >= SET_QTY && asked.verb <= DELETE_ROW;
}

static inline bool is_definition(statement asked)
{
    return asked.verb >= DEFINE_VIEW && asked.verb <= DROP_TRIGGER;
}

static inline int table_of(statement asked, const contents *tables)
{
    return asked.table == VIEW ? tables->defined.viewed : asked.table;
}

static inline bool rows_equal(row left, row right)
{
    return left.exists == right.exists && left.kind == right.kind && left.qty == right.qty;
}

static inline bool results_equal(const result *left, const result *right)
{
    return strcmp(left->text, right->text) == 0;
}

sql statement_sql(statement asked);
result statement_evaluate(statement read, const contents *tables);

/* A write or a definition. False if it did not change what it names; a trigger may have run all the same. */
bool statement_apply(statement write, contents *tables);

#endif
