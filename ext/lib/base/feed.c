#include "lib/base/feed.h"

#include <assert.h>
#include <stdatomic.h>
#include <xxhash.h>

typedef struct {
    uint64_t check, length;
} header;

static size_t before_the_turn(uint64_t place, size_t size)
{
    size_t room = SC_FEED_SIZE - place % SC_FEED_SIZE;
    return size < room ? size : room;
}

static void put(sc_feed *feed, uint64_t place, const char *bytes, size_t size)
{
    size_t first = before_the_turn(place, size);
    memcpy(feed->bytes + place % SC_FEED_SIZE, bytes, first);
    memcpy(feed->bytes, bytes + first, size - first);
}

static void get(const sc_feed *feed, uint64_t place, char *bytes, size_t size)
{
    size_t first = before_the_turn(place, size);
    memcpy(bytes, feed->bytes + place % SC_FEED_SIZE, first);
    memcpy(bytes + first, feed->bytes, size - first);
}

uint64_t sc_feed_append(sc_feed *feed, sc_text text)
{
    assert(text.length <= SC_LONGEST_FEED_TEXT);
    uint64_t place = atomic_fetch_add(&feed->end, sizeof(header) + text.length);
    header head = {XXH3_64bits_withSeed(text.data, text.length, place), text.length};
    put(feed, place + sizeof(head), text.data, text.length);
    put(feed, place, (const char *)&head, sizeof(head));
    return place;
}

bool sc_feed_read(const sc_feed *feed, uint64_t *place, sc_buffer *out)
{
    header head;
    get(feed, *place, (char *)&head, sizeof(head));
    out->length = 0;
    if (head.length > SC_LONGEST_FEED_TEXT) {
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
