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
    const unsigned char *bytes = (const unsigned char *)reader->rest.data;
    size_t available = reader->failed ? 0 : reader->rest.length;
    if (available > 0 && bytes[0] < 0x80) { /* the usual case, kept out of the loop for speed */
        sc_reader_bytes(reader, 1);
        return bytes[0];
    }
    uint64_t number = 0;
    for (size_t i = 0; i < available && 7 * i < 64; i++) {
        number |= (uint64_t)(bytes[i] & 0x7f) << (7 * i);
        if (bytes[i] < 0x80) {
            sc_reader_bytes(reader, i + 1);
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
