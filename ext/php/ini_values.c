#include "php/ini_values.h"

#include "php/module.h"

#include <SAPI.h>

#include "lib/base/memory.h"

/* The index of the value among `words`, or -1. */
static int choose(sc_text value, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (sc_text_equal_folded(sc_text_trim(value), sc_text_of(words[i]))) {
            return (int)i;
        }
    }
    return -1;
}

static bool is_word(sc_text value, const char *word)
{
    return choose(value, &word, 1) == 0;
}

/* An INI file's bare `off` arrives as an empty string. */
bool sc_ini_is_off(sc_text value)
{
    static const char *const words[] = {"", "0", "off", "no", "false", "none"};
    return choose(value, words, SC_COUNT(words)) >= 0;
}

static bool is_on(sc_text value)
{
    static const char *const words[] = {"1", "on", "yes", "true"};
    return choose(value, words, SC_COUNT(words)) >= 0;
}

static sc_text without_ending(sc_text value, const char *ending)
{
    size_t length = strlen(ending);
    bool has_it =
        value.length > length && is_word((sc_text){value.data + value.length - length, length}, ending);
    return has_it ? sc_text_trim((sc_text){value.data, value.length - length}) : value;
}

static bool refuse(sc_error *error, const char *cause)
{
    SC_ERROR_SET(error, "%s", cause);
    return false;
}

bool sc_ini_read_number(sc_text value, void *field, const void *detail, sc_error *error)
{
    const sc_ini_range *allowed = detail;
    uint64_t number = 0;
    bool is_read = sc_ini_is_off(value) ||
                   sc_text_to_number(without_ending(sc_text_trim(value), allowed->unit), &number);
    if (!is_read || number < allowed->least || number > allowed->most) {
        value.length = MIN(value.length, 40);
        SC_ERROR_SET(error, "\"%.*s\" is not a whole number from %u to %u", SC_TEXT_ARGUMENTS(value),
                     allowed->least, allowed->most);
        return false;
    }
    *(uint32_t *)field = (uint32_t)number;
    return true;
}

bool sc_ini_read_switch(sc_text value, void *field, const void *detail, sc_error *error)
{
    if (!sc_ini_is_off(value) && !is_on(value)) {
        return refuse(error, "it must be 1 or 0");
    }
    *(bool *)field = !sc_ini_is_off(value);
    return true;
}

bool sc_ini_read_size(sc_text value, void *field, const void *detail, sc_error *error)
{
    value =
        sc_ini_is_off(value) ? SC_TEXT("0") : without_ending(without_ending(sc_text_trim(value), "B"), "i");
    zend_string *written = zend_string_init(value.data, value.length, false);
    zend_string *problem = NULL;
    zend_long size = zend_ini_parse_quantity(written, &problem);
    zend_string_release(written);
    if (problem != NULL) {
        zend_string_release(problem);
        size = -1;
    }
    /* No entry fits in a few bytes: the unit was forgotten. */
    if (size != 0 && size < (zend_long) * (const size_t *)detail) {
        return refuse(error, *(const size_t *)detail > 1024
                                 ? "it must be a size such as 64M, at least 1M, or 0"
                                 : "it must be a size such as 16M, 512K or 0");
    }
    *(size_t *)field = (size_t)size;
    return true;
}

bool sc_ini_read_share(sc_text value, void *field, const void *detail, sc_error *error)
{
    char *written = sc_text_copy(sc_text_trim(value));
    const char *end = written;
    bool is_switch = sc_ini_is_off(value) || is_on(value);
    double share = is_switch ? is_on(value) : zend_strtod(written, &end);
    sc_text unit = sc_text_trim(sc_text_of(end));
    bool is_percentage = end != written && sc_text_equal(unit, SC_TEXT("%"));
    bool is_read = is_switch || is_percentage || unit.length == 0;
    free(written);
    share /= is_percentage ? 100 : 1;
    if (!is_read || !(share >= 0 && share <= 1)) {
        return refuse(error, "it must be a share from 0 to 1, such as 0.01 or 1%");
    }
    *(double *)field = share;
    return true;
}

/* Clocks are reused only where a request is a page. A CLI script is many pages in one, unless it says where
 * each begins. */
uint32_t sc_ini_automatic_reuse(bool marks_requests)
{
    static const char *const page_interfaces[] = {"fpm-fcgi", "cgi-fcgi", "apache2handler", "cli-server",
                                                  "litespeed"};
    bool serves_pages = choose(sc_text_of(sapi_module.name), page_interfaces, SC_COUNT(page_interfaces)) >= 0;
    return serves_pages || marks_requests ? 50 : 0;
}

bool sc_ini_read_clock_reuse(sc_text value, void *field, const void *detail, sc_error *error)
{
    if (is_word(value, "auto")) {
        *(uint32_t *)field = SC_INI_AUTO;
        return true;
    }
    return sc_ini_read_number(value, field, &(sc_ini_range){0, 60000, "ms"}, error);
}

bool sc_ini_read_distribution(sc_text value, void *field, const void *detail, sc_error *error)
{
    if (!is_word(value, "ketama") && !is_word(value, "modulo")) {
        return refuse(error, "it must be ketama or modulo");
    }
    *(sc_distribution *)field = is_word(value, "ketama") ? SC_DISTRIBUTION_KETAMA : SC_DISTRIBUTION_MODULO;
    return true;
}

bool sc_ini_read_invalidation(sc_text value, void *field, const void *detail, sc_error *error)
{
    if (!is_word(value, "rows") && !is_word(value, "tables")) {
        return refuse(error, "it must be rows or tables");
    }
    *(bool *)field = is_word(value, "rows");
    return true;
}

bool sc_ini_read_mysqlnd(sc_text value, void *field, const void *detail, sc_error *error)
{
    static const char *const words[] = {
        [SC_MYSQLND_OFF] = "off", [SC_MYSQLND_MARKED] = "marked", [SC_MYSQLND_ALL] = "all"};
    int choice = sc_ini_is_off(value) ? SC_MYSQLND_OFF : choose(value, words, SC_COUNT(words));
    if (choice < 0) {
        return refuse(error, "it must be off, marked or all");
    }
    *(sc_mysqlnd_mode *)field = (sc_mysqlnd_mode)choice;
    return true;
}

/* PHP's parser computes in 32 bits. */
bool sc_ini_may_be_computed(sc_text value)
{
    size_t sign = value.length > 0 && value.data[0] == '-';
    uint64_t number = 0;
    return sc_text_to_number((sc_text){value.data + sign, value.length - sign}, &number) &&
           number <= INT32_MAX + sign;
}

bool sc_ini_check_secret(sc_text value, sc_error *error)
{
    return (!is_on(value) && !sc_ini_may_be_computed(value)) ||
           refuse(error, "it must be a long random string");
}

bool sc_ini_check_credentials(sc_text value, sc_error *error)
{
    const char *colon = memchr(value.data, ':', value.length);
    return value.length == 0 || (colon != NULL && colon != value.data) ||
           refuse(error, "it must be user:password");
}

bool sc_ini_check_file(sc_text value, sc_error *error)
{
    return !is_on(value) || refuse(error, "it must be the name of a file");
}

/* A web server runs each script in that script's folder, where visitors could fetch the log. */
bool sc_ini_check_log(sc_text value, sc_error *error)
{
    return sc_ini_check_file(value, error) &&
           (value.length == 0 || value.data[0] == '/' || strcmp(sapi_module.name, "cli") == 0 ||
            refuse(error, "it must be an absolute path, such as /var/log/php/selectcache.log"));
}
