/* What a door says of a statement, and what it is told. */
#ifndef SC_STATEMENT_QUERY_H
#define SC_STATEMENT_QUERY_H

#include "lib/analysis/narrow.h"
#include "lib/cache/local.h"
#include "lib/link/settings.h"
#include "lib/observe/reason.h"

enum {
    /* That SQL_CALC_FOUND_ROWS and FOUND_ROWS() are deprecated, which says nothing about the rows. */
    SC_FIRST_MYSQL_THAT_WARNS = 80017,
};

typedef struct sc_memo sc_memo;

/* The memos that some code runs inside. */
typedef struct {
    sc_memo **items;
    size_t count;
} sc_memos;

typedef struct {
    sc_text sql;
    sc_text parameters;    /* any bytes that tell one set of values and types from every other */
    char format;           /* tells the door's result formats apart */
    const sc_codec *codec; /* reads the parameters and the result; without it whole tables are invalidated */
    uint32_t ttl;          /* seconds, at least 1 */
    uint32_t max_stale;    /* seconds */
    uint32_t now_ttl;      /* in place of a longer `ttl` if it uses the present time; 0: not cached then */
    bool needs_true_time;  /* if it does, it is run all the same, and its entry only serves its memos */
    sc_reason refusal;     /* why the door or the application will not have this one cached */
    sc_memos memos;        /* that it runs inside */
    const sc_preparation *preparation; /* for a prepared statement */
    bool keeps_values;   /* the door keeps what it makes of a hit with the entry, in the local tier */
    bool keeps_warnings; /* it stands for a command, for which MySQL does not clear them */
    bool describes; /* it is only being prepared: its "result" is the reply to that, and it has no effect */
} sc_query;

typedef enum {
    SC_STEP_HIT,
    SC_STEP_FOUND_ROWS, /* SELECT FOUND_ROWS() about a result from the cache: make up its one row */
    SC_STEP_DEFERRED,   /* make up an OK, with no rows affected */
    SC_STEP_FILL,
    SC_STEP_RUN,
} sc_step;

/* Valid until the next call on any session of the engine. */
typedef struct {
    sc_text result;            /* HIT: the bytes that the door stored; sealed, but from a socket */
    sc_local_entry *local;     /* HIT: set when it was in the local tier already */
    uint64_t found_rows;       /* FOUND_ROWS */
    sc_text column;            /* FOUND_ROWS */
    uint16_t status, warnings; /* DEFERRED */
    bool may_write;            /* RUN: it may write or commit, so clocks tick when it ends */
    bool changes_context; /* RUN: it may change the schema, settings, locks or catalog that a PREPARE meets */

    /* FILL and RUN, for a door that replaces and reuses connections. */
    bool leaves_state; /* it may leave something, besides a transaction, that a new connection would lack */
    bool only_reads;   /* it surely leaves nothing at all */
    bool looks_back;   /* it asks about earlier statements, as LAST_INSERT_ID() does */
    bool inserts;      /* its first result has an insert id, if only 0 */
} sc_answer;

#endif
