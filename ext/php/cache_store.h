/* The operations behind SelectCache\Cache, on any number of keys in one wait.
 *
 * Keys are placed by the user's own text, as php-memcached places them, and stored under the namespace.
 * No users' code runs while the batch is in use, so callbacks and magic methods may use the same store. */
#ifndef SC_PHP_CACHE_STORE_H
#define SC_PHP_CACHE_STORE_H

#include "lib/memcached/batch.h"
#include "lib/memcached/ring.h"
#include "php/values.h"

typedef struct {
    sc_ring *ring;
    sc_batch *batch;
    sc_buffer scratch;
} sc_store;

/* One key's part in an operation. All but `key` starts zeroed. */
typedef struct {
    zend_string *key;
    zend_string *bytes; /* what to store or add; NULL for a value that is too large */
    sc_reply_status status;
    sc_dormant_value found;
    size_t request;
} sc_store_item;

/* Sets each item's status, and its `found` where the reply carries a sound value. */
void sc_store_run(sc_store *store, sc_operation operation, sc_store_item *items, size_t count, uint32_t ttl);

/* Frees `bytes` and `found`. */
void sc_store_item_release(sc_store_item *item);

/* Leaves the key's value in `result`, computing and storing it if no other process does so in time. */
void sc_store_remember(sc_store *store, zend_string *key, zend_fcall_info *compute,
                       zend_fcall_info_cache *resolved, uint32_t ttl, zval *result);

#endif
