/* Splits a row event into its rows. Each has an image of the row before the change, after it, or both. With
 * binlog_row_image = MINIMAL or NOBLOB, an image leaves columns out. */
#ifndef FOLLOW_IMAGES_H
#define FOLLOW_IMAGES_H

#include "follow/layout.h"

/* What the event's type says of its contents. */
enum {
    FOLLOW_ROWS_BEFORE = 1 << 0,
    FOLLOW_ROWS_AFTER = 1 << 1,
    FOLLOW_ROWS_EXTRA_HEADER = 1 << 2,
    FOLLOW_ROWS_COMPRESSED = 1 << 3,
    FOLLOW_ROWS_PARTIAL_JSON = 1 << 4,
};

typedef enum {
    FOLLOW_CELL_ABSENT,
    FOLLOW_CELL_NULL,
    FOLLOW_CELL_VALUE,
    FOLLOW_CELL_DIFFERENCE, /* edits to a JSON value */
} follow_cell_state;

typedef struct {
    follow_cell_state state;
    sc_text bytes; /* without their length; empty if it is absent or NULL */
} follow_cell;

/* Each image has a cell for every column, and lasts for the call. Those of an image that the event lacks are
 * all absent. */
typedef void (*follow_row_visitor)(void *context, const follow_cell *before, const follow_cell *after);

/* `body` is what follows the event's flags. False, perhaps after some rows, unless it is understood to its
 * last byte and has a row. */
bool follow_images_read(const follow_layout *layout, unsigned contents, sc_reader *body,
                        follow_row_visitor visit, void *context);

#endif
