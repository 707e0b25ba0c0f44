/* Announces a statement that may make a change visible, and ticks after each of its results.
 *
 * A transaction collects what it changes. That is announced and ticked around everything but plain DML,
 * because a second BEGIN, COMMIT AND CHAIN and failed DDL all commit with the transaction flag still set. */
#ifndef SC_STATEMENT_WRITES_H
#define SC_STATEMENT_WRITES_H

#include "lib/analysis/postponed.h"
#include "lib/clocks/clocks.h"
#include "lib/statement/session.h"

enum {
    SC_MOST_PRESUMED = 8,
};

/* What a write announced and then found nothing to do about, perhaps because a writer that announces nothing
 * had just done it. */
typedef struct {
    sc_changes changes;
    sc_moment until;
} sc_presumed;

/* A zeroed one is ready. */
typedef struct {
    sc_changes uncommitted;
    sc_postponed postponed;
    /* The records that told which tables are written, and the catalog's stamp when the first was confirmed.
     */
    sc_tables subjects;
    sc_stamp stamp;

    sc_presumed presumed[SC_MOST_PRESUMED];
    size_t presumed_count;

    /* The statement under way. */
    sc_changes announced;
    sc_announcement announcement;
    size_t results;
    bool is_within_part;     /* the next result need not be the first of a statement */
    size_t postponed_before; /* the length of `postponed` without its names */
} sc_writes;

/* Announces what the planned statement may make visible; again if it is planned again. False if nothing. */
bool sc_writes_announce(sc_session *session);

/* Just before it is sent. Whether it may write or commit. `schema` is the one that its names are in. */
bool sc_writes_begin(sc_session *session, sc_text schema, bool records_are_confirmed);

/* Before the state takes in the ending. */
void sc_writes_end(sc_session *session, const sc_ending *ending);

/* For a connection that ends. Nothing tells when the server has let go of its locks. */
void sc_writes_close(sc_session *session);

/* Why this connection's own writes rule out what has this basis, or NULL. */
const char *sc_writes_objection(sc_writes *writes, sc_basis basis, sc_moment now);

void sc_writes_free(sc_writes *writes);

#endif
