/* A memo's *ingredients* are the reads that it was computed from. Its entry lists them, so that newer entries
 * for the same reads can show that it is still right (revival.h). The list has no SQL and no rows.
 *
 * It is packed, and has for each: the hash (8 bytes), the fingerprint (16), the key (a field), the TTL and
 * the milliseconds by which it outlasts the first to expire (numbers), and clocks, uses and tokens (fields).
 */
#ifndef SC_CACHE_INGREDIENTS_H
#define SC_CACHE_INGREDIENTS_H

#include "lib/cache/entry.h"
#include "lib/cache/seal.h"

enum {
    SC_LARGEST_INGREDIENTS = 512 * 1024, /* bytes before compression: about 4,000 reads */
};

/* Of an entry's identity, rows, metadata and found count. Only who could open the entry can work it out. */
typedef struct {
    char bytes[16];
} sc_ingredient_fingerprint;

typedef struct {
    uint64_t hash; /* of its identity, by which the worker and the host find its entry */
    sc_ingredient_fingerprint fingerprint;
    sc_text key;  /* of its seal; empty if it is not to be looked for on the cache servers */
    uint32_t ttl; /* that its reader allowed */
    sc_moment expires;
    /* Its basis without the clocks that all share. The memo's stamp and source serve for it. */
    sc_basis tables;
} sc_ingredient;

sc_ingredient_fingerprint sc_ingredient_fingerprint_of(const sc_seal *seal, const sc_entry *entry);

/* Gives it the tables of an entry's basis. */
void sc_ingredient_rest_on(sc_ingredient *ingredient, sc_basis basis);

/* A list in the making. A zeroed one is empty. */
typedef struct {
    sc_buffer bytes;
    sc_map listed;
    bool has_expiry;
    sc_moment expires; /* when the first does */
    bool is_partial;   /* some are not known, so there will be no list */
    /* Reads that only a recheck made would pile up, since the next recheck would make them again. So there is
     * no list either while one of them is left. */
    bool is_rechecking;
    sc_map only_rechecked; /* by hash */
} sc_ingredients;

/* The same read with the same rows and TTL is listed once. */
void sc_ingredients_add(sc_ingredients *ingredients, const sc_ingredient *ingredient);

/* Adds those of a memo's entry, whose `ingredients` are `list`. */
void sc_ingredients_add_list(sc_ingredients *ingredients, const sc_entry *memo, sc_text list, bool with_keys);

/* Sets `ingredients` and `margin` of an entry that has its `expires`. The first points into `list`. */
void sc_ingredients_write(const sc_ingredients *ingredients, sc_entry *memo, sc_buffer *list);

void sc_ingredients_free(sc_ingredients *ingredients);

/* A list being read. Its ingredients last until sc_ingredient_reader_close(). */
typedef struct {
    sc_reader rest; /* failed if the list is missing or malformed */
    sc_moment origin;
    sc_buffer unpacked;
} sc_ingredient_reader;

sc_ingredient_reader sc_ingredient_reader_open(const sc_entry *memo, sc_text list);
bool sc_ingredient_reader_next(sc_ingredient_reader *reader, sc_ingredient *ingredient);
void sc_ingredient_reader_close(sc_ingredient_reader *reader);

#endif
