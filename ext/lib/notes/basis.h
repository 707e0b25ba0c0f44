/* A basis is what something cached rests on: some clocks, what it uses of each one's table, and a stamp,
 * which is where each clock server stood before it was read. */
#ifndef SC_NOTES_BASIS_H
#define SC_NOTES_BASIS_H

#include "lib/base/map.h"
#include "lib/base/reader.h"
#include "lib/notes/source.h"
#include "lib/sql/tables.h"

/* A table's clock has the table's name. These two hold no dot, so they cannot be a table's. Every result
 * depends on both, and the catalog's records on the second alone. */
#define SC_CLOCK_EVERYTHING SC_TEXT("everything")
#define SC_CLOCK_CATALOG SC_TEXT("catalog")

/* A result that reads a table such as a MyISAM one depends on this too. It stands for all that an unknown
 * write can change before its transaction commits. */
#define SC_CLOCK_NONTRANSACTIONAL SC_TEXT("nontransactional")

/* A memo depends on this too, since the same rows do not make up for a call of invalidate(). Its notes and
 * uses name tables. */
#define SC_CLOCK_INVALIDATED SC_TEXT("invalidated")

static inline bool sc_clock_has_sources(sc_text clock)
{
    return !sc_text_equal(clock, SC_CLOCK_CATALOG) && !sc_text_equal(clock, SC_CLOCK_EVERYTHING) &&
           !sc_text_equal(clock, SC_CLOCK_INVALIDATED);
}

enum {
    SC_CLOCK_SERVERS = 2,
    SC_COMMON_CLOCKS = 2, /* the catalog's and everything's, which come first in the basis of any result */
};

/* A place in a log. Places of different epochs have no order, and an epoch of 0 is no place. For a server
 * that works by tokens, the epoch is the catalog's token. */
typedef struct {
    uint64_t epoch, sequence;
} sc_position;

typedef struct {
    sc_position on[SC_CLOCK_SERVERS];
} sc_stamp;

/* A hash of one clock's value on each server that works by tokens, and otherwise 0. */
typedef struct {
    uint64_t on[SC_CLOCK_SERVERS];
} sc_tokens;

typedef struct {
    sc_text clocks; /* an sc_tables */
    sc_text uses;   /* a field for each clock; see overlap.h */
    sc_stamp stamp;
    sc_text tokens; /* an sc_tokens for each clock, or nothing */
    sc_source source;
} sc_basis;

typedef struct {
    sc_text clock;
    sc_text uses;
    sc_tokens tokens;
} sc_dependency;

/* Takes the next one off `rest`. Where the uses run out, they are of whole tables. */
static inline bool sc_basis_next(sc_basis *rest, sc_dependency *dependency)
{
    if (!sc_tables_next(&rest->clocks, &dependency->clock)) {
        return false;
    }
    sc_reader uses = {.rest = rest->uses};
    dependency->uses = sc_reader_field(&uses);
    rest->uses = uses.failed ? SC_TEXT("") : uses.rest;
    dependency->tokens = (sc_tokens){0};
    if (rest->tokens.length >= sizeof(sc_tokens)) {
        memcpy(&dependency->tokens, rest->tokens.data, sizeof(sc_tokens));
        rest->tokens =
            (sc_text){rest->tokens.data + sizeof(sc_tokens), rest->tokens.length - sizeof(sc_tokens)};
    }
    return true;
}

/* Takes so many off `rest`, and gives a basis of those alone. */
sc_basis sc_basis_take(sc_basis *rest, size_t count);

/* The stamp and the tokens, as they are kept on a cache server. The first appends them to `out`. */
void sc_basis_write_stamp(const sc_basis *basis, sc_buffer *out);
void sc_basis_read_stamp(sc_basis *basis, sc_reader *reader);

/* A basis that owns its bytes. A zeroed one is empty. */
typedef struct {
    sc_tables clocks;
    sc_buffer uses;
    sc_stamp stamp;
    sc_buffer tokens;
    sc_source source;
} sc_owned_basis;

static inline sc_basis sc_basis_of(const sc_owned_basis *owned)
{
    return (sc_basis){sc_buffer_text(&owned->clocks), sc_buffer_text(&owned->uses), owned->stamp,
                      sc_buffer_text(&owned->tokens), owned->source};
}

void sc_basis_assign(sc_owned_basis *owned, sc_basis basis);
void sc_basis_free(sc_owned_basis *owned);

/* Replaces the clocks and uses with the two that every result has: the catalog's, for a DDL that touches one
 * of `subjects`, and the one for a write that may have changed anything. */
void sc_basis_begin(sc_owned_basis *basis, sc_text subjects);

/* The same for a memo, whose third clock is for an invalidate() of one of `tables`. */
void sc_basis_begin_memo(sc_owned_basis *basis, sc_text tables);

/* Joins the bases of several reads into one that holds only while all of them do. A zeroed one is empty. */
typedef struct {
    sc_tables clocks;
    sc_stamp stamp;
    sc_source source;
    bool has_tokens, has_tables;
    sc_map by_clock;
} sc_basis_union;

void sc_basis_union_add(sc_basis_union *all, sc_basis basis);

/* Replaces the contents of `basis`, and leaves the union empty. */
void sc_basis_union_finish(sc_basis_union *all, sc_owned_basis *basis);

/* The set of clocks that holds just the catalog's. */
#define SC_CLOCKS_CATALOG SC_TEXT("catalog\0")

/* The set whose tick outdates every entry. */
#define SC_CLOCKS_ALL SC_TEXT("catalog\0everything\0")

#endif
