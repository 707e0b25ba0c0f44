/* selectcache.verify: some hits are run on the database too, whose rows the application then gets. */
#ifndef SC_STATEMENT_VERIFYING_H
#define SC_STATEMENT_VERIFYING_H

#include "lib/statement/session.h"

/* What the cache would have answered. A zeroed one is ready. */
typedef struct {
    bool is_under_way;
    bool may_differ; /* since the application accepts old rows, or the read uses the present time */
    const sc_codec *codec;
    uint64_t fingerprint;
    sc_owned_basis basis;
} sc_expectation;

/* Whether this hit is to be verified: it is among the share, or inside a memo that is. */
bool sc_verifying_picks(const sc_engine *engine, sc_memos outer);

/* Drops a wrong entry from the local tier and from its cache server. */
void sc_verifying_discard(sc_engine *engine, sc_text identity);

/* Turns the hit in `answer` into a statement for the database, whose result the door must record. */
void sc_verifying_begin(sc_session *session, const sc_query *query, sc_answer *answer);

/* Counts and logs a difference, and drops the entry. */
void sc_verifying_end(sc_session *session, const sc_ending *ending);

#endif
