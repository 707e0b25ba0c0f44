/* The methods of SelectCache\Cache: they check arguments, and turn the store's statuses into results. */
#include <php.h>
#include <zend_exceptions.h>

#include "php/cache_list.h"
#include "php/cache_object.h"
#include "php/module.h"

typedef struct {
    zend_long seconds;
    bool is_null;
} ttl_argument;

static const ttl_argument DEFAULT_TTL = {.is_null = true};

/* The object's store, or NULL with an exception thrown. `key` and `ttl` are checked where they are not NULL,
 * and a TTL that was left out is filled in. */
static sc_store *begin(zval *object, const zend_string *key, ttl_argument *ttl)
{
    if (ttl != NULL && ttl->is_null) {
        ttl->seconds = sc_php_default_ttl();
    }
    if ((key != NULL && !sc_cache_check_key(key)) ||
        (ttl != NULL && !sc_php_check_seconds("ttl", ttl->seconds, 0))) {
        return NULL;
    }
    return sc_cache_store_of(object);
}

static void wake_or_default(sc_store_item *item, zval *fallback, zval *result)
{
    ZVAL_NULL(result);
    if (!sc_value_wake(&item->found, result) && fallback != NULL) {
        ZVAL_COPY(result, fallback);
    }
}

static bool delete_all(sc_store *store, sc_store_item *items, size_t count)
{
    sc_store_run(store, SC_OPERATION_DELETE, items, count, 0);
    for (size_t i = 0; i < count; i++) {
        if (items[i].status != SC_REPLY_DONE && items[i].status != SC_REPLY_NO) {
            return false;
        }
    }
    return true;
}

static bool store_all(sc_store *store, sc_operation operation, sc_store_item *items, size_t count,
                      ttl_argument ttl)
{
    sc_store_run(store, operation, items, count, (uint32_t)ttl.seconds);
    for (size_t i = 0; i < count; i++) {
        if (items[i].status != SC_REPLY_DONE) {
            return false;
        }
    }
    return true;
}

ZEND_METHOD(SelectCache_Cache, get)
{
    sc_store_item item = {0};
    zval *fallback = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S|z", &item.key, &fallback) == FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = begin(ZEND_THIS, item.key, NULL);
    if (store != NULL) {
        sc_store_run(store, SC_OPERATION_GET, &item, 1, 0);
        wake_or_default(&item, fallback, return_value);
    }
}

static void set_or_add(INTERNAL_FUNCTION_PARAMETERS, sc_operation operation)
{
    sc_store_item item = {0};
    zval *value = NULL;
    ttl_argument ttl = DEFAULT_TTL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "Sz|l!", &item.key, &value, &ttl.seconds, &ttl.is_null) ==
        FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = begin(ZEND_THIS, item.key, &ttl);
    if (store != NULL) {
        item.bytes = sc_value_encode(value, &store->scratch);
        RETVAL_BOOL(EG(exception) == NULL && store_all(store, operation, &item, 1, ttl));
        sc_store_item_release(&item);
    }
}

ZEND_METHOD(SelectCache_Cache, set)
{
    set_or_add(INTERNAL_FUNCTION_PARAM_PASSTHRU, SC_OPERATION_SET);
}

ZEND_METHOD(SelectCache_Cache, add)
{
    set_or_add(INTERNAL_FUNCTION_PARAM_PASSTHRU, SC_OPERATION_ADD);
}

ZEND_METHOD(SelectCache_Cache, delete)
{
    sc_store_item item = {0};
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &item.key) == FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = begin(ZEND_THIS, item.key, NULL);
    if (store != NULL) {
        RETURN_BOOL(delete_all(store, &item, 1));
    }
}

/* Leaves the sum in `result`, or false. */
static sc_reply_status add_wrapping(sc_store *store, zend_string *key, uint64_t step, ttl_argument ttl,
                                    zval *result)
{
    sc_store_item item = {.key = key, .bytes = zend_u64_to_str(step)};
    sc_store_run(store, SC_OPERATION_INCREMENT, &item, 1, (uint32_t)ttl.seconds);
    ZVAL_FALSE(result);
    if (Z_TYPE(item.found.value) == IS_LONG) {
        ZVAL_LONG(result, Z_LVAL(item.found.value));
    }
    sc_store_item_release(&item);
    return item.status;
}

ZEND_METHOD(SelectCache_Cache, increment)
{
    zend_string *key = NULL;
    zend_long step = 1;
    ttl_argument ttl = DEFAULT_TTL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S|ll!", &key, &step, &ttl.seconds, &ttl.is_null) == FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = begin(ZEND_THIS, key, &ttl);
    zend_long before = 0;
    if (store == NULL) {
        RETURN_THROWS();
    }
    if (add_wrapping(store, key, (uint64_t)step, ttl, return_value) == SC_REPLY_NO) {
        zend_throw_exception(sc_argument_exception, "The key's value is not an integer", 0);
    } else if (Z_TYPE_P(return_value) == IS_LONG &&
               __builtin_sub_overflow(Z_LVAL_P(return_value), step, &before)) {
        add_wrapping(store, key, -(uint64_t)step, ttl, return_value);
        zend_throw_exception(sc_argument_exception, "The sum does not fit in an integer", 0);
    }
}

ZEND_METHOD(SelectCache_Cache, remember)
{
    zend_string *key = NULL;
    zend_fcall_info compute;
    zend_fcall_info_cache resolved;
    ttl_argument ttl = DEFAULT_TTL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "Sf|l!", &key, &compute, &resolved, &ttl.seconds,
                              &ttl.is_null) == FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = begin(ZEND_THIS, key, &ttl);
    if (store != NULL) {
        sc_store_remember(store, key, &compute, &resolved, (uint32_t)ttl.seconds, return_value);
    }
}

ZEND_METHOD(SelectCache_Cache, getMultiple)
{
    zval *keys = NULL;
    zval *fallback = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
    Z_PARAM_ITERABLE(keys)
    Z_PARAM_OPTIONAL
    Z_PARAM_ZVAL(fallback)
    ZEND_PARSE_PARAMETERS_END();

    sc_cache_list list = {0};
    sc_store *store = begin(ZEND_THIS, NULL, NULL);
    if (store != NULL && sc_cache_list_read_keys(&list, keys)) {
        sc_store_run(store, SC_OPERATION_GET, list.items, list.count, 0);
        array_init_size(return_value, (uint32_t)list.count);
        for (size_t i = 0; i < list.count && EG(exception) == NULL; i++) {
            zval value;
            wake_or_default(&list.items[i], fallback, &value);
            zend_symtable_update(Z_ARRVAL_P(return_value), list.items[i].key, &value);
        }
    }
    sc_cache_list_free(&list);
}

ZEND_METHOD(SelectCache_Cache, setMultiple)
{
    zval *values = NULL;
    ttl_argument ttl = DEFAULT_TTL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
    Z_PARAM_ITERABLE(values)
    Z_PARAM_OPTIONAL
    Z_PARAM_LONG_OR_NULL(ttl.seconds, ttl.is_null)
    ZEND_PARSE_PARAMETERS_END();

    sc_cache_list list = {0};
    sc_store *store = begin(ZEND_THIS, NULL, &ttl);
    if (store != NULL && sc_cache_list_read_pairs(&list, values, &store->scratch)) {
        RETVAL_BOOL(store_all(store, SC_OPERATION_SET, list.items, list.count, ttl));
    }
    sc_cache_list_free(&list);
}

ZEND_METHOD(SelectCache_Cache, deleteMultiple)
{
    zval *keys = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_ITERABLE(keys)
    ZEND_PARSE_PARAMETERS_END();

    sc_cache_list list = {0};
    sc_store *store = begin(ZEND_THIS, NULL, NULL);
    if (store != NULL && sc_cache_list_read_keys(&list, keys)) {
        RETVAL_BOOL(delete_all(store, list.items, list.count));
    }
    sc_cache_list_free(&list);
}

ZEND_METHOD(SelectCache_Cache, serverFor)
{
    zend_string *key = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &key) == FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = begin(ZEND_THIS, key, NULL);
    if (store != NULL) {
        RETURN_STRING(sc_node_name(sc_ring_locate(store->ring, sc_php_text(key))));
    }
}
