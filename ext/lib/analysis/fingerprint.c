#include "lib/analysis/fingerprint.h"

#include <xxhash.h>

typedef struct {
    uint64_t row, sum;
} hashes;

static bool add_cell(void *context, size_t column, size_t column_count, sc_value value)
{
    hashes *so_far = context;
    uint64_t head[] = {so_far->row, (uint64_t)value.kind << 1 | value.negative, value.magnitude};
    so_far->row =
        XXH3_64bits_withSeed(value.string.data, value.string.length, XXH3_64bits(head, sizeof(head)));
    if (column + 1 == column_count) {
        so_far->sum += so_far->row;
        so_far->row = 0;
    }
    return true;
}

uint64_t sc_fingerprint(const sc_codec *codec, sc_text result)
{
    hashes so_far = {0};
    return codec != NULL && codec->read_result(result, add_cell, &so_far)
               ? so_far.sum
               : XXH3_64bits(result.data, result.length);
}
