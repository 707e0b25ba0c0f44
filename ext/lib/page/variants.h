/* A variant is one stored page of an address, for the requests that agree in the inputs that its code read.
 * The list of an address's variants says which inputs those were. It is only a hint: a page's key is made
 * from the request's own values, so any key that a request makes is safe for it to look up. No I/O. */
#ifndef SC_PAGE_VARIANTS_H
#define SC_PAGE_VARIANTS_H

#include "lib/base/digest.h"
#include "lib/memcached/request.h"
#include "lib/page/input.h"

enum {
    SC_MOST_VARIANTS = 32,
    SC_MOST_INPUTS = 256, /* of all the variants of an address */
};

/* A few bits of the hash of a value, and never 0, which is for an input that was not read. */
typedef uint16_t sc_mark;

typedef struct {
    sc_moment expires;
    sc_mark marks[SC_MOST_INPUTS];
} sc_variant;

/* Its texts belong to the bytes that it was decoded from, and to the inputs that were added. */
typedef struct {
    sc_input_reader *read;
    size_t input_count, count;
    sc_input inputs[SC_MOST_INPUTS];
    sc_mark own[SC_MOST_INPUTS]; /* this request's */
    sc_variant variants[SC_MOST_VARIANTS];
    sc_text refusal; /* while there is no variant: the caller's note of why */
} sc_variants;

/* Bytes that are no list give an empty one. */
void sc_variants_decode(sc_variants *list, sc_text bytes, sc_input_reader *read);
void sc_variants_encode(const sc_variants *list, sc_buffer *out);

/* The variant from which the request differs in the fewest inputs, or NULL. `difference` becomes the first of
 * those, or NULL. */
const sc_variant *sc_variants_nearest(const sc_variants *list, const sc_input **difference);

/* The key of the page that read what `variant` did, and found this request's values. NULL read nothing. */
sc_digest sc_variants_key(const sc_variants *list, const sc_variant *variant, const sc_digest *address);

/* Adds one for this request, in place of those that agree with it or have expired. NULL if there is no room.
 */
const sc_variant *sc_variants_add(sc_variants *list, const sc_input *inputs, size_t count, sc_moment now,
                                  sc_moment expires);

#endif
