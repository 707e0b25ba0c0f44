/* PHP keeps the arrays as they arrived in PG(http_globals). Code that writes to one gets a copy. */
#include "inputs/inputs.h"

#include <SAPI.h>
#include <ext/standard/php_var.h>
#include <xxhash.h>
#include <zend_smart_str.h>

#include "lib/base/memory.h"
#include "php/module.h"

static zval *array_of(int track)
{
    if (track == TRACK_VARS_SERVER) {
        zend_is_auto_global(ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER));
    }
    return &PG(http_globals)[track];
}

static zval *find(int track, sc_text name)
{
    const zval *array = array_of(track);
    return Z_TYPE_P(array) == IS_ARRAY ? zend_symtable_str_find(Z_ARR_P(array), name.data, name.length)
                                       : NULL;
}

sc_text sc_arrival_variable(const char *name)
{
    const zval *value = find(TRACK_VARS_SERVER, sc_text_of(name));
    return value != NULL && Z_TYPE_P(value) == IS_STRING ? sc_php_text(Z_STR_P(value)) : (sc_text){0};
}

bool sc_input_is_condition(sc_input input)
{
    return input.kind == SC_INPUT_SERVER && (sc_text_equal(input.name, SC_TEXT("HTTP_IF_NONE_MATCH")) ||
                                             sc_text_equal(input.name, SC_TEXT("HTTP_IF_MODIFIED_SINCE")));
}

static void append_value(sc_buffer *out, zval *value)
{
    if (value == NULL) {
        return;
    }
    if (Z_TYPE_P(value) == IS_STRING) {
        sc_buffer_append_byte(out, '=');
        sc_buffer_append_text(out, sc_php_text(Z_STR_P(value)));
        return;
    }
    smart_str bytes = {0};
    php_serialize_data_t state;
    PHP_VAR_SERIALIZE_INIT(state);
    php_var_serialize(&bytes, value, &state);
    PHP_VAR_SERIALIZE_DESTROY(state);
    sc_buffer_append_text(out, sc_php_text(bytes.s));
    smart_str_free(&bytes);
}

/* Apache has headers that $_SERVER lacks. */
static void append_headers(sc_buffer *out)
{
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("getallheaders"));
    if (function == NULL || function->type != ZEND_INTERNAL_FUNCTION) {
        function = zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("apache_request_headers"));
    }
    if (function != NULL && function->type == ZEND_INTERNAL_FUNCTION) {
        zval headers;
        sc_readers_call_unnoted(function, &headers);
        append_value(out, &headers);
        zval_ptr_dtor(&headers);
    }
}

/* PHP takes a dot, a space or a bracket in a cookie's name for an underscore. */
static bool is_spelling(sc_text pair, sc_text name)
{
    size_t i = 0;
    while (i < name.length && i < pair.length &&
           (pair.data[i] == name.data[i] || (name.data[i] == '_' && strchr(". [", pair.data[i]) != NULL))) {
        i++;
    }
    return i == name.length && (i == pair.length || strchr("=[", pair.data[i]) != NULL);
}

/* Of "a_b=1; a.b=2", $_COOKIE has the first and filter_input() the second. An empty name stands for all. */
static void append_spellings(sc_buffer *out, sc_text name)
{
    sc_text header = sc_arrival_variable("HTTP_COOKIE");
    sc_buffer pairs = {0};
    for (sc_text pair; header.data != NULL && sc_text_next_item(&header, ';', &pair);) {
        if (name.length == 0 || is_spelling(pair, name)) {
            sc_buffer_put_field(&pairs, pair);
        }
    }
    sc_buffer_put_field(out, sc_buffer_text(&pairs));
    sc_buffer_free(&pairs);
}

/* getenv() can differ from $_SERVER: it tells X-A from X.A, and under Apache it ignores letter case. */
static void append_environment(sc_buffer *out, sc_text name)
{
    const char *value = sc_readers_getenv_unnoted(name);
    sc_buffer_put_number(out, value != NULL);
    sc_buffer_put_field(out, sc_text_of(value != NULL ? value : ""));
}

void sc_arrival_read(sc_input input, sc_buffer *value)
{
    static const int TRACKS[SC_INPUT_KINDS] = {[SC_INPUT_PARAMETER] = TRACK_VARS_GET,
                                               [SC_INPUT_COOKIE] = TRACK_VARS_COOKIE,
                                               [SC_INPUT_SERVER] = TRACK_VARS_SERVER,
                                               [SC_INPUT_ALL_PARAMETERS] = TRACK_VARS_GET,
                                               [SC_INPUT_ALL_COOKIES] = TRACK_VARS_COOKIE};
    ZEND_ASSERT(input.kind < SC_INPUT_ALL_SERVER);
    if (input.kind == SC_INPUT_COOKIE || input.kind == SC_INPUT_ALL_COOKIES) {
        append_spellings(value, input.name);
    } else if (input.kind == SC_INPUT_SERVER && !sc_input_is_condition(input)) {
        append_environment(value, input.name);
    }
    if (input.kind == SC_INPUT_ALL_HEADERS) {
        append_headers(value);
    } else if (input.kind == SC_INPUT_DERIVED) {
        append_value(value, sc_derived_find(input.name));
    } else if (input.kind >= SC_INPUT_ALL_PARAMETERS) {
        append_value(value, array_of(TRACKS[input.kind]));
    } else if (!sc_input_is_condition(input)) {
        append_value(value, find(TRACKS[input.kind], input.name));
    }
}

/* With another separator, what looks like a click id's value may hold more parameters. */
static bool separates_plainly(void)
{
    const char *separators = zend_ini_string(ZEND_STRL("arg_separator.input"), 0);
    return strchr(separators, '&') != NULL && separators[strspn(separators, "&;")] == '\0';
}

/* Of the settings with which the worker starts each request, in which the pools of one FPM master differ. A
 * sum, since PHP sorts them when code asks for a list. */
static sc_text hash_of_settings(void)
{
    ZEND_TLS uint64_t sum;
    const zend_ini_entry *setting = NULL;
    if (sum == 0) {
        ZEND_HASH_FOREACH_PTR(EG(ini_directives), setting)
        {
            const zend_string *value = setting->modified ? setting->orig_value : setting->value;
            sum += value != NULL
                       ? XXH3_64bits_withSeed(ZSTR_VAL(value), ZSTR_LEN(value), ZSTR_HASH(setting->name))
                       : 0;
        }
        ZEND_HASH_FOREACH_END();
    }
    return (sc_text){(const char *)&sum, sizeof(sum)};
}

sc_digest sc_arrival_address(sc_text key, bool *has_click_id)
{
    /* The last two are settings that a web server gives FPM. */
    static const char *const NAMES[] = {"SCRIPT_FILENAME", "HTTPS",     "HTTP_HOST",      "SERVER_NAME",
                                        "SERVER_PORT",     "PHP_VALUE", "PHP_ADMIN_VALUE"};
    sc_buffer target = {0};
    sc_buffer query = {0};
    sc_text given_target = sc_arrival_variable("REQUEST_URI");
    sc_text given_query =
        sc_text_of(SG(request_info).query_string != NULL ? SG(request_info).query_string : "");
    *has_click_id = false;
    if (given_target.data != NULL && separates_plainly()) {
        *has_click_id = sc_append_target(&target, given_target);
        *has_click_id |= sc_append_query(&query, given_query);
    }
    sc_text parts[SC_COUNT(NAMES) + 4] = {key, hash_of_settings(),
                                          *has_click_id ? sc_buffer_text(&target) : given_target,
                                          *has_click_id ? sc_buffer_text(&query) : given_query};
    for (size_t i = 0; i < SC_COUNT(NAMES); i++) {
        parts[4 + i] = sc_arrival_variable(NAMES[i]);
    }
    sc_digest address = sc_digest_of(NULL, parts, SC_COUNT(parts));
    sc_buffer_free(&target);
    sc_buffer_free(&query);
    return address;
}
