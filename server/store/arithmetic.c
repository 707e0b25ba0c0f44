/* Increment and decrement, on values that are decimal text. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "operation.h"

/* Digits, after optional white space and a plus sign, up to white space or the end. */
static bool read_number(const struct store *store, struct item *item, uint64_t *number)
{
    size_t length;
    const unsigned char *cursor = (const unsigned char *)store_loan_piece(store, item, 0, &length);
    const unsigned char *limit = cursor + length;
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
    char digits[24];
    size_t digit_count = (size_t)snprintf(digits, sizeof digits, "%" PRIu64, number);
    /* As in memcached, a number that still fits is padded with spaces, and its item stays the same one. */
    bool fits = old && digit_count <= old->length;
    draft.length = fits ? old->length : digit_count;
    draft.marks = fits ? old->marks : 0;
    struct item *item = items_replace(operation->client, operation->slot, &draft, old);
    if (!item)
        return STORE_NO_MEMORY;
    items_write(operation->client->store, item, 0, digits, digit_count);
    items_write(operation->client->store, item, digit_count, NULL, draft.length - digit_count);
    operation->item = item;
    return STORE_OK;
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
        if (!read_number(operation->client->store, old, number))
            return STORE_NOT_NUMERIC;
        if (request->decrement)
            *number = *number > request->delta ? *number - request->delta : 0;
        else
            *number += request->delta;
        expires = request->touch ? request->touch_expires : old_expires;
    } else if (!request->create) {
        operation_count(operation, request->decrement ? COUNTER_decr_misses : COUNTER_incr_misses);
        return STORE_NOT_FOUND;
    }
    if (write_number(operation, *number, expires) != STORE_OK)
        return STORE_NO_MEMORY;

    operation_count(operation, !old                 ? COUNTER_total_items
                               : request->decrement ? COUNTER_decr_hits
                                                    : COUNTER_incr_hits);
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
        operation_begin(&operation);
        status = calculate(&operation, request, number, view);
    } while (operation_end(&operation, status));
    return status;
}
