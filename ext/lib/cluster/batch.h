/* Requests to any number of servers, sent together and answered in one wait. A server carries out a worker's
 * requests in the order they were sent, also across batches, until one of them fails.
 *
 * Nothing is ever sent twice here, because a tick that is repeated could bring an old token back.
 * The caller decides what to try again. */
#ifndef SC_CLUSTER_BATCH_H
#define SC_CLUSTER_BATCH_H

#include "lib/cluster/pool.h"

typedef struct sc_batch sc_batch;

typedef enum {
    SC_OPERATION_GET,
    SC_OPERATION_SET,
    SC_OPERATION_ADD,
    SC_OPERATION_DELETE,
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
    SC_REPLY_NO,      /* not found, or an ADD met an existing key */
    SC_REPLY_REFUSED, /* the server is out of memory, or the value is too large */
    SC_REPLY_RESET,   /* a connection that had worked broke; a new one can be tried at once */
    SC_REPLY_FAILED,  /* the server is backed off from, or is now: no connection, a timeout, garbage */
} sc_reply_status;

typedef struct {
    sc_reply_status status;
    sc_text value; /* valid until the batch is cleared */
    int64_t ttl;   /* seconds left; -1 is for ever */
} sc_reply;

sc_batch *sc_batch_create(sc_pool *pool);
void sc_batch_destroy(sc_batch *batch);

/* Copies the request and returns its index, counted from 0. */
size_t sc_batch_add(sc_batch *batch, const sc_request *request);

/* Writes the requests out and waits for no reply. It does wait, within the timeout, for a healthy server to
 * accept the connection and the bytes. */
void sc_batch_send(sc_batch *batch);

/* Sends what is unsent, and waits up to the timeout for the replies. A server that was backed off from is
 * waited for only if it got an urgent request and no other server answered this batch. */
void sc_batch_wait(sc_batch *batch);

sc_reply sc_batch_reply(const sc_batch *batch, size_t index);

/* Makes the batch empty. Replies that are still to come are dropped when they arrive. */
void sc_batch_clear(sc_batch *batch);

#endif
