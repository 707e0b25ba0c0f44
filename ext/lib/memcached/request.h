/* What can be asked of a cache server, and what can come of it. */
#ifndef SC_MEMCACHED_REQUEST_H
#define SC_MEMCACHED_REQUEST_H

#include "lib/memcached/pool.h"

enum {
    SC_LONGEST_TTL = 30 * 24 * 3600,     /* memcached reads anything longer as a date */
    SC_LARGEST_VALUE = 32 * 1024 * 1024, /* a larger one is refused unsent, and is garbage in a reply */
};

typedef enum {
    SC_OPERATION_GET,
    SC_OPERATION_SET,
    SC_OPERATION_ADD,
    SC_OPERATION_DELETE,
    /* Adds `value`, a decimal number, modulo 2^64, and replies with the sum. A missing key counts as 0 and
     * gets the TTL. */
    SC_OPERATION_INCREMENT,
    SC_OPERATION_TIE, /* the item is to go when this connection ends; see docs/internals/protocol.md */
    SC_OPERATION_LOG, /* see docs/internals/protocol.md; `value` is its line, and there is no `key` */
} sc_operation;

typedef struct {
    sc_operation operation;
    sc_node *node;
    sc_text key; /* 1 to 250 bytes with no space or control character */
    sc_text value;
    uint32_t ttl;   /* seconds, at most 30 days; 0 is for ever */
    bool wants_ttl; /* GET: fill in the reply's ttl */
    bool urgent;    /* send it even to a server that is backed off from, connecting without blocking */
} sc_request;

typedef enum {
    SC_REPLY_PENDING, /* not waited for */
    SC_REPLY_DONE,    /* found, stored or deleted */
    SC_REPLY_NO,      /* not found, or an ADD met an existing key, or an INCREMENT met no number */
    SC_REPLY_REFUSED, /* the server is out of memory, or the value is too large */
    SC_REPLY_RESET,   /* a connection that had worked broke; a new one can be tried at once */
    SC_REPLY_FAILED,  /* the server is backed off from, or is now: no connection, a timeout, garbage */
    SC_REPLY_UNKNOWN_COMMAND, /* the server keeps no logs, and no ties */
} sc_reply_status;

typedef struct {
    sc_reply_status status;
    sc_text value; /* valid until the batch is cleared */
    int64_t ttl;   /* seconds left; -1 is for ever */
} sc_reply;

#endif
