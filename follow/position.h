/* Places in the binlog. */
#ifndef FOLLOW_POSITION_H
#define FOLLOW_POSITION_H

#include "lib/base/text.h"

typedef struct {
    uint64_t file; /* the number that ends the file's name */
    uint64_t offset;
} follow_position;

/* A place inside one transaction, by which the database can be asked whether that one is visible. */
typedef struct {
    follow_position position;
    char gtid[64]; /* MySQL's; empty if the transaction has none that we can read */
} follow_mark;

static inline bool follow_position_is_before(follow_position left, follow_position right)
{
    return left.file != right.file ? left.file < right.file : left.offset < right.offset;
}

static inline bool follow_file_number(sc_text name, uint64_t *number)
{
    const char *dot = memrchr(name.data, '.', name.length);
    return dot != NULL &&
           sc_text_to_number((sc_text){dot + 1, name.length - (size_t)(dot + 1 - name.data)}, number);
}

#endif
