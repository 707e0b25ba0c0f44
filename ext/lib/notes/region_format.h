/* The bytes of a note, and of uses:
 *
 *     version (1 byte), layout (4), then each region as a field
 *     region: traits, columns, deciding (numbers), then its pins in the order of their columns
 *     pin:  column * 4 + sides (a number), then a field of hashes (4 bytes each, little-endian, ascending)
 *
 * The readers are inline because a hit spends its time in them. */
#ifndef SC_NOTES_REGION_FORMAT_H
#define SC_NOTES_REGION_FORMAT_H

#include "lib/base/reader.h"

enum {
    SC_REGIONS_VERSION = 1,
    SC_REGIONS_HEAD = 5,
    SC_PIN_HASH_SIZE = 4,
};

typedef struct {
    uint64_t traits;
    uint64_t columns;
    uint64_t deciding;
    sc_reader pins; /* failed if the region is malformed */
} sc_stored_region;

typedef struct {
    uint64_t column;
    unsigned sides;
    sc_text hashes;
} sc_stored_pin;

/* Whether both are of this version, and about the same columns. */
static inline bool sc_regions_comparable(sc_text left, sc_text right)
{
    return left.length >= SC_REGIONS_HEAD && right.length >= SC_REGIONS_HEAD &&
           left.data[0] == SC_REGIONS_VERSION && memcmp(left.data, right.data, SC_REGIONS_HEAD) == 0;
}

static inline sc_reader sc_regions_open(sc_text bytes)
{
    sc_reader regions = {bytes, false};
    sc_reader_bytes(&regions, SC_REGIONS_HEAD);
    return regions;
}

static inline bool sc_regions_remain(const sc_reader *reader)
{
    return reader->rest.length > 0 && !reader->failed;
}

static inline sc_stored_region sc_regions_next(sc_reader *regions)
{
    sc_stored_region region = {.pins = {sc_reader_field(regions), false}};
    region.traits = sc_reader_number(&region.pins);
    region.columns = sc_reader_number(&region.pins);
    region.deciding = sc_reader_number(&region.pins);
    return region;
}

/* False at the end, and at a malformed pin, which fails the reader. */
static inline bool sc_pins_next(sc_reader *pins, sc_stored_pin *pin)
{
    if (!sc_regions_remain(pins)) {
        return false;
    }
    uint64_t head = sc_reader_number(pins);
    *pin = (sc_stored_pin){head >> 2, head & 3, sc_reader_field(pins)};
    pins->failed |=
        pin->column > UINT16_MAX || pin->hashes.length == 0 || pin->hashes.length % SC_PIN_HASH_SIZE != 0;
    return !pins->failed;
}

static inline uint32_t sc_pin_hash_at(sc_text hashes, size_t index)
{
    const unsigned char *at = (const unsigned char *)hashes.data + index * SC_PIN_HASH_SIZE;
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

#endif
