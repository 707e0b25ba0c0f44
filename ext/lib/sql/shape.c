/* A statement's text without its values, for logs. */
#include "lib/sql/lexer.h"

/* Text in double quotes is hidden in every dialect, since the caller's may be a guess. */
static bool is_value(sc_token token)
{
    return token.kind == SC_TOKEN_STRING || token.kind == SC_TOKEN_NUMBER ||
           token.kind == SC_TOKEN_PLACEHOLDER || token.kind == SC_TOKEN_BROKEN ||
           (token.kind == SC_TOKEN_IDENTIFIER && token.text.data[0] == '"');
}

/* Takes `suffix` off what was written since `start`, not counting spaces, if it ends so. */
static bool take_suffix(const sc_buffer *out, size_t start, size_t *length, sc_text suffix)
{
    size_t at = *length;
    for (size_t i = suffix.length; i > 0; i--) {
        if (at == start || out->data[--at] != suffix.data[i - 1]) {
            return false;
        }
        at -= at > start && out->data[at - 1] == ' ';
    }
    *length = at;
    return true;
}

/* "?, ?" becomes "?", and "(?), (?)" becomes "(?)". */
static void cut_repetition(sc_buffer *out, size_t start, sc_text repetition, sc_text before)
{
    size_t length = out->length;
    if (take_suffix(out, start, &length, repetition)) {
        size_t earlier = length;
        if (take_suffix(out, start, &earlier, before)) {
            out->length = length;
        }
    }
}

static bool is_quoted_value(sc_token token)
{
    return is_value(token) && token.text.length > 0 &&
           strchr("'\"", token.text.data[token.text.length - 1]) != NULL;
}

/* A value whose quote was not escaped, as in 'O'Brien', reads as SQL. That shows in a word that touches a
 * string, or in a quote that never ends, and then nothing after the first string is written. */
void sc_sql_shape(const sc_dialect *dialect, sc_text sql, sc_buffer *out)
{
    const size_t start = out->length;
    sc_lexer lexer = sc_lexer_start(dialect, sql);
    const char *previous_end = NULL;
    bool follows_string = false;
    size_t first_string_end = SIZE_MAX;
    for (sc_token token; (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END;) {
        bool touches = previous_end != NULL && token.text.data == previous_end;
        if (first_string_end != SIZE_MAX &&
            (token.kind == SC_TOKEN_BROKEN || (follows_string && touches && token.kind == SC_TOKEN_WORD))) {
            out->length = first_string_end;
            sc_buffer_append_text(out, SC_TEXT(" ..."));
            return;
        }
        if (previous_end != NULL && !touches) {
            sc_buffer_append_byte(out, ' ');
        }
        previous_end = token.text.data + token.text.length;
        if (is_value(token)) {
            sc_buffer_append_byte(out, '?');
            cut_repetition(out, start, SC_TEXT(",?"), SC_TEXT("?"));
            cut_repetition(out, start, SC_TEXT(",-?"), SC_TEXT("?"));
        } else {
            sc_buffer_append_on_one_line(out, token.text);
            cut_repetition(out, start, SC_TEXT(",(?)"), SC_TEXT("(?)"));
        }
        follows_string = is_quoted_value(token);
        if (out->length < first_string_end && (follows_string || first_string_end != SIZE_MAX)) {
            first_string_end = out->length;
        }
    }
}
