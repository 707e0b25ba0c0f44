/* A decoded catalog, for the resolver.
 *
 * Names are looked up with ASCII letters folded, as clocks are named. On a server that tells `T` from `t`,
 * the two share one entry that holds the worst of both, which can only cost a miss. */
#ifndef SC_CATALOG_CATALOG_DATA_H
#define SC_CATALOG_CATALOG_DATA_H

#include "lib/base/map.h"
#include "lib/catalog/catalog.h"
#include "lib/sql/statement.h"

/* Stored SQL: a view's text, a trigger's or routine's body, or a virtual column's formula. */
typedef struct sc_code {
    struct sc_code *next;
    sc_text text; /* empty if the account may not see it */
    sc_dialect dialect;
    unsigned events; /* of a trigger, as SC_NAME_ flags */
    bool classified;
    sc_statement statement;
} sc_code;

typedef struct {
    sc_name *names;
    size_t count;
    size_t capacity;
} sc_columns;

/* A foreign key, as its parent table sees it. */
typedef struct sc_foreign_key {
    struct sc_foreign_key *next;
    sc_text child_schema;
    sc_text child_table;
    sc_columns child_columns;
    sc_columns parent_columns;
    unsigned on_update; /* what happens to the child's rows, as SC_NAME_ flags */
    unsigned on_delete;
} sc_foreign_key;

typedef struct {
    sc_text name;
    sc_text foreign_engine; /* set if its rows may live in other tables or on other servers */
    bool stores_rows;       /* is more than a view */
    bool is_sequence;
    bool is_versioned;
    bool is_instant;       /* its engine has no transactions */
    bool has_twin;         /* two tables share this entry */
    bool shows_triggers;   /* by a grant on this table */
    bool rewrites_updates; /* a BEFORE UPDATE trigger may assign any column */
    sc_code *views;
    sc_code *formulas;
    sc_code *triggers;
    sc_foreign_key *keys;
    sc_columns derived_columns;
} sc_catalog_table;

struct sc_record {
    char *bytes; /* every text points in here */
    sc_text schema;
    sc_text version;
    bool folds_names;      /* lower_case_table_names */
    bool has_wide_names;   /* some table's name is not ASCII */
    bool shows_all_tables; /* by a grant on the schema, as is the next */
    bool shows_triggers;
    bool cascades_fire_triggers;
    sc_map neighbours;
    sc_map tables;
    sc_map functions;
    sc_map procedures;
    sc_map keys;
};

/* Each is NULL if there is none that the account can see. */
const sc_catalog_table *sc_catalog_find_table(const sc_record *catalog, sc_text name);
sc_code *sc_catalog_find_routine(const sc_record *catalog, const sc_name *name);

bool sc_catalog_has_neighbour(const sc_record *catalog, sc_text schema);

/* Classifies the code the first time that it is asked for. */
const sc_statement *sc_code_statement(sc_code *code);

#endif
