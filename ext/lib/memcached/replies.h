/* Where a batch's replies are delivered. A value never moves once it is here. A zeroed one is empty. */
#ifndef SC_MEMCACHED_REPLIES_H
#define SC_MEMCACHED_REPLIES_H

#include "lib/base/buffer.h"
#include "lib/memcached/request.h"

typedef struct {
    sc_reply *items;
    size_t count;
    size_t capacity;

    sc_buffer values;
    char **outgrown; /* earlier blocks of values */
    size_t outgrown_count;
    size_t outgrown_capacity;
} sc_replies;

/* Adds a pending reply and returns its index. */
size_t sc_replies_add(sc_replies *replies);

/* Copies the reply and its value. */
void sc_replies_deliver(sc_replies *replies, size_t index, const sc_reply *reply);

void sc_replies_clear(sc_replies *replies);
void sc_replies_free(sc_replies *replies);

#endif
