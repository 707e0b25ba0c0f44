/* A Database object without its PHP: a session of the core, and the connection behind it, made when a
 * statement first needs it. A statement has ended for the core before any of its rows are turned into PHP
 * values, so PHP cannot bail out in the middle of one. */
#ifndef SC_MYSQL_CLIENT_H
#define SC_MYSQL_CLIENT_H

#include "lib/statement/session.h"
#include "mysql/connection.h"

/* What became of the session's connection. */
typedef enum {
    SC_LOSS_NONE,
    SC_LOSS_HARMLESS,  /* it died idle, and held nothing */
    SC_LOSS_TO_REPORT, /* it held state, or died under a statement */
} sc_loss;

typedef struct {
    /* The owner fills these in, in a zeroed client. */
    sc_login login;
    sc_spares *spares;          /* NULL unless it is persistent */
    unsigned transaction_depth; /* how many transaction() calls are running */

    /* The owner reads these. */
    sc_failure failure;
    uint64_t insert_id;
    bool transaction_lost; /* under a transaction() call; every statement fails until the owner clears it */

    sc_session *session;
    sc_connection *connection;
    sc_loss loss;
    bool looks_back;  /* the running statement asks about earlier ones */
    bool unreachable; /* `failure` says why; the running statement does not try to connect again */
    bool owes_error;  /* it must fail with the error of a query that the core ran for it */
    sc_buffer sql;
    sc_buffer rows;
} sc_client;

typedef enum {
    SC_CLIENT_DONE,
    SC_CLIENT_MISUSED, /* the parameters do not fit the statement; `failure` has only a message */
    SC_CLIENT_FAILED,
} sc_client_status;

/* Valid until the next call on any client. */
typedef struct {
    sc_text rows;          /* in the format of rows.h */
    sc_local_entry *local; /* set if they came from the local tier */
    uint64_t affected;     /* not set on a hit */
} sc_client_result;

/* Begins one if it has none. */
sc_session *sc_client_session(sc_client *client, sc_engine *engine);

/* Runs a statement whose parameters are in the format of parameters.h, and returns its first result. Rows of
 * more than `largest` bytes fail it; with 0 they are only counted. */
sc_client_status sc_client_run(sc_client *client, sc_engine *engine, sc_query query, size_t largest,
                               sc_client_result *result);

/* Makes a statement fail because PHP has no room for its rows. */
sc_client_status sc_client_refuse_result(sc_client *client);

/* Gives back the memory of a large statement or result. */
void sc_client_tidy(sc_client *client);

bool sc_client_in_transaction(const sc_client *client);

/* Rolls back what is open. It also frees the login's DSN. */
void sc_client_close(sc_client *client);

#endif
