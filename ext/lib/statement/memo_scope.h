/* A memo's scope: all besides its key that decides who gets its value. That is the secret, the calling file,
 * the request's host, and the login, schema, settings and instance of each connection that is in use when it
 * begins. Where an instance is not known, only the workers that share a board share the value. A narrower
 * scope costs only hits. */
#ifndef SC_STATEMENT_MEMO_SCOPE_H
#define SC_STATEMENT_MEMO_SCOPE_H

#include "lib/statement/engine.h"

typedef struct {
    sc_text dsn, user, password;
} sc_memo_login;

typedef struct {
    sc_digest login; /* with its role and schema */
    sc_digest settings;
    sc_instance instance; /* 0 if that is not known */
    uint64_t password;    /* a hash */
} sc_scope_member;

/* A zeroed one is empty. */
typedef struct {
    sc_digest digest;
    bool is_secret;           /* nobody else can work out that digest */
    bool names_login;         /* so the application answers for whatever is opened inside */
    sc_scope_member *members; /* in order, each once */
    size_t count, capacity;
} sc_memo_scope;

/* `place` is the file and the host, and `login` may be NULL. False if a connection's schema is not known. */
bool sc_memo_scope_find(sc_memo_scope *scope, sc_engine *engine, const sc_text place[2],
                        const sc_memo_login *login, bool is_nested);

/* The identity of what is kept under `key` in this scope. The second sets a look-up up for that. */
void sc_memo_scope_identify(const sc_memo_scope *scope, sc_text key, sc_buffer *identity);
void sc_memo_scope_aim(const sc_memo_scope *scope, sc_engine *engine, sc_text key, sc_lookup *lookup);

/* Whether a value in this scope may rest on what the connection reads now, or on a value in `inner`. */
bool sc_memo_scope_has_connection(const sc_memo_scope *scope, const sc_link *link);
bool sc_memo_scope_has_scope(const sc_memo_scope *scope, const sc_memo_scope *inner);

/* Whether all who can open a value in this scope could also open the connection's entries, or those of
 * `inner`. A login that is named need not be the one that is used. */
bool sc_memo_scope_has_password(const sc_memo_scope *scope, const sc_link *link);
bool sc_memo_scope_has_passwords(const sc_memo_scope *scope, const sc_memo_scope *inner);

bool sc_memo_scope_may_have_primary(const sc_memo_scope *scope, const sc_link *besides);

void sc_memo_scope_free(sc_memo_scope *scope);

#endif
