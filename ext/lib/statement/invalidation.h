/* invalidate(): ticks tables and views by the names that an application gives. */
#ifndef SC_STATEMENT_INVALIDATION_H
#define SC_STATEMENT_INVALIDATION_H

#include "lib/statement/engine.h"

/* Each name's own clocks always tick, which needs no database. A connection that is free also tells a view's
 * base tables, and whether there is such a name. False if there is not, or no server confirmed. */
bool sc_invalidate(sc_engine *engine, const sc_table_name *names, size_t count);

#endif
