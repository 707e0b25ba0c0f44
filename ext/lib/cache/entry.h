/* A cached result with all that is needed to tell whether it may be served.
 *
 * Under its seal (seal.h) it is: clocks and uses (fields), the stamp, the source, found rows, traits, TTL,
 * the microseconds of the query, the saving, its unsure part and the margin (numbers), the ingredients (a
 * field), and the packed result. It holds no date, since hosts' clocks disagree; its age follows from the TTL
 * that the server says is left. */
#ifndef SC_CACHE_ENTRY_H
#define SC_CACHE_ENTRY_H

#include "lib/memcached/request.h"
#include "lib/notes/basis.h"

enum {
    SC_LARGEST_RESULT = 8 * 1024 * 1024,   /* bytes before compression; a door stops recording past this */
    SC_LARGEST_ENTRY = 1024 * 1024 - 1024, /* what fits memcached's default item size, with key and header */
};

/* The traits of an entry. */
enum {
    SC_ENTRY_PROVES_READING = 1 << 0,    /* its query cannot give this result without opening a snapshot */
    SC_ENTRY_COUNTS_FOUND_ROWS = 1 << 1, /* its query has SQL_CALC_FOUND_ROWS */
    SC_ENTRY_WARNS_OF_STRINGS = 1 << 2,  /* its query has some that are not UTF-8 */
    SC_ENTRY_NEVER_READS = 1 << 3,       /* the database answers its query without opening a snapshot */
};

/* What a worker knows of an entry from its own look-up. It is not stored with it. */
typedef struct {
    uint64_t shape;
    bool uses_present_time;
    const sc_node *node; /* that keeps it */
} sc_entry_labels;

/* What an entry's computing takes with no cache; only for the statistics. One run may have been cold, or have
 * waited for a lock, so the part of its time that nothing else bears out is unsure. */
typedef struct {
    sc_moment time, unsure;
} sc_saving;

#define SC_NO_SAVING ((sc_saving){0})

typedef struct {
    sc_text identity;
    sc_entry_labels labels;
    sc_basis basis;
    sc_text result;
    uint64_t found_rows;
    unsigned traits;
    uint32_t ttl;
    sc_moment query_time;
    sc_saving saving;
    sc_moment born;    /* its query began no earlier */
    sc_moment arrived; /* on this host, after its rows were read */
    sc_moment expires; /* the server drops it no earlier */

    /* A memo's; see ingredients.h. */
    sc_text ingredients; /* empty if they are not known, or have been left on the host */
    sc_moment margin;    /* by which the first of them expires before it does */
} sc_entry;

void sc_entry_encode(const sc_entry *entry, sc_buffer *out);

/* Leaves the result packed, so that a stale entry costs no decompression. The texts point into `bytes`.
 * The identity and labels are left as they are. False for bytes that are no entry. */
bool sc_entry_decode(sc_text bytes, int64_t ttl_left, sc_moment now, sc_entry *entry);

/* Whether it is young enough for a reader that would have stored it for `ttl` seconds, and none of its
 * ingredients has expired. */
bool sc_entry_is_within(const sc_entry *entry, uint32_t ttl, sc_moment now);

/* When it expires for such a reader, whatever becomes of its ingredients. */
sc_moment sc_entry_expiry(const sc_entry *entry, uint32_t ttl);

/* Whether it is surely under `max_stale` seconds old, so that the clocks do not matter. */
static inline bool sc_entry_may_be_stale(const sc_entry *entry, uint32_t max_stale, sc_moment now)
{
    return max_stale > 0 && now - entry->born < max_stale * SC_SECOND;
}

#endif
