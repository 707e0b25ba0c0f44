#include "lib/page/input.h"

#include "lib/base/memory.h"

void sc_input_describe(sc_input input, sc_buffer *out)
{
    static const struct {
        const char *before, *after;
    } WORDS[SC_INPUT_KINDS] = {
        [SC_INPUT_PARAMETER] = {"$_GET['", "']"},         [SC_INPUT_COOKIE] = {"$_COOKIE['", "']"},
        [SC_INPUT_SERVER] = {"$_SERVER['", "']"},         [SC_INPUT_ALL_PARAMETERS] = {"all of $_GET", ""},
        [SC_INPUT_ALL_COOKIES] = {"all of $_COOKIE", ""}, [SC_INPUT_ALL_HEADERS] = {"all headers", ""},
        [SC_INPUT_ALL_SERVER] = {"all of $_SERVER", ""},  [SC_INPUT_OUTSIDE] = {"", "()"},
        [SC_INPUT_DERIVED] = {"$GLOBALS['", "']"},
    };
    sc_buffer_printf(out, "%s%.*s%s at %.*s", WORDS[input.kind].before, SC_TEXT_ARGUMENTS(input.name),
                     WORDS[input.kind].after, SC_TEXT_ARGUMENTS(input.place));
}

/* PHP changes other characters in a name, so that "utm_a.b" is "utm_a_b" and "utm_a[b]" is an array. */
static bool is_plain(sc_text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = sc_fold(name.data[i]);
        if (byte != '_' && (byte < 'a' || byte > 'z') && (byte < '0' || byte > '9')) {
            return false;
        }
    }
    return true;
}

bool sc_is_click_id(sc_text name)
{
#define NAME(literal)                                                                                        \
    {                                                                                                        \
        literal, sizeof(literal) - 1                                                                         \
    }
    static const sc_text NAMES[] = {
        NAME("fbclid"),  NAME("gclid"),   NAME("gclsrc"),     NAME("dclid"),          NAME("gbraid"),
        NAME("wbraid"),  NAME("srsltid"), NAME("gad_source"), NAME("gad_campaignid"), NAME("_gl"),
        NAME("_ga"),     NAME("msclkid"), NAME("ttclid"),     NAME("twclid"),         NAME("yclid"),
        NAME("igshid"),  NAME("epik"),    NAME("li_fat_id"),  NAME("mc_cid"),         NAME("mc_eid"),
        NAME("mkt_tok"), NAME("_hsenc"),  NAME("_hsmi"),
    };
    for (size_t i = 0; i < SC_COUNT(NAMES); i++) {
        if (sc_text_equal(name, NAMES[i])) {
            return true;
        }
    }
    return name.length > strlen("utm_") && memcmp(name.data, "utm_", strlen("utm_")) == 0 && is_plain(name);
}

/* What comes before the first `separator`, or all of it. */
static sc_text before(sc_text text, char separator)
{
    const char *end = memchr(text.data, separator, text.length);
    return (sc_text){text.data, end != NULL ? (size_t)(end - text.data) : text.length};
}

static sc_text after(sc_text text, sc_text start)
{
    return (sc_text){text.data + start.length + 1, text.length - start.length - 1};
}

bool sc_append_query(sc_buffer *out, sc_text query)
{
    bool had_any = false;
    for (bool is_first = true;;) {
        sc_text pair = before(query, '&');
        /* Some code takes a semicolon for the start of another parameter. */
        if (sc_is_click_id(before(pair, '=')) && before(pair, ';').length == pair.length) {
            had_any = true;
        } else {
            sc_buffer_append(out, "&", !is_first);
            sc_buffer_append_text(out, pair);
            is_first = false;
        }
        if (pair.length == query.length) {
            return had_any;
        }
        query = after(query, pair);
    }
}

bool sc_append_target(sc_buffer *out, sc_text target)
{
    sc_text path = before(target, '?');
    sc_buffer_append_text(out, path);
    if (path.length == target.length) {
        return false;
    }
    sc_buffer_append_byte(out, '?');
    size_t start = out->length;
    bool had_any = sc_append_query(out, after(target, path));
    out->length -= had_any && out->length == start;
    return had_any;
}
