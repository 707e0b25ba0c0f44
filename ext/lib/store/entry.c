#include "lib/store/entry.h"

#include <xxhash.h>

#include "lib/base/reader.h"
#include "lib/store/packing.h"

#define MICROSECOND (SC_MILLISECOND / 1000)

static XXH64_canonical_t checksum_of(sc_text bytes)
{
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(bytes.data, bytes.length));
    return checksum;
}

void sc_entry_encode(const sc_entry *entry, sc_buffer *out)
{
    XXH64_canonical_t checksum = {{0}};
    sc_buffer_clear(out);
    sc_buffer_append(out, &checksum, sizeof(checksum));
    sc_buffer_put_field(out, entry->identity);
    sc_buffer_put_field(out, entry->basis.clocks);
    sc_buffer_put_field(out, entry->basis.uses);
    sc_buffer_put_field(out, entry->basis.stamps);
    sc_buffer_put_number(out, entry->found_rows);
    sc_buffer_put_number(out, entry->ttl);
    sc_buffer_put_number(out, (uint64_t)(entry->query_time / MICROSECOND));
    sc_pack(entry->result, out);
    checksum = checksum_of((sc_text){out->data + sizeof(checksum), out->length - sizeof(checksum)});
    memcpy(out->data, &checksum, sizeof(checksum));
}

bool sc_entry_decode(sc_text bytes, int64_t ttl_left, sc_moment now, sc_entry *entry)
{
    sc_reader reader = {.rest = bytes};
    sc_text stored = sc_reader_bytes(&reader, sizeof(XXH64_canonical_t));
    XXH64_canonical_t checksum = checksum_of(reader.rest);
    if (reader.failed || memcmp(stored.data, &checksum, sizeof(checksum)) != 0) {
        return false;
    }
    entry->identity = sc_reader_field(&reader);
    entry->basis.clocks = sc_reader_field(&reader);
    entry->basis.uses = sc_reader_field(&reader);
    entry->basis.stamps = sc_reader_field(&reader);
    entry->found_rows = sc_reader_number(&reader);
    uint64_t ttl = sc_reader_number(&reader);
    uint64_t microseconds = sc_reader_number(&reader);
    entry->result = reader.rest;
    if (reader.failed || ttl > SC_LONGEST_TTL || microseconds / 1000000 > SC_LONGEST_TTL || ttl_left < 0) {
        return false;
    }
    /* Servers count whole seconds, so both ends are moved a second to the safe side. */
    int64_t left = ttl_left < (int64_t)ttl ? ttl_left : (int64_t)ttl;
    entry->ttl = (uint32_t)ttl;
    entry->query_time = (sc_moment)microseconds * MICROSECOND;
    entry->born = now - ((int64_t)ttl - left + 1) * SC_SECOND - entry->query_time;
    entry->expires = now + (left - 1) * SC_SECOND;
    return true;
}

bool sc_entry_is_within(const sc_entry *entry, uint32_t ttl, sc_moment now)
{
    return entry->ttl <= ttl || now - entry->born < ttl * SC_SECOND;
}
