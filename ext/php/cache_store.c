#include "php/cache_store.h"

#include "lib/cache/lease.h"
#include "php/module.h"

static bool is_store(sc_operation operation)
{
    return operation == SC_OPERATION_SET || operation == SC_OPERATION_ADD;
}

static void add_request(sc_store *store, sc_request request, sc_store_item *item)
{
    sc_key key;
    sc_key_from_name(&key, sc_php_settings()->key_namespace, SC_KEY_VALUE, sc_php_text(item->key));
    request.key = sc_key_text(&key);
    request.node = sc_ring_locate(store->ring, sc_php_text(item->key));
    if (item->bytes != NULL && request.operation != SC_OPERATION_DELETE) {
        request.value = sc_php_text(item->bytes);
    }
    item->request = sc_batch_add(store->batch, &request);
}

/* Asks for each item whose status is `which`. */
static void attempt(sc_store *store, sc_request request, sc_store_item *items, size_t count,
                    sc_reply_status which)
{
    sc_batch_clear(store->batch);
    bool any = false;
    for (sc_store_item *item = items; item < items + count; item++) {
        if (item->status == which) {
            add_request(store, request, item);
            any = true;
        }
    }
    if (!any) {
        return;
    }
    sc_batch_wait(store->batch);
    for (sc_store_item *item = items; item < items + count; item++) {
        if (item->status == which) {
            sc_reply reply = sc_batch_reply(store->batch, item->request);
            item->status = reply.status;
            sc_value_decode(reply.value, &store->scratch, &item->found);
        }
    }
}

/* A value that could not be replaced or deleted is out of date, and a server that was only paused would go on
 * serving it. */
static void drop_outdated(sc_store *store, sc_store_item *items, size_t count)
{
    bool any = false;
    for (sc_store_item *item = items; item < items + count; item++) {
        if (item->status != SC_REPLY_DONE && item->status != SC_REPLY_NO) {
            add_request(store, (sc_request){.operation = SC_OPERATION_DELETE, .urgent = true}, item);
            any = true;
        }
    }
    if (any) {
        sc_batch_send(store->batch);
    }
}

void sc_store_run(sc_store *store, sc_operation operation, sc_store_item *items, size_t count, uint32_t ttl)
{
    sc_php_pool(); /* takes in changed settings */
    for (size_t i = 0; i < count; i++) {
        items[i].status = is_store(operation) && items[i].bytes == NULL ? SC_REPLY_REFUSED : SC_REPLY_PENDING;
    }
    sc_request request = {.operation = operation, .ttl = ttl};
    attempt(store, request, items, count, SC_REPLY_PENDING);
    /* The first attempt may have been carried out. At worst, a second ADD then reports false, as giving up
     * would. */
    if (operation != SC_OPERATION_INCREMENT) {
        attempt(store, request, items, count, SC_REPLY_RESET);
    }
    if (operation == SC_OPERATION_SET || operation == SC_OPERATION_DELETE) {
        drop_outdated(store, items, count);
    }
    sc_batch_clear(store->batch);
    sc_buffer_clear(&store->scratch);
}

void sc_store_item_release(sc_store_item *item)
{
    if (item->bytes != NULL) {
        zend_string_release(item->bytes);
    }
    zval_ptr_dtor(&item->found.value);
}

typedef struct {
    sc_store *store;
    sc_dormant_value arrived;
    sc_lease lease;
} remembering;

static sc_offer accept_sound_value(void *context, const sc_reply *reply)
{
    remembering *call = context;
    return sc_value_decode(reply->value, &call->store->scratch, &call->arrived) ? SC_OFFER_ACCEPTED
                                                                                : SC_OFFER_NONE;
}

static void await_value(remembering *call, sc_text key)
{
    const sc_settings *settings = sc_php_settings();
    sc_lease *lease = &call->lease;
    lease->node = sc_ring_locate(call->store->ring, key);
    sc_key_from_name(&lease->value_key, settings->key_namespace, SC_KEY_VALUE, key);
    sc_key_from_hash(&lease->key, settings->key_namespace, SC_KEY_LEASE, SC_TEXT(SC_KEY_VALUE), key);
    lease->pool = sc_php_pool();
    lease->batch = call->store->batch;
    lease->milliseconds = settings->lease_ms;
    sc_moment deadline = sc_pool_now(lease->pool) + settings->lease_ms * SC_MILLISECOND;
    sc_lease_await(lease,
                   &(sc_lease_terms){.examine = accept_sound_value, .context = call, .deadline = deadline});
    sc_lease_free(lease);
}

static void compute_and_store(remembering *call, zend_fcall_info *compute, zend_fcall_info_cache *resolved,
                              uint32_t ttl, zval *result)
{
    zend_string *bytes = NULL;
    compute->retval = result;
    if (EG(exception) == NULL && zend_call_function(compute, resolved) == SUCCESS && EG(exception) == NULL) {
        if (Z_ISREF_P(result)) {
            zend_unwrap_reference(result);
        }
        bytes = sc_value_encode(result, &call->store->scratch);
    }
    if (bytes != NULL) {
        sc_lease_fulfil(&call->lease, sc_php_text(bytes), ttl);
        zend_string_release(bytes);
    } else {
        sc_lease_waive(&call->lease);
    }
}

void sc_store_remember(sc_store *store, zend_string *key, zend_fcall_info *compute,
                       zend_fcall_info_cache *resolved, uint32_t ttl, zval *result)
{
    sc_store_item item = {.key = key};
    sc_store_run(store, SC_OPERATION_GET, &item, 1, 0);
    if (sc_value_wake(&item.found, result) || EG(exception) != NULL) {
        return;
    }
    remembering call = {.store = store};
    await_value(&call, sc_php_text(key));
    if (sc_value_wake(&call.arrived, result)) {
        return;
    }
    zend_try
    {
        compute_and_store(&call, compute, resolved, ttl, result);
    }
    zend_catch
    {
        sc_lease_waive(&call.lease);
        zend_bailout();
    }
    zend_end_try();
}
