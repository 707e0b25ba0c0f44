/* The way of invalidate(). */
#ifndef SC_STATEMENT_INVALIDATION_H
#define SC_STATEMENT_INVALIDATION_H

#include "lib/statement/engine.h"

/* In rising order of what they settle. */
typedef enum {
    SC_NAME_NOT_ASKED,
    SC_NAME_MISSING,
    SC_NAME_UNSURE,
    SC_NAME_FOUND,
} sc_name_status;

/* Asks the connections that are free, and adds the clocks that a read of the name depends on. */
sc_name_status sc_find_name(sc_engine *engine, sc_table_name name, sc_tables *clocks);

/* Ticks tables and views by the names that an application gives.
 *
 * Each name's own clocks always tick, which needs no database. A connection that is free also tells a view's
 * base tables, and whether there is such a name. False if there is not, or no server confirmed. */
bool sc_invalidate(sc_engine *engine, const sc_table_name *names, size_t count);

#endif
