/* Turns a statement's names into the base tables that it may read and write, through views, triggers and
 * cascading keys. */
#ifndef SC_CATALOG_RESOLVE_H
#define SC_CATALOG_RESOLVE_H

#include "lib/base/error.h"
#include "lib/catalog/catalog.h"
#include "lib/sql/statement.h"
#include "lib/sql/tables.h"

typedef struct {
    sc_records records;
    bool (*is_temporary)(void *context, sc_text schema, sc_text table); /* may be NULL */
    void *context;
    sc_text schema; /* the current one, in UTF-8; may be empty */
    const sc_dialect *dialect;
    bool assume_no_hidden_effects; /* the user vouches that missing grants hide no trigger or cascade */
} sc_resolver;

/* A zeroed one is ready. */
typedef struct {
    sc_tables reads;          /* the same bytes for the same statement and catalogs */
    sc_tables writes;         /* every table that it may change */
    sc_tables instant_writes; /* those of them that no transaction hides */
    sc_tables
        indirect_reads; /* those reached through a view or stored code, whether or not it names them too */
    sc_tables indirect_writes; /* likewise, or through a cascade */
    sc_tables touched;         /* the subjects of the records that its DDL puts out of date */
    sc_buffer snapshot_table;
    bool reads_transactional;
    bool writes_only_if_view;
    bool uncacheable;       /* what it reads is not understood, or must not be cached */
    bool uses_present_time; /* it, or a view or function that it reads, calls NOW() or the like */
    bool writes_unknown;    /* it may change any table */
    bool changes_catalog;   /* it calls a procedure that may run DDL */
    bool changes_session;   /* it runs stored code that may set session variables or make temporary tables */
    bool through_view;
    sc_error reason;          /* for the user, when uncacheable or writes_unknown; names the table or grant */
    sc_buffer missing_schema; /* set when a name that must be a table is not in its schema's catalog */
    sc_buffer missing_table;
} sc_footprint;

/* Adds to `footprint` what a READ, WRITE, TRUNCATE, CALL, SET or HARMLESS statement touches. It asks for no
 * catalog that it does not need: none for a literal SET or for a system schema. */
void sc_resolve(const sc_resolver *resolver, const sc_statement *statement, sc_footprint *footprint);

/* Adds what a row event of the binlog changed: the table, whose uses are the events, and what cascades from
 * it. Triggers are left out, since their rows are logged. */
void sc_resolve_rows(const sc_resolver *resolver, const sc_name *table, sc_footprint *footprint);

void sc_footprint_clear(sc_footprint *footprint);
void sc_footprint_free(sc_footprint *footprint);

#endif
