/* What the cache would make of a statement, for the doctor's look at an account. */
#ifndef SC_STATEMENT_FORESIGHT_H
#define SC_STATEMENT_FORESIGHT_H

#include "lib/statement/engine.h"

typedef struct {
    sc_error cause;
    bool lacks_grant;
    sc_error hidden_schema; /* on which it is needed; empty if it is the grant that shows routines */
} sc_foreseen;

/* False if the statement could not be cached or would invalidate everything. */
bool sc_foresee(sc_engine *engine, sc_link *link, sc_text sql, sc_foreseen *found);

#endif
