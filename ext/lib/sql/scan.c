/* The cursor: three tokens in view, the statement's shape hashed on the way, and its names collected. */
#include "lib/sql/scan.h"

#include <assert.h>
#include <xxhash.h>

#include "lib/base/memory.h"

enum {
    RECENT_NAMES = 16, /* how far back to look for a duplicate; all the way would be quadratic */
};

static const sc_word no_word;

static void read_next(sc_scan *scan)
{
    sc_token token = sc_lexer_next(&scan->lexer);
    sc_lexeme *next = &scan->next;
    *next = (sc_lexeme){
        .kind = token.kind, .text = token.text, .word = &no_word, .in_comment = scan->lexer.in_comment};
    if (token.kind == SC_TOKEN_WORD) {
        const sc_word *word = sc_word_find(token.text, &next->hash);
        if (scan->token.symbol != '.' && !scan->lexer.in_chain) {
            next->word = word;
            next->keyword = word->keyword;
        }
    } else if (token.kind == SC_TOKEN_SYMBOL && token.text.length == 1) {
        next->symbol = token.text.data[0];
        /* Commas, signs and parentheses stay out of the shape, so that lists of any length share one. */
        bool punctuates =
            next->symbol == ',' || next->symbol == '-' || next->symbol == '(' || next->symbol == ')';
        next->hash = punctuates ? 0 : (unsigned char)next->symbol;
    } else if (token.kind == SC_TOKEN_IDENTIFIER || token.kind == SC_TOKEN_VARIABLE) {
        next->hash = XXH3_64bits(token.text.data, token.text.length);
    }
}

void sc_scan_expect(sc_scan *scan, bool condition)
{
    if (!condition) {
        scan->lost = scan->statement->looks_malformed = true;
    }
}

void sc_scan_advance(sc_scan *scan)
{
    const sc_lexeme *passed = &scan->token;
    if (passed->hash != 0) {
        scan->statement->shape = scan->statement->shape * 31 + passed->hash;
    }
    scan->statement->names_time |= (passed->word->traits & SC_TRAIT_TIME) != 0 || passed->symbol == '{';
    scan->statement->leaves_state |=
        passed->kind == SC_TOKEN_VARIABLE && (passed->text.length < 2 || passed->text.data[1] != '@');
    sc_scan_expect(scan, passed->kind != SC_TOKEN_BROKEN);
    /* In single-byte character sets some high bytes are spaces, so such a word may hide keywords. */
    scan->lost |= scan->dialect->charset == SC_CHARSET_OTHER && scan->lexer.dialect_matters &&
                  (passed->kind == SC_TOKEN_WORD || passed->kind == SC_TOKEN_VARIABLE) &&
                  !sc_text_is_ascii(passed->text);
    scan->previous = scan->token;
    scan->token = scan->next;
    read_next(scan);
}

void sc_scan_start(sc_scan *scan, sc_statement *statement, const sc_dialect *dialect, sc_text sql)
{
    sc_buffer_clear(&statement->spellings);
    *statement = (sc_statement){
        .text = sql,
        .names = statement->names,
        .name_capacity = statement->name_capacity,
        .assignments = statement->assignments,
        .assignment_capacity = statement->assignment_capacity,
        .spellings = statement->spellings,
    };
    /* Field by field, because zeroing the lists would cost as much as a short statement. */
    scan->statement = statement;
    scan->dialect = dialect;
    scan->lexer = sc_lexer_start(dialect, sql);
    scan->lost = scan->in_program = scan->in_target = false;
    scan->common_tables.count = scan->locals.count = scan->member_count = 0;
    scan->token = (sc_lexeme){.word = &no_word};
    read_next(scan);
    sc_scan_advance(scan);
}

bool sc_scan_take(sc_scan *scan, sc_keyword keyword)
{
    bool found = scan->token.keyword == keyword;
    if (found) {
        sc_scan_advance(scan);
    }
    return found;
}

bool sc_scan_take_symbol(sc_scan *scan, char symbol)
{
    bool found = scan->token.symbol == symbol;
    if (found) {
        sc_scan_advance(scan);
    }
    return found;
}

bool sc_scan_skip_to(sc_scan *scan, sc_keyword keyword)
{
    while (!sc_scan_at_end(scan) && (keyword == SC_WORD_NONE || scan->token.keyword != keyword)) {
        sc_scan_advance(scan);
    }
    return !sc_scan_at_end(scan);
}

const sc_dialect *sc_scan_dialect(sc_scan *scan)
{
    scan->statement->dialect_matters = true;
    return scan->dialect;
}

void sc_scan_refuse(sc_scan *scan, const char *reason)
{
    if (scan->statement->uncacheable == NULL) {
        scan->statement->uncacheable = reason;
    }
}

/* Double quotes count in every dialect: where a name must stand, a string would be an error anyway. */
bool sc_scan_is_name(const sc_lexeme *lexeme)
{
    return lexeme->kind == SC_TOKEN_WORD || lexeme->kind == SC_TOKEN_IDENTIFIER ||
           (lexeme->kind == SC_TOKEN_STRING && lexeme->text.data[0] == '"');
}

/* Names point into this buffer, so it gets at once all the room that the statement could need. */
static char *reserve_spelling(sc_scan *scan, size_t length)
{
    sc_buffer *spellings = &scan->statement->spellings;
    if (spellings->length == 0) {
        sc_buffer_reserve(spellings, 2 * scan->statement->text.length);
    }
    assert(length <= spellings->capacity - spellings->length);
    return spellings->data + spellings->length;
}

sc_text sc_scan_spelling(sc_scan *scan, const sc_lexeme *lexeme)
{
    if (lexeme->kind == SC_TOKEN_WORD) {
        return lexeme->text;
    }
    sc_text inside = {lexeme->text.data + 1, lexeme->text.length - 2};
    const char *end = inside.data + inside.length;
    if (memchr(inside.data, *end, inside.length) == NULL) {
        return inside;
    }
    char *spelling = reserve_spelling(scan, inside.length);
    size_t length = 0;
    for (const char *at = inside.data; at < end; at++) {
        spelling[length++] = *at;
        if (sc_dialect_is_pair(scan->dialect, at, end)) {
            spelling[length++] = *++at;
        } else if (*at == *end) {
            at++;
        }
    }
    scan->statement->spellings.length += length;
    return (sc_text){spelling, length};
}

sc_text sc_scan_folded(sc_scan *scan, sc_text text)
{
    char *spelling = reserve_spelling(scan, text.length);
    sc_buffer_append_folded(&scan->statement->spellings, text);
    return (sc_text){spelling, text.length};
}

sc_name sc_scan_take_name(sc_scan *scan)
{
    sc_name name = {SC_TEXT(""), SC_TEXT(""), 0};
    sc_scan_take_symbol(scan, '.'); /* MariaDB reads .name as a table of the current schema */
    sc_scan_expect(scan, sc_scan_is_name(&scan->token));
    while (sc_scan_is_name(&scan->token)) {
        name.schema = name.name;
        name.name = sc_scan_spelling(scan, &scan->token);
        sc_scan_advance(scan);
        if (!sc_scan_take_symbol(scan, '.')) {
            break;
        }
    }
    return name;
}

/* Catalogs and clocks know names in UTF-8, so in another character set a name may be any table. */
static void check_charset(sc_scan *scan, sc_name name)
{
    if ((!sc_text_is_ascii(name.schema) || !sc_text_is_ascii(name.name)) &&
        sc_scan_dialect(scan)->charset != SC_CHARSET_UTF8) {
        sc_scan_refuse(scan, "a name is not ASCII, and the connection is not UTF-8");
        scan->statement->writes_unknown = true;
    }
}

size_t sc_scan_add_name(sc_scan *scan, sc_name name, unsigned flags)
{
    sc_statement *statement = scan->statement;
    size_t count = statement->name_count;
    /* A target's uses are not final yet, and the order of DDL's names tells what was renamed to what. */
    bool merges = !scan->in_target && (flags & (SC_NAME_CREATED | SC_NAME_REMOVED)) == 0;
    for (size_t i = count; merges && i > 0 && count - i < RECENT_NAMES; i--) {
        const sc_name *other = &statement->names[i - 1];
        if (other->flags == flags && sc_text_equal(other->name, name.name) &&
            sc_text_equal(other->schema, name.schema)) {
            return i - 1;
        }
    }
    check_charset(scan, name);
    statement->names = sc_grow(statement->names, &statement->name_capacity, count + 1, sizeof(sc_name));
    statement->names[count] = (sc_name){name.schema, name.name, flags};
    return statement->name_count++;
}

void sc_name_list_add(sc_name_list *list, sc_text name)
{
    if (list->count < SC_SCAN_MOST_NAMES) {
        list->names[list->count++] = name;
    }
}

bool sc_name_list_has(const sc_name_list *list, sc_text name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (sc_text_equal_folded(list->names[i], name)) {
            return true;
        }
    }
    return false;
}
