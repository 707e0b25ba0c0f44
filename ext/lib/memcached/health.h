/* Whether a server is worth waiting for. Private to this folder.
 *
 * A worker backs off from a server after any failure of its own. Only timeouts are shared with other workers,
 * since they are what costs time: a refusal is learned at once, and a wrong password may be one worker's. */
#ifndef SC_MEMCACHED_HEALTH_H
#define SC_MEMCACHED_HEALTH_H

#include "lib/memcached/transport.h"

typedef enum {
    SC_FAILURE_PROMPT,
    SC_FAILURE_NO_CONNECTION,
    SC_FAILURE_NO_REPLY,
} sc_failure_kind;

typedef struct {
    const sc_transport *transport;
    bool troubled; /* it failed this worker, and has not answered in time since */
    sc_moment backed_off_until;
    sc_silence *silence;
    sc_moment trial;     /* the latest that this worker claimed */
    sc_silence unshared; /* the silence, if the host has no slot for it */
} sc_health;

/* It must not move afterwards. */
void sc_health_init(sc_health *health, const sc_transport *transport, sc_text server);

/* For either cause, and for this worker's own failure alone. */
bool sc_health_is_backed_off(const sc_health *health);
bool sc_health_has_just_failed(const sc_health *health);

/* Whether a wait that starts now may be spent on the server. It claims the trial if one is due. */
bool sc_health_admit(sc_health *health, sc_moment timeout);

/* Whether this worker is the one to ask a silent server, without waiting, if it is back. */
bool sc_health_claim_probe(sc_health *health);

/* A probe has got a connection, or an answer too. True if that is further than the latest timeout got; then
 * the trial comes next. */
bool sc_health_note_probe(sc_health *health, bool is_answered);

/* Each is true if that is news, and so worth a line in the log. */
bool sc_health_note_failure(sc_health *health, sc_failure_kind kind);
bool sc_health_note_success(sc_health *health);

#endif
