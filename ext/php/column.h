/* Turns the first column of a result into PHP values. It reads the result itself, since in an array of rows a
 * later column of the same name hides the first. */
#ifndef SC_PHP_COLUMN_H
#define SC_PHP_COLUMN_H

#include "php/rows.h"

/* Each sets `out` only if it is built: to a list, and to the first row's value or null. */
sc_array_status sc_column_to_array(sc_text bytes, zval *out);
sc_array_status sc_column_to_value(sc_text bytes, zval *out);

#endif
