/* SET in all its forms. Literal values of session variables are reported, because they are part of a cached
 * result's identity; any other value makes the statement `computed`. */
#include "lib/base/memory.h"
#include "lib/sql/scan.h"

typedef enum {
    SCOPE_NONE,
    SCOPE_SESSION,
    SCOPE_GLOBAL,
} scope_kind;

/* What the statement's assignments have reached. */
enum {
    SETS_SESSION = 1 << 0,
    SETS_GLOBAL = 1 << 1,
    SETS_NEXT_TRANSACTION = 1 << 2,
};

static void add_assignment(sc_scan *scan, sc_text name, sc_text value)
{
    sc_statement *statement = scan->statement;
    statement->assignments = sc_grow(statement->assignments, &statement->assignment_capacity,
                                     statement->assignment_count + 1, sizeof(sc_assignment));
    statement->assignments[statement->assignment_count++] = (sc_assignment){name, value};
}

static bool at_item_end(const sc_scan *scan)
{
    return sc_scan_at_end(scan) || scan->token.symbol == ',';
}

static sc_text text_since(const sc_scan *scan, const char *start)
{
    const char *end = scan->previous.text.data + scan->previous.text.length;
    return (sc_text){start, end > start ? (size_t)(end - start) : 0};
}

/* For the forms whose value is a run of words. */
static void assign_words(sc_scan *scan, sc_text name, bool through_commas)
{
    const char *start = scan->token.text.data;
    for (; through_commas ? !sc_scan_at_end(scan) : !at_item_end(scan); sc_scan_advance(scan)) {
        /* A placeholder has no value yet. */
        scan->statement->computed |= scan->token.kind == SC_TOKEN_PLACEHOLDER;
    }
    add_assignment(scan, name, text_since(scan, start));
}

static scope_kind scope_named(sc_keyword keyword)
{
    switch (keyword) {
    case SC_WORD_SESSION:
    case SC_WORD_LOCAL:
        return SCOPE_SESSION;
    case SC_WORD_GLOBAL:
    case SC_WORD_PERSIST:
    case SC_WORD_PERSIST_ONLY:
        return SCOPE_GLOBAL;
    default:
        return SCOPE_NONE;
    }
}

static sc_statement_kind scan_transaction(sc_scan *scan, scope_kind scope)
{
    if (scope == SCOPE_GLOBAL) {
        return SC_STATEMENT_DDL;
    }
    do {
        bool isolation = sc_scan_take(scan, SC_WORD_ISOLATION);
        if (isolation && !sc_scan_at_end(scan)) {
            sc_scan_advance(scan); /* LEVEL */
        }
        assign_words(scan, isolation ? SC_TEXT("transaction_isolation") : SC_TEXT("transaction_read_only"),
                     false);
    } while (sc_scan_take_symbol(scan, ','));
    return scope == SCOPE_SESSION ? SC_STATEMENT_SET : SC_STATEMENT_NEXT_TRANSACTION;
}

/* Takes the value, and gives its text if that alone says what the variable becomes. */
static bool take_literal(sc_scan *scan, sc_text *value)
{
    const char *start = scan->token.text.data;
    if (scan->next.kind == SC_TOKEN_NUMBER && !sc_scan_take_symbol(scan, '-')) {
        sc_scan_take_symbol(scan, '+');
    }
    const sc_lexeme *token = &scan->token;
    bool literal =
        (sc_scan_is_name(token) || token->kind == SC_TOKEN_STRING || token->kind == SC_TOKEN_NUMBER) &&
        (token->word->traits & SC_TRAIT_NILADIC) == 0 && sc_dialect_quotes_alike(token->text) &&
        (scan->next.kind == SC_TOKEN_END || scan->next.symbol == ',' || scan->next.symbol == ';');
    sc_scan_query(scan, SC_STOP_COMMA);
    *value = text_since(scan, start);
    return literal;
}

/* Takes the name off @@name or @@scope.name. */
static sc_text split_scope(sc_text variable, scope_kind *scope)
{
    sc_text name = {variable.data + 2, variable.length - 2};
    const char *dot = memchr(name.data, '.', name.length);
    *scope = SCOPE_NONE;
    if (dot != NULL) {
        uint64_t hash;
        size_t length = (size_t)(dot - name.data);
        *scope = scope_named(sc_word_find((sc_text){name.data, length}, &hash)->keyword);
        if (*scope != SCOPE_NONE) {
            return (sc_text){dot + 1, name.length - length - 1};
        }
    }
    return name;
}

static sc_text usual_name(sc_scan *scan, sc_text name)
{
    if (sc_text_equal_folded(name, SC_TEXT("tx_isolation"))) {
        return SC_TEXT("transaction_isolation");
    }
    if (sc_text_equal_folded(name, SC_TEXT("tx_read_only"))) {
        return SC_TEXT("transaction_read_only");
    }
    return sc_scan_folded(scan, name);
}

static bool take_equals_sign(sc_scan *scan)
{
    bool found = scan->token.symbol == '=' || sc_text_equal(scan->token.text, SC_TEXT(":="));
    if (found) {
        sc_scan_advance(scan);
    }
    return found;
}

/* `marked`: the name was written with @@. */
static unsigned assign_variable(sc_scan *scan, sc_text name, scope_kind scope, bool marked)
{
    bool plain = take_equals_sign(scan) && name.length > 0 && name.data[0] != '`';
    sc_text value;
    bool literal = take_literal(scan, &value) && plain;
    if (scope == SCOPE_GLOBAL) {
        return SETS_GLOBAL;
    }
    name = usual_name(scan, name);
    scan->statement->sets_insert_id |= !plain || sc_text_equal(name, SC_TEXT("insert_id"));
    bool isolation = sc_text_equal(name, SC_TEXT("transaction_isolation"));
    /* A level may be given by its number, or in hexadecimal. */
    literal = literal && (!isolation || sc_text_contains_folded(value, "read") ||
                          sc_text_contains_folded(value, "serializable"));
    if (literal) {
        add_assignment(scan, name, value);
    }
    scan->statement->computed |= !literal;
    bool once =
        marked && scope == SCOPE_NONE && (isolation || sc_text_equal(name, SC_TEXT("transaction_read_only")));
    return once ? SETS_NEXT_TRANSACTION : SETS_SESSION;
}

static bool is_local(const sc_scan *scan, sc_name name)
{
    if (name.schema.length > 0) {
        return sc_text_equal_folded(name.schema, SC_TEXT("new")) ||
               sc_name_list_has(&scan->locals, name.schema);
    }
    return sc_name_list_has(&scan->locals, name.name);
}

static unsigned scan_item(sc_scan *scan, scope_kind scope)
{
    if (scan->token.kind == SC_TOKEN_VARIABLE) {
        sc_text variable = scan->token.text;
        sc_scan_advance(scan);
        if (variable.length > 1 && variable.data[1] == '@') {
            sc_text name = split_scope(variable, &scope);
            return assign_variable(scan, name, scope, true);
        }
        scan->statement->sets_user_variable = true;
        sc_scan_refuse(scan, "it uses a variable");
    } else if (sc_scan_is_name(&scan->token)) {
        sc_name name = sc_scan_take_name(scan);
        if (scope != SCOPE_NONE || !is_local(scan, name)) {
            return assign_variable(scan, name.name, scope, false);
        }
    } else {
        sc_scan_expect(scan, false);
    }
    sc_scan_query(scan, SC_STOP_COMMA);
    return 0;
}

static bool take_charset_item(sc_scan *scan)
{
    if (scan->next.symbol == '=') {
        return false;
    }
    if (sc_scan_take(scan, SC_WORD_NAMES)) {
        assign_words(scan, SC_TEXT("names"), false);
        return true;
    }
    if (scan->next.keyword == SC_WORD_SET) {
        sc_scan_advance(scan); /* CHARACTER or CHAR */
    }
    if (sc_scan_take(scan, SC_WORD_SET) || sc_scan_take(scan, SC_WORD_CHARSET)) {
        assign_words(scan, SC_TEXT("character set"), false);
        return true;
    }
    return false;
}

static sc_statement_kind scan_items(sc_scan *scan)
{
    unsigned reached = 0;
    scope_kind scope = SCOPE_NONE; /* a scope's keyword holds until the next one */
    do {
        if (scope_named(scan->token.keyword) != SCOPE_NONE && sc_scan_is_name(&scan->next)) {
            scope = scope_named(scan->token.keyword);
            sc_scan_advance(scan);
        }
        if (scan->next.kind == SC_TOKEN_WORD && sc_scan_take(scan, SC_WORD_TRANSACTION)) {
            return reached == 0 ? scan_transaction(scan, scope) : SC_STATEMENT_UNKNOWN;
        }
        reached |= take_charset_item(scan) ? SETS_SESSION : scan_item(scan, scope);
    } while (sc_scan_take_symbol(scan, ','));
    if ((reached & ~SETS_SESSION) == 0) {
        return SC_STATEMENT_SET;
    }
    if (reached == SETS_NEXT_TRANSACTION && !scan->statement->computed) {
        return SC_STATEMENT_NEXT_TRANSACTION;
    }
    return reached == SETS_GLOBAL ? SC_STATEMENT_DDL : SC_STATEMENT_UNKNOWN;
}

static sc_statement_kind scan_form(sc_scan *scan)
{
    bool assigns = scan->next.symbol == '=' || sc_text_equal(scan->next.text, SC_TEXT(":="));
    switch (scan->token.keyword) {
    case SC_WORD_PASSWORD:
        return sc_name_list_has(&scan->locals, scan->token.text) ? scan_items(scan) : SC_STATEMENT_DDL;
    case SC_WORD_DEFAULT:
        return SC_STATEMENT_DDL;
    case SC_WORD_SESSION:
        /* MariaDB's SET SESSION AUTHORIZATION is a new login, which resets all that is known of the
         * connection. */
        return scan->next.keyword == SC_WORD_AUTHORIZATION ? SC_STATEMENT_UNKNOWN : scan_items(scan);
    case SC_WORD_RESOURCE:
        return assigns ? scan_items(scan) : SC_STATEMENT_HARMLESS;
    case SC_WORD_ROLE:
        if (assigns) {
            return scan_items(scan);
        }
        sc_scan_advance(scan);
        assign_words(scan, SC_TEXT("role"), true);
        return SC_STATEMENT_SET;
    default:
        return scan_items(scan);
    }
}

sc_statement_kind sc_scan_set(sc_scan *scan)
{
    sc_scan_advance(scan);
    sc_statement_kind kind = scan_form(scan);
    scan->statement->writes_unknown |= kind == SC_STATEMENT_DDL;
    return kind;
}
