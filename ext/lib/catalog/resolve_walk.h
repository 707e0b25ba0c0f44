/* The resolver's own parts. It walks depth first from a statement's names: resolve.c finds what a name stands
 * for, and resolve_tables.c follows a read or a write of one table. */
#ifndef SC_CATALOG_RESOLVE_WALK_H
#define SC_CATALOG_RESOLVE_WALK_H

#include "lib/catalog/catalog_data.h"
#include "lib/catalog/resolve.h"

enum {
    SC_WRITE_EVENTS = SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE | SC_NAME_TRUNCATE,
};

typedef struct {
    const sc_resolver *resolver;
    sc_footprint *footprint;
    sc_map visited;
    unsigned depth;
} sc_walk;

/* The statement or stored code that a name stands in. */
typedef struct {
    const sc_statement *statement;
    sc_text schema;
    const sc_dialect *dialect;
    unsigned events;  /* a view that is written passes these on to all of its tables */
    bool gives_rows;  /* what it reads reaches the client */
    bool in_function; /* the server refuses DDL here: a trigger, a function, and all that they call */
} sc_scope;

/* A change to the rows of one table. */
typedef struct {
    unsigned events;
    const sc_name *columns; /* an UPDATE assigns only those with SC_NAME_COLUMN */
    size_t column_count;
    bool any_column;
    bool fires_triggers;
} sc_row_write;

#define SC_TABLE_FORMAT "%.*s.%.*s"
#define SC_TABLE_ARGUMENTS(schema, table) SC_TEXT_ARGUMENTS(schema), SC_TEXT_ARGUMENTS(table)

typedef enum {
    SC_DOUBT_ROWS,    /* the result must not be cached */
    SC_DOUBT_HIDDEN,  /* as the next, unless the user vouches that missing grants hide nothing */
    SC_DOUBT_EFFECTS, /* any table may change */
} sc_doubt;

/* The first of the gravest doubts gives the footprint its reason. */
void sc_walk_doubt(sc_walk *walk, sc_doubt doubt, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* False if `place` was entered in this `manner` before, or the walk has gone too far. After true, call leave.
 */
bool sc_walk_enter(sc_walk *walk, const void *place, unsigned manner);
void sc_walk_leave(sc_walk *walk);

/* Walks code whose text is visible. It fills in the scope's statement and dialect. */
void sc_walk_code(sc_walk *walk, sc_code *code, sc_scope scope, sc_text owner);

/* NULL, with the doubt recorded, if the catalog cannot be had. */
const sc_record *sc_walk_catalog(sc_walk *walk, sc_text schema);

void sc_walk_read(sc_walk *walk, const sc_scope *scope, const sc_record *catalog,
                  const sc_catalog_table *table);
void sc_walk_write(sc_walk *walk, const sc_record *catalog, const sc_catalog_table *table,
                   const sc_row_write *change);

/* A write to a table that is known by name alone. */
void sc_walk_write_named(sc_walk *walk, sc_text schema, sc_text name, const sc_row_write *change);

#endif
