/* One database connection as the application sees it: who it is, its settings, its transaction, what is still
 * to be sent, and what its latest statement left. Anyone may read a link, and only this folder changes one,
 * but for `login_time` and `ill_formed`. The cache's own SQL is sent from here, or through `database`. */
#ifndef SC_LINK_LINK_H
#define SC_LINK_LINK_H

#include <sys/types.h>

#include "lib/analysis/plan.h"
#include "lib/link/instance.h"
#include "lib/link/profile.h"
#include "lib/memcached/pool.h"

/* The protocol's server status flags. */
enum {
    SC_STATUS_IN_TRANSACTION = 1,
    SC_STATUS_AUTOCOMMIT = 2,
    SC_STATUS_NO_BACKSLASH_ESCAPES = 0x200,
    SC_STATUS_OF_LINK = SC_STATUS_IN_TRANSACTION | SC_STATUS_AUTOCOMMIT | SC_STATUS_NO_BACKSLASH_ESCAPES,
};

/* How a connection was made. Connections share entries if they agree in the texts, and in their profiles. */
typedef struct {
    sc_text address; /* host and port, or socket */
    sc_text user, password, schema, charset;
    sc_text options; /* any bytes: the door's name and whatever else changes results or rights */

    sc_moment logged_in; /* when the server was first reached; 0 if that is yet to come */
    bool is_reused;      /* it has been reset by a change of user, which does not run init_connect */
    bool may_keep_role;  /* from before that change */
    bool is_compressed;
    /* For a door that connects only when it must, and then calls sc_session_note_login(). It is given the
     * link of its sc_database. An optional connection is not waited for long, and may fail harmlessly. */
    bool (*connect)(void *link, bool is_optional);
} sc_origin;

typedef enum {
    SC_ENDING_DONE,
    SC_ENDING_MORE,    /* a result has arrived and others follow, each with an ending of its own */
    SC_ENDING_ERROR,   /* the server refused it, or it was never sent */
    SC_ENDING_UNKNOWN, /* a timeout or a lost connection: it may still commit */
} sc_ending_kind;

typedef struct {
    sc_ending_kind kind;
    uint16_t status; /* DONE and MORE: the server status flags */
    uint16_t warnings;
    unsigned error;    /* ERROR: the server's number for it, or 0 if the statement was never sent */
    bool is_ok_packet; /* DONE and MORE: it has no result set, so the next two are the server's own */
    uint64_t affected_rows, insert_id;
    uint64_t rows;       /* in its result set */
    sc_text result;      /* what a hit should return, if the door was to record that and has got it whole */
    unsigned unrecorded; /* else it may say why not, with an sc_reason */
} sc_ending;

static inline bool sc_ending_failed(const sc_ending *ending)
{
    return ending->kind == SC_ENDING_ERROR || ending->kind == SC_ENDING_UNKNOWN;
}

typedef enum {
    SC_TRANSACTION_NONE,
    SC_TRANSACTION_MAY_HAVE_BEGUN, /* there was none, and then an error came with no status flags */
    SC_TRANSACTION_MAY_HAVE_ENDED, /* there was one, and then such an error */
    SC_TRANSACTION_OPEN,           /* though its BEGIN may be deferred */
} sc_transaction;

/* Each includes those before it, and lasts until the settings change. */
typedef enum {
    SC_PROFILE_UNKNOWN,
    SC_PROFILE_OF_LOGIN, /* that of logins like this one, which is enough for a look-up */
    SC_PROFILE_OWN,      /* it describes this very connection */
    SC_PROFILE_PROBED,   /* the server said so itself, and not of an earlier one */
} sc_profile_knowledge;

/* What something that could not be followed may have changed. */
typedef enum {
    SC_UNSEEN_NOTHING,
    SC_UNSEEN_SETTINGS,
    SC_UNSEEN_TEMPORARIES, /* as well as the settings */
} sc_unseen;

/* What the application's latest statement left for ROW_COUNT(), FOUND_ROWS() and SHOW WARNINGS. */
typedef struct {
    bool is_behind; /* the server shows something else of the next four */
    int64_t row_count;
    bool may_make_temporaries; /* which it takes to restore a count above 0 */
    bool has_warnings;         /* or an error, which no stand-in can raise */
    uint16_t warnings;         /* that it reported */
    bool keeps_old_warnings;   /* MariaDB has not seen the hit that would have cleared them */
    const char *selection;     /* makes MySQL warn of the same deprecated syntax; or NULL */
    bool warns_of_strings;     /* so do the link's `ill_formed` outputs, of the same strings */

    /* Who knows FOUND_ROWS(), which outlasts the rest. After a write it is undefined. */
    enum {
        SC_FOUND_UNDEFINED,
        SC_FOUND_BY_SERVER,
        SC_FOUND_BY_BOTH,
        SC_FOUND_BY_LINK
    } found;
    uint64_t found_rows;
    bool was_counted; /* by SQL_CALC_FOUND_ROWS */
} sc_last_statement;

/* See deferred.h. */
typedef struct {
    bool may_differ;             /* else the link's settings are the server's, once it has the commands */
    sc_buffer variables, schema; /* the server's, once it has them; the second is empty if not known */
    sc_buffer commands;          /* fields */
    sc_buffer begin;
    bool has_held_settings; /* ever */

    size_t due;           /* replies */
    uint16_t expected[4]; /* their status flags */
} sc_deferred;

typedef struct sc_link sc_link;

/* Hears of each of the cache's own statements, and of a deferred one that went otherwise than it had before.
 */
typedef struct {
    void (*ran)(void *context, const sc_link *link, sc_text sql, bool succeeded, sc_moment time);
    void (*waits)(void *context); /* for deferred ones alone */
    void (*was_refused)(void *context, const sc_link *link);
    void *context;
    sc_pool *pool; /* tells the time */
} sc_link_listener;

struct sc_link {
    sc_database database; /* for the cache's own statements; it keeps track of what they overwrite */
    sc_database door;
    bool (*connect)(void *link, bool is_optional); /* the origin's; NULL once it has connected */
    sc_link_listener listener;
    sc_moment login_time; /* of a late login that the cache has asked for since the statement began */

    /* Who it is. */
    sc_digest login;      /* address, user and password, keyed by the secret */
    bool login_is_secret; /* there is a password or a secret, so nobody else can work out that digest */
    uint64_t address;     /* a hash */
    sc_buffer address_text;
    uint64_t password; /* a hash */
    sc_moment logged_in;
    pid_t process; /* a child of it has the same socket */
    bool is_reused, is_compressed;
    sc_instance instance;
    sc_moment instance_at; /* when the server said so */

    /* Its settings. */
    sc_buffer origin;       /* character set and options */
    sc_buffer named_schema; /* as the application spelled it */
    sc_buffer variables;    /* fields: name, value, name, value... in a normal order */
    sc_digest context;      /* of the login and these three */
    sc_buffer schema;       /* as the server spells it, once probed */
    enum {
        SC_SCHEMA_KNOWN,
        SC_SCHEMA_MAY_BE_GONE,
        SC_SCHEMA_MAY_BE_OTHER
    } schema_state;
    sc_profile profile;
    sc_profile_knowledge knowledge;
    bool had_profile; /* ever, so init_connect has not changed the schema unnoticed */
    bool init_varied; /* by some profile */
    bool is_atypical; /* its login and statements do not tell its profile, so none is remembered for it */
    sc_unseen unseen;
    sc_unseen lost;              /* for good, since asking the server did not bring it to light */
    bool may_have_set_insert_id; /* so the id that an insert generates may be one that a row has */
    bool no_backslash_escapes;   /* by the status flags */
    bool has_flags;              /* which a door may know before it connects */
    bool has_statement_flags;    /* and not just the login's, which come from before init_connect */
    sc_texts texts;
    sc_temporaries temporaries;

    /* Its transaction. */
    sc_transaction transaction;
    bool may_hold_rows;  /* it may have written or locked some */
    bool has_just_begun; /* the latest statement began a transaction of the default kind */
    bool autocommit_is_off;
    bool may_have_savepoint; /* with autocommit off, where MySQL's flags tell of no transaction yet */
    bool in_xa; /* where the server refuses reads after XA END or a deadlock, and no flag tells of that */
    enum {
        SC_NEXT_AS_USUAL,
        SC_NEXT_SET,
        SC_NEXT_MAY_READ_UNCOMMITTED
    } next_transaction;
    /* Inserts under WRITE CONCURRENT may show only once the connection lets go. */
    enum {
        SC_LOCKS_NONE,
        SC_LOCKS_TABLES,
        SC_LOCKS_CONCURRENT
    } locks;
    sc_levels levels;

    sc_deferred deferred;

    sc_buffer sql; /* of the statement under way, if it sets something */
    sc_last_statement last;
    sc_buffer unsent;     /* that statement, if the server may never get it as it is */
    sc_buffer ill_formed; /* from sc_find_ill_formed(), for the latest read that was a hit or may be stored */
    sc_buffer count_table; /* the temporary one that restored a ROW_COUNT(), until it can be dropped */
};

/* By the latest status flags, or the BEGIN that is deferred. */
static inline bool sc_link_in_transaction(const sc_link *link)
{
    return link->transaction >= SC_TRANSACTION_MAY_HAVE_ENDED;
}

/* The flags that a statement leaves if it changes no other. */
static inline uint16_t sc_link_status(const sc_link *link, bool in_transaction)
{
    return (in_transaction ? SC_STATUS_IN_TRANSACTION : 0) |
           (link->autocommit_is_off ? 0 : SC_STATUS_AUTOCOMMIT) |
           (link->no_backslash_escapes ? SC_STATUS_NO_BACKSLASH_ESCAPES : 0);
}

/* `secret` is NULL if none is set. The link must stay where it is. */
void sc_link_start(sc_link *link, const sc_origin *origin, const sc_digest *secret, sc_database door,
                   sc_link_listener listener);
void sc_link_free(sc_link *link);

/* No setting bears on the question, so those that wait go on waiting. */
sc_instance sc_link_ask_instance(sc_link *link);

/* True at once if it is connected. */
bool sc_link_connect(sc_link *link, bool is_optional);
void sc_link_note_login(sc_link *link, sc_moment logged_in);

#endif
