/* What the operands of an expression do besides reading columns: call functions, use variables, tell the
 * time. */
#include "lib/sql/scan.h"

enum {
    LONGEST_ARGUMENTS = 64, /* tokens */
};

static void note_traits(sc_scan *scan)
{
    unsigned traits = scan->token.word->traits;
    scan->statement->uses_present_time |= (traits & SC_TRAIT_PRESENT) != 0;
    scan->statement->looks_back |= (traits & SC_TRAIT_LOOKS_BACK) != 0;
    scan->statement->leaves_state |= (traits & SC_TRAIT_LASTING) != 0;
    if ((traits & SC_TRAIT_VOLATILE) != 0) {
        scan->statement->is_volatile = true;
        sc_scan_refuse(scan, "it calls a function whose result can change by itself");
    }
}

/* Two operands never stand side by side, so after one a word is syntax or an alias: `) OVER (`, `) t (a, b)`.
 */
static bool can_start_operand(const sc_scan *scan)
{
    const sc_lexeme *previous = &scan->previous;
    return previous->symbol != ')' && previous->kind != SC_TOKEN_STRING &&
           previous->kind != SC_TOKEN_IDENTIFIER && previous->keyword != SC_WORD_AS;
}

static bool has_no_arguments(const sc_scan *scan)
{
    sc_lexer ahead = scan->lexer;
    return sc_text_equal(sc_lexer_next(&ahead).text, SC_TEXT(")"));
}

/* It gives up on long arguments, since calls nest and each would read them again. */
static bool has_two_arguments(const sc_scan *scan)
{
    sc_lexer ahead = scan->lexer;
    size_t commas = 0;
    size_t depth = 1;
    for (int i = 0; i < LONGEST_ARGUMENTS && depth > 0; i++) {
        sc_text text = sc_lexer_next(&ahead).text;
        depth += sc_text_equal(text, SC_TEXT("("));
        depth -= sc_text_equal(text, SC_TEXT(")"));
        commas += depth == 1 && sc_text_equal(text, SC_TEXT(","));
    }
    return depth == 0 && commas == 1;
}

static bool is_cut_off_from_parenthesis(sc_scan *scan)
{
    unsigned traits = scan->token.word->traits;
    const char *word_end = scan->token.text.data + scan->token.text.length;
    sc_text gap = {word_end, (size_t)(scan->next.text.data - word_end)};
    if ((traits & SC_TRAIT_TIGHT) == 0 || gap.length == 0) {
        return false;
    }
    const sc_dialect *dialect = sc_scan_dialect(scan);
    bool reserved = (traits & SC_TRAIT_RESERVED) != 0 && dialect->version != 0 && !dialect->mariadb;
    return !reserved && !(dialect->ignore_space && sc_text_trim(gap).length == 0);
}

/* A server that has not been asked yet is taken to have what the latest of both kinds have. */
static bool server_has(const sc_dialect *dialect, const sc_word *word)
{
    if (dialect->version == 0) {
        return word->mysql_since != 0 && word->mariadb_since != 0;
    }
    if ((word->traits & SC_TRAIT_REMOVED) != 0 && !dialect->mariadb) {
        return dialect->version < SC_FIRST_MYSQL_WITHOUT_MD5;
    }
    uint32_t since = dialect->mariadb ? word->mariadb_since : word->mysql_since;
    return since != 0 && dialect->version >= since;
}

static bool is_built_in(sc_scan *scan)
{
    const sc_word *word = scan->token.word;
    if (is_cut_off_from_parenthesis(scan) ||
        ((word->traits & SC_TRAIT_OPTION) != 0 && scan->previous.keyword != SC_WORD_SELECT) ||
        ((word->traits & SC_TRAIT_INTERNAL) != 0 && !scan->dialect->printed)) {
        return false;
    }
    if ((word->traits & SC_TRAIT_GEOMETRY) != 0 &&
        (word->keyword == SC_WORD_POINT ? !has_two_arguments(scan) : has_no_arguments(scan))) {
        return !sc_scan_dialect(scan)->mariadb;
    }
    if (word->mysql_since == word->mariadb_since && (word->traits & SC_TRAIT_REMOVED) == 0) {
        return word->mysql_since != 0;
    }
    return server_has(sc_scan_dialect(scan), word);
}

static void scan_call(sc_scan *scan)
{
    sc_keyword keyword = scan->token.keyword;
    if (!is_built_in(scan)) {
        sc_scan_add_name(scan, (sc_name){SC_TEXT(""), sc_scan_spelling(scan, &scan->token), 0},
                         SC_NAME_FUNCTION);
    } else {
        note_traits(scan);
        scan->statement->uses_present_time |= keyword == SC_WORD_UNIX_TIMESTAMP && has_no_arguments(scan);
    }
    if (keyword == SC_WORD_FOUND_ROWS || keyword == SC_WORD_ROW_COUNT) {
        sc_diagnostics_raise(&scan->statement->diagnostics,
                             keyword == SC_WORD_ROW_COUNT ? SC_DIAGNOSTICS_OTHER : SC_DIAGNOSTICS_FOUND_ROWS);
    }
}

/* `a.b` is a column unless it is called, or is a sequence's value as MariaDB's Oracle mode writes it. */
static void scan_qualified(sc_scan *scan)
{
    sc_name name = sc_scan_take_name(scan);
    if (scan->token.symbol == '(') {
        sc_scan_add_name(scan, name, SC_NAME_FUNCTION);
    } else if ((sc_text_equal_folded(name.name, SC_TEXT("nextval")) ||
                sc_text_equal_folded(name.name, SC_TEXT("currval"))) &&
               sc_scan_dialect(scan)->oracle) {
        scan->statement->is_volatile = true;
        sc_scan_refuse(scan, "it uses a sequence");
    }
}

static void scan_variable(sc_scan *scan)
{
    sc_scan_refuse(scan, "it uses a variable");
    if (sc_text_contains_folded(scan->token.text, "warning_count") ||
        sc_text_contains_folded(scan->token.text, "error_count")) {
        sc_diagnostics_raise(&scan->statement->diagnostics, SC_DIAGNOSTICS_OTHER);
    }
}

/* Whether the word is a call although no parenthesis follows. */
static bool is_bare_call(sc_scan *scan)
{
    const sc_lexeme *token = &scan->token;
    if ((token->word->traits & (SC_TRAIT_VOLATILE | SC_TRAIT_PRESENT)) == 0) {
        return false;
    }
    return (token->word->traits & SC_TRAIT_NILADIC) != 0 ||
           sc_text_equal_folded(token->text, SC_TEXT("session_user")) ||
           (token->keyword == SC_WORD_SYSDATE && sc_scan_dialect(scan)->oracle);
}

/* MATCH a, b AGAINST (...) without parentheses around its columns, up to the AGAINST. */
static void skip_matched_columns(sc_scan *scan)
{
    while (sc_scan_is_name(&scan->next) || scan->next.symbol == '.' || scan->next.symbol == ',') {
        sc_scan_advance(scan);
    }
    sc_scan_expect(scan, scan->token.keyword == SC_WORD_AGAINST);
}

void sc_scan_operand(sc_scan *scan)
{
    if (scan->next.symbol == '.' && sc_scan_is_name(&scan->token)) {
        scan_qualified(scan);
        return;
    }
    if (scan->token.kind == SC_TOKEN_VARIABLE) {
        scan_variable(scan);
    } else if (scan->token.keyword == SC_WORD_SQL && scan->next.symbol == '%') {
        /* SQL%ROWCOUNT, as MariaDB's Oracle mode writes ROW_COUNT(). */
        sc_scan_refuse(scan, "it asks about the statement before it");
        sc_diagnostics_raise(&scan->statement->diagnostics, SC_DIAGNOSTICS_OTHER);
    } else if (scan->token.keyword == SC_WORD_MATCH && sc_scan_is_name(&scan->next)) {
        skip_matched_columns(scan);
    } else if (scan->next.symbol == '(') {
        if (sc_scan_is_name(&scan->token) && can_start_operand(scan)) {
            scan_call(scan);
        }
    } else if (is_bare_call(scan)) {
        note_traits(scan);
    }
    sc_scan_advance(scan);
}
