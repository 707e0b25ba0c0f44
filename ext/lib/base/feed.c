#include "lib/base/feed.h"

#include <assert.h>
#include <stdatomic.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    uint64_t check, length;
} header;

static size_t before_the_turn(sc_feed feed, uint64_t place, size_t size)
{
    size_t room = feed.size - place % feed.size;
    return size < room ? size : room;
}

static void put(sc_feed feed, uint64_t place, const char *bytes, size_t size)
{
    size_t first = before_the_turn(feed, place, size);
    memcpy(feed.bytes + place % feed.size, bytes, first);
    memcpy(feed.bytes, bytes + first, size - first);
}

static void get(sc_feed feed, uint64_t place, char *bytes, size_t size)
{
    size_t first = before_the_turn(feed, place, size);
    memcpy(bytes, feed.bytes + place % feed.size, first);
    memcpy(bytes + first, feed.bytes, size - first);
}

uint64_t sc_feed_append(sc_feed feed, sc_text text)
{
    assert(text.length <= sc_feed_longest(feed));
    uint64_t place = atomic_fetch_add(feed.end, sizeof(header) + text.length);
    header head = {XXH3_64bits_withSeed(text.data, text.length, place), text.length};
    put(feed, place + sizeof(head), text.data, text.length);
    put(feed, place, (const char *)&head, sizeof(head));
    return place;
}

bool sc_feed_read(sc_feed feed, uint64_t *place, sc_buffer *out)
{
    header head;
    get(feed, *place, (char *)&head, sizeof(head));
    out->length = 0;
    if (head.length > sc_feed_longest(feed)) {
        return false;
    }
    get(feed, *place + sizeof(head), sc_buffer_reserve(out, head.length + 1), head.length);
    if (head.check != XXH3_64bits_withSeed(out->data, head.length, *place)) {
        return false;
    }
    out->length = head.length;
    *place += sizeof(head) + head.length;
    return true;
}
