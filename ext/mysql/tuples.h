/* Follows a statement's tokens to tell how many columns stand before an IN: two in `(a, b) NOT IN (`. */
#ifndef SC_MYSQL_TUPLES_H
#define SC_MYSQL_TUPLES_H

#include "lib/sql/lexer.h"

/* A zeroed one is ready. */
typedef struct {
    size_t *commas; /* for free(); so far, in each parenthesis that is open */
    size_t depth, capacity;
    size_t closed_commas;
} sc_tuples;

void sc_tuples_pass(sc_tuples *tuples, sc_token previous, sc_token token);

/* For when IN and its parenthesis have just been passed. 1 if there is no tuple, as after f(a, b). */
static inline size_t sc_tuples_width(const sc_tuples *tuples)
{
    return tuples->closed_commas + 1;
}

#endif
