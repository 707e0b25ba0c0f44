#include "php/ini_lines.h"

#include <php.h>

#include <zend_ini_scanner.h>

static bool is_blank(sc_text text, size_t place)
{
    return place >= text.length || (unsigned char)text.data[place] <= ' ';
}

/* Where the quotation that starts at `start` ends, or `start` if none does. */
static size_t end_of_quotation(sc_text text, size_t start)
{
    char quote = text.data[start];
    for (size_t i = start + 1; (quote == '"' || quote == '\'') && i < text.length; i++) {
        if (text.data[i] == quote) {
            return i;
        }
        i += quote == '"' && text.data[i] == '\\';
    }
    return start;
}

static bool has_space_before_comment(sc_text text, size_t place)
{
    while (!is_blank(text, place)) {
        place++;
    }
    sc_text rest = sc_text_trim((sc_text){text.data + place, text.length - place});
    return rest.length > 0 && rest.data[0] != ';' && rest.data[0] != '#';
}

static sc_text cut_comment(sc_text text, bool keeps_semicolons, bool *has_quotation)
{
    bool is_apart = false; /* it follows a space or a quotation */
    for (size_t i = 0; i < text.length; i++) {
        bool is_comment =
            text.data[i] == '#'
                ? is_apart || (i == 0 && is_blank(text, 1))
                : text.data[i] == ';' && (is_apart || i == 0 || !keeps_semicolons || is_blank(text, i + 1) ||
                                          has_space_before_comment(text, i));
        if (is_comment) {
            return sc_text_trim((sc_text){text.data, i});
        }
        size_t end = end_of_quotation(text, i);
        *has_quotation |= end > i;
        is_apart = end > i || is_blank(text, i);
        i = end;
    }
    return text;
}

static void take_value(zval *name, zval *parsed, zval *index, int kind, void *value)
{
    if (parsed != NULL) {
        sc_buffer_append(value, Z_STRVAL_P(parsed), Z_STRLEN_P(parsed));
    }
}

static bool parse(sc_text written, sc_buffer *value)
{
    char *line = NULL;
    spprintf(&line, 0, "value=%.*s\n", SC_TEXT_ARGUMENTS(written));
    bool is_parsed = zend_parse_ini_string(line, true, ZEND_INI_SCANNER_NORMAL, take_value, value) == SUCCESS;
    efree(line);
    return is_parsed;
}

static bool means_nothing(sc_text written)
{
    sc_text words = SC_TEXT("off no none false null");
    for (sc_text word; sc_text_next_item(&words, ' ', &word);) {
        if (sc_text_equal_folded(written, word)) {
            return true;
        }
    }
    return false;
}

bool sc_ini_line_value(sc_text written, bool keeps_semicolons, sc_buffer *value)
{
    bool has_quotation = false;
    written = cut_comment(sc_text_trim(written), keeps_semicolons, &has_quotation);
    bool goes_on = written.length > 0 && (written.data[0] == '"' || written.data[0] == '\'') &&
                   end_of_quotation(written, 0) == 0;
    /* By now, a setting that it refers to may have been set again. */
    if (goes_on || sc_text_contains_folded(written, "${selectcache.")) {
        return false;
    }
    if (has_quotation || sc_text_contains_folded(written, "${")) {
        return parse(written, value);
    }
    sc_buffer_append_text(value, means_nothing(written) ? SC_TEXT("") : written);
    return true;
}

/* PHP drops the space in `"a" # b`. A # is no comment in the middle of a path or between backticks. */
void sc_ini_append_without_comments(sc_buffer *clean, sc_text value)
{
    bool is_comment = false;
    bool is_path = false;
    bool is_quoted = false;
    for (size_t i = 0; i < value.length; i++) {
        char byte = value.data[i];
        bool has_slashes = i > 0 && value.data[i - 1] != ':' && i + 2 < value.length &&
                           memcmp(value.data + i, "// ", 3) == 0;
        is_comment |= !is_quoted && (has_slashes || (byte == '#' && (!is_path || is_blank(value, i + 1))));
        is_comment &= byte != '\n';
        is_quoted ^= byte == '`' && !is_comment;
        is_path = !is_blank(value, i) && (is_path || byte == '/');
        if (!is_comment) {
            sc_buffer_append_byte(clean, byte);
        }
    }
}
