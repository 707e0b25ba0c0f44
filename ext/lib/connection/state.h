/* What is known of one connection: who it is, its settings, its transaction and its temporary tables.
 * It follows the statements that pass; probe.h asks the server for what they do not show. */
#ifndef SC_CONNECTION_STATE_H
#define SC_CONNECTION_STATE_H

#include "lib/base/digest.h"
#include "lib/connection/isolation.h"
#include "lib/connection/temporaries.h"

/* The protocol's server status flags. */
enum {
    SC_STATUS_IN_TRANSACTION = 1,
    SC_STATUS_AUTOCOMMIT = 2,
};

/* How a connection was made. Connections that agree in all of this share entries. */
typedef struct {
    sc_text address; /* host and port, or socket */
    sc_text user;
    sc_text password;
    sc_text schema;
    sc_text charset;
    sc_text options; /* any bytes: the door's name and whatever else changes results or rights */
} sc_origin;

typedef struct {
    sc_digest login;        /* address, user and password, keyed by the secret */
    sc_buffer origin;       /* character set and options */
    sc_buffer named_schema; /* as the application spelled it */
    sc_buffer variables;    /* fields: name, value, name, value... in a normal order */
    sc_digest context;      /* of all the above, when `context_is_current` */
    bool context_is_current;

    sc_buffer schema; /* as the server spells it, once probed */
    sc_dialect dialect;
    bool probed;       /* since the last change of settings */
    bool probe_is_due; /* the schema may be gone or, if `schema_is_unsure`, another */
    bool schema_is_unsure;
    bool opaque;        /* something unseen may have changed the settings */
    const char *unfit;  /* why the probed settings rule out caching */
    const char *ruined; /* why nothing on this connection can be cached any more */

    bool in_transaction;
    bool autocommit_is_off;
    bool status_is_unsure; /* an error came with no status flags */
    bool locks_tables;
    bool next_transaction_is_set;
    bool next_transaction_is_dirty;
    sc_levels levels;

    sc_temporaries temporaries;
    bool may_have_unseen_temporaries; /* only while `opaque` */
} sc_state;

void sc_state_start(sc_state *state, const sc_origin *origin, const sc_digest *secret);
void sc_state_free(sc_state *state);

/* All that decides a result besides the statement and the data. */
const sc_digest *sc_state_context(sc_state *state);

/* All that decides what information_schema shows. */
sc_digest sc_state_account(const sc_state *state);

void sc_state_set(sc_state *state, sc_text name, sc_text value);
void sc_state_use(sc_state *state, sc_text schema);
void sc_state_observe(sc_state *state, uint16_t status);

/* Something happened that could not be followed. The second includes the first. */
void sc_state_obscure_settings(sc_state *state);
void sc_state_obscure_temporaries(sc_state *state);

/* Follows a SET, USE or DDL statement that succeeded. */
void sc_state_apply(sc_state *state, const sc_statement *statement);

/* Follows the end of every statement, after its status flags and before sc_state_apply(). `kind` is
 * SC_STATEMENT_UNKNOWN for several statements, or for one that failed. */
void sc_state_follow_isolation(sc_state *state, sc_statement_kind kind, bool hides_set_transaction);

/* The level of the present transaction, or else of the next. A probe may make an unknown one known. */
sc_isolation sc_state_isolation(const sc_state *state);

/* Why reads cannot be cached just now, or NULL. */
const char *sc_state_obstacle(const sc_state *state, bool caches_transactions);

/* Whether the core's own reads of tables would disturb nothing. */
bool sc_state_is_idle(const sc_state *state);

#endif
