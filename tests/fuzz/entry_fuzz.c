/* The entry decoder. The input gets a right checksum, since a hostile server could compute one too. */
#include <stdlib.h>
#include <xxhash.h>

#include "lib/store/entry.h"
#include "lib/store/packing.h"

static void check_round_trip(const sc_entry *entry, sc_moment now)
{
    sc_buffer bytes = {0};
    sc_buffer scratch = {0};
    sc_entry again;
    sc_entry_encode(entry, &bytes);
    if (!sc_entry_decode(sc_buffer_text(&bytes), 1, now, &again) ||
        !sc_unpack(again.result, SC_LARGEST_RESULT, &scratch, &again.result) ||
        !sc_text_equal(again.result, entry->result) || !sc_text_equal(again.identity, entry->identity)) {
        abort();
    }
    sc_buffer_free(&bytes);
    sc_buffer_free(&scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(data, size));
    sc_buffer bytes = {0};
    sc_buffer_append(&bytes, &checksum, sizeof(checksum));
    sc_buffer_append(&bytes, data, size);

    const int64_t lives[] = {-1, 0, 300, INT64_MAX};
    sc_buffer scratch = {0};
    sc_entry entry;
    if (sc_entry_decode(sc_buffer_text(&bytes), lives[size % 4], SC_SECOND, &entry) &&
        sc_unpack(entry.result, SC_LARGEST_RESULT, &scratch, &entry.result)) {
        check_round_trip(&entry, SC_SECOND);
    }
    sc_buffer_free(&bytes);
    sc_buffer_free(&scratch);
    return 0;
}
