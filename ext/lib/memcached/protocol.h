/* The client's side of memcached's meta protocol, on bytes alone.
 *
 * Every request carries a tag that the server repeats, so a reply that is out of step shows as garbage.
 * Only misses and errors may come without their tag, as they do from memcached. */
#ifndef SC_MEMCACHED_PROTOCOL_H
#define SC_MEMCACHED_PROTOCOL_H

#include "lib/base/buffer.h"
#include "lib/memcached/request.h"

/* What is needed to know a request's reply. */
typedef struct {
    sc_operation operation;
    uint16_t tag;
    bool wants_ttl;
} sc_protocol_question;

typedef enum {
    SC_PARSE_COMPLETE,
    SC_PARSE_PARTIAL, /* more bytes are needed */
    SC_PARSE_GARBAGE,
} sc_parse_status;

sc_protocol_question sc_protocol_write_request(sc_buffer *out, const sc_request *request, uint16_t tag);
void sc_protocol_write_login(sc_buffer *out, sc_text credentials);

/* Each takes a complete reply off the front of `input`, and otherwise leaves that alone.
 * The reply's value points into it. */
sc_parse_status sc_protocol_read_reply(sc_text *input, sc_protocol_question question, sc_reply *reply);
sc_parse_status sc_protocol_read_login(sc_text *input);

#endif
