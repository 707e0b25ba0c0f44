/* Which servers have stopped answering, shared by the workers of a host so that each need not spend a timeout
 * on finding out. Every field is one atomic word and any mix of values is valid, so there is no lock, and a
 * worker may die at any point.
 *
 * A timeout starts a silence of one second, in which no worker waits for that server. When it has run out,
 * one worker gives the server a trial. An answer ends the silence, and another timeout doubles it. */
#ifndef SC_MEMCACHED_SILENCE_H
#define SC_MEMCACHED_SILENCE_H

#include "lib/base/moment.h"
#include "lib/base/text.h"

enum {
    SC_MOST_SILENCES = 1024,
};

typedef struct {
    _Atomic uint64_t server; /* a hash of its name; 0 in a free slot */
    _Atomic sc_moment until; /* 0 while the server answers */
    _Atomic sc_moment length;
    _Atomic sc_moment next_probe;
    _Atomic uint8_t is_unreachable; /* the latest timeout was in connecting */
} sc_silence;

/* A zeroed one is empty. */
typedef struct {
    sc_silence slots[SC_MOST_SILENCES];
} sc_silences;

/* The server's slot, which is its own for good. NULL if all are taken. */
sc_silence *sc_silences_find(sc_silences *silences, sc_text server);

/* `trial` is the caller's own latest, which does not keep it away. */
bool sc_silence_holds(const sc_silence *silence, sc_moment now, sc_moment trial);

/* After a timeout. It does nothing while the silence holds, unless `trial` is what makes it hold. */
void sc_silence_prolong(sc_silence *silence, sc_moment now, sc_moment trial);

/* For one caller, once the silence has run out: makes it hold for `length` more, and returns its new `until`,
 * which stands for the trial. Others get 0. */
sc_moment sc_silence_claim_trial(sc_silence *silence, sc_moment now, sc_moment length);

/* True for one caller a second, while the silence holds. */
bool sc_silence_claim_probe(sc_silence *silence, sc_moment now);

/* Lets it run out now, so that the trial comes next. */
void sc_silence_cut_short(sc_silence *silence, sc_moment now);

void sc_silence_end(sc_silence *silence);

#endif
