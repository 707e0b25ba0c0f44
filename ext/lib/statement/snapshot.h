/* Reads inside a transaction. Under READ COMMITTED they are ordinary reads. Under REPEATABLE READ an entry
 * equals the transaction's snapshot if it is valid by a reading taken after the snapshot opened, and nothing
 * that overlaps it was ticked since a reading from before, or is announced.
 *
 * A transaction sees the latest version of each row that it has written. If another has since given that row
 * a new primary key, it also sees the snapshot's version under the old one. So once it may have written to a
 * table, a change to other columns no longer spares an entry, and what it reads there is not stored. */
#ifndef SC_STATEMENT_SNAPSHOT_H
#define SC_STATEMENT_SNAPSHOT_H

#include "lib/statement/planner.h"

/* A zeroed one is ready. */
typedef struct {
    enum {
        SC_SNAPSHOT_NONE,
        SC_SNAPSHOT_POSSIBLE,
        SC_SNAPSHOT_OPEN
    } phase;
    sc_stamp before;        /* of a reading from before it can have opened */
    sc_moment before_at;    /* when that was asked for */
    sc_tables written;      /* the transaction may have written to these, if only the values that they had */
    sc_buffer unread_table; /* of a hit that left it unopened, until the database has heard of that */
} sc_snapshot;

/* Why no read of the transaction can hit or be stored. No I/O. */
sc_reason sc_snapshot_obstacle(const sc_planner *planner);

/* Whether an entry can be judged only once the statement is planned. */
bool sc_snapshot_needs_plan(const sc_snapshot *snapshot, const sc_planner *planner);

/* Takes the reading from before, if the planned statement may open the snapshot and none is taken yet. */
void sc_snapshot_anticipate(sc_snapshot *snapshot, const sc_planner *planner);

/* Before a hit, opens the snapshot if the entry's traits show that the planned read would have, and the
 * latest reading does not show it to be outdated. */
sc_reason sc_snapshot_open(sc_snapshot *snapshot, const sc_planner *planner, const sc_entry *entry);

/* Why an entry that was valid when it was found is not the snapshot. It may read the clocks. */
sc_reason sc_snapshot_objection(const sc_snapshot *snapshot, const sc_planner *planner,
                                const sc_entry *entry);

/* Gives a result that is about to be read the stamp and age of the snapshot, or says why it cannot be
 * stored. */
sc_reason sc_snapshot_stamp(const sc_snapshot *snapshot, const sc_planner *planner, sc_lookup *lookup);

/* For a read that may be stored, and so takes no lock: the entry's trait, if its result surely came from a
 * snapshot or surely did not. With LIMIT 0 or WHERE 1 = 0 the database opens none. */
unsigned sc_snapshot_traits(const sc_planner *planner, const sc_ending *ending);

/* Just before a statement is sent. A read with WHERE 1 = 0 still brings InnoDB into the transaction, and a
 * rollback to a savepoint from after that keeps the snapshot. So a hit's table is touched before the next
 * statement, unless that ends the transaction. */
void sc_snapshot_catch_up(sc_snapshot *snapshot, const sc_planner *planner);

/* For a result that the link has taken in. */
void sc_snapshot_follow(sc_snapshot *snapshot, const sc_planner *planner, bool is_fill,
                        const sc_ending *ending);

void sc_snapshot_free(sc_snapshot *snapshot);

#endif
