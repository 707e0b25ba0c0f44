/*
 * The replies that a connection has yet to send.
 *
 * Headers and small values are copied into one run of bytes, so a whole pipeline leaves in one system call.
 * Large values are not copied: the store lends them, and they are spliced in when sending.
 */
#ifndef SELECTCACHED_OUTPUT_H
#define SELECTCACHED_OUTPUT_H

#include <string.h>
#include <sys/uio.h>

#include "../store/store.h"
#include "buffer.h"

struct output {
    struct buffer bytes;
    struct buffer loans; /* of struct output_loan */
    size_t bytes_sent;   /* since the connection began; the position of a loan refers to it */
    size_t lent_length;  /* unsent */
    bool failed;         /* memory ran out, so the replies have a gap and the connection must close */
};

void output_number(struct output *output, uint64_t number);
void output_format(struct output *output, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Appends the value of a view, and takes over its loan. */
void output_value(struct output *output, struct store_client *client, const struct store_view *view);

/* Whether to stop taking requests until some of this has been sent. */
bool output_is_full(const struct output *output);
/* Describes the first unsent bytes in at most `limit` pieces. Returns how many. */
size_t output_gather(const struct output *output, const struct store *store, struct iovec *pieces,
                     size_t limit);
void output_consume(struct output *output, struct store_client *client, size_t length);
/* Drops everything unsent, ends the loans and frees the memory. */
void output_discard(struct output *output, struct store_client *client);

static inline size_t output_length(const struct output *output)
{
    return buffer_length(&output->bytes) + output->lent_length;
}

static inline void output_bytes(struct output *output, const void *bytes, size_t length)
{
    if (output->bytes.capacity - output->bytes.end > length) {
        memcpy(buffer_tail(&output->bytes), bytes, length);
        output->bytes.end += length;
    } else if (!buffer_append(&output->bytes, bytes, length)) {
        output->failed = true;
    }
}

static inline void output_text(struct output *output, const char *text)
{
    output_bytes(output, text, strlen(text));
}

#endif
