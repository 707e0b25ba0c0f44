/*
 * Get, put, delete and arithmetic. Each is atomic, because it runs under its key's shard lock.
 *
 * Moving a page needs other shards' locks. So an operation that finds no room changes nothing, lets go of its
 * lock, makes room, and starts again.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "items.h"
#include "lru.h"
#include "mover.h"

/* memcached's overhead per item, which is more than ours: both then accept exactly the same values. */
#define SIZE_LIMIT_OVERHEAD 59
/* Beyond one for each page of the value, for when other threads take the room first. */
#define SPARE_ATTEMPTS 16

struct operation {
    struct store_client *client;
    struct store_key key;
    struct slot slot;
    struct item *item; /* the key's valid item, if any */
    unsigned attempts;
};

static struct operation operation_on(struct store_client *client, struct store_key key)
{
    return (struct operation){client, key, table_slot(&client->store->table, key.bytes, key.length), NULL, 0};
}

static void begin(struct operation *operation)
{
    struct store_client *client = operation->client;
    struct shard *shard = operation->slot.shard;
    pthread_mutex_lock(&shard->lock);
    struct item *item = table_find(&client->store->table, operation->slot, operation->key);
    if (item && !table_is_valid(shard, item, client->now)) {
        store_count(client, 0, table_is_flushed(shard, item) ? COUNTER_get_flushed : COUNTER_get_expired);
        items_remove(client, operation->slot, item);
        item = NULL;
    }
    operation->item = item;
}

static bool make_room(struct operation *operation)
{
    struct store_client *client = operation->client;
    unsigned class_id = client->starved_class;
    if (operation->attempts++ < SPARE_ATTEMPTS + client->store->config.item_size_max / STORE_PAGE_SIZE) {
        if (mover_rescue(client, class_id))
            return true;
        if (client->store->config.evict && client->recall_loans &&
            client->recall_loans(client->recall_context)) {
            store_count(client, class_id, COUNTER_tailrepairs);
            return true;
        }
    }
    store_count(client, class_id, COUNTER_store_no_memory);
    return false;
}

/* Returns whether to try again. */
static bool end(struct operation *operation, enum store_status status)
{
    struct store_client *client = operation->client;
    pthread_mutex_unlock(&operation->slot.shard->lock);
    if (client->pressed_class != 0) {
        mover_rebalance(client, client->pressed_class);
        client->pressed_class = 0;
    }
    return status == STORE_NO_MEMORY && make_room(operation);
}

/* Counts under the class of the operation's item, if it has one. */
static void count(const struct operation *operation, enum counter counter)
{
    struct store_client *client = operation->client;
    store_count(client, operation->item ? slabs_class_of(&client->store->slabs, operation->item) : 0,
                counter);
}

static enum store_status write_item(struct operation *operation, const struct item_draft *draft,
                                    const char *value)
{
    struct item *item = items_replace(operation->client, operation->slot, draft, operation->item);
    if (!item)
        return STORE_NO_MEMORY;
    items_write(operation->client->store, item, 0, value, draft->length);
    operation->item = item;
    return STORE_OK;
}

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
        if (write_item(operation, &draft, "") != STORE_OK)
            return STORE_NO_MEMORY;
        count(operation, COUNTER_total_items);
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

enum store_status store_get(struct store_client *client, struct store_key key,
                            const struct store_get *request, struct store_view *view)
{
    struct operation operation = operation_on(client, key);
    enum store_status status;
    do {
        begin(&operation);
        status = get(&operation, request, view);
    } while (end(&operation, status));

    store_count(client, 0, request->touch ? COUNTER_cmd_touch : COUNTER_cmd_get);
    if (status == STORE_OK)
        store_count(client, view->class_id, request->touch ? COUNTER_touch_hits : COUNTER_get_hits);
    else
        store_count(client, 0, request->touch ? COUNTER_touch_misses : COUNTER_get_misses);
    return status;
}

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
        count(operation, COUNTER_cas_misses);
        return STORE_NOT_FOUND;
    }
    if (request->accept_older && request->cas < old->cas) {
        draft->expires = old->expires;
        draft->marks = MARK_STALE | (old->marks & MARK_WON);
    } else if (request->cas != old->cas) {
        count(operation, COUNTER_cas_badval);
        return STORE_CAS_MISMATCH;
    }
    enum store_status status = write_item(operation, draft, request->value);
    if (status == STORE_OK)
        count(operation, COUNTER_cas_hits);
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
    return write_item(operation, &draft, request->value);
}

static void drop_outdated(struct store_client *client, struct store_key key, const struct store_put *request)
{
    if (request->mode != STORE_SET || request->compare)
        return;
    struct operation operation = operation_on(client, key);
    begin(&operation);
    if (operation.item)
        items_remove(client, operation.slot, operation.item);
    end(&operation, STORE_OK);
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
        begin(&operation);
        status = put(&operation, request);
        if (status != STORE_NO_MEMORY)
            count(&operation, COUNTER_cmd_set);
        if (status == STORE_OK) {
            count(&operation, COUNTER_total_items);
            *cas = operation.item->cas;
        }
    } while (end(&operation, status));
    if (status == STORE_NO_MEMORY)
        drop_outdated(client, key, request);
    return status;
}

enum store_status store_delete(struct store_client *client, struct store_key key,
                               const struct store_delete *request)
{
    struct operation operation = operation_on(client, key);
    begin(&operation);
    struct item *item = operation.item;
    enum store_status status = STORE_OK;
    if (!item || (request->compare && request->cas != item->cas)) {
        status = item ? STORE_CAS_MISMATCH : STORE_NOT_FOUND;
        count(&operation, COUNTER_delete_misses);
    } else if (request->mark_stale) {
        item->marks = (item->marks | MARK_STALE) & ~MARK_WON;
        item->cas = table_next_cas(&client->store->table, operation.slot.shard);
        if (request->touch)
            table_set_expiry(operation.slot.shard, item, request->touch_expires);
    } else {
        count(&operation, COUNTER_delete_hits);
        items_remove(client, operation.slot, item);
    }
    end(&operation, status);
    return status;
}

/* Digits, after optional white space and a plus sign, up to white space or the end. */
static bool read_number(struct item *item, uint64_t *number)
{
    if (item->length >= STORE_LEND_MIN)
        return false;
    const unsigned char *cursor = (const unsigned char *)item_value(item);
    const unsigned char *limit = cursor + item->length;
    while (cursor < limit && isspace(*cursor))
        cursor++;
    if (cursor < limit && *cursor == '+')
        cursor++;
    const unsigned char *digits = cursor;
    for (*number = 0; cursor < limit && isdigit(*cursor); cursor++) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *cursor - '0', number))
            return false;
    }
    return cursor > digits && (cursor == limit || isspace(*cursor) || *cursor == '\0');
}

static enum store_status write_number(struct operation *operation, uint64_t number, uint32_t expires)
{
    struct item *old = operation->item;
    struct item_draft draft = {.key = operation->key, .flags = old ? item_flags(old) : 0, .expires = expires};
    char *text = operation->client->copy;
    draft.length = (size_t)snprintf(text, sizeof operation->client->copy, "%" PRIu64, number);
    /* As in memcached, a number that still fits is padded with spaces, and its item stays the same one. */
    if (old && draft.length <= old->length) {
        memset(text + draft.length, ' ', old->length - draft.length);
        draft.length = old->length;
        draft.marks = old->marks;
    }
    return write_item(operation, &draft, text);
}

static enum store_status calculate(struct operation *operation, const struct store_arithmetic *request,
                                   uint64_t *number, struct store_view *view)
{
    struct item *old = operation->item;
    uint32_t old_expires = old ? old->expires : STORE_NEVER_EXPIRES;
    uint32_t expires = request->create_expires;
    *number = request->initial;
    if (old) {
        if (old->length > 0 && request->cas != 0 && request->cas != old->cas)
            return STORE_CAS_MISMATCH;
        if (!read_number(old, number))
            return STORE_NOT_NUMERIC;
        if (request->decrement)
            *number = *number > request->delta ? *number - request->delta : 0;
        else
            *number += request->delta;
        expires = request->touch ? request->touch_expires : old_expires;
    } else if (!request->create) {
        count(operation, request->decrement ? COUNTER_decr_misses : COUNTER_incr_misses);
        return STORE_NOT_FOUND;
    }
    if (write_number(operation, *number, expires) != STORE_OK)
        return STORE_NO_MEMORY;

    count(operation, !old ? COUNTER_total_items : request->decrement ? COUNTER_decr_hits : COUNTER_incr_hits);
    items_describe(operation->client, operation->item, view);
    view->expires = old_expires;
    view->created = !old;
    return STORE_OK;
}

enum store_status store_arithmetic(struct store_client *client, struct store_key key,
                                   const struct store_arithmetic *request, uint64_t *number,
                                   struct store_view *view)
{
    struct operation operation = operation_on(client, key);
    enum store_status status;
    do {
        begin(&operation);
        status = calculate(&operation, request, number, view);
    } while (end(&operation, status));
    return status;
}
