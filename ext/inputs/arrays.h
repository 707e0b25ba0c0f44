/* The arrays in which PHP code finds the request. $_POST and $_FILES are not among them, since a request with
 * a body is never served or stored. */
#ifndef SC_INPUTS_ARRAYS_H
#define SC_INPUTS_ARRAYS_H

#include <php.h>

enum {
    SC_ARRAY_GET = 1 << 0,
    SC_ARRAY_COOKIE = 1 << 1,
    SC_ARRAY_SERVER = 1 << 2,
    SC_ARRAY_ENV = 1 << 3,
    SC_ARRAY_REQUEST = 1 << 4,
    SC_ARRAY_ALL = (1 << 5) - 1,
};

/* Which of them a variable with this name is; 0 for none. */
static inline unsigned sc_array_named(const zend_string *name)
{
    if (ZSTR_VAL(name)[0] != '_') {
        return 0;
    }
    return zend_string_equals_literal(name, "_GET")       ? SC_ARRAY_GET
           : zend_string_equals_literal(name, "_COOKIE")  ? SC_ARRAY_COOKIE
           : zend_string_equals_literal(name, "_SERVER")  ? SC_ARRAY_SERVER
           : zend_string_equals_literal(name, "_ENV")     ? SC_ARRAY_ENV
           : zend_string_equals_literal(name, "_REQUEST") ? SC_ARRAY_REQUEST
                                                          : 0;
}

#endif
