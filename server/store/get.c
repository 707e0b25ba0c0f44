/* Get with all its variations, and delete, which is also what makes an item stale. */
#include "lru.h"
#include "operation.h"

static bool wins_recache(const struct store_get *request, const struct store_view *view)
{
    uint32_t expires = request->recache_after_touch ? request->touch_expires : view->expires;
    bool ends_soon = expires != STORE_NEVER_EXPIRES && expires < request->recache_before;
    return request->compete && !view->already_won && (view->created || view->stale || ends_soon);
}

static enum store_status get(struct operation *operation, const struct store_get *request,
                             struct store_view *view)
{
    struct store_client *client = operation->client;
    bool created = !operation->item;
    if (created) {
        if (!request->create)
            return STORE_NOT_FOUND;
        struct item_draft draft = {.key = operation->key, .expires = request->create_expires};
        if (operation_write(operation, &draft, "") != STORE_OK)
            return STORE_NO_MEMORY;
        operation_count(operation, COUNTER_total_items);
    }

    struct item *item = operation->item;
    items_describe(client, item, view);
    view->created = created;
    view->won = wins_recache(request, view);
    if (view->won)
        item->marks |= MARK_WON;
    if (request->touch && !created)
        table_set_expiry(operation->slot.shard, item, request->touch_expires);
    if (!request->peek) {
        if (!view->fetched)
            item->marks |= MARK_FETCHED;
        lru_note_use(client, item);
    }
    if (request->want_value && item->length >= STORE_LEND_MIN) {
        item_set_loans(item, item_loans(item) + 1);
        view->loan = item;
    } else if (request->want_value) {
        view->value = memcpy(client->copy, item_value(item), item->length);
    }
    return STORE_OK;
}

static void count_get(struct store_client *client, const struct store_get *request,
                      const struct store_view *hit)
{
    /* As in memcached, a meta get that finds nothing to touch counts as a plain get. */
    bool touch = request->touch && (hit || !request->compete);
    store_count(client, 0, touch ? COUNTER_cmd_touch : COUNTER_cmd_get);
    if (hit)
        store_count(client, hit->class_id, touch ? COUNTER_touch_hits : COUNTER_get_hits);
    else
        store_count(client, 0, touch ? COUNTER_touch_misses : COUNTER_get_misses);
}

enum store_status store_get(struct store_client *client, struct store_key key,
                            const struct store_get *request, struct store_view *view)
{
    struct operation operation = operation_on(client, key);
    enum store_status status;
    do {
        operation_begin(&operation);
        status = get(&operation, request, view);
    } while (operation_end(&operation, status));

    if (!request->inspect)
        count_get(client, request, status == STORE_OK ? view : NULL);
    return status;
}

enum store_status store_delete(struct store_client *client, struct store_key key,
                               const struct store_delete *request)
{
    struct operation operation = operation_on(client, key);
    operation_begin(&operation);
    struct item *item = operation.item;
    enum store_status status = STORE_OK;
    if (!item || (request->compare && request->cas != item->cas)) {
        status = item ? STORE_CAS_MISMATCH : STORE_NOT_FOUND;
        operation_count(&operation, COUNTER_delete_misses);
    } else if (request->mark_stale) {
        item->marks = (item->marks | MARK_STALE) & ~MARK_WON;
        item->cas = table_next_cas(operation.slot.shard);
        if (request->touch)
            table_set_expiry(operation.slot.shard, item, request->touch_expires);
    } else {
        operation_count(&operation, COUNTER_delete_hits);
        items_remove(client, operation.slot, item);
    }
    operation_end(&operation, status);
    return status;
}
