/* The core as a door sees it. A session follows one database connection, and every statement that the
 * application runs on it passes through:
 *
 *     sc_answer answer;
 *     switch (sc_session_begin(session, &query, &answer)) {
 *     case SC_STEP_HIT, SC_STEP_FOUND_ROWS: give the answer to the application; nothing else to call
 *     case SC_STEP_FILL: run it; sc_session_end() with the result's bytes, if they are whole
 *     case SC_STEP_RUN:  run it; sc_session_end()
 *     }
 *
 * Doors decide nothing about what is cacheable or fresh. No function here calls PHP, so none can bail out. */
#ifndef SC_STATEMENT_SESSION_H
#define SC_STATEMENT_SESSION_H

#include "lib/cache/local.h"
#include "lib/link/state.h"
#include "lib/mysql/database.h"
#include "lib/statement/memo.h"

enum {
    /* That SQL_CALC_FOUND_ROWS and FOUND_ROWS() are deprecated, which says nothing about the rows. */
    SC_FIRST_MYSQL_THAT_WARNS = 80017,
};

typedef struct sc_codec sc_codec;
typedef struct sc_engine sc_engine;
typedef struct sc_session sc_session;
typedef struct sc_preparation sc_preparation;

typedef struct {
    sc_text sql;
    sc_text parameters;    /* any bytes that tell one set of values and types from every other */
    char format;           /* tells the door's result formats apart */
    const sc_codec *codec; /* reads the parameters and the result; without it whole tables are invalidated */
    uint32_t ttl;          /* seconds, at least 1 */
    uint32_t max_stale;    /* seconds */
    uint32_t
        now_ttl; /* seconds, in place of a longer `ttl` if it uses the present time; 0: not cached then */
    const char
        *refusal;   /* why the door or the application will not have this one cached; a constant, or NULL */
    sc_memos memos; /* that it runs inside */
    const sc_preparation *preparation; /* for a prepared statement */
    bool describes; /* the statement is only being prepared: its "result" is the reply to that, and it has no
                       effect */
} sc_query;

typedef enum {
    SC_STEP_HIT,
    SC_STEP_FOUND_ROWS, /* SELECT FOUND_ROWS() about a result from the cache: make up its one row */
    SC_STEP_FILL,
    SC_STEP_RUN,
} sc_step;

/* Valid until the next call on any session of the engine. */
typedef struct {
    sc_text result;        /* HIT: the bytes that the door stored; sealed, but from a socket */
    sc_local_entry *local; /* HIT: set when it was in the local tier already */
    uint64_t found_rows;   /* FOUND_ROWS */
    sc_text column;        /* FOUND_ROWS */
    bool may_write;        /* RUN: it may write or commit, so clocks tick when it ends */
    bool changes_context; /* RUN: it may change the schema, settings, locks or catalog that a PREPARE meets */

    /* FILL and RUN, for a door that replaces and reuses connections. */
    bool
        leaves_state; /* it may leave something, other than a transaction, that a new connection would lack */
    bool only_reads;  /* it surely leaves nothing at all */
    bool looks_back;  /* it asks about earlier statements, as LAST_INSERT_ID() does */
    bool inserts;     /* its first result has an insert id, if only 0 */
} sc_answer;

typedef enum {
    SC_ENDING_DONE,
    SC_ENDING_MORE,    /* a result has arrived and others follow: call sc_session_end() again for each */
    SC_ENDING_ERROR,   /* the server refused it, or it was never sent */
    SC_ENDING_UNKNOWN, /* a timeout or a lost connection: it may still commit */
} sc_ending_kind;

typedef struct {
    sc_ending_kind kind;
    uint16_t status; /* DONE and MORE: the protocol's server status flags */
    uint16_t warnings;
    unsigned error;    /* ERROR: the server's number for it, or 0 if the statement was never sent */
    bool is_ok_packet; /* DONE and MORE: it has no result set, so the next two are the server's own */
    uint64_t affected_rows, insert_id;
    uint64_t rows;  /* in its result set */
    sc_text result; /* after FILL: what a hit should return. NULL data if the door has not got it whole */
    const char *unrecorded; /* then: why not; a constant */
} sc_ending;

/* Sends nothing anywhere. When a connection is reset or made anew, destroy its session and create another. */
sc_session *sc_session_create(sc_engine *engine, const sc_origin *origin, sc_database database);

/* A statement that has not ended counts as SC_ENDING_UNKNOWN. */
void sc_session_destroy(sc_session *session);

/* The server status flags, for a door that learns them outside a statement: on connecting, for one. */
void sc_session_observe(sc_session *session, uint16_t status);

/* For a door that connects late, once it has. */
void sc_session_note_login(sc_session *session, sc_moment logged_in);

/* Whether it is a persistent link that no code holds just now. */
void sc_session_put_away(sc_session *session, bool is_put_away);

/* The schema was changed by the protocol's own command. */
void sc_session_use(sc_session *session, sc_text schema);

/* The connection's true dialect; it asks the server the first time. NULL if that failed. */
const sc_dialect *sc_session_dialect(sc_session *session);

/* A role outlives a change of user, so ask this before one. */
bool sc_session_may_have_set_role(const sc_session *session);

/* Remembers the schema and settings that a statement is prepared under. Release it with free(). */
sc_preparation *sc_session_prepare(sc_session *session);

/* Whether preparing that statement now would surely meet the same schema and settings. */
bool sc_session_is_as_prepared(sc_session *session, const sc_preparation *preparation);

/* The latest result counts a warning. The only one that is stored is MySQL's about SQL_CALC_FOUND_ROWS. */
void sc_session_note_warning(sc_session *session);

/* Both may run statements through the session's sc_database: begin() always, end() only after a FILL that is
 * DONE with its result whole. The query's texts need last only for the call. */
sc_step sc_session_begin(sc_session *session, const sc_query *query, sc_answer *answer);
void sc_session_end(sc_session *session, const sc_ending *ending);

/* After RUN: whether the statement is a BEGIN that may wait. If so, and the connection is known to be alive,
 * a door may call sc_session_defer() in place of running and ending it. Given the server's status flags, that
 * returns those of the response. The core sends the BEGIN when the next statement needs it. A door that sends
 * a command of another kind calls sc_session_send_deferred() first. */
bool sc_session_may_defer(const sc_session *session);
uint16_t sc_session_defer(sc_session *session, sc_text sql, uint16_t status);
bool sc_session_has_deferred(const sc_session *session);
void sc_session_send_deferred(sc_session *session);

#endif
