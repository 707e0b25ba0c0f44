/* A growable queue of bytes. A zeroed one is empty and owns no memory. */
#ifndef SELECTCACHED_BUFFER_H
#define SELECTCACHED_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

struct buffer {
    char *data;
    size_t start;
    size_t end;
    size_t capacity;
};

/* Makes room for `extra` bytes at buffer_tail(), which may move the contents. Returns false without memory.
 */
bool buffer_reserve(struct buffer *buffer, size_t extra);
bool buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_free(struct buffer *buffer);

/*
 * A thread's connections share one roomy `spare` buffer. Each borrows it for its turn and parks afterwards,
 * keeping only what its leftovers need, so an idle connection holds no buffer at all.
 */
void buffer_borrow(struct buffer *buffer, struct buffer *spare);
void buffer_park(struct buffer *buffer, struct buffer *spare);

static inline size_t buffer_length(const struct buffer *buffer)
{
    return buffer->end - buffer->start;
}

static inline char *buffer_head(const struct buffer *buffer)
{
    return buffer->data + buffer->start;
}

static inline char *buffer_tail(const struct buffer *buffer)
{
    return buffer->data + buffer->end;
}

/* The consumed bytes stay readable until the next write. */
static inline void buffer_consume(struct buffer *buffer, size_t length)
{
    buffer->start += length;
    if (buffer->start == buffer->end)
        buffer->start = buffer->end = 0;
}

#endif
