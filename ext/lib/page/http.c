#include "lib/page/http.h"

#include <locale.h>

#include "lib/base/memory.h"

/* Longer than any life that a page is given. */
#define MOST_SECONDS INT32_MAX

/* "name: value" or "name=value" */
static sc_header split(sc_text line, char separator)
{
    const char *at = memchr(line.data, separator, line.length);
    size_t length = at != NULL ? (size_t)(at - line.data) : line.length;
    sc_text value = at != NULL ? (sc_text){at + 1, line.length - length - 1} : SC_TEXT("");
    return (sc_header){line, sc_text_trim((sc_text){line.data, length}), sc_text_trim(value)};
}

bool sc_http_next(sc_text *rest, const char *name, sc_header *header)
{
    for (sc_text line; sc_text_next_item(rest, '\n', &line);) {
        *header = split(line, ':');
        if (name == NULL || sc_text_equal_folded(header->name, sc_text_of(name))) {
            return true;
        }
    }
    return false;
}

/* Finds an item such as "max-age=5" in the lists of the headers with this name. */
static bool find_item(sc_text headers, const char *name, const char *item_name, sc_text *value)
{
    for (sc_header header; sc_http_next(&headers, name, &header);) {
        for (sc_text item; sc_text_next_item(&header.value, ',', &item);) {
            sc_header parts = split(item, '=');
            if (sc_text_equal_folded(parts.name, sc_text_of(item_name))) {
                *value = parts.value;
                return true;
            }
        }
    }
    return false;
}

bool sc_http_may_store_status(int status)
{
    return status == 200 || status == 203 || status == 204 || status == 300 || status == 301 ||
           status == 308 || status == 404 || status == 410;
}

const char *sc_http_objection(sc_text headers)
{
    static const struct {
        const char *name, *item, *words;
    } ITEMS[] = {
        {"Cache-Control", "private", "Cache-Control: private"},
        {"Cache-Control", "no-store", "Cache-Control: no-store"},
        {"Cache-Control", "no-cache", "Cache-Control: no-cache"},
        {"Pragma", "no-cache", "Pragma: no-cache"},
        {"Vary", "*", "Vary: *"},
    };
    if (sc_http_has(headers, "Set-Cookie")) {
        return "Set-Cookie";
    }
    for (size_t i = 0; i < SC_COUNT(ITEMS); i++) {
        if (find_item(headers, ITEMS[i].name, ITEMS[i].item, &(sc_text){0})) {
            return ITEMS[i].words;
        }
    }
    return sc_text_contains_folded(headers, "'nonce-") ? "a nonce in its Content-Security-Policy" : NULL;
}

/* What cannot be read is 0, which makes a response stale. */
static int64_t read_seconds(sc_text text)
{
    uint64_t seconds = 0;
    if (text.length > 2 && text.data[0] == '"' && text.data[text.length - 1] == '"') {
        text = (sc_text){text.data + 1, text.length - 2};
    }
    return !sc_text_to_number(text, &seconds) ? 0 : seconds < MOST_SECONDS ? (int64_t)seconds : MOST_SECONDS;
}

/* The same for a date. The application may have set a locale with other names for days and months. */
static time_t read_date(sc_text text)
{
    char *copy = sc_text_copy(text);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t own = uselocale(plain);
    struct tm parts = {0};
    const char *end = strptime(copy, "%a, %d %b %Y %H:%M:%S ", &parts);
    uselocale(own);
    freelocale(plain);
    bool is_date = end != NULL && (strcmp(end, "GMT") == 0 || strcmp(end, "+0000") == 0);
    free(copy);
    return is_date ? timegm(&parts) : 0;
}

int64_t sc_http_age(sc_text headers)
{
    sc_header age;
    return sc_http_next(&headers, "Age", &age) ? read_seconds(age.value) : 0;
}

int64_t sc_http_lifetime(sc_text headers, time_t now)
{
    sc_text seconds;
    if (find_item(headers, "Cache-Control", "s-maxage", &seconds) ||
        find_item(headers, "Cache-Control", "max-age", &seconds)) {
        return read_seconds(seconds) - sc_http_age(headers);
    }
    sc_header expires;
    return sc_http_next(&headers, "Expires", &expires) ? read_date(expires.value) - now : INT64_MAX;
}

static sc_text without_weakness(sc_text tag)
{
    return tag.length > 2 && memcmp(tag.data, "W/", 2) == 0 ? (sc_text){tag.data + 2, tag.length - 2} : tag;
}

bool sc_http_is_unmodified(sc_text headers, sc_text if_none_match, sc_text if_modified_since)
{
    sc_header own;
    if (if_none_match.data == NULL) {
        time_t modified = if_modified_since.data != NULL && sc_http_next(&headers, "Last-Modified", &own)
                              ? read_date(own.value)
                              : 0;
        return modified != 0 && modified <= read_date(if_modified_since);
    }
    bool has_tag = sc_http_next(&headers, "ETag", &own);
    for (sc_text tag; has_tag && sc_text_next_item(&if_none_match, ',', &tag);) {
        if (sc_text_equal(tag, SC_TEXT("*")) ||
            sc_text_equal(without_weakness(tag), without_weakness(own.value))) {
            return true;
        }
    }
    return false;
}
