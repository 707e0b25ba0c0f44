/* The core as a door sees it. A session follows one database connection, and every statement that the
 * application runs on it passes through:
 *
 *     sc_answer answer;
 *     switch (sc_session_begin(session, &query, &answer)) {
 *     case SC_STEP_HIT, SC_STEP_FOUND_ROWS, SC_STEP_DEFERRED: give the answer; nothing else to call
 *     case SC_STEP_FILL: run it; sc_session_end() with the result's bytes, if they are whole
 *     case SC_STEP_RUN:  run it; sc_session_end()
 *     }
 *
 * A door calls sc_link_collect() after it has sent a statement, and sc_link_catch_up() before a command that
 * passes the core by.
 *
 * Doors decide nothing about what is cacheable or fresh. No function here calls PHP, so none can bail out. */
#ifndef SC_STATEMENT_SESSION_H
#define SC_STATEMENT_SESSION_H

#include "lib/statement/memo.h"

typedef struct sc_session sc_session;

/* Sends nothing anywhere. When a connection is reset or made anew, destroy its session and create another. */
sc_session *sc_session_create(sc_engine *engine, const sc_origin *origin, sc_database database);

/* A statement that has not ended counts as SC_ENDING_UNKNOWN. */
void sc_session_destroy(sc_session *session);

/* The server status flags, for a door that learns them outside a statement: on connecting, for one. */
void sc_session_observe(sc_session *session, uint16_t status);

/* For a door that connects late, once it has. */
void sc_session_note_login(sc_session *session, sc_moment logged_in);

/* Whether it is a persistent link that no code holds just now. Returns whether it was. */
bool sc_session_put_away(sc_session *session, bool is_put_away);

/* For what a door does outside a statement: see link/settings.h and link/diagnostics.h. */
sc_link *sc_session_link(sc_session *session);
sc_engine *sc_session_engine(sc_session *session);

/* The connection's true dialect; it asks the server the first time. NULL if that failed. */
const sc_dialect *sc_session_dialect(sc_session *session);

/* Both may run statements through the session's sc_database: begin() always, end() only after a FILL that is
 * DONE with its result whole. The query need last only for the call. Call end() for each result. */
sc_step sc_session_begin(sc_session *session, const sc_query *query, sc_answer *answer);
void sc_session_end(sc_session *session, const sc_ending *ending);

/* Before a fork, so that no command or reply is left to two processes. */
void sc_sessions_collect(sc_engine *engine);

#endif
