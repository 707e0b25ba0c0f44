#include "lib/analysis/packet_codec.h"

#include "lib/mysql/response.h"

enum {
    ITERATION_COUNT_SIZE = 4,
    TYPE_SIZE = 2, /* of a parameter: the type, and this flag */
    UNSIGNED_TYPE = 0x8000,
    UNSIGNED_COLUMN = 0x20,
    TYPE_FROM_END = 6, /* of a column's definition: its type, flags, decimals and filler */
    UNUSED_NULL_BITS = 2,
};

static sc_value integer_of(sc_reader *reader, size_t size, bool is_unsigned)
{
    uint64_t bits = sc_reader_fixed(reader, size);
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return is_unsigned ? sc_value_of_unsigned(bits) : sc_value_of_signed((int64_t)((bits ^ sign) - sign));
}

static sc_value binary_value(sc_reader *reader, uint64_t type_and_sign)
{
    sc_column_type type = (sc_column_type)(type_and_sign & 0xff);
    size_t size = sc_type_size(type);
    if (type == SC_TYPE_NULL) {
        return (sc_value){.kind = SC_VALUE_NULL};
    }
    if (type == SC_TYPE_FLOAT || type == SC_TYPE_DOUBLE) {
        return (sc_value){.kind = SC_VALUE_UNKNOWN, .magnitude = sc_reader_fixed(reader, size)};
    }
    if (size > 0) {
        return integer_of(reader, size, (type_and_sign & UNSIGNED_TYPE) != 0);
    }
    return (sc_value){.kind = type >= SC_TYPE_TINY_BLOB ? SC_VALUE_STRING : SC_VALUE_UNKNOWN,
                      .string = sc_packet_string(reader)};
}

static bool bit_at(sc_text map, size_t index)
{
    return ((unsigned char)map.data[index / 8] >> (index % 8) & 1) != 0;
}

static bool read_parameters(sc_text parameters, size_t count, sc_parameter_visitor visit, void *context)
{
    sc_reader reader = {parameters, false};
    sc_reader_bytes(&reader, ITERATION_COUNT_SIZE);
    sc_text nulls = sc_reader_bytes(&reader, (count + 7) / 8);
    bool has_types = sc_reader_fixed(&reader, 1) == 1;
    sc_reader types = {sc_reader_bytes(&reader, count * TYPE_SIZE), false};
    for (size_t i = 0; i < count && has_types && !reader.failed; i++) {
        uint64_t type = sc_reader_fixed(&types, TYPE_SIZE);
        visit(context, i, SC_TEXT(""), binary_value(&reader, bit_at(nulls, i) ? SC_TYPE_NULL : type));
    }
    return has_types && !reader.failed && reader.rest.length == 0;
}

/* In the form that a parameter's has. */
static void add_type(sc_buffer *types, sc_text definition)
{
    uint64_t type_and_flags = sc_packet_load(definition, definition.length - TYPE_FROM_END, 2);
    uint64_t sign = (type_and_flags >> 8) & UNSIGNED_COLUMN ? UNSIGNED_TYPE : 0;
    sc_packet_append(types, (type_and_flags & 0xff) | sign, TYPE_SIZE);
}

static bool read_binary_row(sc_text row, sc_text types, sc_cell_visitor visit, void *context)
{
    size_t width = types.length / TYPE_SIZE;
    sc_reader reader = {row, false};
    sc_reader_bytes(&reader, 1);
    sc_text nulls = sc_reader_bytes(&reader, (width + UNUSED_NULL_BITS + 7) / 8);
    for (size_t i = 0; i < width && !reader.failed; i++) {
        uint64_t type = bit_at(nulls, i + UNUSED_NULL_BITS) ? SC_TYPE_NULL
                                                            : sc_packet_load(types, i * TYPE_SIZE, TYPE_SIZE);
        if (!visit(context, i, width, binary_value(&reader, type))) {
            return false;
        }
    }
    return !reader.failed && reader.rest.length == 0;
}

static bool read_text_row(sc_text row, size_t width, sc_cell_visitor visit, void *context)
{
    sc_reader reader = {row, false};
    for (size_t i = 0; i < width && !reader.failed; i++) {
        sc_text text = sc_packet_value(&reader);
        if (!visit(context, i, width,
                   text.data != NULL ? sc_value_of_string(text) : (sc_value){.kind = SC_VALUE_NULL})) {
            return false;
        }
    }
    return !reader.failed && reader.rest.length == 0;
}

static bool read_result(sc_text result, sc_response_kind kind, sc_cell_visitor visit, void *context)
{
    sc_response response = sc_response_expect(kind, 0);
    sc_reader packets = {result, false};
    sc_buffer types = {0};
    bool sound = true;
    while (sound && response.phase != SC_AWAITS_NOTHING) {
        size_t size = sc_reader_fixed(&packets, SC_PACKET_HEADER_SIZE) & SC_PACKET_LARGEST;
        sc_text payload = sc_reader_bytes(&packets, size);
        sc_packet_kind packet = sc_response_follow(&response, payload);
        if (packet == SC_PACKET_DEFINITION) {
            add_type(&types, payload);
        } else if (packet != SC_PACKET_ROW) {
            sound = packet == SC_PACKET_OPENING || packet == SC_PACKET_EOF;
        } else if (kind == SC_RESPONSE_TO_QUERY) {
            sound = read_text_row(payload, types.length / TYPE_SIZE, visit, context);
        } else {
            sound = read_binary_row(payload, sc_buffer_text(&types), visit, context);
        }
    }
    sc_buffer_free(&types);
    return sound && packets.rest.length == 0;
}

static bool read_text_result(sc_text result, sc_cell_visitor visit, void *context)
{
    return read_result(result, SC_RESPONSE_TO_QUERY, visit, context);
}

static bool read_binary_result(sc_text result, sc_cell_visitor visit, void *context)
{
    return read_result(result, SC_RESPONSE_TO_EXECUTE, visit, context);
}

const sc_codec sc_text_packet_codec = {NULL, read_text_result, false};
const sc_codec sc_binary_packet_codec = {read_parameters, read_binary_result, false};
