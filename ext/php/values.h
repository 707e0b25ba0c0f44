/* PHP values as the bytes that SelectCache\Cache stores.
 *
 * An integer is its two's complement in unsigned decimal, so the server's own arithmetic works on it, below
 * zero too. Anything else is a letter for its type, a checksum, and a packed payload: nothing, a float's
 * eight bytes, a string, or what serialize() gives. None of it depends on PHP's version or settings.
 *
 * Reading takes two steps because the second can run users' code, which may use the cache in its turn. */
#ifndef SC_PHP_VALUES_H
#define SC_PHP_VALUES_H

#include <php.h>

#include "lib/base/buffer.h"

typedef struct {
    zval value;         /* IS_UNDEF for none */
    bool is_serialized; /* `value` is a string that has yet to be unserialized */
} sc_dormant_value;

/* May run users' code. NULL if the value is too large, or if an exception was thrown. */
zend_string *sc_value_encode(zval *value, sc_buffer *scratch);

/* Runs no users' code. False, and no value, for damaged bytes. */
bool sc_value_decode(sc_text bytes, sc_buffer *scratch, sc_dormant_value *dormant);

/* Moves the value to `result`. False if there is none, it cannot be restored, or an exception was thrown. */
bool sc_value_wake(sc_dormant_value *dormant, zval *result);

#endif
