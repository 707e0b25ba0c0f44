/* Turns PHP values into the parameters of mysql/parameters.h. */
#ifndef SC_PHP_DATABASE_PARAMETERS_H
#define SC_PHP_DATABASE_PARAMETERS_H

#include <php.h>
#include <zend_smart_str.h>

/* Throws and returns false for what cannot be a parameter. It may run the application's code, to turn an
 * object into a string. */
bool sc_parameters_encode(HashTable *parameters, smart_str *out);

#endif
