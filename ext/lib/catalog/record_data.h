/* A decoded record, for the resolver. The parts that its kind does not have are zero. */
#ifndef SC_CATALOG_RECORD_DATA_H
#define SC_CATALOG_RECORD_DATA_H

#include "lib/base/map.h"
#include "lib/catalog/facts.h"
#include "lib/catalog/grants.h"
#include "lib/catalog/projection.h"
#include "lib/sql/statement.h"
#include "lib/sql/words.h"

/* Stored SQL: a view's text, a trigger's or routine's body, or a virtual column's formula. */
typedef struct sc_code {
    struct sc_code *next;
    sc_text text; /* empty if the account may not see it */
    sc_dialect dialect;
    sc_text name;    /* of a trigger */
    unsigned events; /* of a trigger, as SC_NAME_ flags */
    bool is_after;   /* of a trigger */
    bool classified;
    sc_statement statement;
} sc_code;

typedef struct {
    sc_name *names;
    size_t count;
    size_t capacity;
} sc_columns;

typedef struct sc_foreign_key {
    struct sc_foreign_key *next; /* with the same parent */
    sc_text child_schema;
    sc_text child_table;
    sc_columns child_columns;
    sc_columns parent_columns;
    unsigned on_update; /* what happens to the child's rows, as SC_NAME_ flags */
    unsigned on_delete;
    bool may_set_default; /* so an update of the child may give any values, and not just NULL or the parent's
                           */
} sc_foreign_key;

struct sc_record {
    char *bytes; /* every text points in here */
    sc_record_key key;
    sc_text version;
    sc_dialect server; /* if it is too old, the record holds nothing more */
    unsigned rights;
    sc_text rights_hash;
    bool exists;
    sc_tables subjects;
    sc_code *code; /* of a view, a routine, or an SC_RECORD_TRIGGER */

    sc_table table;
    sc_text engine;
    bool is_view;
    bool is_sequence;
    bool is_versioned;
    bool is_shadowed; /* by a temporary table of the connection that loaded it, whose facts are mixed in */
    bool is_complete; /* `table` has all its columns and keys */
    bool rewrites_updates;    /* it has a BEFORE UPDATE trigger that the account sees */
    sc_projection projection; /* zeroed unless it is one */
    sc_arena syntax;          /* holds that */
    sc_code *formulas;
    sc_code *triggers;
    sc_columns derived_columns; /* those that change unassigned */
    sc_columns indexed_columns; /* only these can have children */

    sc_map keys;    /* owns them */
    sc_map parents; /* the first key of each */
};

/* Subjects besides the names of tables, views, routines and triggers. With an empty schema the first stands
 * for any schema's. */
#define SC_SUBJECT_KEYS SC_TEXT("<keys>")       /* a foreign key is added, dropped, or has a part renamed */
#define SC_SUBJECT_SCHEMAS SC_TEXT("<schemas>") /* a schema is created */
#define SC_SUBJECT_WHOLE SC_TEXT("")            /* all that is in the schema */

/* record.c */

bool sc_is_system_schema(sc_text schema);

/* False in a system schema, and for names that nothing can have. */
bool sc_may_have_record(sc_text schema, sc_text name);

const sc_record *sc_record_find(const sc_records *records, sc_record_key key);

/* NULL also for a name that can have none. */
const sc_record *sc_record_of_table(const sc_records *records, sc_text schema, sc_text name);

void sc_columns_add(sc_columns *columns, sc_text name);
sc_code *sc_code_add(sc_code **list, sc_text text, sc_dialect dialect);

/* Classifies the code the first time that it is asked for. */
const sc_statement *sc_code_statement(sc_code *code);

/* resolve_code.c: whether a trigger has to be read from its SC_RECORD_TRIGGER. */
bool sc_may_be_garbled(sc_text body);

/* table.c, rewrites.c, projection.c and foreign_keys.c. `facts` has been checked. */

void sc_table_decode(sc_record *record, sc_text facts);
void sc_mark_rewritten(const sc_record *record, sc_column *columns);
void sc_projection_decode(sc_record *record);
void sc_foreign_keys_decode(sc_record *record, sc_text facts);
void sc_foreign_keys_free(sc_record *record);

/* Also those of a table whose name differs only in letter case, which can only cost a miss. */
const sc_foreign_key *sc_foreign_keys_to(const sc_record *record, const sc_table *parent);

#endif
