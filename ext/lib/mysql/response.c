#include "lib/mysql/response.h"

enum {
    EOF_SIZE_LIMIT = 8, /* a row that begins with the same byte is longer */
};

static sc_packet_kind give_up(sc_response *response, sc_packet_kind kind)
{
    response->result_ended = true;
    response->phase = SC_AWAITS_NOTHING;
    return kind;
}

static void end_result(sc_response *response)
{
    bool more = response->kind != SC_RESPONSE_TO_PREPARE && (response->status & SC_STATUS_MORE_RESULTS) != 0;
    response->result_ended = true;
    response->phase = more ? SC_AWAITS_RESULT : SC_AWAITS_NOTHING;
}

static void await_definitions(sc_response *response, uint64_t count, uint64_t count_after)
{
    response->definitions_left = count > 0 ? count : count_after;
    response->definitions_after = count > 0 ? count_after : 0;
    if (response->definitions_left > 0) {
        response->phase = SC_AWAITS_DEFINITION;
    } else {
        end_result(response);
    }
}

static sc_packet_kind follow_prepared(sc_response *response, sc_text payload)
{
    sc_reader reader = {.rest = payload};
    uint64_t mark = sc_reader_fixed(&reader, 1);
    response->statement_id = (uint32_t)sc_reader_fixed(&reader, SC_STATEMENT_ID_SIZE);
    response->columns = sc_reader_fixed(&reader, 2);
    uint64_t parameters = sc_reader_fixed(&reader, 2);
    sc_reader_bytes(&reader, 1);
    response->warnings = (uint16_t)sc_reader_fixed(&reader, 2);
    if (reader.failed || mark != SC_MARK_OK) {
        return give_up(response, SC_PACKET_MALFORMED);
    }
    await_definitions(response, parameters, response->columns);
    return SC_PACKET_OPENING;
}

static sc_packet_kind follow_result(sc_response *response, sc_text payload)
{
    if ((unsigned char)payload.data[0] == SC_MARK_NULL) {
        response->phase = SC_AWAITS_UPLOAD;
        return SC_PACKET_UPLOAD_REQUEST;
    }
    sc_reader reader = {.rest = payload};
    response->rows = 0;
    response->warnings = 0;
    response->columns = sc_packet_number(&reader);
    if (response->columns > 0) {
        await_definitions(response, response->columns, 0);
        return SC_PACKET_OPENING;
    }
    response->affected_rows = sc_packet_number(&reader);
    response->insert_id = sc_packet_number(&reader);
    uint16_t status = (uint16_t)sc_reader_fixed(&reader, 2);
    response->warnings = (uint16_t)sc_reader_fixed(&reader, 2);
    if (reader.failed) {
        return give_up(response, SC_PACKET_MALFORMED);
    }
    response->status = status;
    end_result(response);
    return SC_PACKET_OK;
}

static sc_packet_kind follow_eof(sc_response *response, sc_text payload)
{
    uint16_t warnings = (uint16_t)sc_packet_load(payload, 1, 2);
    response->warnings = warnings > response->warnings ? warnings : response->warnings;
    response->status = (uint16_t)sc_packet_load(payload, 3, 2);

    if (response->kind == SC_RESPONSE_TO_PREPARE) {
        await_definitions(response, response->definitions_after, 0);
    } else if (response->phase == SC_AWAITS_ROW || (response->kind == SC_RESPONSE_TO_CURSOR &&
                                                    (response->status & SC_STATUS_CURSOR_EXISTS) != 0)) {
        end_result(response);
    } else {
        response->phase = SC_AWAITS_ROW;
    }
    return SC_PACKET_EOF;
}

sc_packet_kind sc_response_follow(sc_response *response, sc_text payload)
{
    response->result_ended = false;
    if (response->row_continues) {
        response->row_continues = payload.length == SC_PACKET_LARGEST;
        return SC_PACKET_ROW_PART;
    }
    if (payload.length == 0) {
        return give_up(response, SC_PACKET_MALFORMED);
    }
    unsigned char mark = (unsigned char)payload.data[0];
    if (mark == SC_MARK_ERROR) {
        response->error = sc_packet_error_number(payload);
        return give_up(response, SC_PACKET_ERROR);
    }
    bool is_eof = mark == SC_MARK_EOF && payload.length < EOF_SIZE_LIMIT;

    switch (response->phase) {
    case SC_AWAITS_RESULT:
    case SC_AWAITS_UPLOAD:
        return response->kind == SC_RESPONSE_TO_PREPARE ? follow_prepared(response, payload)
                                                        : follow_result(response, payload);
    case SC_AWAITS_DEFINITION:
        if (--response->definitions_left == 0) {
            response->phase = SC_AWAITS_DEFINITIONS_END;
        }
        return is_eof ? give_up(response, SC_PACKET_MALFORMED) : SC_PACKET_DEFINITION;
    case SC_AWAITS_DEFINITIONS_END:
        return is_eof ? follow_eof(response, payload) : give_up(response, SC_PACKET_MALFORMED);
    case SC_AWAITS_ROW:
        if (is_eof) {
            return follow_eof(response, payload);
        }
        response->rows++;
        response->row_continues = payload.length == SC_PACKET_LARGEST;
        return response->row_continues ? SC_PACKET_ROW_PART : SC_PACKET_ROW;
    case SC_AWAITS_NOTHING:
        break;
    }
    return give_up(response, SC_PACKET_MALFORMED);
}
