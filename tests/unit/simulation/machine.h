/* One run of a selectcached, without its threads and sockets, on the world's time. */
#ifndef TESTS_SIMULATION_MACHINE_H
#define TESTS_SIMULATION_MACHINE_H

#include "lib/base/buffer.h"

typedef struct machine machine;
struct session;

machine *machine_start(unsigned number);
void machine_stop(machine *server); /* after hanging up; it takes NULL */

struct session *machine_accept(machine *server);
void machine_hang_up(machine *server, struct session *session); /* the session may be NULL */

/* As when it has too many connections. Returns its last words. */
sc_text machine_turn_away(machine *server);

/* Garbles the names of the commands that stock memcached lacks, in all that a client has sent from that byte
 * on, so that they are answered with ERROR. */
void machine_hide_own_commands(sc_buffer *requests, size_t from);

/* Appends the replies to all requests that are complete. */
void machine_serve(machine *server, struct session *session, sc_text requests, sc_buffer *replies);

/* On a connection of its own. The reply lasts until the next call. */
const char *machine_tell(machine *server, const char *line);

#endif
