/* CREATE, ALTER, DROP and RENAME. DDL on tables names them. DDL that can change a result in another way (a
 * view replaced, a schema or an account dropped) sets writes_unknown. */
#include "lib/sql/scan.h"

static bool is_object_kind(sc_keyword keyword)
{
    switch (keyword) {
    case SC_WORD_TABLE:
    case SC_WORD_TABLES:
    case SC_WORD_SEQUENCE:
    case SC_WORD_INDEX:
    case SC_WORD_VIEW:
    case SC_WORD_TRIGGER:
    case SC_WORD_PROCEDURE:
    case SC_WORD_FUNCTION:
    case SC_WORD_EVENT:
    case SC_WORD_PACKAGE:
    case SC_WORD_DATABASE:
    case SC_WORD_SCHEMA:
    case SC_WORD_USER:
    case SC_WORD_ROLE:
    case SC_WORD_PREPARE:
        return true;
    default:
        return false;
    }
}

static bool is_option(const sc_scan *scan)
{
    static const char *const options[] = {
        "or",     "replace", "temporary", "online",  "ignore",  "unique",    "fulltext",  "spatial",
        "vector", "sql",     "security",  "definer", "invoker", "algorithm", "aggregate", NULL,
    };
    for (const char *const *option = options; *option != NULL; option++) {
        if (sc_text_equal_folded(scan->token.text, sc_text_of(*option))) {
            return true;
        }
    }
    /* The value of ALGORITHM or DEFINER, which may be `user@host` or CURRENT_USER(). */
    return scan->token.kind != SC_TOKEN_WORD || scan->previous.symbol == '=';
}

sc_keyword sc_scan_object_kind(sc_scan *scan)
{
    for (sc_scan_advance(scan); !sc_scan_at_end(scan) && is_option(scan); sc_scan_advance(scan)) {
        scan->statement->temporary |=
            scan->token.keyword == SC_WORD_TEMPORARY && scan->previous.symbol != '=';
    }
    return is_object_kind(scan->token.keyword) ? scan->token.keyword : SC_WORD_NONE;
}

static sc_name take_table(sc_scan *scan)
{
    if (sc_scan_take(scan, SC_WORD_IF)) {
        sc_scan_take(scan, SC_WORD_NOT);
        sc_scan_take(scan, SC_WORD_EXISTS);
    }
    return sc_scan_take_name(scan);
}

/* Column definitions can hold no query and no stored function, so only what follows SELECT or TABLE matters.
 */
static void create_table(sc_scan *scan, bool replaces)
{
    sc_scan_add_name(scan, take_table(scan), SC_NAME_CREATED | (replaces ? SC_NAME_ALTERED : 0));
    for (; !sc_scan_at_end(scan); sc_scan_advance(scan)) {
        sc_keyword keyword = scan->token.keyword;
        bool rows =
            keyword == SC_WORD_VALUES && (scan->next.symbol == '(' || scan->next.keyword == SC_WORD_ROW);
        if (keyword == SC_WORD_SELECT || keyword == SC_WORD_TABLE || rows) {
            sc_scan_query(scan, 0);
            return;
        }
    }
}

static void alter_table(sc_scan *scan)
{
    sc_name table = take_table(scan);
    sc_scan_add_name(scan, table, SC_NAME_ALTERED);
    while (!sc_scan_at_end(scan)) {
        sc_keyword following = scan->next.keyword;
        if (sc_scan_take(scan, SC_WORD_TABLE)) {
            /* A partition is exchanged with it, or converted from or to it. */
            sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_ALTERED);
        } else if (following != SC_WORD_COLUMN && following != SC_WORD_INDEX && following != SC_WORD_KEY &&
                   sc_scan_take(scan, SC_WORD_RENAME)) {
            if (!sc_scan_take(scan, SC_WORD_TO) && !sc_scan_take(scan, SC_WORD_AS)) {
                sc_scan_take_symbol(scan, '=');
            }
            sc_scan_add_name(scan, table, SC_NAME_REMOVED);
            sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_CREATED);
        } else {
            sc_scan_advance(scan);
        }
    }
}

static void remove_tables(sc_scan *scan, bool renames)
{
    do {
        sc_scan_add_name(scan, take_table(scan), SC_NAME_REMOVED);
        if (renames && sc_scan_skip_to(scan, SC_WORD_TO)) {
            sc_scan_advance(scan);
            sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_CREATED);
        }
    } while (sc_scan_take_symbol(scan, ','));
}

static void define_table(sc_scan *scan, sc_keyword verb, bool replaces)
{
    sc_scan_advance(scan);
    if (verb == SC_WORD_CREATE) {
        create_table(scan, replaces);
    } else if (verb == SC_WORD_ALTER) {
        alter_table(scan);
    } else {
        remove_tables(scan, verb == SC_WORD_RENAME);
    }
    /* A temporary table whose name cannot be told could hide any table. */
    scan->lost |= scan->statement->temporary && scan->statement->writes_unknown;
}

sc_statement_kind sc_scan_definition(sc_scan *scan)
{
    sc_keyword verb = scan->token.keyword;
    bool replaces = sc_text_equal_folded(scan->next.text, SC_TEXT("or"));
    bool only_adds = verb == SC_WORD_CREATE && !replaces;
    switch (sc_scan_object_kind(scan)) {
    case SC_WORD_TABLE:
    case SC_WORD_TABLES:
    case SC_WORD_SEQUENCE:
        define_table(scan, verb, replaces);
        break;
    case SC_WORD_INDEX:
        sc_scan_skip_to(scan, SC_WORD_ON);
        sc_scan_take(scan, SC_WORD_ON);
        sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_ALTERED);
        break;
    case SC_WORD_PREPARE:
        return SC_STATEMENT_HARMLESS;
    case SC_WORD_PACKAGE:
        return SC_STATEMENT_UNKNOWN;
    case SC_WORD_TRIGGER:
    case SC_WORD_PROCEDURE:
    case SC_WORD_FUNCTION:
    case SC_WORD_EVENT:
        if (verb == SC_WORD_CREATE || (verb == SC_WORD_ALTER && scan->token.keyword == SC_WORD_EVENT)) {
            sc_scan_skip_program(scan);
        }
        break;
    default:
        scan->statement->writes_unknown |= !only_adds;
    }
    return SC_STATEMENT_DDL;
}
