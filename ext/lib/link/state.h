/* What is known of one connection: who it is, its settings, its transaction and its temporary tables.
 * It follows the statements that pass; probe.h asks the server for what they do not show. */
#ifndef SC_LINK_STATE_H
#define SC_LINK_STATE_H

#include <sys/types.h>

#include "lib/base/moment.h"
#include "lib/link/instance.h"
#include "lib/link/profile.h"
#include "lib/link/temporaries.h"
#include "lib/sql/dynamic.h"

/* The protocol's server status flags. */
enum {
    SC_STATUS_IN_TRANSACTION = 1,
    SC_STATUS_AUTOCOMMIT = 2,
    SC_STATUS_NO_BACKSLASH_ESCAPES = 0x200,
};

/* How a connection was made. Connections share entries if they agree in the texts, and in their profiles. */
typedef struct {
    sc_text address; /* host and port, or socket */
    sc_text user;
    sc_text password;
    sc_text schema;
    sc_text charset;
    sc_text options; /* any bytes: the door's name and whatever else changes results or rights */

    sc_moment logged_in; /* when the server was first reached; 0 if that is yet to come */
    bool is_reused;      /* it has been reset by a change of user, which does not run init_connect */
    bool may_keep_role;  /* from before that change */
    /* For a door that connects only when it must, and then calls sc_session_note_login(). It is given the
     * link of its sc_database. An optional connection is not waited for long, and its failure fails nothing.
     */
    bool (*connect)(void *link, bool is_optional);
} sc_origin;

typedef struct {
    sc_digest login;        /* address, user and password, keyed by the secret */
    bool login_is_secret;   /* there is a password or a secret, so nobody else can work out that digest */
    sc_buffer origin;       /* character set and options */
    sc_buffer named_schema; /* as the application spelled it */
    sc_buffer variables;    /* fields: name, value, name, value... in a normal order */
    sc_digest context;      /* of all the above, when `context_is_current` */
    bool context_is_current;

    uint64_t address; /* a hash */
    sc_instance instance;
    sc_moment instance_at; /* when the server said so */

    sc_buffer schema; /* as the server spells it, once probed */
    sc_dialect dialect;
    sc_digest profile; /* see profile.h */
    /* Each of these three implies the one before, and lasts until the settings change. */
    bool has_profile; /* of logins like this one, which is enough for a look-up */
    bool probed;      /* the profile describes this very connection */
    bool was_asked;   /* the server said so itself, and not of an earlier one */
    bool had_profile; /* ever, so init_connect has not changed the schema unnoticed */
    sc_moment logged_in;
    pid_t process; /* a child of it has the same socket */
    bool is_reused;
    bool is_singular; /* its login and statements do not tell its profile, so none is remembered for it */
    bool init_is_followed;
    bool limits_rows;
    bool may_have_set_insert_id; /* so the id that an insert generates may be one that a row has */
    bool probe_is_due;           /* the schema may be gone or, if `schema_is_unsure`, another */
    bool schema_is_unsure;
    bool opaque;        /* something unseen may have changed the settings */
    const char *unfit;  /* why the probed settings rule out caching */
    const char *ruined; /* why nothing on this connection can be cached any more */

    bool in_transaction;
    bool autocommit_is_off;
    bool may_have_savepoint;   /* with autocommit off, where MySQL's flags tell of no transaction yet */
    bool no_backslash_escapes; /* by the status flags */
    bool status_is_unsure;     /* an error came with no status flags */
    bool in_xa; /* where the server refuses reads after XA END or a deadlock, and no flag tells of that */
    bool locks_tables;
    bool locks_concurrently; /* its inserts may show only once it lets go */
    bool next_transaction_is_set;
    bool next_transaction_is_dirty;
    sc_levels levels;

    sc_texts texts;
    sc_temporaries temporaries;
    bool may_have_unseen_temporaries; /* only while `opaque` */
} sc_state;

/* `secret` is NULL if none is set. */
void sc_state_start(sc_state *state, const sc_origin *origin, const sc_digest *secret);
void sc_state_free(sc_state *state);

/* With the instance and the profile, all that decides a result besides the statement and the data. */
const sc_digest *sc_state_context(sc_state *state);

/* The login and its role; and those with the instance, which decide what information_schema shows. */
sc_digest sc_state_account(const sc_state *state);
sc_digest sc_state_catalog(const sc_state *state);

void sc_state_set_instance(sc_state *state, sc_instance instance, sc_moment asked);
void sc_state_adopt(sc_state *state, const sc_profile *profile, bool describes_this_connection);

/* Whether it may have another role than its login gave it. */
bool sc_state_may_have_set_role(const sc_state *state);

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
