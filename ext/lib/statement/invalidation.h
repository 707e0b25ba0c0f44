/* What needs the plan of a statement that is not to run: invalidate(), and the doctor's look at an account.
 */
#ifndef SC_STATEMENT_INVALIDATION_H
#define SC_STATEMENT_INVALIDATION_H

#include "lib/statement/engine.h"

/* Ticks tables and views by the names that an application gives.
 *
 * Each name's own clocks always tick, which needs no database. A connection that is free also tells a view's
 * base tables, and whether there is such a name. False if there is not, or no server confirmed. */
bool sc_invalidate(sc_engine *engine, const sc_table_name *names, size_t count);

/* False, with the cause, if the statement could not be cached or would invalidate everything. */
bool sc_foresee(sc_engine *engine, sc_link *link, sc_text sql, sc_error *cause);

#endif
