/* Reads untrusted bytes. A read past the end gives zeros and empty texts and sets `failed`,
 * so a decoder checks once, at its end (and in the condition of any loop that a read count drives). */
#ifndef SC_BASE_READER_H
#define SC_BASE_READER_H

#include "lib/base/text.h"

typedef struct {
    sc_text rest;
    bool failed;
} sc_reader;

static inline sc_text sc_reader_bytes(sc_reader *reader, uint64_t size)
{
    if (reader->failed || size > reader->rest.length) {
        reader->failed = true;
        return SC_TEXT("");
    }
    sc_text bytes = {reader->rest.data, size};
    reader->rest.data += size;
    reader->rest.length -= size;
    return bytes;
}

/* A little-endian integer of up to eight bytes. */
static inline uint64_t sc_reader_fixed(sc_reader *reader, size_t size)
{
    sc_text bytes = sc_reader_bytes(reader, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        number |= (uint64_t)(unsigned char)bytes.data[i] << (8 * i);
    }
    return number;
}

/* What sc_buffer_put_number() wrote. */
static inline uint64_t sc_reader_number(sc_reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = sc_reader_fixed(reader, 1);
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    reader->failed = true;
    return 0;
}

/* What sc_buffer_put_field() wrote. */
static inline sc_text sc_reader_field(sc_reader *reader)
{
    return sc_reader_bytes(reader, sc_reader_number(reader));
}

#endif
