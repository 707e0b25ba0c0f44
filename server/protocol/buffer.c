/* Byte queues. See buffer.h. */
#include "buffer.h"

#include <stdlib.h>
#include <string.h>

/* Leftovers up to this size are copied out of a borrowed buffer; larger ones keep it. */
#define COPY_OUT_MAX 16384
#define SPARE_CAPACITY_MAX ((size_t)2 << 20)

bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->end >= extra)
        return true;
    size_t length = buffer_length(buffer);
    if (buffer->start > 0) {
        memmove(buffer->data, buffer_head(buffer), length);
        buffer->start = 0;
        buffer->end = length;
    }
    if (buffer->capacity - length >= extra)
        return true;

    size_t capacity = length + (extra > length ? extra : length);
    char *data = realloc(buffer->data, capacity);
    if (!data)
        return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length == 0)
        return true;
    if (!buffer_reserve(buffer, length))
        return false;
    memcpy(buffer_tail(buffer), bytes, length);
    buffer->end += length;
    return true;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

static bool append_all(struct buffer *to, const struct buffer *from)
{
    return buffer_length(from) == 0 || buffer_append(to, buffer_head(from), buffer_length(from));
}

void buffer_borrow(struct buffer *buffer, struct buffer *spare)
{
    if (buffer_length(buffer) > COPY_OUT_MAX || spare->capacity <= buffer->capacity ||
        !append_all(spare, buffer))
        return;
    buffer_free(buffer);
    *buffer = *spare;
    *spare = (struct buffer){0};
}

void buffer_park(struct buffer *buffer, struct buffer *spare)
{
    struct buffer leftovers = {0};
    if (buffer_length(buffer) > COPY_OUT_MAX || !append_all(&leftovers, buffer))
        return;
    if (buffer->capacity > spare->capacity && buffer->capacity <= SPARE_CAPACITY_MAX) {
        buffer_free(spare);
        *spare = (struct buffer){.data = buffer->data, .capacity = buffer->capacity};
    } else {
        buffer_free(buffer);
    }
    *buffer = leftovers;
}
