#include "php/cache_list.h"

#include <ext/spl/spl_iterators.h>
#include <zend_exceptions.h>

#include "php/module.h"

enum {
    FIRST_CAPACITY = 16,
};

typedef struct {
    sc_cache_list *list;
    sc_buffer *scratch; /* NULL where the values are the keys */
} reading;

bool sc_cache_check_key(const zend_string *key)
{
    if (ZSTR_LEN(key) == 0) {
        zend_throw_exception(sc_argument_exception, "A cache key must not be empty", 0);
    }
    return ZSTR_LEN(key) > 0;
}

/* Integers will do, because PHP turns the array key "7" into one. */
static sc_store_item *add_item(sc_cache_list *list, zval *key)
{
    ZVAL_DEREF(key);
    if (Z_TYPE_P(key) != IS_STRING && Z_TYPE_P(key) != IS_LONG) {
        zend_throw_exception_ex(sc_argument_exception, 0, "A cache key must be a string, not %s",
                                zend_zval_type_name(key));
        return NULL;
    }
    if (list->count == list->capacity) {
        list->capacity = list->capacity > 0 ? 2 * list->capacity : FIRST_CAPACITY;
        list->items = safe_erealloc(list->items, list->capacity, sizeof(sc_store_item), 0);
    }
    sc_store_item *item = &list->items[list->count++];
    *item = (sc_store_item){.key = zval_get_string(key)};
    return sc_cache_check_key(item->key) ? item : NULL;
}

static bool read_element(const reading *reading, zval *key, zval *value)
{
    sc_store_item *item = add_item(reading->list, reading->scratch != NULL ? key : value);
    if (item != NULL && reading->scratch != NULL) {
        zval held; /* the value's own __serialize() could otherwise free it */
        ZVAL_COPY_DEREF(&held, value);
        item->bytes = sc_value_encode(&held, reading->scratch);
        zval_ptr_dtor(&held);
    }
    return EG(exception) == NULL;
}

static int read_current(zend_object_iterator *iterator, void *reading)
{
    zval *current = iterator->funcs->get_current_data(iterator);
    if (current == NULL || EG(exception) != NULL) {
        return ZEND_HASH_APPLY_STOP;
    }
    zval value;
    zval key;
    ZVAL_COPY(&value, current);
    ZVAL_LONG(&key, (zend_long)iterator->index);
    if (iterator->funcs->get_current_key != NULL) {
        iterator->funcs->get_current_key(iterator, &key);
    }
    bool read = EG(exception) == NULL && read_element(reading, &key, &value);
    zval_ptr_dtor(&key);
    zval_ptr_dtor(&value);
    return read ? ZEND_HASH_APPLY_KEEP : ZEND_HASH_APPLY_STOP;
}

static bool read_iterable(reading *reading, zval *iterable)
{
    if (Z_TYPE_P(iterable) != IS_ARRAY) {
        return spl_iterator_apply(iterable, read_current, reading) == SUCCESS;
    }
    HashTable *array = Z_ARRVAL_P(iterable);
    HashPosition position = 0;
    zend_hash_internal_pointer_reset_ex(array, &position);
    for (zval *value;
         EG(exception) == NULL && (value = zend_hash_get_current_data_ex(array, &position)) != NULL;
         zend_hash_move_forward_ex(array, &position)) {
        zval key;
        zend_hash_get_current_key_zval_ex(array, &key, &position);
        read_element(reading, &key, value);
        zval_ptr_dtor(&key);
    }
    return EG(exception) == NULL;
}

bool sc_cache_list_read_keys(sc_cache_list *list, zval *keys)
{
    return read_iterable(&(reading){list, NULL}, keys);
}

bool sc_cache_list_read_pairs(sc_cache_list *list, zval *pairs, sc_buffer *scratch)
{
    return read_iterable(&(reading){list, scratch}, pairs);
}

void sc_cache_list_free(sc_cache_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        zend_string_release(list->items[i].key);
        sc_store_item_release(&list->items[i]);
    }
    if (list->items != NULL) {
        efree(list->items);
    }
}
