#include "lib/link/isolation.h"

#include "lib/base/memory.h"

sc_isolation sc_isolation_named(sc_text name)
{
    static const char *const last_words[] = {
        [SC_ISOLATION_READ_UNCOMMITTED] = "uncommitted",
        [SC_ISOLATION_READ_COMMITTED] = "committed",
        [SC_ISOLATION_REPEATABLE_READ] = "read",
        [SC_ISOLATION_SERIALIZABLE] = "serializable",
    };
    name.length -=
        name.length > 0 && (name.data[name.length - 1] == '\'' || name.data[name.length - 1] == '"' ||
                            name.data[name.length - 1] == '`');
    for (size_t level = SC_ISOLATION_READ_UNCOMMITTED; level < SC_COUNT(last_words); level++) {
        sc_text word = sc_text_of(last_words[level]);
        if (name.length >= word.length &&
            sc_text_equal_folded((sc_text){name.data + name.length - word.length, word.length}, word)) {
            return (sc_isolation)level;
        }
    }
    return SC_ISOLATION_UNKNOWN;
}

const char *sc_isolation_name(sc_isolation level)
{
    static const char *const names[] = {"", "READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ",
                                        "SERIALIZABLE"};
    return names[level];
}

void sc_levels_set_session(sc_levels *levels, sc_isolation level, bool in_transaction)
{
    levels->apart = sc_levels_present(levels);
    levels->is_apart = in_transaction;
    levels->session = level;
}

void sc_levels_set_apart(sc_levels *levels, sc_isolation level)
{
    levels->is_apart = true;
    levels->apart = level;
}

/* The servers differ on whether the session's level returns after an implicit commit, a deadlock, or a
 * statement that was a transaction of its own. AND CHAIN keeps the level on all of them. */
static bool keeps_level(const sc_levels *levels, sc_statement_kind kind, bool in_transaction)
{
    switch (kind) {
    case SC_STATEMENT_NEXT_TRANSACTION:
        return true;
    case SC_STATEMENT_BEGIN:
        return !levels->was_in_transaction;
    case SC_STATEMENT_READ:
    case SC_STATEMENT_WRITE:
    case SC_STATEMENT_SET:
    case SC_STATEMENT_USE:
    case SC_STATEMENT_SAVEPOINT:
    case SC_STATEMENT_END:
        return in_transaction;
    default:
        return false;
    }
}

void sc_levels_follow(sc_levels *levels, sc_statement_kind kind, bool in_transaction)
{
    if (kind == SC_STATEMENT_END && !in_transaction) {
        levels->is_apart = false;
    } else if (!keeps_level(levels, kind, in_transaction)) {
        levels->apart = SC_ISOLATION_UNKNOWN;
    }
    levels->was_in_transaction = in_transaction;
}
