/* CREATE, ALTER, DROP and RENAME name what they define. DDL that can change a result in another way, as on an
 * account, sets writes_unknown. */
#include "lib/sql/scan.h"

static bool is_option(const sc_scan *scan)
{
    if (sc_is_one_of(scan->token.text, "or replace temporary online ignore unique fulltext spatial vector "
                                       "sql security definer invoker algorithm aggregate")) {
        return true;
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
    return scan->token.keyword;
}

static sc_name take_object(sc_scan *scan)
{
    if (sc_scan_take(scan, SC_WORD_IF)) {
        sc_scan_take(scan, SC_WORD_NOT);
        sc_scan_take(scan, SC_WORD_EXISTS);
    }
    return sc_scan_take_name(scan);
}

static bool is_word(const sc_lexeme *token, const char *word)
{
    return token->kind == SC_TOKEN_WORD && sc_text_equal_folded(token->text, sc_text_of(word));
}

/* Takes REFERENCES and the parent, which is in the child's schema unless it says otherwise. */
static bool take_reference(sc_scan *scan, sc_name child)
{
    if (!is_word(&scan->token, "references") || scan->previous.symbol == '.' || scan->next.symbol == '.') {
        return false;
    }
    sc_scan_advance(scan);
    sc_name parent = sc_scan_take_name(scan);
    parent.schema = parent.schema.length > 0 ? parent.schema : child.schema;
    sc_scan_add_name(scan, parent, SC_NAME_REDEFINED);
    scan->statement->changes_keys = true;
    return true;
}

bool sc_storage_holds_its_rows(sc_text engine)
{
    return sc_is_one_of(engine,
                        "innodb rocksdb tokudb ndbcluster myisam aria memory heap csv archive blackhole s3");
}

/* Takes a token outside parentheses, which may be an option of the table. Any engine may be the default one.
 */
static void take_option(sc_scan *scan)
{
    bool is_engine = is_word(&scan->token, "engine");
    scan->statement->links_table |=
        scan->token.keyword == SC_WORD_UNION || is_word(&scan->token, "connection");
    sc_scan_advance(scan);
    if (is_engine) {
        sc_scan_take_symbol(scan, '=');
        sc_text name = scan->token.text;
        bool is_quoted = scan->token.kind != SC_TOKEN_WORD && name.length >= 2;
        scan->statement->links_table |=
            !sc_storage_holds_its_rows(is_quoted ? (sc_text){name.data + 1, name.length - 2} : name);
    }
}

/* Takes any other token of a table's definition. `depth` counts the open parentheses. */
static void take_token(sc_scan *scan, int *depth)
{
    *depth += (scan->token.symbol == '(') - (scan->token.symbol == ')');
    if (*depth == 0) {
        take_option(scan);
    } else {
        sc_scan_advance(scan);
    }
}

static void take_model(sc_scan *scan)
{
    bool is_in_parentheses = scan->token.symbol == '(';
    if (scan->statement->temporary && is_word(is_in_parentheses ? &scan->next : &scan->token, "like")) {
        sc_scan_take_symbol(scan, '(');
        sc_scan_advance(scan);
        sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_MODEL);
    }
}

/* Column definitions can hold no query and no stored function, so only keys, options and what follows SELECT
 * or TABLE matter. */
static void create_table(sc_scan *scan, bool replaces)
{
    sc_name table = take_object(scan);
    sc_scan_add_name(scan, table, SC_NAME_CREATED | (replaces ? SC_NAME_ALTERED : 0));
    take_model(scan);
    for (int depth = 0; !sc_scan_at_end(scan);) {
        sc_keyword keyword = scan->token.keyword;
        bool rows =
            keyword == SC_WORD_VALUES && (scan->next.symbol == '(' || scan->next.keyword == SC_WORD_ROW);
        if (keyword == SC_WORD_SELECT || keyword == SC_WORD_TABLE || rows) {
            sc_scan_query(scan, 0);
        } else if (!take_reference(scan, table)) {
            take_token(scan, &depth);
        }
    }
}

static bool may_change_key(const sc_lexeme *token)
{
    return token->keyword == SC_WORD_RENAME || token->keyword == SC_WORD_CHANGE ||
           is_word(token, "foreign") || is_word(token, "constraint");
}

static void alter_table(sc_scan *scan)
{
    sc_name table = take_object(scan);
    sc_scan_add_name(scan, table, SC_NAME_ALTERED);
    bool renames = false;
    bool refers = false;
    for (int depth = 0; !sc_scan_at_end(scan);) {
        sc_keyword next = scan->next.keyword;
        scan->statement->changes_keys |= may_change_key(&scan->token);
        if (sc_scan_take(scan, SC_WORD_TABLE)) {
            /* A partition is exchanged with it, or converted from or to it. */
            sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_ALTERED);
        } else if (next != SC_WORD_COLUMN && next != SC_WORD_INDEX && next != SC_WORD_KEY &&
                   sc_scan_take(scan, SC_WORD_RENAME)) {
            if (!sc_scan_take(scan, SC_WORD_TO) && !sc_scan_take(scan, SC_WORD_AS)) {
                sc_scan_take_symbol(scan, '=');
            }
            sc_scan_add_name(scan, table, SC_NAME_REMOVED);
            sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_CREATED);
            renames = true;
        } else if (take_reference(scan, table)) {
            refers = true;
        } else {
            take_token(scan, &depth);
        }
    }
    /* The parent might be in the schema that the table moves to. */
    scan->statement->writes_unknown |= renames && refers;
}

static void remove_tables(sc_scan *scan, bool renames)
{
    scan->statement->changes_keys |= renames;
    do {
        sc_scan_add_name(scan, take_object(scan), SC_NAME_REMOVED);
        if (renames && sc_scan_skip_past(scan, SC_WORD_TO)) {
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

static void define_views(sc_scan *scan)
{
    sc_scan_advance(scan);
    do {
        sc_scan_add_name(scan, take_object(scan), SC_NAME_REDEFINED);
    } while (sc_scan_take_symbol(scan, ','));
}

static void define_schema(sc_scan *scan, sc_keyword verb, bool only_adds)
{
    if (verb == SC_WORD_ALTER) {
        scan->statement->writes_unknown = true;
        return;
    }
    sc_scan_advance(scan);
    sc_scan_add_name(scan, (sc_name){take_object(scan).name, SC_TEXT(""), 0}, SC_NAME_REDEFINED);
    scan->statement->changes_keys = !only_adds;
}

/* A trigger, procedure or function, from that word, which it does not pass. */
static void name_program(const sc_scan *scan, sc_keyword verb)
{
    sc_scan ahead = *scan;
    sc_scan_advance(&ahead);
    sc_name program = take_object(&ahead);
    sc_scan_add_name(&ahead, program, SC_NAME_REDEFINED);
    if (verb == SC_WORD_CREATE && scan->token.keyword == SC_WORD_TRIGGER) {
        sc_scan_skip_past(&ahead, SC_WORD_ON);
        sc_name table = sc_scan_take_name(&ahead);
        table.schema = table.schema.length > 0 ? table.schema : program.schema;
        sc_scan_add_name(&ahead, table, SC_NAME_REDEFINED);
    } else if (verb == SC_WORD_CREATE) {
        /* With no parameter list it is a loadable function, which every schema sees. */
        scan->statement->writes_unknown |= ahead.token.symbol != '(';
    }
    scan->statement->writes_unknown |= ahead.lost;
}

sc_statement_kind sc_scan_definition(sc_scan *scan)
{
    sc_keyword verb = scan->token.keyword;
    bool replaces = sc_text_equal_folded(scan->next.text, SC_TEXT("or"));
    bool only_adds = verb == SC_WORD_CREATE && !replaces;
    sc_keyword kind = sc_scan_object_kind(scan);
    switch (kind) {
    case SC_WORD_TABLE:
    case SC_WORD_TABLES:
    case SC_WORD_SEQUENCE:
        define_table(scan, verb, replaces);
        break;
    case SC_WORD_INDEX:
        sc_scan_skip_past(scan, SC_WORD_ON);
        sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_ALTERED);
        break;
    case SC_WORD_PREPARE:
        return SC_STATEMENT_HARMLESS;
    case SC_WORD_PACKAGE:
        return SC_STATEMENT_UNKNOWN;
    case SC_WORD_VIEW:
        define_views(scan);
        break;
    case SC_WORD_DATABASE:
    case SC_WORD_SCHEMA:
        define_schema(scan, verb, only_adds);
        break;
    case SC_WORD_TRIGGER:
    case SC_WORD_PROCEDURE:
    case SC_WORD_FUNCTION:
        name_program(scan, verb);
        if (verb == SC_WORD_CREATE) {
            sc_scan_skip_program(scan);
        }
        break;
    case SC_WORD_EVENT:
        if (verb != SC_WORD_DROP) {
            sc_scan_skip_program(scan);
        }
        break;
    default:
        /* Words that are not known may stand before a kind of object that matters. */
        scan->statement->writes_unknown |= !only_adds || (kind != SC_WORD_USER && kind != SC_WORD_ROLE);
    }
    return SC_STATEMENT_DDL;
}
