/* Cache servers, which are selectcached's own protocol and store, and an in-memory network that leads to
 * them. They are named "s0", "s1" and so on. Bytes keep their order on a connection, and nothing else is
 * certain. */
#ifndef TESTS_SIMULATION_NETWORK_H
#define TESTS_SIMULATION_NETWORK_H

#include "lib/memcached/transport.h"
#include "world.h"

enum {
    SERVERS = 3,
    HOSTS = 2,
};

typedef enum {
    SERVER_SOUND,
    SERVER_DEAD,    /* it comes back empty */
    SERVER_PAUSED,  /* it accepts connections and bytes, and answers later */
    SERVER_CUT_OFF, /* from all hosts; nobody is told */
    SERVER_CUT_OFF_FROM_FIRST_HOST,
    SERVER_CONDITIONS,
} server_condition;

/* A process on a host, and its way to the servers. */
typedef struct {
    sc_transport transport;
    unsigned host;
    const char *name;
    actor *waiter;
    bool is_killed;      /* its code runs on to free its memory, but nothing that it does has any effect */
    sc_moment afterlife; /* the time that has passed for it alone since then */
} process;

void network_begin(void);
void network_end(void);

/* It must not move afterwards. */
void process_start(process *started, unsigned host, const char *name);

void server_become(unsigned server, server_condition condition);

/* Says one line to a server, past the network. The reply lasts until the next call. */
const char *server_tell(unsigned server, const char *line);

/* A field of its `stats`. */
uint64_t server_stat(unsigned server, const char *name);

#endif
