/* The resolver's own parts. It walks depth first from a statement's names: resolve.c finds what a name stands
 * for, resolve_tables.c follows a read or a write of one table, resolve_code.c follows stored code, and
 * resolve_definition.c tells what DDL touches. */
#ifndef SC_CATALOG_RESOLVE_WALK_H
#define SC_CATALOG_RESOLVE_WALK_H

#include "lib/catalog/record_data.h"
#include "lib/catalog/resolve.h"

enum {
    SC_WRITE_EVENTS = SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE | SC_NAME_TRUNCATE,
};

/* Something that a result comes from: a base table, or else a view's or function's code. */
typedef struct {
    const sc_record *record;
    sc_code *code;
} sc_time_source;

typedef struct {
    const sc_resolver *resolver;
    sc_footprint *footprint;
    sc_map visited;
    unsigned depth; /* 0 among the statement's own names */
    sc_time_source *sources;
    size_t source_count, source_capacity;
    bool has_times; /* one of them may hold or give a TIME */
} sc_walk;

/* The statement or stored code that a name stands in. */
typedef struct {
    const sc_statement *statement;
    sc_text schema;
    const sc_dialect *dialect;
    unsigned events;    /* a view that is written passes these on to all of its tables */
    bool gives_rows;    /* what it reads reaches the client */
    bool is_projection; /* of a view that the statement itself names: see projection.h */
    bool in_function;   /* the server refuses DDL and COMMIT here: a trigger, a function, and all they call */
} sc_walk_scope;

/* A change to the rows of one table. */
typedef struct {
    unsigned events;
    const sc_name *columns; /* an UPDATE assigns only those with SC_NAME_COLUMN */
    size_t column_count;
    bool any_column;
    bool fires_triggers;
    bool is_listed; /* it comes from a cascade that the footprint lists */
} sc_row_write;

#define SC_TABLE_FORMAT "%.*s.%.*s"
#define SC_TABLE_ARGUMENTS(schema, table) SC_TEXT_ARGUMENTS(schema), SC_TEXT_ARGUMENTS(table)

/* What stands against caching a statement, or against knowing what it changes. */
enum {
    SC_OBJECTION_ROWS = 0,         /* the result must not be cached */
    SC_OBJECTION_EFFECTS = 1 << 0, /* besides, any table may change */
    SC_OBJECTION_HIDDEN = 1 << 1,  /* the same, unless the user says that missing grants hide nothing */
    SC_OBJECTION_IF_VIEW = 1 << 2, /* the same, should a name that is only read turn out to be a view */
    SC_OBJECTION_GRANT = 1 << 3,   /* with any of those: a grant would help */
};

/* resolve.c */

/* The first of the gravest objections gives the footprint its reason. */
void sc_walk_object(sc_walk *walk, unsigned objection, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* False if `place` was entered in this `manner` before, or the walk has gone too far. After true, call leave.
 */
bool sc_walk_enter(sc_walk *walk, const void *place, unsigned manner);
void sc_walk_leave(sc_walk *walk);

/* NULL, with an objection, if it is not at hand or the server is too old. */
const sc_record *sc_walk_record(sc_walk *walk, sc_record_key key, bool only_reads);

/* Whether the name is in UTF-8, as records are. */
bool sc_walk_is_legible(const sc_walk_scope *scope, sc_text name);

/* The schema that the name is in; empty if there is none, or it is not known in UTF-8. */
sc_text sc_walk_schema_of(const sc_walk_scope *scope, const sc_name *name);

void sc_walk_names(sc_walk *walk, const sc_walk_scope *scope);

/* resolve_tables.c. The record's table or view exists. */

void sc_walk_read(sc_walk *walk, const sc_walk_scope *scope, const sc_record *record);
void sc_walk_write(sc_walk *walk, const sc_record *record, const sc_row_write *change);

/* resolve_code.c */

/* Walks code whose text is visible. It fills in the scope's statement and dialect. */
void sc_walk_code(sc_walk *walk, sc_code *code, sc_walk_scope scope, sc_text owner);
void sc_walk_call(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name);
void sc_walk_triggers(sc_walk *walk, const sc_record *record, unsigned events);

/* resolve_times.c */

void sc_walk_add_source(sc_walk *walk, sc_time_source source);

/* Once the walk is over: whether the read may give a TIME today's date. */
bool sc_walk_takes_today(sc_walk *walk, const sc_statement *statement);

/* resolve_definition.c */

void sc_walk_definition(sc_walk *walk, const sc_walk_scope *scope);

/* Objects if the DDL, by this name that it creates, alters or copies, may make a link: a temporary table
 * whose rows live in others. The catalog tells nothing of those. */
void sc_walk_link(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name);

#endif
