/* Follows a link through the application's statements, and so through its transactions.
 *
 * A plain BEGIN may wait for the first statement that reaches the database: see deferred.h. If a hit needs a
 * snapshot before that, the statement that opens one takes its place.
 */
#ifndef SC_LINK_TRANSACTION_H
#define SC_LINK_TRANSACTION_H

#include "lib/link/link.h"

/* Whether the link's next statement belongs to a transaction, if only by beginning it. */
static inline bool sc_link_is_transactional(const sc_link *link)
{
    return sc_link_in_transaction(link) || link->autocommit_is_off;
}

static inline bool sc_link_is_unsure(const sc_link *link)
{
    return link->transaction == SC_TRANSACTION_MAY_HAVE_BEGUN ||
           link->transaction == SC_TRANSACTION_MAY_HAVE_ENDED;
}

/* Whether the cache's own reads of tables would disturb nothing; and else how much they could. */
bool sc_link_is_idle(const sc_link *link);
sc_load_occasion sc_link_occasion(const sc_link *link);

/* Takes in server status flags. */
void sc_link_observe(sc_link *link, uint16_t status);

/* Whether the planned statement is a lone SET, USE, DDL or SET TRANSACTION. */
bool sc_plan_sets_something(const sc_plan *plan);

/* The first is for just before the application's statement is sent, and the second for each of its results.
 */
void sc_link_expect(sc_link *link, const sc_plan *plan, sc_text sql);
void sc_link_follow(sc_link *link, const sc_plan *plan, bool reads_tables, const sc_ending *ending);

/* Opens the transaction's snapshot, as a read of `table` would. One that has just begun needs no table. */
bool sc_link_open_snapshot(sc_link *link, sc_text table);

/* Runs a locking read in the open transaction, ahead of a write that needs the same locks. An error that ends
 * the wait, or the transaction, becomes that write's. */
bool sc_link_lock_rows(sc_link *link, sc_text sql, sc_row_visitor visit, void *context);

/* Brings the table's engine into the transaction, and reads no row. */
void sc_link_touch(sc_link *link, sc_text table);

#endif
