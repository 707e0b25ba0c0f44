#include "lib/sql/dynamic.h"

#include "lib/base/reader.h"
#include "lib/sql/lexer.h"

enum {
    MOST_BYTES = 64 * 1024, /* of all texts, which every plan copies */
};

typedef struct {
    sc_lexer lexer;
    sc_token token;
} cursor;

/* The texts are these, as fields. A variable's name starts with its @. */
typedef struct {
    sc_text name, schema, literal;
} entry;

static sc_token take(cursor *at)
{
    sc_token taken = at->token;
    at->token = sc_lexer_next(&at->lexer);
    return taken;
}

static bool take_word(cursor *at, const char *word)
{
    return sc_text_equal_folded(at->token.text, sc_text_of(word)) && take(at).kind != SC_TOKEN_END;
}

static bool at_end(const cursor *at)
{
    return at->token.kind == SC_TOKEN_END ||
           (sc_text_equal(at->token.text, SC_TEXT(";")) && !at->lexer.in_comment);
}

/* Empty unless it is a word of ASCII, whose other spellings differ only in case and quotes. */
static sc_text take_name(cursor *at)
{
    sc_token token = take(at);
    sc_text name = token.text;
    if (token.kind == SC_TOKEN_IDENTIFIER) {
        name = (sc_text){name.data + 1, name.length - 2};
    }
    sc_lexer inside = sc_lexer_start(at->lexer.dialect, name);
    sc_token word = sc_lexer_next(&inside);
    bool is_plain = word.kind == SC_TOKEN_WORD && word.text.length == name.length && sc_text_is_ascii(name);
    return is_plain ? name : SC_TEXT("");
}

static entry read_entry(sc_reader *reader)
{
    entry next = {.name = sc_reader_field(reader)};
    next.schema = sc_reader_field(reader);
    next.literal = sc_reader_field(reader);
    return next;
}

static entry find(const sc_texts *texts, sc_text name)
{
    for (sc_reader reader = {.rest = sc_buffer_text(texts)}; reader.rest.length > 0;) {
        entry other = read_entry(&reader);
        if (sc_text_equal_folded(other.name, name)) {
            return other;
        }
    }
    return (entry){SC_TEXT(""), SC_TEXT(""), SC_TEXT("")};
}

static void put(sc_texts *texts, entry added)
{
    sc_buffer_put_field(texts, added.name);
    sc_buffer_put_field(texts, added.schema);
    sc_buffer_put_field(texts, added.literal);
}

/* Without a literal it only forgets the name. It also forgets the variable, which any statement may change.
 */
static void replace(sc_texts *texts, entry latest)
{
    sc_texts kept = {0};
    for (sc_reader reader = {.rest = sc_buffer_text(texts)}; reader.rest.length > 0;) {
        entry other = read_entry(&reader);
        if (other.name.data[0] != '@' && !sc_text_equal_folded(other.name, latest.name)) {
            put(&kept, other);
        }
    }
    if (latest.literal.length > 0 && kept.length + latest.literal.length <= MOST_BYTES) {
        put(&kept, latest);
    }
    sc_buffer_free(texts);
    *texts = kept;
}

/* Takes a string or the variable, and gives its literal; empty if that is not known. */
static sc_text take_literal(cursor *at, const sc_texts *texts)
{
    sc_token token = take(at);
    if (token.kind == SC_TOKEN_VARIABLE) {
        return find(texts, token.text).literal;
    }
    bool is_quoted =
        token.kind == SC_TOKEN_STRING && (token.text.data[0] == '\'' || token.text.data[0] == '"');
    return is_quoted ? token.text : SC_TEXT("");
}

/* Takes the rest of an EXECUTE. MariaDB allows expressions there, but a call needs parentheses. */
static bool take_arguments(cursor *at)
{
    if (take_word(at, "using")) {
        while (!at_end(at) && at->token.kind != SC_TOKEN_BROKEN && at->token.text.data[0] != '(' &&
               at->token.text.data[0] != ';') {
            take(at);
        }
    }
    return at_end(at);
}

/* The statements after the one whose end it is at. */
static sc_text rest_after(cursor at)
{
    sc_text rest = at.lexer.rest;
    while (take_word(&at, ";") && sc_text_equal(at.token.text, SC_TEXT(";"))) {
        rest = at.lexer.rest;
    }
    return at.token.kind == SC_TOKEN_END ? SC_TEXT("") : rest;
}

/* The others change the connection's state, which is followed by the SQL as it was sent. */
static bool may_stand_in(const sc_statement *statement)
{
    sc_statement_kind kind = statement->kind;
    return statement->rest.length == 0 &&
           (kind == SC_STATEMENT_READ || kind == SC_STATEMENT_WRITE || kind == SC_STATEMENT_TRUNCATE ||
            kind == SC_STATEMENT_CALL || kind == SC_STATEMENT_HARMLESS || statement->looks_malformed);
}

static sc_text take_executed(cursor *at, const sc_texts *texts, sc_text schema)
{
    cursor ahead = *at;
    if (take_word(&ahead, "immediate") && !at_end(&ahead) && !take_word(&ahead, "using")) {
        *at = ahead;
        return take_literal(at, texts);
    }
    entry prepared = find(texts, take_name(at));
    return sc_text_equal(prepared.schema, schema) ? prepared.literal : SC_TEXT("");
}

static void look_through(cursor *at, sc_text literal, sc_statement *statement, sc_buffer *storage)
{
    const sc_dialect *dialect = at->lexer.dialect;
    bool is_ascii = sc_text_is_ascii(literal);
    if (literal.length == 0 || !take_arguments(at) || dialect->converts_strings ||
        (!is_ascii && dialect->charset != SC_CHARSET_UTF8)) {
        return;
    }
    sc_text whole = statement->text;
    storage->length = 0;
    char *bytes = sc_buffer_reserve(storage, literal.length);
    sc_statement_classify(statement, dialect,
                          sc_string_unquote(literal, !dialect->no_backslash_escapes, bytes));
    if (!may_stand_in(statement)) {
        bool links_table = statement->links_table;
        sc_statement_classify(statement, dialect, whole);
        statement->links_table = links_table;
        return;
    }
    statement->uncacheable = "it is an EXECUTE";
    statement->leaves_state = true;
    statement->dialect_matters |=
        at->lexer.dialect_matters || !is_ascii || memchr(literal.data, '\\', literal.length) != NULL;
    if (statement->diagnostics == SC_DIAGNOSTICS_ONLY_FOUND_ROWS) {
        statement->diagnostics = SC_DIAGNOSTICS_FOUND_ROWS;
    }
    statement->rest = rest_after(*at);
}

/* What a PREPARE, DEALLOCATE PREPARE or SET of one variable leaves; an entry with no name for all else. */
static entry take_assignment(cursor *at, const sc_texts *texts, sc_text schema)
{
    entry made = {SC_TEXT(""), schema, SC_TEXT("")};
    bool has_value = false;
    if (take_word(at, "prepare")) {
        made.name = take_name(at);
        has_value = take_word(at, "from");
    } else if ((take_word(at, "deallocate") || take_word(at, "drop")) && take_word(at, "prepare")) {
        made.name = take_name(at);
    } else if (take_word(at, "set") && at->token.kind == SC_TOKEN_VARIABLE &&
               !sc_text_contains_folded(at->token.text, "@@")) {
        made.name = take(at).text;
        has_value = take_word(at, "=") || take_word(at, ":=");
    }
    sc_text literal = has_value && made.name.length > 0 ? take_literal(at, texts) : SC_TEXT("");
    made.literal = at_end(at) ? literal : SC_TEXT("");
    return made;
}

void sc_texts_follow(sc_texts *texts, sc_text schema, const sc_dialect *dialect, sc_statement *statement,
                     sc_buffer *storage)
{
    sc_statement_kind kind = statement->kind;
    if (texts->length == 0 && (kind == SC_STATEMENT_READ || kind == SC_STATEMENT_WRITE)) {
        return;
    }
    cursor at = {.lexer = sc_lexer_start(dialect, statement->text)};
    take(&at);
    entry made = {SC_TEXT(""), SC_TEXT(""), SC_TEXT("")};
    if (take_word(&at, "execute")) {
        look_through(&at, take_executed(&at, texts, schema), statement, storage);
    } else {
        made = take_assignment(&at, texts, schema);
    }
    /* A PREPARE whose name is not plain may replace any; and a text is read under the settings of its time.
     */
    if ((kind == SC_STATEMENT_HARMLESS && made.name.length == 0 &&
         sc_text_contains_folded(statement->text, "prepare")) ||
        (kind == SC_STATEMENT_SET && (statement->computed || statement->assignment_count > 0))) {
        sc_buffer_clear(texts);
    } else {
        replace(texts, made);
    }
}
