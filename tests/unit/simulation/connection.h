/* One connection, as network.c carries it and sockets.c shows it to its client. */
#ifndef TESTS_SIMULATION_CONNECTION_H
#define TESTS_SIMULATION_CONNECTION_H

#include "lib/base/buffer.h"
#include "process.h"

#define USUAL_LATENCY (100 * MICROSECOND)

/* One direction of a connection. */
typedef struct {
    sc_buffer bytes; /* all that were ever sent */
    size_t arrived, taken;
    sc_moment last_arrival;
    bool is_broken; /* no more bytes set out */
} stream;

typedef struct {
    process *client; /* NULL once it has closed */
    unsigned host, server;
    struct session *session; /* NULL until it is accepted, and once the server has let go of it */
    sc_moment latency;
    int failure;
    stream requests, replies;
} connection;

/* Returns its socket. They count from 0, and are never used again. */
int connection_open(process *client, unsigned server);
connection *connection_at(int socket); /* NULL if there is none */

void connection_send(connection *link, sc_text bytes);
void connection_close(connection *link);

#endif
