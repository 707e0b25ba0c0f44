#include "lib/analysis/ill_formed.h"

#include "lib/sql/lexer.h"

typedef struct {
    const sc_dialect *dialect;
    sc_buffer *outputs;
    size_t count;
} search;

/* By their first bytes alone. That passes a few that MySQL warns of, whose results are then not cached. */
static bool has_whole_characters(sc_text text)
{
    unsigned awaited = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool continues = byte >= 0x80 && byte < 0xc0;
        if (continues != (awaited > 0) || byte == 0xc0 || byte == 0xc1 || byte > 0xf4) {
            return false;
        }
        awaited = continues ? awaited - 1 : (unsigned)(byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    }
    return awaited == 0;
}

static void check_string(search *found, sc_text string)
{
    if (!has_whole_characters(string)) {
        found->count++;
        sc_buffer_append_text(found->outputs, SC_TEXT(", "));
        sc_dialect_quote(found->dialect, string, found->outputs);
        sc_buffer_append_text(found->outputs, SC_TEXT(" IS NULL AS ill_formed"));
    }
}

static void check_literal(search *found, sc_text literal)
{
    if ((literal.data[0] == '\'' || literal.data[0] == '"') && !sc_text_is_ascii(literal)) {
        sc_buffer bytes = {0};
        check_string(found, sc_string_unquote(literal, !found->dialect->no_backslash_escapes,
                                              sc_buffer_reserve(&bytes, literal.length)));
        sc_buffer_free(&bytes);
    }
}

static void check_parameter(void *found, size_t position, sc_text name, sc_value value)
{
    (void)position;
    (void)name;
    if (value.kind == SC_VALUE_STRING) {
        check_string(found, value.string);
    }
}

/* A string of another character set, as in `_binary ?`, gives no warning, and one in pieces may give none. */
static bool belongs_with(sc_token last, sc_token token)
{
    bool is_value = token.kind == SC_TOKEN_STRING || token.kind == SC_TOKEN_PLACEHOLDER;
    return is_value && (last.kind == SC_TOKEN_STRING || last.kind == SC_TOKEN_PLACEHOLDER ||
                        (last.kind == SC_TOKEN_WORD && last.text.data[0] == '_'));
}

size_t sc_find_ill_formed(const sc_dialect *dialect, sc_text sql, sc_text parameters, const sc_codec *codec,
                          sc_buffer *outputs)
{
    search found = {dialect, outputs, 0};
    bool quotes = codec != NULL && codec->quotes_parameters;
    outputs->length = 0;
    if (dialect->mariadb || dialect->charset != SC_CHARSET_UTF8 || dialect->converts_strings ||
        (sc_text_is_ascii(sql) && (!quotes || sc_text_is_ascii(parameters)))) {
        return 0;
    }
    size_t placeholders = 0;
    bool is_certain = true;
    sc_lexer lexer = sc_lexer_start(dialect, sql);
    for (sc_token last = {0}, token; (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END; last = token) {
        is_certain &= !belongs_with(last, token);
        placeholders += token.kind == SC_TOKEN_PLACEHOLDER;
        if (token.kind == SC_TOKEN_STRING) {
            check_literal(&found, token.text);
        }
    }
    is_certain &= !quotes || codec->read_parameters(parameters, placeholders, check_parameter, &found);
    outputs->length = is_certain ? outputs->length : 0;
    return is_certain ? found.count : 0;
}
