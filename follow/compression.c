#include "follow/compression.h"

#include <zlib.h>
#include <zstd.h>

#include "follow/events.h"
#include "follow/layout.h"

enum {
    LARGEST_UNPACKED = 64 * 1024 * 1024,
    GREATEST_ZLIB_RATIO = 1032,
    UNPACK_STEP = 64 * 1024,

    FIELD_END = 0,
    FIELD_COMPRESSION = 2,
    COMPRESSION_ZSTD = 0,
};

/* A byte whose low bits count the bytes of a big-endian size, that size, and the zlib stream. */
bool follow_inflate(sc_text packed, sc_buffer *out)
{
    sc_reader reader = {.rest = packed};
    uLongf size = 0;
    for (uint64_t digits = sc_reader_fixed(&reader, 1) & 7; digits > 0; digits--) {
        size = size << 8 | sc_reader_fixed(&reader, 1);
    }
    if (reader.failed || size == 0 || size > LARGEST_UNPACKED || size > packed.length * GREATEST_ZLIB_RATIO ||
        uncompress((Bytef *)sc_buffer_reserve(out, size), &size, (const Bytef *)reader.rest.data,
                   reader.rest.length) != Z_OK) {
        return false;
    }
    out->length += size;
    return true;
}

/* Reads the fields ahead of the data, each a type, a length and a value. */
static bool announces_zstd(sc_reader *body)
{
    bool is_zstd = false;
    for (uint64_t type; (type = follow_read_packed_number(body)) != FIELD_END;) {
        sc_reader value = {.rest = sc_reader_bytes(body, follow_read_packed_number(body))};
        if (type == FIELD_COMPRESSION) {
            is_zstd = follow_read_packed_number(&value) == COMPRESSION_ZSTD;
        }
    }
    return is_zstd && !body->failed;
}

typedef struct {
    ZSTD_DCtx *zstd;
    ZSTD_inBuffer input;
    bool frame_ended;
    sc_buffer event;
} unpacker;

/* False if the data ends, or is damaged, before the event has `size` bytes. */
static bool fill(unpacker *state, size_t size)
{
    while (state->event.length < size) {
        if (state->frame_ended && state->input.pos == state->input.size) {
            return false;
        }
        size_t step = size - state->event.length < UNPACK_STEP ? size - state->event.length : UNPACK_STEP;
        ZSTD_outBuffer output = {sc_buffer_reserve(&state->event, step), step, 0};
        size_t consumed = state->input.pos;
        size_t result = ZSTD_decompressStream(state->zstd, &output, &state->input);
        state->frame_ended = result == 0;
        state->event.length += output.pos;
        if (ZSTD_isError(result) || (output.pos == 0 && state->input.pos == consumed)) {
            return false;
        }
    }
    return true;
}

static bool unpack_event(unpacker *state)
{
    state->event.length = 0;
    if (!fill(state, FOLLOW_EVENT_HEADER_SIZE)) {
        return false;
    }
    sc_reader header = {.rest = sc_buffer_text(&state->event)};
    sc_reader_bytes(&header, FOLLOW_EVENT_SIZE_OFFSET);
    uint64_t size = sc_reader_fixed(&header, 4);
    return size >= FOLLOW_EVENT_HEADER_SIZE && size <= LARGEST_UNPACKED && fill(state, size);
}

bool follow_unpack_transaction(sc_reader *body, void (*visit)(void *context, sc_text event), void *context)
{
    if (!announces_zstd(body)) {
        return false;
    }
    unpacker state = {.zstd = ZSTD_createDCtx(), .input = {body->rest.data, body->rest.length, 0}};
    while (state.zstd != NULL && unpack_event(&state)) {
        visit(context, sc_buffer_text(&state.event));
    }
    bool whole = state.frame_ended && state.input.pos == state.input.size && state.event.length == 0;
    ZSTD_freeDCtx(state.zstd);
    sc_buffer_free(&state.event);
    return whole;
}
