/* A field is a number that holds its form and flags, and two cells. A cell is its state and any bytes. */
#include "follow/rows.h"

#include <assert.h>

enum {
    FORM_MASK = 7,
    CHANGED = 1 << 3,
    LEFT_OUT = 1 << 4,
    MARIADB = 1 << 5,
};

typedef struct {
    const follow_layout *layout;
    size_t row_count;
    sc_buffer row;
    sc_buffer *out;
} keeper;

static void put_cell(sc_buffer *row, follow_form form, const follow_cell *cell)
{
    bool is_kept = cell->state == FOLLOW_CELL_VALUE && cell->bytes.length <= FOLLOW_LONGEST_VALUE &&
                   form != FOLLOW_FORM_OTHER && form != FOLLOW_FORM_JSON;
    sc_buffer_put_number(row, is_kept || cell->state == FOLLOW_CELL_NULL ? cell->state : FOLLOW_CELL_ABSENT);
    if (is_kept) {
        sc_buffer_put_field(row, cell->bytes);
    }
}

static follow_cell read_cell(sc_reader *row)
{
    follow_cell_state state = (follow_cell_state)sc_reader_number(row);
    return (follow_cell){state, state == FOLLOW_CELL_VALUE ? sc_reader_field(row) : SC_TEXT("")};
}

static void keep_row(void *context, const follow_cell *before, const follow_cell *after)
{
    keeper *rows = context;
    if (++rows->row_count > FOLLOW_MOST_ROWS) {
        return;
    }
    rows->row.length = 0;
    for (size_t i = 0; i < rows->layout->column_count; i++) {
        follow_form form = rows->layout->columns[i].form;
        bool left_out = after[i].state == FOLLOW_CELL_ABSENT;
        bool changed = !left_out &&
                       (before[i].state != after[i].state || !sc_text_equal(before[i].bytes, after[i].bytes));
        sc_buffer_put_number(&rows->row, form | (changed ? CHANGED : 0) | (left_out ? LEFT_OUT : 0) |
                                             (rows->layout->mariadb ? MARIADB : 0));
        put_cell(&rows->row, form, &before[i]);
        if (changed) {
            put_cell(&rows->row, form, &after[i]);
        }
    }
    sc_buffer_put_field(rows->out, sc_buffer_text(&rows->row));
}

bool follow_rows_keep(const follow_layout *layout, unsigned contents, sc_reader *body, size_t *row_count,
                      sc_buffer *out)
{
    keeper rows = {.layout = layout, .row_count = *row_count, .out = out};
    bool understood =
        rows.row_count <= FOLLOW_MOST_ROWS && follow_images_read(layout, contents, body, keep_row, &rows);
    *row_count = rows.row_count;
    sc_buffer_free(&rows.row);
    return understood && rows.row_count <= FOLLOW_MOST_ROWS;
}

bool follow_row_next(sc_reader *row, follow_field *field)
{
    if (row->rest.length == 0) {
        return false;
    }
    uint64_t head = sc_reader_number(row);
    field->form = (follow_form)(head & FORM_MASK);
    field->changed = head & CHANGED;
    field->left_out = head & LEFT_OUT;
    field->mariadb = head & MARIADB;
    field->before = read_cell(row);
    field->after = field->changed ? read_cell(row) : field->before;
    assert(!row->failed);
    return true;
}
