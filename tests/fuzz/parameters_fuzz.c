/* A parameter cannot become SQL: in any dialect, a rendered statement has the tokens of its template, with
 * one string in place of the placeholder. The input is a dialect, the value's length, the value and the
 * template. */
#include <assert.h>

#include "mysql/parameters.c"
#include "mysql/tuples.c"

static void compare_tokens(const sc_dialect *dialect, sc_text template, sc_text rendered)
{
    sc_lexer expected = sc_lexer_start(dialect, template);
    sc_lexer found = sc_lexer_start(dialect, rendered);
    for (sc_token token = sc_lexer_next(&expected); token.kind != SC_TOKEN_END;
         token = sc_lexer_next(&expected)) {
        sc_token other = sc_lexer_next(&found);
        if (token.kind == SC_TOKEN_PLACEHOLDER) {
            assert(other.kind == SC_TOKEN_STRING || other.kind == SC_TOKEN_NUMBER);
        } else {
            assert(sc_text_equal(other.text, token.text));
        }
    }
    assert(sc_lexer_next(&found).kind == SC_TOKEN_END);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sc_reader input = {{(const char *)data, size}, false};
    uint64_t bits = sc_reader_fixed(&input, 1);
    sc_dialect dialect = {.version = bits & 1 ? 101106 : 80402,
                          .mariadb = bits & 1,
                          .ansi_quotes = bits & 2,
                          .no_backslash_escapes = bits & 4,
                          .charset = (sc_charset)((bits >> 3) % (SC_CHARSET_SJIS + 1))};
    sc_text value = sc_reader_bytes(&input, sc_reader_fixed(&input, 1) % 16);

    sc_buffer parameters = {0};
    sc_item_write_head(sc_buffer_reserve(&parameters, SC_ITEM_HEAD), SC_ITEM_STRING, (uint32_t)value.length);
    parameters.length = SC_ITEM_HEAD;
    sc_buffer_append_text(&parameters, value);

    sc_buffer out = {0};
    sc_error error;
    sc_render_status status =
        sc_parameters_render(NULL, input.rest, sc_buffer_text(&parameters), &out, &error);
    if (status == SC_RENDER_NEEDS_DIALECT) {
        status = sc_parameters_render(&dialect, input.rest, sc_buffer_text(&parameters), &out, &error);
    }
    if (status == SC_RENDER_DONE) {
        compare_tokens(&dialect, input.rest, sc_buffer_text(&out));
    }
    sc_buffer_free(&parameters);
    sc_buffer_free(&out);
    return 0;
}
