/* Reads inside a transaction. Under READ COMMITTED they are ordinary reads. Under REPEATABLE READ an entry
 * equals the transaction's snapshot if it is valid by a reading taken after the snapshot opened, and nothing
 * that overlaps it was ticked since a reading from before, or is announced.
 *
 * A transaction sees the latest version of each row that it has written. If another has since given that row
 * a new primary key, it also sees the snapshot's version under the old one. So once it may have written to a
 * table, a change to other columns no longer spares an entry, and what it reads there is not stored. */
#ifndef SC_STATEMENT_SNAPSHOT_H
#define SC_STATEMENT_SNAPSHOT_H

#include "lib/notes/basis.h"
#include "lib/statement/session.h"

typedef enum {
    SC_SNAPSHOT_NONE,
    SC_SNAPSHOT_POSSIBLE, /* a statement may have opened it */
    SC_SNAPSHOT_OPEN,
} sc_snapshot_phase;

/* A zeroed one is ready. */
typedef struct {
    sc_snapshot_phase phase;
    bool is_untouched;     /* the latest statement began a transaction of the default kind */
    sc_owned_basis before; /* the clocks and stamps of a reading from before it can have opened */
    sc_moment before_at;   /* when that was taken */
    sc_stamp catalog;      /* where that clock stood before, whether or not transactions are cached */
    sc_buffer stamps;      /* picked from those for one basis */
    sc_tables written;     /* the transaction may have written to these, if only the values that they had */
} sc_snapshot;

/* Whether the connection's next read belongs to a transaction. */
static inline bool sc_snapshot_applies(const sc_state *state)
{
    return state->in_transaction || state->autocommit_is_off;
}

/* Why reads cannot be cached at the transaction's level, or NULL; also if that is still to be asked. */
const char *sc_snapshot_obstacle(const sc_state *state);

/* Whether an entry can be judged only once the statement is planned. */
bool sc_snapshot_needs_plan(const sc_session *session);

/* Takes the reading from before, if the planned statement may open the snapshot and none is taken yet. */
void sc_snapshot_anticipate(sc_session *session);

/* Before a hit, opens the snapshot or the transaction, if the entry's traits show that the planned read would
 * have. False, with the reason in the work's report, if that fails. */
bool sc_snapshot_open(sc_session *session, unsigned traits);

/* Why an entry that was valid when it was found is not the snapshot, or NULL. It may read the clocks. */
const char *sc_snapshot_objection(sc_session *session, const sc_entry *entry);

/* Gives a result that is about to be read the stamps from before the snapshot. NULL, or why it cannot be
 * stored. */
const char *sc_snapshot_stamp(sc_session *session, sc_owned_basis *basis);

/* For a read that may be stored, and so takes no lock: whether its result surely came from a snapshot. With
 * LIMIT 0 or WHERE 1 = 0 the database opens none. */
bool sc_snapshot_was_read(const sc_session *session, const sc_ending *ending);

/* After the state has taken in the ending. */
void sc_snapshot_follow(sc_session *session, const sc_ending *ending);

void sc_snapshot_free(sc_snapshot *snapshot);

#endif
