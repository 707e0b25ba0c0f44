#include "follow/layout.h"

#include "lib/base/memory.h"

enum {
    TYPE_TINY = 1,
    TYPE_SHORT = 2,
    TYPE_LONG = 3,
    TYPE_FLOAT = 4,
    TYPE_DOUBLE = 5,
    TYPE_OLD_TIMESTAMP = 7,
    TYPE_LONGLONG = 8,
    TYPE_INT24 = 9,
    TYPE_DATE = 10,
    TYPE_OLD_TIME = 11,
    TYPE_OLD_DATETIME = 12,
    TYPE_YEAR = 13,
    TYPE_NEWDATE = 14,
    TYPE_VARCHAR = 15,
    TYPE_BIT = 16,
    TYPE_TIMESTAMP = 17,
    TYPE_DATETIME = 18,
    TYPE_TIME = 19,
    TYPE_COMPRESSED_BLOB = 140,
    TYPE_COMPRESSED_VARCHAR = 141,
    TYPE_VECTOR = 242,
    TYPE_JSON = 245,
    TYPE_DECIMAL = 246,
    TYPE_ENUM = 247,
    TYPE_SET = 248,
    TYPE_BLOB = 252,
    TYPE_STRING = 254,
    TYPE_GEOMETRY = 255,
};

uint64_t follow_read_packed_number(sc_reader *reader)
{
    uint64_t first = sc_reader_fixed(reader, 1);
    return first < 0xfc ? first : sc_reader_fixed(reader, first == 0xfc ? 2 : first == 0xfd ? 3 : 8);
}

static unsigned next_byte(sc_reader *metadata)
{
    return (unsigned)sc_reader_fixed(metadata, 1);
}

static follow_column fixed(follow_form form, unsigned size)
{
    return (follow_column){.form = form, .size = (uint16_t)size};
}

static follow_column varying(follow_form form, uint64_t most_bytes)
{
    return (follow_column){.form = form, .length_size = most_bytes > UINT8_MAX ? 2 : 1};
}

static follow_column read_blob(follow_form form, sc_reader *metadata)
{
    unsigned length_size = next_byte(metadata);
    metadata->failed |= length_size < 1 || length_size > 4;
    return (follow_column){.form = form, .length_size = (uint8_t)length_size};
}

/* Nine digits take four bytes. */
static unsigned size_of_digits(unsigned digits)
{
    return digits / 9 * 4 + (digits % 9 + 1) / 2;
}

static follow_column read_decimal(sc_reader *metadata)
{
    unsigned precision = next_byte(metadata);
    unsigned scale = next_byte(metadata);
    metadata->failed |= scale > precision;
    return fixed(FOLLOW_FORM_OTHER, size_of_digits(precision - scale) + size_of_digits(scale));
}

static follow_column read_bits(sc_reader *metadata)
{
    unsigned odd_bits = next_byte(metadata);
    return fixed(FOLLOW_FORM_OTHER, next_byte(metadata) + (odd_bits > 0));
}

static follow_column read_time(unsigned whole_size, sc_reader *metadata)
{
    return fixed(FOLLOW_FORM_OTHER, whole_size + (next_byte(metadata) + 1) / 2);
}

/* CHAR, BINARY, ENUM and SET share a type. Two bits of the true one, inverted, are a CHAR's high length bits.
 */
static follow_column read_string(sc_reader *metadata)
{
    unsigned true_type = next_byte(metadata);
    unsigned length = next_byte(metadata);
    if (true_type == TYPE_ENUM || true_type == TYPE_SET) {
        return fixed(true_type == TYPE_ENUM && length <= 2 ? FOLLOW_FORM_ENUM : FOLLOW_FORM_OTHER, length);
    }
    metadata->failed |= (true_type | 0x30) != TYPE_STRING;
    return varying(FOLLOW_FORM_STRING, length | (~true_type & 0x30) << 4);
}

static follow_column read_column(unsigned type, sc_reader *metadata, bool mariadb)
{
    switch (type) {
    case TYPE_TINY:
        return fixed(FOLLOW_FORM_INTEGER, 1);
    case TYPE_SHORT:
        return fixed(FOLLOW_FORM_INTEGER, 2);
    case TYPE_INT24:
        return fixed(FOLLOW_FORM_INTEGER, 3);
    case TYPE_LONG:
        return fixed(FOLLOW_FORM_INTEGER, 4);
    case TYPE_LONGLONG:
        return fixed(FOLLOW_FORM_INTEGER, 8);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return fixed(FOLLOW_FORM_OTHER, next_byte(metadata));
    case TYPE_DECIMAL:
        return read_decimal(metadata);
    case TYPE_BIT:
        return read_bits(metadata);
    case TYPE_YEAR:
        return fixed(FOLLOW_FORM_OTHER, 1);
    case TYPE_DATE:
    case TYPE_NEWDATE:
        return fixed(FOLLOW_FORM_DATE, 3);
    case TYPE_TIME:
        return read_time(3, metadata);
    case TYPE_TIMESTAMP:
        return read_time(4, metadata);
    case TYPE_DATETIME:
        return read_time(5, metadata);
    case TYPE_OLD_TIME:
    case TYPE_OLD_TIMESTAMP:
    case TYPE_OLD_DATETIME:
        /* MariaDB's may have fractions of a second, and nothing tells their size. */
        metadata->failed |= mariadb;
        return fixed(FOLLOW_FORM_OTHER, type == TYPE_OLD_TIME ? 3 : type == TYPE_OLD_TIMESTAMP ? 4 : 8);
    case TYPE_STRING:
        return read_string(metadata);
    case TYPE_VARCHAR:
        return varying(FOLLOW_FORM_STRING, sc_reader_fixed(metadata, 2));
    case TYPE_COMPRESSED_VARCHAR:
        return varying(FOLLOW_FORM_OTHER, sc_reader_fixed(metadata, 2));
    case TYPE_BLOB:
        return read_blob(FOLLOW_FORM_STRING, metadata);
    case TYPE_JSON:
        return read_blob(FOLLOW_FORM_JSON, metadata);
    case TYPE_COMPRESSED_BLOB:
    case TYPE_GEOMETRY:
    case TYPE_VECTOR:
        return read_blob(FOLLOW_FORM_OTHER, metadata);
    default:
        metadata->failed = true;
        return fixed(FOLLOW_FORM_OTHER, 0);
    }
}

void follow_layout_read(follow_layout *layout, sc_reader *body, bool mariadb)
{
    *layout = (follow_layout){0};
    sc_text types = sc_reader_bytes(body, follow_read_packed_number(body));
    sc_reader metadata = {.rest = sc_reader_bytes(body, follow_read_packed_number(body))};
    if (body->failed || types.length == 0 || types.length > FOLLOW_MOST_COLUMNS) {
        return;
    }
    layout->columns = sc_allocate(types.length * sizeof(follow_column));
    layout->column_count = types.length;
    layout->mariadb = mariadb;
    for (size_t i = 0; i < types.length; i++) {
        layout->columns[i] = read_column((unsigned char)types.data[i], &metadata, mariadb);
        layout->json_count += layout->columns[i].form == FOLLOW_FORM_JSON;
    }
    if (metadata.failed || metadata.rest.length > 0) {
        follow_layout_free(layout);
    }
}

void follow_layout_free(follow_layout *layout)
{
    free(layout->columns);
    *layout = (follow_layout){0};
}
