/* The first byte picks a dialect and the rest is SQL. Besides memory errors it looks for two broken promises:
 * a classification that differs between dialects although dialect_matters is false, and a quoted value that
 * is not one token. */
#include <assert.h>

#include "lib/sql/dynamic.h"
#include "lib/sql/lexer.h"
#include "tests/unit/sql/described.h"

static sc_dialect dialect_from(uint8_t bits)
{
    bool mariadb = bits & 1;
    return (sc_dialect){
        .version = mariadb ? 101106 : 80402,
        .mariadb = mariadb,
        .ansi_quotes = bits & 2,
        .no_backslash_escapes = bits & 4,
        .ignore_space = bits & 8,
        .brackets_quote = mariadb && (bits & 16),
        .oracle = mariadb && (bits & 24) == 24,
        .charset = (sc_charset)((bits >> 5) % (SC_CHARSET_SJIS + 1)),
    };
}

static void check_quoting(const sc_dialect *dialect, sc_text value)
{
    sc_buffer literal = {0};
    sc_dialect_quote(dialect, value, &literal);
    sc_lexer lexer = sc_lexer_start(dialect, sc_buffer_text(&literal));
    sc_token token = sc_lexer_next(&lexer);
    assert(token.kind == SC_TOKEN_STRING && token.text.length == literal.length);
    sc_buffer_free(&literal);
}

static void follow_texts(sc_statement *statement, const sc_dialect *dialect, sc_text sql)
{
    sc_texts texts = {0};
    sc_buffer executed = {0};
    for (; sql.length > 0; sql = statement->rest) {
        sc_statement_classify(statement, dialect, sql);
        sc_texts_follow(&texts, SC_TEXT("shop"), dialect, statement, &executed);
        assert(statement->rest.length < sql.length);
    }
    sc_buffer_free(&texts);
    sc_buffer_free(&executed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static sc_statement statement;
    static sc_buffer guessed, known;
    if (size == 0) {
        return 0;
    }
    sc_dialect dialect = dialect_from(data[0]);
    sc_text sql = {(const char *)data + 1, size - 1};

    sc_statement_classify(&statement, &(sc_dialect){0}, sql);
    bool matters = statement.dialect_matters;
    describe(&statement, &guessed);
    sc_statement_classify(&statement, &dialect, sql);
    describe(&statement, &known);
    assert(matters || sc_text_equal(sc_buffer_text(&guessed), sc_buffer_text(&known)));
    assert(statement.rest.length == 0 || statement.rest.length < sql.length);

    follow_texts(&statement, &dialect, sql);
    sc_statement_classify_body(&statement, &dialect, sql);
    describe(&statement, &known);
    sc_sql_shape(&dialect, sql, &known);
    check_quoting(&dialect, sql);
    return 0;
}
