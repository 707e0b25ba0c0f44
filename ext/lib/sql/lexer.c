/* Each rule mirrors the servers' own lexers. Where they differ by version, sql_mode or character set, the
 * rule sets dialect_matters whichever way it goes, so that a caller who only guessed the dialect knows to
 * ask. */
#include "lib/sql/lexer.h"

enum {
    FIRST_MYSQL_ONLY_VERSION = 50700, /* MariaDB passes over comments for these versions */
    LAST_MYSQL_ONLY_VERSION = 99999,
    FIRST_SIX_DIGIT_MYSQL = 80034,
    FIRST_DOLLAR_QUOTE_MYSQL = 80100,
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_high(char byte)
{
    return (unsigned char)byte >= 0x80;
}

static bool is_name_byte(char byte)
{
    return (unsigned char)((byte | 0x20) - 'a') < 26 || byte == '_' || is_digit(byte) || byte == '$' ||
           is_high(byte);
}

static const char *end_of(const sc_lexer *lexer)
{
    return lexer->rest.data + lexer->rest.length;
}

/* Past the end there are NULs, as in the server's buffer. */
static char peek(const sc_lexer *lexer, const char *at, size_t ahead)
{
    return (char)(ahead < (size_t)(end_of(lexer) - at) ? at[ahead] : '\0');
}

static const char *after_digits(const sc_lexer *lexer, const char *at)
{
    while (is_digit(peek(lexer, at, 0))) {
        at++;
    }
    return at;
}

/* The functions named after_... return where a piece of text ends, or NULL if it never does. */
static const char *after_comment(const sc_lexer *lexer, const char *at, bool nests_once)
{
    bool nested = false;
    for (; end_of(lexer) - at >= 2; at++) {
        if (at[0] == '*' && at[1] == '/') {
            if (!nested) {
                return at + 2;
            }
            nested = false;
            at++;
        } else if (nests_once && !nested && at[0] == '/' && at[1] == '*') {
            nested = true;
            at++;
        }
    }
    return NULL;
}

static bool runs_version(const sc_dialect *dialect, uint32_t version, bool for_mariadb)
{
    if (dialect->version == 0) {
        return true;
    }
    bool mysql_only = version >= FIRST_MYSQL_ONLY_VERSION && version <= LAST_MYSQL_ONLY_VERSION;
    return version <= dialect->version && !(dialect->mariadb && mysql_only && !for_mariadb);
}

/* `at` follows the exclamation mark. */
static const char *after_executable_opening(sc_lexer *lexer, const char *at, bool for_mariadb)
{
    const sc_dialect *dialect = lexer->dialect;
    size_t available = (size_t)(after_digits(lexer, at) - at);
    size_t digits = available >= 5 ? 5 : 0;
    if (available >= 6) {
        lexer->dialect_matters = true;
        digits +=
            dialect->mariadb || (dialect->version >= FIRST_SIX_DIGIT_MYSQL && is_space(peek(lexer, at, 6)));
    }
    uint64_t version = 0;
    if (digits > 0) {
        sc_text_to_number((sc_text){at, digits}, &version);
    }
    lexer->dialect_matters |= version >= FIRST_MYSQL_ONLY_VERSION;
    if (!runs_version(dialect, (uint32_t)version, for_mariadb)) {
        return after_comment(lexer, at, true);
    }
    lexer->in_comment = true;
    return at + digits;
}

/* `at` follows the slash and the asterisk. */
static const char *after_comment_opening(sc_lexer *lexer, const char *at)
{
    char first = peek(lexer, at, 0);
    if (first == '!') {
        return after_executable_opening(lexer, at + 1, false);
    }
    if (first == 'M' && peek(lexer, at, 1) == '!') {
        lexer->dialect_matters = true;
        if (lexer->dialect->mariadb) {
            return after_executable_opening(lexer, at + 2, true);
        }
    }
    const char *after = after_comment(lexer, at, false);
    if (first == '+' && after != NULL) {
        lexer->sets_variables |= sc_text_contains_folded((sc_text){at, (size_t)(after - at)}, "set_var");
    }
    return after;
}

static bool starts_dash_comment(sc_lexer *lexer, const char *at)
{
    if (peek(lexer, at, 1) != '-') {
        return false;
    }
    unsigned char third = (unsigned char)peek(lexer, at, 2);
    return third <= ' ' || third == 0x7f;
}

/* Passes over space and comments. It stops at a comment that never ends, and then sets `broken`. */
static const char *after_blanks(sc_lexer *lexer, const char *at, bool *broken)
{
    for (const char *end = end_of(lexer); at < end;) {
        if (is_space(*at)) {
            at++;
        } else if (*at > '/') {
            break;
        } else if (*at == '#' || (*at == '-' && starts_dash_comment(lexer, at))) {
            while (at < end && *at != '\n' && *at != '\0') {
                at++;
            }
        } else if (*at == '/' && peek(lexer, at, 1) == '*') {
            const char *after = after_comment_opening(lexer, at + 2);
            if (after == NULL) {
                *broken = true;
                break;
            }
            at = after;
        } else if (*at == '*' && lexer->in_comment && peek(lexer, at, 1) == '/') {
            lexer->in_comment = false;
            at += 2;
        } else {
            break;
        }
    }
    return at;
}

/* Whether some dialect could take the quote at `quote` for text while another takes it for the end. */
static bool is_disputed(const char *opening, const char *quote)
{
    if (*quote != '\'' && *quote != '"') {
        return is_high(quote[-1]);
    }
    const char *run = quote;
    while (run > opening && run[-1] == '\\') {
        run--;
    }
    return run < quote && ((quote - run) % 2 == 1 || is_high(run[-1]));
}

static const char *after_quoted(sc_lexer *lexer, const char *opening, bool escapes)
{
    const char *end = end_of(lexer);
    const char closing = (char)(*opening == '[' ? ']' : *opening);
    const bool pairs = lexer->dialect->charset > SC_CHARSET_OTHER;
    const char *at = opening + 1;
    for (const char *quote; at < end && (quote = memchr(at, closing, (size_t)(end - at))) != NULL;) {
        bool disputed = is_disputed(opening, quote);
        lexer->dialect_matters |= disputed;
        if (!disputed) {
            at = quote;
        }
        while (at < quote) {
            at += (escapes && *at == '\\') || (pairs && sc_dialect_is_pair(lexer->dialect, at, end)) ? 2 : 1;
        }
        if (at == quote) {
            if (peek(lexer, quote, 1) != closing) {
                return quote + 1;
            }
            at += 2;
        }
    }
    return NULL;
}

static const char *after_quotation(sc_lexer *lexer, const char *at, sc_token_kind *kind)
{
    bool string = *at == '\'' || (*at == '"' && !lexer->dialect->ansi_quotes);
    *kind = string ? SC_TOKEN_STRING : SC_TOKEN_IDENTIFIER;
    return after_quoted(lexer, at, string && !lexer->dialect->no_backslash_escapes);
}

static const char *after_name(sc_lexer *lexer, const char *at)
{
    for (const char *end = end_of(lexer); at < end && is_name_byte(*at); at++) {
        if (is_high(*at)) {
            lexer->dialect_matters = true;
            at += sc_dialect_is_pair(lexer->dialect, at, end);
        }
    }
    return at;
}

static const char *after_word(sc_lexer *lexer, const char *at, sc_token_kind *kind)
{
    at = after_name(lexer, at);
    lexer->in_chain = peek(lexer, at, 0) == '.' && is_name_byte(peek(lexer, at, 1));
    *kind = SC_TOKEN_WORD;
    return at;
}

static const char *after_exponent(const sc_lexer *lexer, const char *at)
{
    if (sc_fold(peek(lexer, at, 0)) != 'e') {
        return at;
    }
    size_t digit = peek(lexer, at, 1) == '+' || peek(lexer, at, 1) == '-' ? 2 : 1;
    return is_digit(peek(lexer, at, digit)) ? after_digits(lexer, at + digit) : at;
}

/* 0x1f or 0b01. */
static bool is_radix_literal(const char *at, const char *end)
{
    if (end - at < 3 || at[0] != '0' || (at[1] != 'x' && at[1] != 'b')) {
        return false;
    }
    const char *digits = at[1] == 'x' ? "0123456789abcdefABCDEF" : "01";
    for (at += 2; at < end; at++) {
        if (strchr(digits, *at) == NULL) {
            return false;
        }
    }
    return true;
}

/* A name may start with digits, and a keyword may follow a fraction or an exponent with no space. */
static const char *after_number(sc_lexer *lexer, const char *start, sc_token_kind *kind)
{
    const char *at = after_digits(lexer, start);
    *kind = SC_TOKEN_NUMBER;
    if (peek(lexer, at, 0) == '.' && peek(lexer, at, 1) != '.') {
        return after_exponent(lexer, after_digits(lexer, at + 1));
    }
    const char *after = after_exponent(lexer, at);
    if (after > at || !is_name_byte(peek(lexer, at, 0))) {
        return after;
    }
    after = after_word(lexer, start, kind);
    if (is_radix_literal(start, after)) {
        *kind = SC_TOKEN_STRING;
        lexer->in_chain = false;
    }
    return after;
}

static const char *after_variable(sc_lexer *lexer, const char *at, sc_token_kind *kind)
{
    at += peek(lexer, at, 1) == '@' ? 2 : 1;
    char first = peek(lexer, at, 0);
    if (first == '\'' || first == '"' || first == '`') {
        at = after_quotation(lexer, at, kind);
    } else {
        for (at = after_name(lexer, at); peek(lexer, at, 0) == '.';) {
            at = after_name(lexer, at + 1);
        }
    }
    *kind = SC_TOKEN_VARIABLE;
    return at;
}

/* MySQL reads $tag$...$tag$ as a string; elsewhere a dollar is a letter. */
static const char *after_dollar(sc_lexer *lexer, const char *start, sc_token_kind *kind)
{
    const char *second = start + 1;
    while (is_name_byte(peek(lexer, second, 0)) && *second != '$') {
        second++;
    }
    bool tagged = peek(lexer, second, 0) == '$';
    lexer->dialect_matters |= tagged;
    if (!tagged || lexer->dialect->mariadb || lexer->dialect->version < FIRST_DOLLAR_QUOTE_MYSQL) {
        return after_word(lexer, start, kind);
    }
    size_t tag = (size_t)(second + 1 - start);
    const char *closing = memmem(second + 1, (size_t)(end_of(lexer) - second - 1), start, tag);
    *kind = SC_TOKEN_STRING;
    return closing != NULL ? closing + tag : NULL;
}

static const char *after_symbol(sc_lexer *lexer, const char *at, sc_token_kind *kind)
{
    char second = peek(lexer, at, 1);
    *kind = SC_TOKEN_SYMBOL;
    switch (*at) {
    case '?':
        *kind = SC_TOKEN_PLACEHOLDER;
        return at + 1;
    case ':':
        /* Straight after a name it ends a label. */
        if (is_name_byte(second) && (at == lexer->start || !is_name_byte(at[-1]))) {
            *kind = SC_TOKEN_PLACEHOLDER;
            return after_name(lexer, at + 1);
        }
        return at + (second == '=' ? 2 : 1);
    case '.':
        return is_digit(second) ? after_number(lexer, at, kind) : at + (second == '.' ? 2 : 1);
    case '\\':
        /* \N is NULL, and a keyword may follow it with no space. */
        *kind = second == 'N' ? SC_TOKEN_NUMBER : SC_TOKEN_SYMBOL;
        return at + (second == 'N' ? 2 : 1);
    case '[':
        lexer->dialect_matters = true;
        return lexer->dialect->brackets_quote ? after_quotation(lexer, at, kind) : at + 1;
    case '@':
        return after_variable(lexer, at, kind);
    case '\'':
    case '"':
    case '`':
        return after_quotation(lexer, at, kind);
    default:
        return at + 1;
    }
}

static const char *after_token(sc_lexer *lexer, const char *at, sc_token_kind *kind)
{
    if (lexer->in_chain) {
        *kind = SC_TOKEN_SYMBOL;
        return *at == '.' ? at + 1 : after_word(lexer, at, kind);
    }
    if (!is_name_byte(*at)) {
        return after_symbol(lexer, at, kind);
    }
    if (is_digit(*at)) {
        return after_number(lexer, at, kind);
    }
    if (*at == '$') {
        return after_dollar(lexer, at, kind);
    }
    char letter = sc_fold(*at);
    if (peek(lexer, at, 1) == '\'' && (letter == 'x' || letter == 'b' || letter == 'n')) {
        return after_quotation(lexer, at + 1, kind);
    }
    return after_word(lexer, at, kind);
}

sc_lexer sc_lexer_start(const sc_dialect *dialect, sc_text sql)
{
    sc_text text = sql.data != NULL ? sql : SC_TEXT("");
    return (sc_lexer){.dialect = dialect, .rest = text, .start = text.data};
}

sc_token sc_lexer_next(sc_lexer *lexer)
{
    const char *end = end_of(lexer);
    bool broken = false;
    const char *start = after_blanks(lexer, lexer->rest.data, &broken);
    sc_token_kind kind = SC_TOKEN_END;
    const char *after = end;
    if (broken || (start == end && lexer->in_comment)) {
        after = NULL;
    } else if (start < end) {
        after = after_token(lexer, start, &kind);
    }
    if (after == NULL) {
        kind = SC_TOKEN_BROKEN;
        after = end;
        lexer->in_comment = false;
    }
    lexer->rest = (sc_text){after, (size_t)(end - after)};
    return (sc_token){kind, {start, (size_t)(after - start)}};
}
