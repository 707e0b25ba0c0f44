/* Any bytes are either refused, or read within bounds as rows that can be written and read again unchanged.
 */
#include <assert.h>

#include "mysql/rows.c"

static bool rewrite(sc_text bytes, sc_buffer *out)
{
    sc_rows rows;
    if (!sc_rows_open(&rows, bytes)) {
        return false;
    }
    uint64_t cell_count = (uint64_t)rows.row_count * rows.column_count;
    assert(cell_count <= bytes.length && rows.row_count <= bytes.length);
    sc_rows_begin(out, rows.column_count);
    for (uint32_t i = 0; i < rows.column_count; i++) {
        sc_buffer_put_field(out, sc_reader_field(&rows.names));
    }
    assert(!rows.names.failed);
    for (uint64_t i = 0; i < cell_count; i++) {
        sc_rows_put(out, sc_rows_next(&rows));
    }
    sc_rows_finish(out, rows.row_count);
    return sc_rows_ended_well(&rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sc_buffer once = {0};
    sc_buffer twice = {0};
    if (rewrite((sc_text){(const char *)data, size}, &once)) {
        bool readable = rewrite(sc_buffer_text(&once), &twice);
        assert(readable && sc_text_equal(sc_buffer_text(&once), sc_buffer_text(&twice)));
    }
    sc_buffer_free(&once);
    sc_buffer_free(&twice);
    return 0;
}
