/* Turns a result in the format of mysql/rows.h into what PDO's fetchAll(PDO::FETCH_ASSOC) gives. */
#ifndef SC_PHP_ROWS_H
#define SC_PHP_ROWS_H

#include <php.h>

#include "lib/base/text.h"
#include "lib/cache/local.h"

typedef enum {
    SC_ARRAY_BUILT,
    SC_ARRAY_MALFORMED,
    SC_ARRAY_TOO_LARGE, /* for memory_limit */
} sc_array_status;

/* The bytes that memory_limit still allows; at least 1. */
size_t sc_php_memory_left(void);

/* With `local`, the entry that holds the bytes, the array is built once and shared from then on, if the local
 * tier has room. `out` is set only if it is built. */
sc_array_status sc_rows_to_array(sc_text bytes, sc_local_entry *local, zval *out);

/* For a long-lived worker: from now on the arrays that the tier shares are ordinary ones, whose references
 * PHP counts. They lie in PHP's own memory, so the second function must be called before PHP frees that. */
void sc_rows_start_counting(sc_local *local);
void sc_rows_stop_counting(sc_local *local);

#endif
