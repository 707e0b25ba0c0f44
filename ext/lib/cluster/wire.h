/* The client's side of memcached's meta protocol, on bytes alone.
 *
 * Every request carries a tag that the server repeats, so a reply that is out of step shows as garbage.
 * Only misses and errors may come without their tag, as they do from memcached. */
#ifndef SC_CLUSTER_WIRE_H
#define SC_CLUSTER_WIRE_H

#include "lib/base/buffer.h"
#include "lib/cluster/request.h"

/* What is needed to know a request's reply. */
typedef struct {
    sc_operation operation;
    uint16_t tag;
    bool wants_ttl;
} sc_wire_question;

typedef enum {
    SC_WIRE_COMPLETE,
    SC_WIRE_PARTIAL, /* more bytes are needed */
    SC_WIRE_GARBAGE,
} sc_wire_status;

sc_wire_question sc_wire_write_request(sc_buffer *out, const sc_request *request, uint16_t tag);
void sc_wire_write_login(sc_buffer *out, sc_text credentials);

/* Each takes a complete reply off the front of `input`, and otherwise leaves that alone.
 * The reply's value points into it. */
sc_wire_status sc_wire_read_reply(sc_text *input, sc_wire_question question, sc_reply *reply);
sc_wire_status sc_wire_read_login(sc_text *input);

#endif
