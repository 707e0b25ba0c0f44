#include "lib/cache/packing.h"

#include <lz4.h>

#include "lib/base/reader.h"

enum {
    /* Anything shorter fits one packet as it is. */
    SHORTEST_COMPRESSED = 1400,
    /* No LZ4 block grows more than this. */
    GREATEST_RATIO = 255,
};

void sc_pack(sc_text plain, sc_buffer *out)
{
    size_t start = out->length;
    if (plain.length >= SHORTEST_COMPRESSED && plain.length <= LZ4_MAX_INPUT_SIZE) {
        /* LZ4 gives up when it runs out of room, that is when it would save less than an eighth. */
        size_t room = plain.length - plain.length / 8;
        sc_buffer_put_number(out, plain.length);
        int size =
            LZ4_compress_default(plain.data, sc_buffer_reserve(out, room), (int)plain.length, (int)room);
        if (size > 0) {
            out->length += (size_t)size;
            return;
        }
    }
    out->length = start;
    sc_buffer_put_number(out, 0);
    sc_buffer_append_text(out, plain);
}

bool sc_unpack(sc_text packed, size_t limit, sc_buffer *scratch, sc_text *plain)
{
    sc_reader reader = {.rest = packed};
    uint64_t length = sc_reader_number(&reader);
    if (reader.failed || length > limit || length > LZ4_MAX_INPUT_SIZE || reader.rest.length > limit ||
        length / GREATEST_RATIO > reader.rest.length) {
        return false;
    }
    if (length == 0) {
        *plain = reader.rest;
        return true;
    }
    sc_buffer_clear(scratch);
    char *out = sc_buffer_reserve(scratch, length);
    *plain = (sc_text){out, length};
    return LZ4_decompress_safe(reader.rest.data, out, (int)reader.rest.length, (int)length) == (int)length;
}
