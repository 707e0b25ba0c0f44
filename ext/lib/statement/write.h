/* The way of a write, and of any other statement that is not cached: it announces what it may make visible,
 * runs, and ticks after each of its results.
 *
 * A transaction collects what it changes. That is announced and ticked around everything but plain DML,
 * because a second BEGIN, COMMIT AND CHAIN and failed DDL all commit with the transaction flag still set.
 *
 * A ROLLBACK announces it too, in case its outcome is not learnt or DDL has overtaken the writes, but ticks
 * only what it may not have undone. Nothing was cached of the rest: no reader that sees uncommitted rows
 * stores them, and whatever did commit has been ticked then. */
#ifndef SC_STATEMENT_WRITE_H
#define SC_STATEMENT_WRITE_H

#include "lib/statement/planner.h"

enum {
    SC_MOST_PRESUMED = 8,
};

/* What a write announced and then found nothing to do about, perhaps because a writer that announces nothing
 * had just done it. */
typedef struct {
    sc_changes changes;
    sc_moment until;
} sc_presumed;

/* A link's. A zeroed one is ready. */
typedef struct sc_writes {
    sc_changes uncommitted;
    sc_changes lasting; /* those of them that a rollback may not undo */
    sc_postponed postponed;
    /* The records that named the written tables, and the catalog's stamp when the first was confirmed. */
    sc_tables subjects;
    sc_stamp stamp;

    sc_presumed presumed[SC_MOST_PRESUMED];
    size_t presumed_count;

    /* The statement under way. */
    sc_announcement announcement;
    size_t results;
    bool is_within_part;     /* the next result need not be the first of a statement */
    size_t postponed_before; /* the length of `postponed` without its names */
} sc_writes;

/* For a statement that the planner has begun. Whether it may write or commit. */
bool sc_write_begin(sc_writes *writes, sc_planner *planner);

/* For each result of any statement, which the link has yet to take in. */
void sc_write_end(sc_writes *writes, sc_planner *planner, const sc_ending *ending);

/* Whether what this link has yet to commit may overlap the basis. The latest reading must be from after those
 * writes, since DDL may have widened them. */
bool sc_writes_may_have_changed(const sc_writes *writes, sc_clocks *clocks, sc_basis basis);

/* Why this link's own writes rule out what has this basis, likewise. */
sc_reason sc_writes_objection(sc_writes *writes, sc_clocks *clocks, sc_basis basis, sc_moment now);

/* Frees them, for a connection that ends. */
void sc_writes_close(sc_writes *writes, const sc_engine *engine, const sc_link *link);

#endif
