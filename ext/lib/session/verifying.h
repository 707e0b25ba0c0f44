/* selectcache.verify: some hits are run on the database too, whose rows the application then gets. */
#ifndef SC_SESSION_VERIFYING_H
#define SC_SESSION_VERIFYING_H

#include "lib/session/session.h"

/* What the cache would have answered. A zeroed one is ready. */
typedef struct {
    bool is_under_way;
    bool may_differ; /* since the application accepts old rows, or the read uses the present time */
    const sc_codec *codec;
    uint64_t fingerprint;
    sc_owned_basis basis;
} sc_expectation;

/* Whether this hit is among the share to be verified. */
bool sc_verifying_picks(const sc_engine *engine);

/* Turns the hit in `answer` into a statement for the database, whose result the door must record. */
void sc_verifying_begin(sc_session *session, const sc_query *query, sc_answer *answer);

/* Counts and logs a difference, and drops the entry. */
void sc_verifying_end(sc_session *session, const sc_ending *ending);

#endif
