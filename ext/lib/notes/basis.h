/* A basis is what something cached rests on: some clocks, what it uses of each one's table, and a stamp,
 * which is where each clock stood on each clock server before it was read. */
#ifndef SC_NOTES_BASIS_H
#define SC_NOTES_BASIS_H

#include "lib/base/reader.h"
#include "lib/memcached/journal.h"
#include "lib/sql/tables.h"

/* A table's clock has the table's name. These two hold no dot, so they cannot be a table's. Every result
 * depends on both, and the catalog's records on the second alone. */
#define SC_CLOCK_EVERYTHING SC_TEXT("everything")
#define SC_CLOCK_CATALOG SC_TEXT("catalog")

/* A result that reads a table such as a MyISAM one depends on this too. It stands for all that an unknown
 * write can change before its transaction commits. */
#define SC_CLOCK_NONTRANSACTIONAL SC_TEXT("nontransactional")

enum {
    SC_CLOCK_SERVERS = 2,
};

/* One clock's stamp. A server without journals gives a hash of the clock's value, and one that did not answer
 * gives zeros. */
typedef struct {
    sc_position on[SC_CLOCK_SERVERS];
} sc_stamp;

typedef struct {
    sc_text clocks; /* an sc_tables */
    sc_text uses;   /* a field for each clock; see overlap.h */
    sc_text stamps; /* an sc_stamp for each clock */
} sc_basis;

typedef struct {
    sc_text clock;
    sc_text uses;
    const sc_stamp *stamp; /* NULL if the basis lacks it */
} sc_dependency;

/* Takes the next one off `rest`. Where the uses run out, they are of whole tables. */
static inline bool sc_basis_next(sc_basis *rest, sc_dependency *dependency)
{
    if (!sc_tables_next(&rest->clocks, &dependency->clock)) {
        return false;
    }
    sc_reader uses = {.rest = rest->uses};
    sc_reader stamps = {.rest = rest->stamps};
    dependency->uses = sc_reader_field(&uses);
    sc_text stamp = sc_reader_bytes(&stamps, sizeof(sc_stamp));
    dependency->stamp = stamps.failed ? NULL : (const sc_stamp *)stamp.data;
    rest->uses = uses.failed ? SC_TEXT("") : uses.rest;
    rest->stamps = stamps.rest;
    return true;
}

/* A basis that owns its bytes. A zeroed one is empty. */
typedef struct {
    sc_tables clocks;
    sc_buffer uses, stamps;
} sc_owned_basis;

static inline sc_basis sc_basis_of(const sc_owned_basis *owned)
{
    return (sc_basis){sc_buffer_text(&owned->clocks), sc_buffer_text(&owned->uses),
                      sc_buffer_text(&owned->stamps)};
}

static inline void sc_basis_free(sc_owned_basis *owned)
{
    sc_buffer_free(&owned->clocks);
    sc_buffer_free(&owned->uses);
    sc_buffer_free(&owned->stamps);
}

/* The set of clocks that holds just the catalog's. */
#define SC_CLOCKS_CATALOG SC_TEXT("catalog\0")

/* The set whose tick outdates every entry. */
#define SC_CLOCKS_ALL SC_TEXT("catalog\0everything\0")

#endif
