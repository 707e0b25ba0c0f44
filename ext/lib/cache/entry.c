#include "lib/cache/entry.h"

#include "lib/base/reader.h"
#include "lib/cache/packing.h"

#define MICROSECOND (SC_MILLISECOND / 1000)

void sc_entry_encode(const sc_entry *entry, sc_buffer *out)
{
    sc_buffer_clear(out);
    sc_buffer_put_field(out, entry->basis.clocks);
    sc_buffer_put_field(out, entry->basis.uses);
    sc_basis_write_stamp(&entry->basis, out);
    sc_buffer_put_number(out, entry->basis.source);
    sc_buffer_put_number(out, entry->found_rows);
    sc_buffer_put_number(out, entry->traits);
    sc_buffer_put_number(out, entry->ttl);
    sc_buffer_put_number(out, (uint64_t)(entry->query_time / MICROSECOND));
    sc_buffer_put_number(out, (uint64_t)(entry->saving.time / MICROSECOND));
    sc_buffer_put_number(out, (uint64_t)(entry->saving.unsure / MICROSECOND));
    sc_buffer_put_number(out, (uint64_t)((entry->margin + MICROSECOND - 1) / MICROSECOND));
    sc_buffer_put_field(out, entry->ingredients);
    sc_pack(entry->result, out);
}

bool sc_entry_decode(sc_text bytes, int64_t ttl_left, sc_moment now, sc_entry *entry)
{
    sc_reader reader = {.rest = bytes};
    entry->basis.clocks = sc_reader_field(&reader);
    entry->basis.uses = sc_reader_field(&reader);
    sc_basis_read_stamp(&entry->basis, &reader);
    entry->basis.source = sc_reader_number(&reader);
    entry->found_rows = sc_reader_number(&reader);
    entry->traits = (unsigned)sc_reader_number(&reader);
    uint64_t ttl = sc_reader_number(&reader);
    uint64_t microseconds = sc_reader_number(&reader);
    entry->saving.time = (sc_moment)(sc_reader_number(&reader) & UINT32_MAX) * MICROSECOND;
    entry->saving.unsure = (sc_moment)(sc_reader_number(&reader) & UINT32_MAX) * MICROSECOND;
    uint64_t margin = sc_reader_number(&reader);
    entry->ingredients = sc_reader_field(&reader);
    entry->result = reader.rest;
    if (reader.failed || ttl > SC_LONGEST_TTL || microseconds / 1000000 > SC_LONGEST_TTL ||
        margin / 1000000 > 2 * (uint64_t)SC_LONGEST_TTL || ttl_left < 0) {
        return false;
    }
    /* Servers count whole seconds, so both ends are moved a second to the safe side. */
    int64_t left = ttl_left < (int64_t)ttl ? ttl_left : (int64_t)ttl;
    entry->ttl = (uint32_t)ttl;
    entry->query_time = (sc_moment)microseconds * MICROSECOND;
    entry->margin = (sc_moment)margin * MICROSECOND;
    entry->born = now - ((int64_t)ttl - left + 1) * SC_SECOND - entry->query_time;
    entry->expires = now + (left - 1) * SC_SECOND;
    return true;
}

bool sc_entry_is_within(const sc_entry *entry, uint32_t ttl, sc_moment now)
{
    return (entry->ttl <= ttl || now - entry->born < ttl * SC_SECOND) &&
           (entry->margin == 0 || now < entry->expires - entry->margin);
}

sc_moment sc_entry_expiry(const sc_entry *entry, uint32_t ttl)
{
    sc_moment too_old = entry->born + ttl * SC_SECOND;
    return ttl < entry->ttl && too_old < entry->expires ? too_old : entry->expires;
}
