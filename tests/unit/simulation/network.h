/* Cache servers, which are selectcached's own protocol and store, and an in-memory network that leads to
 * them. They are named "s0", "s1" and so on. Bytes keep their order on a connection, and nothing else is
 * certain. */
#ifndef TESTS_SIMULATION_NETWORK_H
#define TESTS_SIMULATION_NETWORK_H

#include "process.h"

enum {
    SERVERS = 3,
};

typedef enum {
    SERVER_SOUND,
    SERVER_DEAD,    /* it comes back empty */
    SERVER_PAUSED,  /* it accepts connections and bytes, and answers later */
    SERVER_CUT_OFF, /* from all hosts; nobody is told */
    SERVER_CUT_OFF_FROM_FIRST_HOST,
    SERVER_UNREACHABLE, /* it runs on, but its connections are reset, and new ones refused */
    SERVER_LOSSY,       /* its connections fall silent, or are reset, at any byte in either direction */
    SERVER_FULL,        /* it turns new connections away */
    SERVER_CONDITIONS,
} server_condition;

void network_begin(void);
void network_end(void);

/* sockets.c: its functions for sockets, whose context is a process. */
sc_transport network_transport(void);
void network_close_all(const process *client);

/* Whether both of the first two servers, or the only clock server, may have missed or forgotten an
 * announcement that was made at that time or later. */
bool network_may_lack_announcement(sc_moment since);
void network_note_sole_clock_server(void); /* which is the first */

/* It answers as stock memcached does. Call it before anyone connects. */
void server_use_stock(unsigned server);
bool server_is_stock(unsigned server);

void server_become(unsigned server, server_condition condition);

/* Says one line to a server, past the network. The reply lasts until the next call. */
const char *server_tell(unsigned server, const char *line);

/* How many connections SERVER_LOSSY has broken. */
extern uint64_t network_losses;

#endif
