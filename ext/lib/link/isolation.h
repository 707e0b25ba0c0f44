/* The isolation level of a connection's present or next transaction. No server tells it: its variable holds
 * the session's level, from which SET TRANSACTION, or a change inside a transaction, sets one apart. */
#ifndef SC_LINK_ISOLATION_H
#define SC_LINK_ISOLATION_H

#include "lib/sql/statement.h"

typedef enum {
    SC_ISOLATION_UNKNOWN,
    SC_ISOLATION_READ_UNCOMMITTED,
    SC_ISOLATION_READ_COMMITTED,
    SC_ISOLATION_REPEATABLE_READ,
    SC_ISOLATION_SERIALIZABLE,
} sc_isolation;

/* A zeroed one knows nothing yet. */
typedef struct {
    sc_isolation session;
    bool is_apart;      /* the present or next transaction may have another level than the session */
    sc_isolation apart; /* that level */
    bool was_in_transaction;
} sc_levels;

/* From the variable's value, or from the words of a SET. */
sc_isolation sc_isolation_named(sc_text name);
const char *sc_isolation_name(sc_isolation level);

static inline sc_isolation sc_levels_present(const sc_levels *levels)
{
    return levels->is_apart ? levels->apart : levels->session;
}

/* SET SESSION TRANSACTION, which leaves an open transaction as it is. */
void sc_levels_set_session(sc_levels *levels, sc_isolation level, bool in_transaction);

/* SET TRANSACTION. With SC_ISOLATION_UNKNOWN, nothing is known until the next COMMIT or ROLLBACK. */
void sc_levels_set_apart(sc_levels *levels, sc_isolation level);

/* Follows the end of every statement. `kind` is SC_STATEMENT_UNKNOWN for several, or one that failed. */
void sc_levels_follow(sc_levels *levels, sc_statement_kind kind, bool in_transaction);

#endif
