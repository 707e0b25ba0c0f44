/* Requests to any number of servers, sent together and answered in one wait. A server carries out a worker's
 * requests in the order they were sent, also across batches, until one of them fails.
 *
 * Nothing is ever sent twice here, because a tick that is repeated could bring an old token back.
 * The caller decides what to try again. */
#ifndef SC_MEMCACHED_BATCH_H
#define SC_MEMCACHED_BATCH_H

#include "lib/memcached/request.h"

typedef struct sc_batch sc_batch;

/* A batch must be destroyed before its pool. */
sc_batch *sc_batch_create(sc_pool *pool);
void sc_batch_destroy(sc_batch *batch);

/* Copies the request and returns its index, counted from 0. */
size_t sc_batch_add(sc_batch *batch, const sc_request *request);

/* Writes the requests out and waits for no reply. It does wait, within the timeout, for a healthy server to
 * accept the connection and the bytes. */
void sc_batch_send(sc_batch *batch);

/* The same without looking whether the connections are still up, for a caller that will learn of that. */
void sc_batch_post(sc_batch *batch);

/* Sends what is unsent, and waits up to the timeout for the replies. A server that was backed off from is
 * waited for only if it got an urgent request, is not silent, and no other server answered this batch.
 * The timeout grows by a quarter of a second for each megabyte that travels. */
void sc_batch_wait(sc_batch *batch);

/* Sends what can be sent and takes the replies that have come, and never waits. True once none is pending. */
bool sc_batch_glance(sc_batch *batch);

size_t sc_batch_count(const sc_batch *batch);
sc_reply sc_batch_reply(const sc_batch *batch, size_t index);

/* Makes the batch empty. Replies that are still to come are dropped when they arrive. */
void sc_batch_clear(sc_batch *batch);

#endif
