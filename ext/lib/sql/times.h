/* A TIME takes today's date wherever a date is wanted: in CAST(at AS DATETIME), in UNIX_TIMESTAMP(at), beside
 * a DATETIME in a comparison or a UNION. Such a read uses the present time, although it calls no NOW().
 *
 * Types are not worked out. It is enough to see that a read has no date at all, or that each of its TIMEs
 * stands where it surely stays one. */
#ifndef SC_SQL_TIMES_H
#define SC_SQL_TIMES_H

#include "lib/sql/dialect.h"

/* A read's findings are those of its own text, and of each view and function that it reads, joined by OR. */
enum {
    SC_TIMES_DATE = 1 << 0, /* a DATE, DATETIME or TIMESTAMP, or something that wants one */
    SC_TIMES_TIME = 1 << 1, /* a TIME that may meet it */
};

typedef struct {
    /* The findings for all the columns of this name in the read's tables; for all their columns if it is
     * empty. */
    unsigned (*of_column)(void *context, sc_text name);
    void *context;
} sc_times_columns;

/* `is_inner`: the text is a view's or other stored code's, whose result goes on into an expression. */
unsigned sc_times_find(const sc_dialect *dialect, sc_text sql, bool is_inner, sc_times_columns columns);

/* The finding for a column's data type, such as "time". */
unsigned sc_times_of_type(sc_text data_type);

static inline bool sc_times_take_today(unsigned findings)
{
    return findings == (SC_TIMES_DATE | SC_TIMES_TIME);
}

#endif
