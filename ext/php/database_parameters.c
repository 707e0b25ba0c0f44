/* This runs on every hit, so it only copies: quoting waits until a statement has to reach MySQL. */
#include "php/database_parameters.h"

#include <ext/date/php_date.h>
#include <zend_enum.h>
#include <zend_exceptions.h>
#include <zend_interfaces.h>

#include "mysql/parameters.h"
#include "php/module.h"

static bool put_scalar(smart_str *out, zval *value);

static bool refuse(const char *what)
{
    zend_throw_exception_ex(sc_argument_exception, 0, "%s cannot be a parameter", what);
    return false;
}

static bool put_item(smart_str *out, sc_item_kind kind, sc_text bytes)
{
    if (bytes.length > SC_LARGEST_ITEM) {
        return refuse("A string of more than 1 GiB");
    }
    char *item = smart_str_extend(out, SC_ITEM_HEAD + bytes.length);
    sc_item_write_head(item, kind, (uint32_t)bytes.length);
    memcpy(item + SC_ITEM_HEAD, bytes.data, bytes.length);
    return true;
}

static bool put_integer(smart_str *out, zend_long integer)
{
    char digits[MAX_LENGTH_OF_LONG + 1];
    char *end = digits + sizeof(digits) - 1;
    const char *start = zend_print_long_to_buf(end, integer);
    return put_item(out, SC_ITEM_LITERAL, (sc_text){start, (size_t)(end - start)});
}

/* In the fewest digits that give the same float. Without an exponent MySQL would read a DECIMAL. */
static bool put_float(smart_str *out, double real)
{
    if (!zend_finite(real)) {
        return refuse("NAN or INF, which MySQL does not have,");
    }
    smart_str digits = {0};
    smart_str_append_double(&digits, real, -1, false);
    if (memchr(ZSTR_VAL(digits.s), 'E', ZSTR_LEN(digits.s)) == NULL) {
        smart_str_appends(&digits, "e0");
    }
    bool put = put_item(out, SC_ITEM_LITERAL, sc_php_text(digits.s));
    smart_str_free(&digits);
    return put;
}

static bool put_date(smart_str *out, zend_object *date)
{
    const sc_text whole_second = SC_TEXT(".000000");
    zval format;
    zval formatted;
    ZVAL_STRING(&format, "Y-m-d H:i:s.u");
    ZVAL_UNDEF(&formatted);
    zend_call_method_with_1_params(date, date->ce, NULL, "format", &formatted, &format);
    zval_ptr_dtor(&format);
    bool put = Z_TYPE(formatted) == IS_STRING;
    if (put) {
        sc_text text = sc_php_text(Z_STR(formatted));
        if (text.length > whole_second.length &&
            strcmp(text.data + text.length - whole_second.length, whole_second.data) == 0) {
            text.length -= whole_second.length;
        }
        put = put_item(out, SC_ITEM_STRING, text);
    }
    zval_ptr_dtor(&formatted);
    return put || (EG(exception) == NULL && refuse("A date whose format() gives no string"));
}

static bool put_object(smart_str *out, zval *value)
{
    zend_object *object = Z_OBJ_P(value);
    if (instanceof_function(object->ce, zend_ce_backed_enum)) {
        return put_scalar(out, zend_enum_fetch_case_value(object));
    }
    if (instanceof_function(object->ce, php_date_get_interface_ce())) {
        return put_date(out, object);
    }
    if (!instanceof_function(object->ce, zend_ce_stringable)) {
        zend_throw_exception_ex(
            sc_argument_exception, 0,
            "An object of class %s cannot be a parameter; a Stringable, a date or a backed "
            "enum can",
            ZSTR_VAL(object->ce->name));
        return false;
    }
    zend_string *string = zval_try_get_string(value);
    if (string == NULL) {
        return false;
    }
    bool put = put_item(out, SC_ITEM_STRING, sc_php_text(string));
    zend_string_release(string);
    return put;
}

static bool put_values(smart_str *out, zval *list)
{
    sc_item_write_head(smart_str_extend(out, SC_ITEM_HEAD), SC_ITEM_LIST, zend_array_count(Z_ARR_P(list)));
    zval *element;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(list), element)
    {
        if (!put_scalar(out, element)) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

/* Through a reference, the application's code could free the value while it is being read. */
static bool put_held(smart_str *out, zval *value, bool (*put)(smart_str *, zval *))
{
    zval held;
    ZVAL_COPY(&held, value);
    bool done = put(out, &held);
    zval_ptr_dtor(&held);
    return done && EG(exception) == NULL;
}

static bool put_scalar(smart_str *out, zval *value)
{
    ZVAL_DEREF(value);
    switch (Z_TYPE_P(value)) {
    case IS_LONG:
        return put_integer(out, Z_LVAL_P(value));
    case IS_STRING:
        return put_item(out, SC_ITEM_STRING, sc_php_text(Z_STR_P(value)));
    case IS_NULL:
        return put_item(out, SC_ITEM_LITERAL, SC_TEXT("NULL"));
    case IS_FALSE:
    case IS_TRUE:
        return put_integer(out, Z_TYPE_P(value) == IS_TRUE);
    case IS_DOUBLE:
        return put_float(out, Z_DVAL_P(value));
    case IS_OBJECT:
        return put_held(out, value, put_object);
    case IS_ARRAY:
        return refuse("An array within a row or among values");
    default:
        return refuse("A resource");
    }
}

static int compare_nothing(const void *left, const void *right)
{
    return 0;
}

/* Values go by position, so rows with other keys, or another order, would put them in the wrong columns. */
static bool is_like(zval *row, const zval *first)
{
    return Z_TYPE_P(row) == IS_ARRAY && zend_array_count(Z_ARR_P(row)) > 0 &&
           zend_hash_compare(Z_ARR_P(row), Z_ARR_P(first), compare_nothing, true) == 0;
}

static bool put_rows(smart_str *out, zval *rows, const zval *first)
{
    sc_item_write_head(smart_str_extend(out, SC_ITEM_HEAD), SC_ITEM_LIST, zend_array_count(Z_ARR_P(rows)));
    zval *row;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(rows), row)
    {
        ZVAL_DEREF(row);
        if (!is_like(row, first)) {
            zend_throw_exception(
                sc_argument_exception,
                "Each row must be an array with the same keys, in the same order, and not empty", 0);
            return false;
        }
        if (!put_held(out, row, put_values)) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

/* Its first element tells a list of rows from a list of values. */
static bool put_list(smart_str *out, zval *list)
{
    HashPosition start = 0;
    zval *first = zend_hash_get_current_data_ex(Z_ARR_P(list), &start);
    if (first != NULL) {
        ZVAL_DEREF(first);
    }
    if (first == NULL || Z_TYPE_P(first) != IS_ARRAY) {
        return put_values(out, list);
    }
    zval held;
    ZVAL_COPY(&held, first);
    bool put = put_rows(out, list, &held);
    zval_ptr_dtor(&held);
    return put;
}

static bool put_name(smart_str *out, const zend_string *key)
{
    if (key == NULL) {
        zend_throw_exception(sc_argument_exception,
                             "The parameters must be a list for ? (see array_values()), or all have names",
                             0);
        return false;
    }
    bool colon = ZSTR_VAL(key)[0] == ':';
    return put_item(out, SC_ITEM_NAME, (sc_text){ZSTR_VAL(key) + colon, ZSTR_LEN(key) - colon});
}

bool sc_parameters_encode(HashTable *parameters, smart_str *out)
{
    bool named = !zend_array_is_list(parameters);
    zend_string *key;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(parameters, key, value)
    {
        ZVAL_DEREF(value);
        if ((named && !put_name(out, key)) ||
            !(Z_TYPE_P(value) == IS_ARRAY ? put_held(out, value, put_list) : put_scalar(out, value))) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}
