/* The functions that rewritten code calls, and those of PHP's own that read the request. */
#include "inputs/inputs.h"

#include <SAPI.h>
#include <php_variables.h>

#include "lib/base/memory.h"
#include "php/globals.h"

static char *(*next_getenv)(const char *name, size_t length);

/* As PHP makes an array's key of it. It takes no array or object for one, and says so itself. */
static void note_key(unsigned arrays, zval *key)
{
    ZVAL_DEREF(key);
    if (Z_TYPE_P(key) == IS_STRING) {
        sc_inputs_note_arrays(arrays, Z_STR_P(key));
    } else if (Z_TYPE_P(key) == IS_NULL) {
        sc_inputs_note_arrays(arrays, ZSTR_EMPTY_ALLOC());
    } else if (Z_TYPE_P(key) != IS_ARRAY && Z_TYPE_P(key) != IS_OBJECT) {
        zend_string *digits = zend_long_to_str(zval_get_long(key));
        sc_inputs_note_arrays(arrays, digits);
        zend_string_release(digits);
    }
}

ZEND_FUNCTION(SelectCache_noteKey)
{
    zval *key = NULL;
    zend_long arrays = 0;
    zend_string *rival = NULL;
    ZEND_PARSE_PARAMETERS_START(3, 3)
    Z_PARAM_LONG(arrays)
    Z_PARAM_STR_OR_NULL(rival)
    Z_PARAM_ZVAL(key)
    ZEND_PARSE_PARAMETERS_END();
    if (rival != NULL && zend_hash_exists(EG(function_table), rival)) {
        sc_inputs_note_arrays((unsigned)arrays, NULL);
    } else if (SELECTCACHE_G(inputs).is_noting) {
        note_key((unsigned)arrays, key);
    }
    RETURN_COPY(key);
}

ZEND_FUNCTION(SelectCache_noteName)
{
    zval *name = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_ZVAL(name)
    ZEND_PARSE_PARAMETERS_END();
    /* An object may become any string. */
    bool is_string = Z_TYPE_P(name) == IS_STRING;
    bool is_any =
        is_string ? zend_string_equals_literal(Z_STR_P(name), "GLOBALS") : Z_TYPE_P(name) == IS_OBJECT;
    sc_inputs_note_arrays(is_any ? SC_ARRAY_ALL : is_string ? sc_array_named(Z_STR_P(name)) : 0, NULL);
    if (is_string) {
        sc_derived_note(Z_STR_P(name));
    }
    RETURN_COPY(name);
}

static void read_headers(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    sc_inputs_note(SC_INPUT_ALL_HEADERS, SC_TEXT(""));
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void read_everything(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    sc_inputs_note_arrays(SC_ARRAY_ALL, NULL);
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void read_user_agent(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    sc_inputs_note(SC_INPUT_SERVER, SC_TEXT("HTTP_USER_AGENT"));
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

/* With only a name, it goes through get_variable(). The process's own variables differ between pools. */
static void read_environment(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_TYPE_P(return_value) == IS_ARRAY) {
        sc_inputs_note_arrays(SC_ARRAY_SERVER, NULL);
    } else if (ZEND_NUM_ARGS() > 1 && Z_TYPE_P(ZEND_CALL_ARG(execute_data, 1)) == IS_STRING) {
        sc_inputs_note_arrays(SC_ARRAY_SERVER, Z_STR_P(ZEND_CALL_ARG(execute_data, 1)));
    }
}

static void read_variables(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_TYPE_P(return_value) != IS_ARRAY) {
        return;
    }
    zend_string *name = NULL;
    ZEND_HASH_FOREACH_STR_KEY(Z_ARR_P(return_value), name)
    {
        if (name != NULL) {
            sc_inputs_note_arrays(sc_array_named(name), NULL);
            sc_derived_note(name);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* By the filter extension's INPUT_GET, INPUT_COOKIE, INPUT_ENV and INPUT_SERVER. */
static unsigned filtered_arrays(zend_execute_data *execute_data)
{
    const zval *type = ZEND_NUM_ARGS() > 0 ? ZEND_CALL_ARG(execute_data, 1) : &EG(uninitialized_zval);
    if (Z_TYPE_P(type) != IS_LONG) {
        return SC_ARRAY_ALL;
    }
    return Z_LVAL_P(type) == PARSE_GET      ? SC_ARRAY_GET
           : Z_LVAL_P(type) == PARSE_COOKIE ? SC_ARRAY_COOKIE
           : Z_LVAL_P(type) == PARSE_POST   ? 0
                                            : SC_ARRAY_SERVER;
}

/* PHP has made a string of the name by the time that the function returns. */
static void filter_one(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    const zval *name = ZEND_NUM_ARGS() > 1 ? ZEND_CALL_ARG(execute_data, 2) : &EG(uninitialized_zval);
    sc_inputs_note_arrays(filtered_arrays(execute_data), Z_TYPE_P(name) == IS_STRING ? Z_STR_P(name) : NULL);
}

static void filter_all(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    sc_inputs_note_arrays(filtered_arrays(execute_data), NULL);
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

/* For getenv() and for ${NAME} in an INI file. $_SERVER has no name with a dot, a space or a bracket. */
static char *get_variable(const char *name, size_t length)
{
    if (SELECTCACHE_G(inputs).is_noting) {
        zend_string *key = zend_string_init(name, length, false);
        sc_inputs_note_arrays(SC_ARRAY_SERVER, strpbrk(ZSTR_VAL(key), ". [") == NULL ? key : NULL);
        zend_string_release(key);
    }
    return next_getenv(name, length);
}

const char *sc_readers_getenv_unnoted(sc_text name)
{
    char *copy = sc_text_copy(name);
    const char *value = next_getenv != NULL ? next_getenv(copy, name.length) : NULL;
    free(copy);
    return value;
}

void sc_readers_call_unnoted(zend_function *function, zval *result)
{
    bool was_noting = SELECTCACHE_G(inputs).is_noting;
    SELECTCACHE_G(inputs).is_noting = false;
    zend_call_known_function(function, NULL, NULL, result, 0, NULL, NULL);
    SELECTCACHE_G(inputs).is_noting = was_noting;
}

void sc_readers_watch(void)
{
    static const struct {
        const char *name;
        sc_wrapper_call *call;
    } READERS[] = {
        {"getallheaders", read_headers},      {"apache_request_headers", read_headers},
        {"phpinfo", read_everything},         {"get_browser", read_user_agent},
        {"getenv", read_environment},         {"compact", read_variables},
        {"get_defined_vars", read_variables}, {"filter_input", filter_one},
        {"filter_has_var", filter_one},       {"filter_input_array", filter_all},
    };
    for (size_t i = 0; i < SC_COUNT(READERS); i++) {
        sc_contact_wrap_function(READERS[i].name, READERS[i].call);
    }
    if (sapi_module.getenv != NULL && sapi_module.getenv != get_variable) {
        next_getenv = sapi_module.getenv;
        sapi_module.getenv = get_variable;
    }
}
