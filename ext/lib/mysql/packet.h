/* The pieces of MySQL's client protocol. A packet is three bytes of length, a sequence number, and a payload.
 */
#ifndef SC_MYSQL_PACKET_H
#define SC_MYSQL_PACKET_H

#include "lib/base/buffer.h"
#include "lib/base/reader.h"

enum {
    SC_PACKET_HEADER_SIZE = 4,
    SC_PACKET_LARGEST = 0xffffff, /* a payload of this size goes on in the next packet */
};

/* What a payload or a value may begin with. */
enum {
    SC_MARK_OK = 0x00,
    SC_MARK_NULL = 0xfb, /* in place of a result: a request for a LOAD DATA LOCAL file */
    SC_MARK_EOF = 0xfe,
    SC_MARK_ERROR = 0xff,
};

enum {
    SC_ERROR_ROW_CHANGED = 1020, /* since the snapshot; MariaDB then rolls the transaction back */
    SC_ERROR_SYNTAX = 1064,
    SC_ERROR_LOCK_TIMEOUT = 1205,
    SC_ERROR_TOO_MANY_LOCKS = 1206, /* so does InnoDB for this */
    SC_ERROR_DEADLOCK = 1213,       /* it rolls the whole transaction back */
    SC_ERROR_KILLED = 1317,
    SC_ERROR_TIME_LIMIT = 1969, /* MariaDB's max_statement_time */
};

/* Whether the error is one of the ways out of a wait for a lock. A time limit tells of a wait only if
 * the statement is otherwise quick. */
static inline bool sc_error_ends_wait(unsigned number, bool is_quick)
{
    return number == SC_ERROR_LOCK_TIMEOUT || number == SC_ERROR_DEADLOCK || number == SC_ERROR_KILLED ||
           number == SC_ERROR_ROW_CHANGED || number == SC_ERROR_TOO_MANY_LOCKS ||
           (is_quick && number == SC_ERROR_TIME_LIMIT);
}

/* Whether a login failed since the server is out of reach or full, and not since it refuses the account. */
static inline bool sc_error_is_outage(unsigned number)
{
    enum {
        TOO_MANY_CONNECTIONS = 1040,
        SHUTTING_DOWN = 1053,
        TOO_MANY_OF_USER = 1203,
        USER_LIMIT = 1226,
        CLIENT_THOUSAND = 2,
    };
    return number == TOO_MANY_CONNECTIONS || number == SHUTTING_DOWN || number == TOO_MANY_OF_USER ||
           number == USER_LIMIT || number / 1000 == CLIENT_THOUSAND;
}

enum {
    SC_STATUS_MORE_RESULTS = 0x0008,
    SC_STATUS_INDEX_HINTS = 0x0030, /* no index, or no good one, was used */
    SC_STATUS_CURSOR_EXISTS = 0x0040,
    SC_STATUS_ANSI_QUOTES = 0x8000,
    /* In a transaction, autocommit, NO_BACKSLASH_ESCAPES, read-only, ANSI_QUOTES: these describe the
     * connection. */
    SC_STATUS_CONNECTION_FLAGS = 0x0001 | 0x0002 | 0x0200 | 0x2000 | 0x8000,
};

typedef enum {
    SC_TYPE_TINY = 1,
    SC_TYPE_SHORT = 2,
    SC_TYPE_LONG = 3,
    SC_TYPE_FLOAT = 4,
    SC_TYPE_DOUBLE = 5,
    SC_TYPE_NULL = 6,
    SC_TYPE_TIMESTAMP = 7,
    SC_TYPE_LONGLONG = 8,
    SC_TYPE_INT24 = 9,
    SC_TYPE_DATE = 10,
    SC_TYPE_TIME = 11,
    SC_TYPE_DATETIME = 12,
    SC_TYPE_YEAR = 13,
    SC_TYPE_NEWDATE = 14,
    SC_TYPE_BIT = 16,
    SC_TYPE_JSON = 245,      /* the types from here up are all sent as strings */
    SC_TYPE_TINY_BLOB = 249, /* and from here up they are text or bytes, but for geometry */
} sc_column_type;

/* Of a number in the binary protocol; 0 for any other type, whose values are length-encoded strings. */
static inline size_t sc_type_size(sc_column_type type)
{
    static const uint8_t sizes[] = {
        [SC_TYPE_TINY] = 1,  [SC_TYPE_SHORT] = 2, [SC_TYPE_YEAR] = 2,     [SC_TYPE_LONG] = 4,
        [SC_TYPE_INT24] = 4, [SC_TYPE_FLOAT] = 4, [SC_TYPE_LONGLONG] = 8, [SC_TYPE_DOUBLE] = 8};
    return type < sizeof(sizes) ? sizes[type] : 0;
}

static inline void sc_packet_store(char *place, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        place[i] = (char)(number >> (8 * i));
    }
}

static inline void sc_packet_append(sc_buffer *bytes, uint64_t number, size_t size)
{
    sc_packet_store(sc_buffer_reserve(bytes, size), number, size);
    bytes->length += size;
}

/* The little-endian number at `offset`, or 0 if the bytes end before it does. */
static inline uint64_t sc_packet_load(sc_text bytes, size_t offset, size_t size)
{
    sc_reader reader = {.rest = bytes};
    sc_reader_bytes(&reader, offset);
    return sc_reader_fixed(&reader, size);
}

/* Of an error's payload; 0 of an empty one. */
static inline unsigned sc_packet_error_number(sc_text payload)
{
    return (unsigned)sc_packet_load(payload, 1, 2);
}

/* A length-encoded integer. */
static inline uint64_t sc_packet_number(sc_reader *reader)
{
    uint64_t first = sc_reader_fixed(reader, 1);
    if (first < SC_MARK_NULL) {
        return first;
    }
    if (first == SC_MARK_NULL || first == SC_MARK_ERROR) {
        reader->failed = true;
        return 0;
    }
    return sc_reader_fixed(reader, first == 0xfc ? 2 : first == 0xfd ? 3 : 8);
}

/* A length-encoded string. */
static inline sc_text sc_packet_string(sc_reader *reader)
{
    return sc_reader_bytes(reader, sc_packet_number(reader));
}

/* One value of a text row; NULL has NULL data. */
static inline sc_text sc_packet_value(sc_reader *reader)
{
    if (reader->rest.length > 0 && (unsigned char)reader->rest.data[0] == SC_MARK_NULL) {
        sc_reader_bytes(reader, 1);
        return (sc_text){NULL, 0};
    }
    return sc_packet_string(reader);
}

#endif
