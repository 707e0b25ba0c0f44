/* A worker's counts by shape, and the lines of a summary that carry them (statistics.h). */
#ifndef SC_OBSERVE_TALLIES_H
#define SC_OBSERVE_TALLIES_H

#include "lib/memcached/transport.h"
#include "lib/observe/counts.h"
#include "lib/observe/reason.h"
#include "lib/sql/dialect.h"

enum {
    SC_TALLY_PLACES = 1024,
    SC_MOST_TALLIES = SC_TALLY_PLACES / 2, /* any more shapes are only counted in the totals */
};

typedef struct {
    uint64_t shape;
    uint64_t counts[SC_SHAPE_COUNTS];
    bool is_counted;
    unsigned votes; /* for the reason */
    sc_reason reason;
    char explanation[208]; /* enough for the longest name of a table, and what happened to it */
    sc_text text;
    sc_text whole; /* empty if `text` leaves nothing out */
    sc_moment whole_sent_at;
    char bytes[];
} sc_tally;

/* A zeroed one is empty. */
typedef struct {
    sc_tally *places[SC_TALLY_PLACES];
    size_t count;
} sc_tallies;

/* Where the shape's tally is, or would be. */
static inline sc_tally **sc_tallies_place(sc_tallies *tallies, uint64_t shape)
{
    size_t place = shape % SC_TALLY_PLACES;
    while (tallies->places[place] != NULL && tallies->places[place]->shape != shape) {
        place = (place + 1) % SC_TALLY_PLACES;
    }
    return &tallies->places[place];
}

/* For a shape that has none, while there is room. */
void sc_tallies_add(sc_tallies *tallies, uint64_t shape, const sc_dialect *dialect, sc_text sql);

/* A majority vote, in which each other reason cancels one for the reason that stands. */
void sc_tally_vote(sc_tally *tally, sc_reason reason, const char *explanation);

/* Writes the weightiest that fit, and zeroes their counts. The others gain weight for a later summary. */
void sc_tallies_put(sc_tallies *tallies, sc_buffer *summary, sc_moment now);

void sc_tallies_free(sc_tallies *tallies);

#endif
