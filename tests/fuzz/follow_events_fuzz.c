/* Reads its input as events laid end to end, as in a binlog file after the magic number. */
#include <stdlib.h>

#include "follow/effects.h"
#include "follow/events.h"
#include "follow/notes.h"
#include "follow/rows.h"
#include "lib/notes/overlap.h"

static const sc_record *no_catalog(void *context, sc_text schema)
{
    (void)context, (void)schema;
    return NULL;
}

/* Gives rows a table with the layout of their first. */
static void make_note(const follow_write *write)
{
    static sc_column columns[FOLLOW_MOST_COLUMNS];
    sc_table table = {.columns = columns};
    sc_text rows = sc_buffer_text(&write->details);
    sc_reader row = {.rest = sc_reader_field(&(sc_reader){.rest = rows})};
    for (follow_field field; follow_row_next(&row, &field); table.column_count++) {
        columns[table.column_count] = (sc_column){
            .data_type = field.form == FOLLOW_FORM_INTEGER ? SC_TEXT("bigint") : SC_TEXT("varbinary"),
            .length = 100,
            .is_unsigned = table.column_count % 2 == 0,
            .is_nullable = true};
    }
    sc_buffer note = {0};
    follow_note_of_rows(&table, write->statement.names[0].flags, rows, &note);
    if (note.length > SC_LARGEST_NOTE) {
        abort();
    }
    sc_buffer_free(&note);
    free(follow_changed_columns(&table, rows, &(size_t){0}));
}

static bool settle(void *changes, const follow_write *write)
{
    sc_resolver resolver = {.records = {.find = no_catalog}};
    sc_footprint footprint = {0};
    follow_effects_resolve(write, &resolver, &footprint);
    follow_effects_add(write, &resolver.records, &footprint, changes);
    sc_footprint_free(&footprint);
    if (write->is_rows && !write->lacks_details) {
        make_note(write);
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    follow_events events = {.version = size % 2 == 0 ? SC_TEXT("8.4.2") : SC_TEXT("10.11.6-MariaDB")};
    follow_writes writes = {0};
    for (sc_reader input = {.rest = {(const char *)data, size}}; input.rest.length > 0;) {
        sc_reader header = input;
        sc_reader_bytes(&header, FOLLOW_EVENT_SIZE_OFFSET);
        uint64_t length = sc_reader_fixed(&header, 4);
        bool fits = length > 0 && length <= input.rest.length;
        follow_events_read(&events, sc_reader_bytes(&input, fits ? length : input.rest.length), &writes);
    }
    sc_changes changes = {0};
    follow_writes_settle(&writes, settle, &changes);
    sc_changes_free(&changes);
    follow_writes_clear(&writes);
    follow_events_free(&events);
    return 0;
}
