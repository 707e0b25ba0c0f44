/* How a table's values lie in row events, as its TABLE_MAP event says. It has types, but no names. */
#ifndef FOLLOW_LAYOUT_H
#define FOLLOW_LAYOUT_H

#include "lib/base/reader.h"

enum {
    FOLLOW_MOST_COLUMNS = 4096, /* the servers' own limit */
};

typedef enum {
    FOLLOW_FORM_OTHER,   /* it is only compared */
    FOLLOW_FORM_INTEGER, /* little-endian; the event does not say whether it is signed */
    FOLLOW_FORM_STRING,  /* the bytes as stored, in the column's character set */
    FOLLOW_FORM_ENUM,    /* the member's number, little-endian */
    FOLLOW_FORM_DATE,    /* little-endian: five bits of the day, four of the month, and the year */
    FOLLOW_FORM_JSON,    /* MySQL's, which an update may log as a difference */
} follow_form;

typedef struct {
    follow_form form;
    uint8_t length_size; /* how many bytes ahead of each value give its length; 0 if that is fixed */
    uint16_t size;       /* the fixed length */
} follow_column;

/* A zeroed one is not understood. */
typedef struct {
    follow_column *columns;
    size_t column_count;
    size_t json_count;
    bool mariadb;
} follow_layout;

/* Reads what follows the table's name. The layout is left zeroed if that is malformed or has an unknown type.
 */
void follow_layout_read(follow_layout *layout, sc_reader *body, bool mariadb);
void follow_layout_free(follow_layout *layout);

/* The protocol's length-encoded integer. */
uint64_t follow_read_packed_number(sc_reader *reader);

#endif
