/*
 * One client's conversation: bytes in, bytes out, and no socket.
 *
 * A request takes effect only once it is complete in the input, so a client that stalls or hangs up mid-value
 * holds nothing in the store. The first byte decides between the binary protocol and the text one, of which
 * the meta commands are a part.
 */
#ifndef SELECTCACHED_SESSION_H
#define SELECTCACHED_SESSION_H

#include "../store/logs.h"
#include "output.h"
#include "service.h"
#include "ties.h"

enum session_status {
    SESSION_READY,       /* there may be more to do without new input */
    SESSION_YIELDED,     /* the same, but other connections should have a turn first */
    SESSION_NEEDS_INPUT, /* everything complete has been answered */
    SESSION_CLOSED,      /* send the output, then hang up */
};

struct session;
/* Does one request, or one bounded part of a long one. */
typedef enum session_status session_step(struct session *session);

struct session {
    struct service *service;
    struct store_client *client;
    struct buffer input;
    struct output output;
    size_t needed; /* the next step cannot run with less input than this */
    struct log_writer writer;
    struct ties *ties; /* NULL before the first */

    session_step *step;
    size_t to_skip; /* a refused value, or a binary packet that has been answered */
    size_t scanned; /* so much of the input is known to hold no line end */
    bool authenticated;
    bool quiet; /* the present text command said noreply */

    /* The state of a command that takes several steps. */
    union {
        struct {
            struct store_get request;
            size_t keys_length; /* at the start of the input */
            size_t end_length;  /* of the line end after them */
            bool with_cas;
        } retrieval;
        struct {
            uint8_t classes[COUNTER_ROWS / 8]; /* a bit for each */
            uint32_t part;
            uint64_t remaining;
            bool brief;
        } dump;
    };
};

void session_init(struct session *session, struct service *service, struct store_client *client);
/* What it has announced stays open for a minute from the client's time. Items that are tied to it go. */
void session_destroy(struct session *session);
/* Takes requests from the input until it runs out, the output is full, or the turn is over. Never READY. */
enum session_status session_run(struct session *session);

/* For the protocols. */

static inline void session_count(struct session *session, enum counter counter)
{
    counter_add(session->client->counters, 0, counter, 1);
}

/* Whether `length` bytes have arrived. If not, the step must consume nothing and return SESSION_NEEDS_INPUT.
 */
static inline bool session_has(struct session *session, size_t length)
{
    if (buffer_length(&session->input) >= length)
        return true;
    session->needed = length;
    return false;
}

#endif
