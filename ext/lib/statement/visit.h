/* The first visit to a schema that was idle for the whole TTL. The next is likely to be as far off, when all
 * that this one could store has expired. So its reads load no records and are not cached. They only make sure
 * that they name no view, which could write. Whoever comes within the TTL loads as usual. */
#ifndef SC_STATEMENT_VISIT_H
#define SC_STATEMENT_VISIT_H

#include "lib/statement/engine.h"

/* A connection's. A zeroed one is ready. */
typedef struct {
    uint64_t key; /* on the host's board, of the login and schema */
    sc_moment posted;
    sc_moment first_until;
    sc_map no_views; /* by the keys of their records */
    sc_moment no_views_until;
} sc_visit;

/* Call it for every statement. No I/O. */
void sc_visit_note(sc_visit *visit, const sc_engine *engine, const sc_link *link, sc_moment now);

static inline bool sc_visit_is_first(const sc_visit *visit, sc_moment now)
{
    return now < visit->first_until;
}

/* Whether the records with these keys, given as fields, are few and none is a view's. The link must have its
 * own profile. */
bool sc_visit_rule_out_views(sc_visit *visit, const sc_link *link, sc_text keys, sc_moment now);

/* From now on it is like any other visit. */
void sc_visit_end(sc_visit *visit);

#endif
