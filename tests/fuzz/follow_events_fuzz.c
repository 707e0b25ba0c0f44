/* Reads its input as events laid end to end, as in a binlog file after the magic number. */
#include "follow/events.h"
#include "lib/base/reader.h"

static const sc_record *no_catalog(void *context, sc_text schema)
{
    (void)context, (void)schema;
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    follow_events events = {.version = size % 2 == 0 ? SC_TEXT("8.4.2") : SC_TEXT("10.11.6-MariaDB")};
    follow_changes changes = {0};
    for (sc_reader input = {.rest = {(const char *)data, size}}; input.rest.length > 0;) {
        sc_reader header = input;
        sc_reader_bytes(&header, FOLLOW_EVENT_SIZE_OFFSET);
        uint64_t length = sc_reader_fixed(&header, 4);
        bool fits = length > 0 && length <= input.rest.length;
        follow_events_read(&events, sc_reader_bytes(&input, fits ? length : input.rest.length), &changes);
    }
    sc_footprint footprint = {0};
    follow_changes_resolve(&changes, &(sc_resolver){.records = {no_catalog}}, &footprint);
    sc_footprint_free(&footprint);
    follow_changes_clear(&changes);
    follow_events_free(&events);
    return 0;
}
