/* The entry decoder, on what whoever knows a login could seal. */
#include <stdlib.h>

#include "lib/cache/entry.h"
#include "lib/cache/packing.h"

static void check_round_trip(const sc_entry *entry, sc_moment now)
{
    sc_buffer bytes = {0};
    sc_buffer scratch = {0};
    sc_entry again;
    sc_entry_encode(entry, &bytes);
    if (!sc_entry_decode(sc_buffer_text(&bytes), 1, now, &again) ||
        !sc_unpack(again.result, SC_LARGEST_RESULT, &scratch, &again.result) ||
        !sc_text_equal(again.result, entry->result)) {
        abort();
    }
    sc_buffer_free(&bytes);
    sc_buffer_free(&scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int64_t lives[] = {-1, 0, 300, INT64_MAX};
    sc_buffer scratch = {0};
    sc_entry entry;
    if (sc_entry_decode((sc_text){(const char *)data, size}, lives[size % 4], SC_SECOND, &entry) &&
        sc_unpack(entry.result, SC_LARGEST_RESULT, &scratch, &entry.result)) {
        check_round_trip(&entry, SC_SECOND);
    }
    sc_buffer_free(&scratch);
    return 0;
}
