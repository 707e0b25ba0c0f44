/* Keeps of each changed row what a note can use: which columns changed, and the values that may pin.
 * It needs no catalog, so it can be done as the event arrives. */
#ifndef FOLLOW_ROWS_H
#define FOLLOW_ROWS_H

#include "follow/images.h"
#include "lib/base/buffer.h"

enum {
    FOLLOW_MOST_ROWS = 2000, /* of one table in one statement */
    FOLLOW_LONGEST_VALUE = 255,
};

/* One column of one row. A value that is not kept counts as absent. */
typedef struct {
    follow_form form;
    bool changed;  /* an update gave it another value, or logged a new one without the old */
    bool left_out; /* the image after the change lacks it */
    bool mariadb;
    follow_cell before;
    follow_cell after; /* if it is left out, the same as before */
} follow_field;

/* Appends the rows of an event, each for sc_reader_field(), and adds to `row_count`. False if that passes
 * FOLLOW_MOST_ROWS, and as for follow_images_read(). */
bool follow_rows_keep(const follow_layout *layout, unsigned contents, sc_reader *body, size_t *row_count,
                      sc_buffer *out);

/* Takes the next column off a row. False when none is left. */
bool follow_row_next(sc_reader *row, follow_field *field);

#endif
