/* A write by primary key does not tell what else its row holds, and so ends every read that picks rows by
 * another column. In a transaction the row can be read first, under the lock that the write would take
 * anyway. Nobody can change it in between, not even a writer from outside.
 *
 * That is one more trip to the database, so each shape of write has to earn it. The host counts the misses
 * that the shape has caused and that gave the same rows again, and pays for each trip out of those. A write
 * that finds too few forfeits them, so a shape that causes one now and then never makes the trip.
 *
 * Whoever reads a note can test guesses at its values. So only the columns that those reads pin are read. */
#ifndef SC_STATEMENT_OLD_ROWS_H
#define SC_STATEMENT_OLD_ROWS_H

#include "lib/statement/snapshot.h"

/* For a planned read that has missed needlessly. */
void sc_old_rows_earn(const sc_planner *planner, const sc_cause *cause);

/* For a planned statement that is about to run. It may leave that to be planned again. */
void sc_old_rows_read(sc_planner *planner, sc_snapshot *snapshot, const sc_changes *uncommitted);

#endif
