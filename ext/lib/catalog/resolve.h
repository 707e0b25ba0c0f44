/* Turns a statement's names into the base tables that it may read and write, through views, triggers,
 * routines and cascading keys. It does no I/O: for a record that is not at hand it gives the safe answer, and
 * goes on to ask for the others that it can tell it needs. */
#ifndef SC_CATALOG_RESOLVE_H
#define SC_CATALOG_RESOLVE_H

#include "lib/base/error.h"
#include "lib/catalog/record.h"
#include "lib/sql/statement.h"
#include "lib/sql/tables.h"

typedef struct {
    sc_records records;
    bool (*is_temporary)(void *context, sc_text schema, sc_text table); /* may be NULL */
    bool (*is_link)(void *context, sc_text schema,
                    sc_text table); /* a temporary one to others; may be NULL */
    void *context;
    sc_text schema; /* the current one, in UTF-8; may be empty */
    const sc_dialect *dialect;
    bool assume_no_hidden_effects; /* the user says that missing grants hide no trigger or cascade */
} sc_resolver;

/* A zeroed one is ready. */
typedef struct {
    sc_tables reads;          /* the same bytes for the same statement and records */
    sc_tables views;          /* the clocks of those that it reads through, which a planner adds to `reads` */
    sc_tables writes;         /* every table that it may change */
    sc_tables instant_writes; /* those of them that no transaction hides */
    sc_tables undone_writes;  /* those of them in which a rollback leaves no trace that a read could show */
    sc_tables indirect_reads; /* those reached through code or a view but no projection, even if named too */
    sc_tables indirect_writes; /* those reached through code or any view, and by cascades from there */
    sc_buffer cascades;       /* the keys that cascade from the tables that it names, and on: see cascade.h */
    sc_tables touched;        /* the subjects of the records that its DDL puts out of date; may be none */
    sc_buffer snapshot_table; /* `schema`.`table`: the first transactional one that it names and reads */
    sc_text hidden_schema;    /* one that a missing grant hides, or empty if it is a routine's body */
    bool reads_transactional; /* some table in `reads` is */
    bool reads_nontransactional; /* and some table is not */
    bool uncacheable;            /* what it reads is not understood, or must not be cached */
    bool uses_present_time;      /* it, or a view or function that it reads, calls NOW() or the like */
    bool writes_unknown;         /* it may change any table */
    bool writes_only_if_view; /* that is only because something that it reads has no record at hand, and might
                                 be a view that calls a function that writes */
    bool names_nothing;       /* a table that it writes, or a routine that it calls, is not in the catalog */
    bool lacks_grant;         /* the reason names a grant that the account needs */
    bool is_of_old_server;    /* nothing of which is cached */
    bool changes_catalog;     /* it may put any record out of date, as a procedure that runs DDL does */
    bool changes_session;     /* it runs stored code that may set variables or make temporary tables */
    bool makes_link;          /* it may make a temporary table whose rows live in others */
    bool leaves_state;        /* or code that leaves a user variable, a named lock or an insert id */
    bool lands_later;         /* it calls a procedure with an INSERT DELAYED */
    bool may_commit;          /* it calls a procedure that may begin or end a transaction */
    bool through_code;        /* it uses a view or a routine, which DDL could make write */
    bool lacks_routine;       /* it calls one whose record is not at hand */
    bool sets_next_transaction; /* its code may run SET TRANSACTION */
    bool uses_xa;               /* its code does */
    bool may_make_temporaries;  /* in the current schema, by the grants on a table that it writes */
    sc_diagnostics diagnostics; /* how its code may ask about the statement before it */
    sc_error reason; /* for the user, when uncacheable or writes_unknown; names the table or grant */
} sc_footprint;

/* Adds to `footprint` what a READ, WRITE, TRUNCATE, DDL, CALL, SET or HARMLESS statement touches. It asks for
 * no record that it does not need: none for a literal SET, a system schema, or DDL that holds no query and
 * copies no table. */
void sc_resolve(const sc_resolver *resolver, const sc_statement *statement, sc_footprint *footprint);

/* Adds what a row event of the binlog changed: the table, whose flags are the events, and what cascades from
 * it. An UPDATE changed only `columns`, which have SC_NAME_COLUMN, or any if that is NULL. Triggers are left
 * out, since their rows are logged. */
void sc_resolve_rows(const sc_resolver *resolver, const sc_name *table, const sc_name *columns,
                     size_t column_count, sc_footprint *footprint);

void sc_footprint_clear(sc_footprint *footprint);
void sc_footprint_free(sc_footprint *footprint);

#endif
