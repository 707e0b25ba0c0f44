/* The parser of cache servers' replies. The first byte chooses the request that they answer. */
#include <assert.h>

#include "lib/memcached/protocol.h"

static void check_complete(sc_text whole, sc_protocol_question question, const sc_reply *reply)
{
    assert(whole.length > 0);
    assert(reply->status == SC_REPLY_DONE || reply->status == SC_REPLY_NO ||
           reply->status == SC_REPLY_REFUSED ||
           (reply->status == SC_REPLY_UNKNOWN_COMMAND && question.operation >= SC_OPERATION_TIE));
    assert(reply->ttl >= -1);
    assert(reply->value.length == 0 || (reply->value.data > whole.data &&
                                        reply->value.data + reply->value.length < whole.data + whole.length));

    /* However the network splits a reply, no part of it is taken for a whole one. */
    sc_reply other;
    for (size_t length = 0; length < whole.length; length += 1 + length / 8) {
        sc_text part = {whole.data, length};
        assert(sc_protocol_read_reply(&part, question, &other) == SC_PARSE_PARTIAL);
    }

    /* No other request can take it for a success. */
    question.tag++;
    assert(sc_protocol_read_reply(&whole, question, &other) != SC_PARSE_COMPLETE ||
           other.status != SC_REPLY_DONE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0) {
        return 0;
    }
    sc_protocol_question question = {(sc_operation)(data[0] % (SC_OPERATION_LOG + 1)), 1, data[0] >= 0x80};
    sc_text input = {(const char *)data + 1, size - 1};
    sc_protocol_read_login(&input);
    for (;;) {
        sc_text before = input;
        sc_reply reply;
        if (sc_protocol_read_reply(&input, question, &reply) != SC_PARSE_COMPLETE) {
            assert(input.data == before.data && input.length == before.length);
            return 0;
        }
        check_complete((sc_text){before.data, before.length - input.length}, question, &reply);
    }
}
