/* ROW_COUNT(), FOUND_ROWS() and warnings tell of the application's latest statement, though that was a hit,
 * or the cache has since sent one of its own. A plain SELECT FOUND_ROWS() is answered here. Before any other
 * statement that may ask, the server runs a stand-in that leaves it as the application's would have. */
#ifndef SC_LINK_DIAGNOSTICS_H
#define SC_LINK_DIAGNOSTICS_H

#include "lib/link/link.h"

/* Leaves a ROW_COUNT() of 0 and nothing else. On MySQL, DO would set FOUND_ROWS(). */
#define SC_EMPTY_STATEMENT "/* no rows affected */"

void sc_diagnostics_note_hit(sc_link *link, uint64_t found_rows, bool was_counted);

/* The latest result has only MySQL's warnings of SQL_CALC_FOUND_ROWS and of the link's `ill_formed` strings.
 */
void sc_diagnostics_note_warning(sc_link *link);

/* Takes in a result of the application's. One that only `describes` a statement counts only if it failed. */
void sc_diagnostics_follow(sc_link *link, const sc_plan *plan, bool describes, const sc_ending *ending);

/* What a statement of the cache's own would overwrite, besides what a SELECT brings back. */
typedef enum {
    SC_STAKE_NOTHING,
    SC_STAKE_RESTORABLE, /* by way of a temporary table */
    SC_STAKE_IRREPLACEABLE,
} sc_stake;

sc_stake sc_diagnostics_at_stake(const sc_link *link);

/* Whether a statement of the cache's own may go ahead of the planned one. */
bool sc_diagnostics_allow_own(const sc_link *link, const sc_plan *plan, bool describes);

/* FOUND_ROWS(): the first if that is the planned statement and only the link knows; the second by asking. */
bool sc_diagnostics_answer(sc_link *link, const sc_plan *plan, bool is_prepared, uint64_t *found_rows);
bool sc_diagnostics_count(sc_link *link, uint64_t *found_rows);

/* The latest result has shown what FOUND_ROWS() is. */
void sc_diagnostics_note_count(sc_link *link, uint64_t found_rows);

/* Just before a statement of the cache's own is sent, and before one of the application's. */
void sc_diagnostics_give_way(sc_link *link);
void sc_diagnostics_catch_up(sc_link *link, const sc_plan *plan, bool keeps_warnings);

#endif
