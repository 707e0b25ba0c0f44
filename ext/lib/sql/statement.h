/* What one statement is and which names it holds, from its text alone. resolve.h turns the names into tables.
 * Too many names cost a miss; too few cost wrong rows. */
#ifndef SC_SQL_STATEMENT_H
#define SC_SQL_STATEMENT_H

#include "lib/sql/dialect.h"

typedef enum {
    SC_STATEMENT_UNKNOWN,  /* may do anything to data, catalog and session: EXECUTE, a compound statement */
    SC_STATEMENT_READ,     /* SELECT, WITH, TABLE, VALUES, DO, HANDLER */
    SC_STATEMENT_WRITE,    /* INSERT, REPLACE, UPDATE, DELETE, LOAD: plain DML, which commits nothing else */
    SC_STATEMENT_TRUNCATE, /* changes its targets' rows and not the catalog, and commits; also REPAIR */
    SC_STATEMENT_DDL,      /* changes the catalog: also GRANT, REVOKE, SET GLOBAL, FLUSH PRIVILEGES */
    SC_STATEMENT_CALL,
    SC_STATEMENT_SET, /* of the session: variables, NAMES, CHARACTER SET, ROLE, SESSION TRANSACTION */
    SC_STATEMENT_USE,
    SC_STATEMENT_BEGIN,            /* also START TRANSACTION and XA START */
    SC_STATEMENT_END,              /* COMMIT, ROLLBACK and the rest of XA */
    SC_STATEMENT_SAVEPOINT,        /* also ROLLBACK TO and RELEASE */
    SC_STATEMENT_NEXT_TRANSACTION, /* SET TRANSACTION with no scope */
    SC_STATEMENT_LOCK,             /* LOCK TABLES, FLUSH ... WITH READ LOCK */
    SC_STATEMENT_UNLOCK,
    SC_STATEMENT_HARMLESS, /* changes no rows, but may commit: SHOW, EXPLAIN, ANALYZE TABLE, PREPARE, nothing
                            */
} sc_statement_kind;

/* What a statement does with a name. The events are what fires triggers and cascades. */
enum {
    SC_NAME_TABLE = 1 << 0, /* stands where a table must; without this it merely might be one */
    SC_NAME_INSERT = 1 << 1,
    SC_NAME_UPDATE = 1 << 2,
    SC_NAME_DELETE = 1 << 3,
    SC_NAME_TRUNCATE = 1 << 4,
    SC_NAME_FUNCTION = 1 << 5, /* is called, and is not surely a built-in */
    SC_NAME_PROCEDURE = 1 << 6,
    SC_NAME_COLUMN = 1 << 7,   /* may be a column that an UPDATE assigns */
    SC_NAME_CREATED = 1 << 8,  /* DDL: a table has this name afterwards (CREATE TABLE, RENAME TO) */
    SC_NAME_REMOVED = 1 << 9,  /* DDL: the table is dropped or renamed away */
    SC_NAME_ALTERED = 1 << 10, /* DDL: the table or its indexes change */
    /* DDL: a view, routine or trigger, a trigger's table, a new key's parent; with no name, the schema */
    SC_NAME_REDEFINED = 1 << 11,
    SC_NAME_MODEL = 1 << 12, /* DDL: a temporary table is made LIKE it */
};

typedef struct {
    sc_text schema; /* empty when not qualified */
    sc_text name;   /* unquoted, in the connection's character set */
    unsigned flags;
} sc_name;

/* A session variable set to a literal. User variables are left out. */
typedef struct {
    sc_text name;  /* lower case, with no scope; "names", "character set", "role" and "transaction_isolation"
                      stand for those forms of SET */
    sc_text value; /* as written */
} sc_assignment;

typedef enum {
    SC_DIAGNOSTICS_NONE,
    SC_DIAGNOSTICS_OTHER,           /* ROW_COUNT(), SHOW WARNINGS, @@warning_count, GET DIAGNOSTICS */
    SC_DIAGNOSTICS_FOUND_ROWS,      /* uses FOUND_ROWS() */
    SC_DIAGNOSTICS_ONLY_FOUND_ROWS, /* is exactly SELECT FOUND_ROWS() [[AS] alias] */
} sc_diagnostics;

/* Each of them covers those before it. */
static inline void sc_diagnostics_raise(sc_diagnostics *diagnostics, sc_diagnostics least)
{
    *diagnostics = least > *diagnostics ? least : *diagnostics;
}

/* A zeroed one is ready, and it can be used again and again. Its texts point into the SQL or into itself. */
typedef struct {
    sc_statement_kind kind;
    const char *uncacheable; /* why this READ must not be cached, in a few words for the user; or NULL */
    uint64_t shape;          /* a hash that statements share if only their literals differ */
    bool dialect_matters;    /* another dialect could give another classification */
    bool writes_unknown;     /* changes rows of tables that it does not name, as XA COMMIT does; for DDL,
                                it may change results that read none of its names */
    bool looks_malformed;    /* UNKNOWN: the server will most likely refuse it, as for a stray quote */
    bool commits_nothing;    /* HARMLESS: it surely leaves a transaction open */
    bool is_volatile;        /* it uses a sequence, a HANDLER, or a built-in whose result changes by itself */
    bool uses_present_time;  /* NOW() and the like, which alone leave `uncacheable` NULL */
    bool locks_rows;         /* FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE, in any of its queries */
    bool begins_plainly;     /* BEGIN: it is not XA, and has no option such as READ ONLY */
    bool opens_snapshot;     /* BEGIN: WITH CONSISTENT SNAPSHOT */
    bool rolls_back;         /* END: ROLLBACK, and not that of XA */
    bool names_time;         /* it has the word TIME, or a function that gives one: see times.h */
    bool lands_later;        /* INSERT DELAYED, whose rows appear some time after its response */
    bool locks_concurrently; /* LOCK: WRITE CONCURRENT, under which inserted rows appear at the UNLOCK */
    bool shows_definitions;  /* READ: SHOW COLUMNS, SHOW TABLES or DESCRIBE, which read the catalog */
    bool inserts;            /* INSERT, REPLACE or LOAD, which have an insert id */
    bool looks_back;         /* it asks about earlier statements, as LAST_INSERT_ID() does */
    bool
        leaves_state; /* it may leave something, other than a transaction, that a new connection would lack */
    bool counts_found_rows; /* SQL_CALC_FOUND_ROWS */
    bool skips_rows;        /* it has an offset, which FOUND_ROWS() counts as well */
    bool temporary;         /* DDL: CREATE or DROP TEMPORARY */
    bool links_table;  /* DDL: it may make a table whose rows live in others, as those of a MERGE table do */
    bool changes_keys; /* DDL: it may add or drop a foreign key, or rename a part of one */
    bool may_commit;   /* a body: it may begin or end a transaction */
    bool sets_next_transaction; /* a body: it has SET TRANSACTION with no scope */
    bool uses_xa;
    bool computed;              /* SET: a session variable gets something other than a literal */
    bool sets_user_variable;    /* SET: which its assignments leave out */
    bool sets_insert_id;        /* SET: it may choose the id that the next insert generates */
    sc_diagnostics diagnostics; /* how it asks about the statement before it */
    sc_text subject;            /* USE: the schema; SC_DIAGNOSTICS_ONLY_FOUND_ROWS: the column's name */
    sc_name *names;
    size_t name_count;
    sc_assignment *assignments;
    size_t assignment_count;
    sc_text text; /* all that was given to be classified */
    sc_text rest; /* the statements after this one; empty if only comments and semicolons follow */

    size_t name_capacity;
    size_t assignment_capacity;
    sc_buffer spellings; /* names that had to be unquoted or folded */
} sc_statement;

/* Classifies the first statement of `sql`. */
void sc_statement_classify(sc_statement *statement, const sc_dialect *dialect, sc_text sql);

/* Classifies a whole trigger or routine body, or a view's text, as one statement: the names of all its parts,
 * and as its kind the most far-reaching of READ, WRITE, SET (it changes the session's variables
 * or temporary tables) and UNKNOWN (DDL, dynamic SQL, or not understood). The whole
 * CREATE statement of a trigger or routine will do as well. */
void sc_statement_classify_body(sc_statement *statement, const sc_dialect *dialect, sc_text body);

/* False for MERGE, FEDERATED and any storage engine that is not known. */
bool sc_storage_holds_its_rows(sc_text engine);

/* Whether the first word is SET, at the cost of reading only that. */
bool sc_statement_starts_with_set(sc_text sql);

void sc_statement_free(sc_statement *statement);

#endif
