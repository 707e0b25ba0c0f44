#include "lib/memcached/replies.h"

#include "lib/base/memory.h"

size_t sc_replies_add(sc_replies *replies)
{
    if (replies->count == replies->capacity) {
        replies->items = sc_grow(replies->items, &replies->capacity, replies->count + 1, sizeof(sc_reply));
    }
    replies->items[replies->count] = (sc_reply){SC_REPLY_PENDING, SC_TEXT(""), -1};
    return replies->count++;
}

static void start_larger_block(sc_replies *replies, size_t size)
{
    size_t doubled = 2 * replies->values.capacity;
    if (replies->values.data != NULL) {
        replies->outgrown = sc_grow(replies->outgrown, &replies->outgrown_capacity,
                                    replies->outgrown_count + 1, sizeof(char *));
        replies->outgrown[replies->outgrown_count++] = replies->values.data;
    }
    replies->values = (sc_buffer){0};
    sc_buffer_reserve(&replies->values, size > doubled ? size : doubled);
}

void sc_replies_deliver(sc_replies *replies, size_t index, const sc_reply *reply)
{
    sc_reply *kept = &replies->items[index];
    kept->status = reply->status;
    kept->ttl = reply->ttl;
    if (reply->value.length == 0) {
        return;
    }
    if (reply->value.length > replies->values.capacity - replies->values.length) {
        start_larger_block(replies, reply->value.length);
    }
    kept->value = (sc_text){replies->values.data + replies->values.length, reply->value.length};
    sc_buffer_append_text(&replies->values, reply->value);
}

void sc_replies_clear(sc_replies *replies)
{
    while (replies->outgrown_count > 0) {
        free(replies->outgrown[--replies->outgrown_count]);
    }
    sc_buffer_clear(&replies->values);
    replies->count = 0;
}

void sc_replies_free(sc_replies *replies)
{
    sc_replies_clear(replies);
    sc_buffer_free(&replies->values);
    free(replies->outgrown);
    free(replies->items);
    *replies = (sc_replies){0};
}
