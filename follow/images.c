#include "follow/images.h"

#include <assert.h>

#include "follow/compression.h"
#include "lib/base/memory.h"

enum {
    OPTION_PARTIAL_JSON = 1,
};

/* One of an event's two sides. */
typedef struct {
    sc_text columns; /* a bit for each: whether the images have it */
    size_t count;    /* of those that they have */
    follow_cell *cells;
} image;

static sc_text read_bits(sc_reader *reader, size_t count)
{
    return sc_reader_bytes(reader, (count + 7) / 8);
}

/* Bits past the end are clear. */
static bool bit(sc_text bits, size_t index)
{
    return index / 8 < bits.length && ((unsigned char)bits.data[index / 8] >> index % 8 & 1);
}

static image open_image(const follow_layout *layout, bool exists, sc_reader *body)
{
    image side = {.columns = read_bits(body, exists ? layout->column_count : 0),
                  .cells = sc_allocate(layout->column_count * sizeof(follow_cell))};
    for (size_t i = 0; i < layout->column_count; i++) {
        side.count += bit(side.columns, i);
        side.cells[i] = (follow_cell){FOLLOW_CELL_ABSENT, SC_TEXT("")};
    }
    return side;
}

/* A bit for each JSON column of the table, in the image or not: whether it is logged as a difference. */
static sc_text read_differences(const follow_layout *layout, sc_reader *rows)
{
    uint64_t options = follow_read_packed_number(rows);
    rows->failed |= options > OPTION_PARTIAL_JSON;
    return read_bits(rows, options == OPTION_PARTIAL_JSON ? layout->json_count : 0);
}

/* A bit for each column of the image, which says that it is NULL, and then the values of the others. */
static void read_image(const follow_layout *layout, const image *side, sc_text differences, sc_reader *rows)
{
    sc_text nulls = read_bits(rows, side->count);
    size_t present = 0;
    size_t json = 0;
    for (size_t i = 0; i < layout->column_count && present < side->count; i++) {
        const follow_column *column = &layout->columns[i];
        bool is_difference = column->form == FOLLOW_FORM_JSON && bit(differences, json++);
        if (!bit(side->columns, i)) {
            continue;
        }
        if (bit(nulls, present++)) {
            side->cells[i] = (follow_cell){FOLLOW_CELL_NULL, SC_TEXT("")};
            continue;
        }
        uint64_t size = column->length_size > 0 ? sc_reader_fixed(rows, column->length_size) : column->size;
        /* Beside a JSON column that was edited, MySQL logs the others as a list of no edits. */
        follow_cell_state state = !is_difference ? FOLLOW_CELL_VALUE
                                  : size > 0     ? FOLLOW_CELL_DIFFERENCE
                                                 : FOLLOW_CELL_ABSENT;
        side->cells[i] = (follow_cell){state, sc_reader_bytes(rows, size)};
    }
}

static void pass_header(const follow_layout *layout, unsigned contents, sc_reader *body)
{
    if (contents & FOLLOW_ROWS_EXTRA_HEADER) {
        sc_reader_bytes(body, sc_reader_fixed(body, 2) - 2); /* its length counts itself */
    }
    bool same_columns = follow_read_packed_number(body) == layout->column_count;
    body->failed |= !same_columns;
}

bool follow_images_read(const follow_layout *layout, unsigned contents, sc_reader *body,
                        follow_row_visitor visit, void *context)
{
    assert(contents & (FOLLOW_ROWS_BEFORE | FOLLOW_ROWS_AFTER));
    if (layout->column_count == 0) {
        return false;
    }
    pass_header(layout, contents, body);
    image before = open_image(layout, contents & FOLLOW_ROWS_BEFORE, body);
    image after = open_image(layout, contents & FOLLOW_ROWS_AFTER, body);
    /* Rows without columns take no bytes, so they cannot be counted. */
    sc_reader rows = {body->rest, body->failed || before.count + after.count == 0 || body->rest.length == 0};
    sc_buffer inflated = {0};
    if (!rows.failed && (contents & FOLLOW_ROWS_COMPRESSED)) {
        rows.failed = !follow_inflate(rows.rest, &inflated) || inflated.length == 0;
        rows.rest = sc_buffer_text(&inflated);
    }
    while (!rows.failed && rows.rest.length > 0) {
        read_image(layout, &before, SC_TEXT(""), &rows);
        sc_text differences =
            contents & FOLLOW_ROWS_PARTIAL_JSON ? read_differences(layout, &rows) : SC_TEXT("");
        read_image(layout, &after, differences, &rows);
        if (!rows.failed) {
            visit(context, before.cells, after.cells);
        }
    }
    sc_buffer_free(&inflated);
    free(before.cells);
    free(after.cells);
    return !rows.failed;
}
