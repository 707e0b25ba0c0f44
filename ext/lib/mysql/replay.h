/* Responses that no server sends: recorded ones made fit to give again, and a few made up.
 * Each function replaces the contents of `packets`. `status` is the connection's own. */
#ifndef SC_MYSQL_REPLAY_H
#define SC_MYSQL_REPLAY_H

#include "lib/base/buffer.h"
#include "lib/mysql/response.h"

/* Copies a recorded response, numbering its packets from 1 and giving it the connection's flags.
 * False, with `packets` empty, unless it is exactly one result set, or one successful PREPARE, and every
 * length in it, down to each value's, lies within its packet. */
bool sc_replay_recorded(sc_buffer *packets, sc_text recorded, sc_response_kind kind, uint16_t status);

/* How many warnings a result set that sc_replay_recorded() has accepted reports. */
uint16_t sc_replay_warnings(const sc_buffer *packets);

/* What a server answers to SELECT FOUND_ROWS(). */
void sc_replay_count(sc_buffer *packets, sc_text column, uint64_t count, sc_response_kind kind,
                     uint16_t status, uint16_t warnings);

void sc_replay_ok(sc_buffer *packets, uint16_t status, uint16_t warnings);

/* A response of one packet, such as an error that the server gave earlier. */
void sc_replay_payload(sc_buffer *packets, sc_text payload);

#endif
