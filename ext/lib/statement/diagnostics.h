/* ROW_COUNT(), FOUND_ROWS() and warnings tell of the application's latest statement, though that was a hit,
 * or the cache has since sent one of its own. */
#ifndef SC_STATEMENT_DIAGNOSTICS_H
#define SC_STATEMENT_DIAGNOSTICS_H

#include "lib/cache/entry.h"
#include "lib/statement/session.h"

typedef enum {
    SC_COUNT_UNDEFINED, /* as after a write */
    SC_COUNT_UNREAD,    /* only the server knows it */
    SC_COUNT_KNOWN,
    SC_COUNT_BEHIND, /* only the session knows it */
} sc_count_state;

/* What the application's latest statement left, and how far the server's account of that is behind. A zeroed
 * one is that of a new connection. */
typedef struct {
    bool is_behind; /* in the next four */
    int64_t row_count;
    bool may_make_temporaries; /* which it takes to restore a count above 0 */
    bool has_warnings;         /* or an error, which no stand-in can raise */
    const char *selection;     /* makes MySQL warn of the same deprecated syntax; or NULL */

    sc_count_state count; /* of FOUND_ROWS(), which outlasts the rest */
    uint64_t found_rows;
    bool was_counted; /* by SQL_CALC_FOUND_ROWS */
} sc_arrears;

/* The application's statement was a hit, or gave this result; a PREPARE counts only if it failed. */
void sc_diagnostics_fall_behind(sc_session *session, const sc_entry *entry);
void sc_diagnostics_follow(sc_session *session, const sc_ending *ending);

/* Whether a statement of the cache's own would overwrite what no SELECT brings back. */
bool sc_diagnostics_are_at_stake(const sc_session *session);

/* Whether it would overwrite what nothing brings back. */
bool sc_diagnostics_would_be_lost(const sc_session *session);

/* Whether a statement of the cache's own may go ahead of the planned one. Call the second before any. */
bool sc_diagnostics_allow_own(const sc_session *session);
void sc_diagnostics_give_way(sc_session *session);

/* Whether the planned statement may ask about something that a ping would lose. */
bool sc_diagnostics_are_wanted(const sc_session *session);

/* Answers a plain SELECT FOUND_ROWS(), if the server cannot. */
bool sc_diagnostics_answer(sc_session *session, const sc_query *query, sc_answer *answer);

/* Asks the server for FOUND_ROWS(). */
bool sc_diagnostics_count(sc_session *session, uint64_t *found_rows);

/* Just before the planned statement is sent. */
void sc_diagnostics_catch_up(sc_session *session);

#endif
