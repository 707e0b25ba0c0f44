/* An input is a part of the request that a page's code has read. */
#ifndef SC_PAGE_INPUT_H
#define SC_PAGE_INPUT_H

#include "lib/base/buffer.h"

typedef enum {
    SC_INPUT_PARAMETER, /* only a click id, since the others are part of the address */
    SC_INPUT_COOKIE,
    SC_INPUT_SERVER,
    SC_INPUT_DERIVED, /* a global variable that trusted code works out from the request */
    /* These have an empty name. */
    SC_INPUT_ALL_PARAMETERS,
    SC_INPUT_ALL_COOKIES,
    SC_INPUT_ALL_HEADERS,
    /* A page that has one of these is not stored. */
    SC_INPUT_ALL_SERVER, /* which holds the visitor's port, so no other request would agree */
    SC_INPUT_OUTSIDE,    /* a function that reaches another store or program */
    SC_INPUT_KINDS,
} sc_input_kind;

typedef struct {
    sc_input_kind kind;
    sc_text name;
    sc_text place; /* of the code that read it first */
} sc_input;

/* Appends bytes that tell the input's value in the request as it arrived from any other, and from none. */
typedef void sc_input_reader(sc_input input, sc_buffer *value);

/* Appends words such as "$_COOKIE['lang'] at /var/www/index.php:12", and a NUL after them. */
void sc_input_describe(sc_input input, sc_buffer *out);

/* A click id is a parameter that only tells scripts in the browser where the visitor came from. */
bool sc_is_click_id(sc_text name);

/* These append a query string, or a path with its query string, but for the click ids. True if it had any. */
bool sc_append_query(sc_buffer *out, sc_text query);
bool sc_append_target(sc_buffer *out, sc_text target);

#endif
