/* The argument of getMultiple(), setMultiple() or deleteMultiple(), read to its end before anything is sent.
 */
#ifndef SC_PHP_CACHE_LIST_H
#define SC_PHP_CACHE_LIST_H

#include "php/cache_store.h"

/* A zeroed one is empty. */
typedef struct {
    sc_store_item *items;
    size_t count;
    size_t capacity;
} sc_cache_list;

/* Throws and returns false for a key that cannot be used. */
bool sc_cache_check_key(const zend_string *key);

/* Each reads an array or a Traversable, and is false if an exception was thrown. Free the list either way. */
bool sc_cache_list_read_keys(sc_cache_list *list, zval *keys);
bool sc_cache_list_read_pairs(sc_cache_list *list, zval *pairs, sc_buffer *scratch);

void sc_cache_list_free(sc_cache_list *list);

#endif
