/* Turns a result in the format of mysql/rows.h into what PDO's fetchAll(PDO::FETCH_ASSOC) gives. */
#ifndef SC_PHP_ROWS_H
#define SC_PHP_ROWS_H

#include <php.h>

#include "lib/base/text.h"
#include "lib/core/local.h"

/* With `local`, the entry that holds the bytes, the array is built once and shared from then on, if the local
 * tier has room. False, leaving `out` alone, if the bytes are malformed. */
bool sc_rows_to_array(sc_text bytes, sc_local_entry *local, zval *out);

#endif
