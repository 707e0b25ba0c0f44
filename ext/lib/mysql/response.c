#include "lib/mysql/response.h"

enum {
    EOF_SIZE_LIMIT = 8, /* a row that begins with the same byte is longer */
};

static sc_packet_kind give_up(sc_response *reply, sc_packet_kind kind)
{
    reply->result_ended = true;
    reply->phase = SC_AWAITS_NOTHING;
    return kind;
}

static void end_result(sc_response *reply)
{
    bool more = reply->kind != SC_RESPONSE_TO_PREPARE && (reply->status & SC_STATUS_MORE_RESULTS) != 0;
    reply->result_ended = true;
    reply->phase = more ? SC_AWAITS_RESULT : SC_AWAITS_NOTHING;
}

static void await_definitions(sc_response *reply, uint64_t count, uint64_t count_after)
{
    reply->definitions_left = count > 0 ? count : count_after;
    reply->definitions_after = count > 0 ? count_after : 0;
    if (reply->definitions_left > 0) {
        reply->phase = SC_AWAITS_DEFINITION;
    } else {
        end_result(reply);
    }
}

static sc_packet_kind follow_prepared(sc_response *reply, sc_text payload)
{
    sc_reader reader = {.rest = payload};
    uint64_t mark = sc_reader_fixed(&reader, 1);
    reply->statement_id = (uint32_t)sc_reader_fixed(&reader, SC_STATEMENT_ID_SIZE);
    reply->columns = sc_reader_fixed(&reader, 2);
    uint64_t parameters = sc_reader_fixed(&reader, 2);
    sc_reader_bytes(&reader, 1);
    reply->warnings = (uint16_t)sc_reader_fixed(&reader, 2);
    if (reader.failed || mark != SC_MARK_OK) {
        return give_up(reply, SC_PACKET_MALFORMED);
    }
    await_definitions(reply, parameters, reply->columns);
    return SC_PACKET_OPENING;
}

static sc_packet_kind follow_result(sc_response *reply, sc_text payload)
{
    if ((unsigned char)payload.data[0] == SC_MARK_NULL) {
        reply->phase = SC_AWAITS_UPLOAD;
        return SC_PACKET_UPLOAD_REQUEST;
    }
    sc_reader reader = {.rest = payload};
    reply->rows = 0;
    reply->warnings = 0;
    reply->columns = sc_packet_number(&reader);
    if (reply->columns > 0) {
        await_definitions(reply, reply->columns, 0);
        return SC_PACKET_OPENING;
    }
    reply->affected_rows = sc_packet_number(&reader);
    reply->insert_id = sc_packet_number(&reader);
    uint16_t status = (uint16_t)sc_reader_fixed(&reader, 2);
    reply->warnings = (uint16_t)sc_reader_fixed(&reader, 2);
    if (reader.failed) {
        return give_up(reply, SC_PACKET_MALFORMED);
    }
    reply->status = status;
    end_result(reply);
    return SC_PACKET_OK;
}

static sc_packet_kind follow_eof(sc_response *reply, sc_text payload)
{
    uint16_t warnings = (uint16_t)sc_packet_load(payload, 1, 2);
    reply->warnings = warnings > reply->warnings ? warnings : reply->warnings;
    reply->status = (uint16_t)sc_packet_load(payload, 3, 2);

    if (reply->kind == SC_RESPONSE_TO_PREPARE) {
        await_definitions(reply, reply->definitions_after, 0);
    } else if (reply->phase == SC_AWAITS_ROW ||
               (reply->kind == SC_RESPONSE_TO_CURSOR && (reply->status & SC_STATUS_CURSOR_EXISTS) != 0)) {
        end_result(reply);
    } else {
        reply->phase = SC_AWAITS_ROW;
    }
    return SC_PACKET_EOF;
}

sc_packet_kind sc_response_follow(sc_response *reply, sc_text payload)
{
    reply->result_ended = false;
    if (reply->row_continues) {
        reply->row_continues = payload.length == SC_PACKET_LARGEST;
        return SC_PACKET_ROW_PART;
    }
    if (payload.length == 0) {
        return give_up(reply, SC_PACKET_MALFORMED);
    }
    unsigned char mark = (unsigned char)payload.data[0];
    if (mark == SC_MARK_ERROR) {
        return give_up(reply, SC_PACKET_ERROR);
    }
    bool is_eof = mark == SC_MARK_EOF && payload.length < EOF_SIZE_LIMIT;

    switch (reply->phase) {
    case SC_AWAITS_RESULT:
    case SC_AWAITS_UPLOAD:
        return reply->kind == SC_RESPONSE_TO_PREPARE ? follow_prepared(reply, payload)
                                                     : follow_result(reply, payload);
    case SC_AWAITS_DEFINITION:
        if (--reply->definitions_left == 0) {
            reply->phase = SC_AWAITS_DEFINITIONS_END;
        }
        return is_eof ? give_up(reply, SC_PACKET_MALFORMED) : SC_PACKET_DEFINITION;
    case SC_AWAITS_DEFINITIONS_END:
        return is_eof ? follow_eof(reply, payload) : give_up(reply, SC_PACKET_MALFORMED);
    case SC_AWAITS_ROW:
        if (is_eof) {
            return follow_eof(reply, payload);
        }
        reply->rows++;
        reply->row_continues = payload.length == SC_PACKET_LARGEST;
        return reply->row_continues ? SC_PACKET_ROW_PART : SC_PACKET_ROW;
    case SC_AWAITS_NOTHING:
        break;
    }
    return give_up(reply, SC_PACKET_MALFORMED);
}
