/* Set, add, replace, append, prepend and compare-and-swap. */
#include "lru.h"
#include "operation.h"

/* memcached's overhead per item, which is more than ours: both then accept exactly the same values. */
#define SIZE_LIMIT_OVERHEAD 59

static bool is_too_large(const struct store *store, struct store_key key, uint32_t flags, size_t length)
{
    return SIZE_LIMIT_OVERHEAD + key.length + (flags ? sizeof flags : 0) + length >
           store->config.item_size_max;
}

static enum store_status concatenate(struct operation *operation, const struct store_put *request)
{
    struct store *store = operation->client->store;
    struct item *old = operation->item;
    struct item_draft draft = {operation->key, old->length + request->length, item_flags(old), old->expires,
                               0};
    if (is_too_large(store, draft.key, draft.flags, draft.length))
        return STORE_NOT_STORED;
    struct item *item = items_create(operation->client, operation->slot, &draft, old);
    if (!item)
        return STORE_NO_MEMORY;

    bool append = request->mode == STORE_APPEND;
    items_write(store, item, append ? old->length : 0, request->value, request->length);
    for (size_t offset = 0, length; offset < old->length; offset += length) {
        const char *piece = store_loan_piece(store, old, offset, &length);
        items_write(store, item, offset + (append ? 0 : request->length), piece, length);
    }
    items_remove(operation->client, operation->slot, old);
    operation->item = item;
    return STORE_OK;
}

static enum store_status compare_and_swap(struct operation *operation, const struct store_put *request,
                                          struct item_draft *draft)
{
    const struct item *old = operation->item;
    if (!old) {
        operation_count(operation, COUNTER_cas_misses);
        return STORE_NOT_FOUND;
    }
    if (request->accept_older && request->cas < old->cas) {
        draft->expires = old->expires;
        draft->marks = MARK_STALE | (old->marks & MARK_WON);
    } else if (request->cas != old->cas) {
        operation_count(operation, COUNTER_cas_badval);
        return STORE_CAS_MISMATCH;
    }
    enum store_status status = operation_write(operation, draft, request->value);
    if (status == STORE_OK)
        operation_count(operation, COUNTER_cas_hits);
    return status;
}

static enum store_status put(struct operation *operation, const struct store_put *request)
{
    struct item *old = operation->item;
    struct item_draft draft = {operation->key, request->length, request->flags, request->expires, 0};
    if (request->mode == STORE_APPEND || request->mode == STORE_PREPEND) {
        if (!old)
            return STORE_NOT_STORED;
        return request->cas != 0 && request->cas != old->cas ? STORE_CAS_MISMATCH
                                                             : concatenate(operation, request);
    }
    if (request->mode == STORE_ADD && old) {
        lru_note_use(operation->client, old);
        return STORE_NOT_STORED;
    }
    if (request->mode != STORE_ADD && request->compare)
        return compare_and_swap(operation, request, &draft);
    if (request->mode == STORE_REPLACE && !old)
        return STORE_NOT_STORED;
    return operation_write(operation, &draft, request->value);
}

static void drop_outdated(struct store_client *client, struct store_key key, const struct store_put *request)
{
    if (request->mode == STORE_SET && !request->compare)
        operation_remove(client, key);
}

enum store_status store_admit(struct store_client *client, struct store_key key,
                              const struct store_put *request)
{
    if (!is_too_large(client->store, key, request->flags, request->length))
        return STORE_OK;
    store_count(client, 0, COUNTER_store_too_large);
    drop_outdated(client, key, request);
    return STORE_TOO_LARGE;
}

enum store_status store_put(struct store_client *client, struct store_key key,
                            const struct store_put *request, uint64_t *cas)
{
    *cas = 0;
    enum store_status status = store_admit(client, key, request);
    if (status != STORE_OK)
        return status;

    struct operation operation = operation_on(client, key);
    do {
        operation_begin(&operation);
        status = put(&operation, request);
        if (status != STORE_NO_MEMORY)
            operation_count(&operation, COUNTER_cmd_set);
        if (status == STORE_OK) {
            operation_count(&operation, COUNTER_total_items);
            *cas = operation.item->cas;
        }
    } while (operation_end(&operation, status));
    if (status == STORE_NO_MEMORY)
        drop_outdated(client, key, request);
    return status;
}
