/* What needs the plan of a statement that is not to run: invalidate(), and the doctor's look at an account.
 */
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

typedef struct {
    sc_error cause;
    bool lacks_grant;
    sc_error hidden_schema; /* on which it is needed; empty if it is the grant that shows routines */
} sc_foreseen;

/* False if the statement could not be cached or would invalidate everything. */
bool sc_foresee(sc_engine *engine, sc_link *link, sc_text sql, sc_foreseen *found);

#endif
