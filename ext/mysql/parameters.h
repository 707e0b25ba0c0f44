/* Puts a statement's parameters into its text, so that it takes one round trip.
 *
 * Parameters arrive as a run of items, which is also what tells one cache entry from another. An item is its
 * kind (1 byte), a size (4, little-endian) and, but for a list, that many bytes. A parameter is a name, if
 * all have one, and then a literal, a string, or a list followed by as many elements as its size says. Those
 * are literals and strings, or they are rows: lists of literals and strings, all of one size above zero. */
#ifndef SC_MYSQL_PARAMETERS_H
#define SC_MYSQL_PARAMETERS_H

#include "lib/base/error.h"
#include "lib/sql/dialect.h"

typedef enum {
    SC_ITEM_NAME = 'n',    /* without its colon */
    SC_ITEM_LITERAL = 'l', /* a number or NULL, as SQL */
    SC_ITEM_STRING = 's',
    SC_ITEM_LIST = 'a',
} sc_item_kind;

enum {
    SC_ITEM_HEAD = 5,
    SC_LARGEST_ITEM = 1 << 30, /* MySQL takes no longer statement */
};

static inline void sc_item_write_head(char *head, sc_item_kind kind, uint32_t size)
{
    head[0] = (char)kind;
    for (int i = 1; i < SC_ITEM_HEAD; i++, size >>= 8) {
        head[i] = (char)size;
    }
}

typedef enum {
    SC_RENDER_DONE,
    SC_RENDER_REFUSED,       /* the placeholders and the parameters do not fit */
    SC_RENDER_NEEDS_DIALECT, /* call again with one */
} sc_render_status;

/* Replaces the contents of `out`. Each value becomes one literal, whatever it holds and whatever stands next
 * to its placeholder. `dialect` may be NULL: most statements read the same in all. */
sc_render_status sc_parameters_render(const sc_dialect *dialect, sc_text sql, sc_text parameters,
                                      sc_buffer *out, sc_error *error);

#endif
