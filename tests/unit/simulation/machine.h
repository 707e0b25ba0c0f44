/* One run of a selectcached, without its threads and sockets, on the world's time. */
#ifndef TESTS_SIMULATION_MACHINE_H
#define TESTS_SIMULATION_MACHINE_H

#include "lib/base/buffer.h"

typedef struct machine machine;
struct session;

machine *machine_start(unsigned number);
void machine_stop(machine *server); /* after hanging up; it takes NULL */

struct session *machine_accept(machine *server);
void machine_hang_up(struct session *session); /* it takes NULL */

/* Appends the replies to all requests that are complete. */
void machine_serve(machine *server, struct session *session, sc_text requests, sc_buffer *replies);

/* On a connection of its own. The reply lasts until the next call. */
const char *machine_tell(machine *server, const char *line);

#endif
