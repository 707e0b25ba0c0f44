/* A recorded response comes from a cache server, and mysqlnd trusts much of what it reads: it looks a
 * column's type up in a table of functions without a check, for one. So all of it is checked here first. */
#include "lib/mysql/replay.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_COLUMNS = 4096, /* of a table, in MySQL; a wider result is not replayed */
    LONGEST_NAME = 250,
    DEFINITION_TAIL_SIZE = 12, /* character set, length, type, flags, decimals and filler */
    DEFINITION_TYPE_OFFSET = 6,
    EOF_SIZE = 5,
    EOF_WARNINGS_OFFSET = 1,
    EOF_STATUS_OFFSET = 3,
};

static bool definition_is_sound(sc_text payload, unsigned char *type)
{
    sc_reader reader = {.rest = payload};
    /* Catalog, schema, and the table's and the column's two names each. */
    for (int i = 0; i < 6; i++) {
        sc_packet_string(&reader);
    }
    bool has_tail =
        sc_reader_fixed(&reader, 1) == DEFINITION_TAIL_SIZE && reader.rest.length == DEFINITION_TAIL_SIZE;
    *type = (unsigned char)sc_packet_load(reader.rest, DEFINITION_TYPE_OFFSET, 1);
    return has_tail && (*type <= SC_TYPE_BIT || *type >= SC_TYPE_JSON);
}

static bool binary_value_is_sound(sc_reader *reader, sc_column_type type)
{
    size_t size = sc_type_size(type);
    if (size > 0) {
        return sc_reader_bytes(reader, size).length > 0;
    }
    size = sc_packet_string(reader).length;
    switch (type) {
    case SC_TYPE_NULL:
        return false;
    case SC_TYPE_TIME:
        return size == 0 || size == 8 || size == 12;
    case SC_TYPE_DATE:
    case SC_TYPE_NEWDATE:
    case SC_TYPE_DATETIME:
    case SC_TYPE_TIMESTAMP:
        return size == 0 || size == 4 || size == 7 || size == 11;
    case SC_TYPE_BIT:
        return size >= 1 && size <= 8;
    default:
        return true;
    }
}

static bool binary_row_is_sound(sc_text payload, const unsigned char *types, size_t columns)
{
    sc_reader reader = {.rest = payload};
    bool sound = sc_reader_fixed(&reader, 1) == SC_MARK_OK;
    /* The map of NULLs begins with two unused bits. */
    sc_text nulls = sc_reader_bytes(&reader, (columns + 2 + 7) / 8);
    for (size_t i = 0; i < columns && sound && !reader.failed; i++) {
        bool is_null = ((unsigned char)nulls.data[(i + 2) / 8] >> ((i + 2) % 8) & 1) != 0;
        sound = is_null || binary_value_is_sound(&reader, types[i]);
    }
    return sound && !reader.failed && reader.rest.length == 0;
}

static bool text_row_is_sound(sc_text payload, size_t columns)
{
    sc_reader reader = {.rest = payload};
    for (size_t i = 0; i < columns; i++) {
        sc_packet_value(&reader);
    }
    return !reader.failed && reader.rest.length == 0;
}

/* Checks the packets, and renumbers them and sets their flags in place. */
static bool adapt(sc_buffer *packets, sc_response_kind kind, uint16_t status)
{
    unsigned char types[MOST_COLUMNS];
    size_t defined = 0;
    sc_response response = sc_response_expect(kind, status);
    sc_reader reader = {.rest = sc_buffer_text(packets)};

    for (unsigned sequence = 1; !response.result_ended; sequence++) {
        sc_text header = sc_reader_bytes(&reader, SC_PACKET_HEADER_SIZE);
        sc_text payload = sc_reader_bytes(&reader, sc_packet_load(header, 0, 3));
        if (reader.failed) {
            return false;
        }
        char *bytes = packets->data + (payload.data - packets->data);
        bytes[-1] = (char)sequence;

        bool sound = false;
        switch (sc_response_follow(&response, payload)) {
        case SC_PACKET_OPENING:
            sound = response.columns <= MOST_COLUMNS;
            break;
        case SC_PACKET_DEFINITION:
            /* PREPARE may define more parameters than that, but has no rows to need their types. */
            sound = definition_is_sound(payload, &types[defined++ % MOST_COLUMNS]);
            break;
        case SC_PACKET_ROW:
            sound = kind == SC_RESPONSE_TO_QUERY ? text_row_is_sound(payload, defined)
                                                 : binary_row_is_sound(payload, types, defined);
            break;
        case SC_PACKET_EOF:
            sound = payload.length == EOF_SIZE;
            if (sound) {
                uint16_t flags =
                    (response.status & SC_STATUS_INDEX_HINTS) | (status & SC_STATUS_CONNECTION_FLAGS);
                sc_packet_store(bytes + EOF_STATUS_OFFSET, flags, 2);
            }
            break;
        default:
            break;
        }
        if (!sound) {
            return false;
        }
    }
    return response.phase == SC_AWAITS_NOTHING && reader.rest.length == 0;
}

bool sc_replay_recorded(sc_buffer *packets, sc_text recorded, sc_response_kind kind, uint16_t status)
{
    sc_buffer_assign(packets, recorded);
    if (adapt(packets, kind, status)) {
        return true;
    }
    sc_buffer_clear(packets);
    return false;
}

uint16_t sc_replay_warnings(const sc_buffer *packets)
{
    return (uint16_t)sc_packet_load(sc_buffer_text(packets), packets->length - EOF_SIZE + EOF_WARNINGS_OFFSET,
                                    2);
}

static void append_header(sc_buffer *packets, size_t payload_size, unsigned sequence)
{
    sc_packet_append(packets, payload_size, 3);
    sc_packet_append(packets, sequence, 1);
}

static void append_eof(sc_buffer *packets, unsigned sequence, uint16_t status, uint16_t warnings)
{
    append_header(packets, EOF_SIZE, sequence);
    sc_packet_append(packets, SC_MARK_EOF, 1);
    sc_packet_append(packets, warnings, 2);
    sc_packet_append(packets, status & SC_STATUS_CONNECTION_FLAGS, 2);
}

void sc_replay_count(sc_buffer *packets, sc_text column, uint64_t count, sc_response_kind kind,
                     uint16_t status, uint16_t warnings)
{
    sc_text before_name = SC_TEXT("\3def\0\0\0");
    /* No original name; the binary character set, 21 characters, BIGINT, NOT NULL and BINARY. */
    sc_text after_name = SC_TEXT("\0\x0c\x3f\0\x15\0\0\0\x08\x81\0\0\0\0");
    column.length = column.length < LONGEST_NAME ? column.length : LONGEST_NAME;

    sc_replay_payload(packets, SC_TEXT("\1"));
    append_header(packets, before_name.length + 1 + column.length + after_name.length, 2);
    sc_buffer_append_text(packets, before_name);
    sc_packet_append(packets, column.length, 1);
    sc_buffer_append_text(packets, column);
    sc_buffer_append_text(packets, after_name);
    append_eof(packets, 3, status, warnings);

    if (kind == SC_RESPONSE_TO_QUERY) {
        char digits[24];
        size_t length = (size_t)snprintf(digits, sizeof(digits), "%" PRIu64, count);
        append_header(packets, 1 + length, 4);
        sc_packet_append(packets, length, 1);
        sc_buffer_append(packets, digits, length);
    } else {
        append_header(packets, 2 + 8, 4);
        sc_packet_append(packets, 0, 2); /* the mark, and the map of NULLs */
        sc_packet_append(packets, count, 8);
    }
    append_eof(packets, 5, status, warnings);
}

void sc_replay_ok(sc_buffer *packets, uint16_t status, uint16_t warnings)
{
    char payload[7] = {SC_MARK_OK};
    sc_packet_store(payload + 3, status & SC_STATUS_CONNECTION_FLAGS, 2);
    sc_packet_store(payload + 5, warnings, 2);
    sc_replay_payload(packets, (sc_text){payload, sizeof(payload)});
}

void sc_replay_payload(sc_buffer *packets, sc_text payload)
{
    sc_buffer_clear(packets);
    append_header(packets, payload.length, 1);
    sc_buffer_append_text(packets, payload);
}
