/* What a worker tells the operator. It counts its statements by shape, and at most every two seconds sends
 * its counts to a clock server, without waiting: the totals as increments, and all of it as one *summary*, a
 * packed text that lives for a minute in one of SC_CENSUS_SLOTS keys. No query value is in either.
 *
 * A summary's lines have tabs between their columns, and times in microseconds:
 *
 *     worker   whatever the caller says of itself
 *     totals   a number for each sc_count
 *     shape    id, a number for each sc_count, the main reason for no hit, text
 *     outdated the id of a read's shape, that of the write's or 0, the clock, how many times */
#ifndef SC_STATEMENT_CENSUS_H
#define SC_STATEMENT_CENSUS_H

#include "lib/cache/lookup.h"
#include "lib/sql/dialect.h"
#include "lib/statement/report.h"

enum {
    SC_CENSUS_SLOTS = 1024,
    SC_LARGEST_SUMMARY = 16 * 1024, /* unpacked */
    SC_CENSUS_SECONDS = 60,
};

typedef enum {
    SC_COUNT_HITS,
    SC_COUNT_MISSES,
    SC_COUNT_BYPASSES, /* of reads */
    SC_COUNT_WRITES,
    SC_COUNT_REFILLS,  /* misses whose rows could be compared with the outdated ones */
    SC_COUNT_NEEDLESS, /* those of them that had not changed */
    SC_COUNT_VERIFIED,
    SC_COUNT_DIFFERENCES,
    SC_COUNT_DATABASE_TIME,
    SC_COUNT_SAVED_TIME, /* what the hits' queries took when they were stored */
    SC_COUNT_MEMO_HITS,
    SC_COUNT_MEMO_MISSES, /* and bypasses */
    SC_COUNTS,
} sc_count;

const char *sc_count_name(sc_count count);

/* What a statement adds to its report for the census. */
typedef struct {
    sc_moment started;
    uint64_t shape;
    bool is_read, is_write; /* unless it is a hit */
    bool is_refill, is_needless;
    bool is_verified;
    sc_moment saved_time;
} sc_census_item;

typedef struct sc_census sc_census;

/* It borrows the cluster, and sends what is left when it is destroyed. */
sc_census *sc_census_create(const sc_cluster *cluster);
void sc_census_destroy(sc_census *census);

/* The columns of the summaries' first line. Nothing is sent before there are some. */
void sc_census_introduce(sc_census *census, sc_text worker);

/* Writes down the shape's text, unless it has that. */
void sc_census_meet(sc_census *census, uint64_t shape, const sc_dialect *dialect, sc_text sql);

/* A request that goes on and on sends from these. */
void sc_census_count(sc_census *census, const sc_report *report, const sc_census_item *item);
void sc_census_count_memo(sc_census *census, bool was_found, sc_moment now);

/* The first sends only if that is due. */
void sc_census_end_request(sc_census *census);
void sc_census_send(sc_census *census);

/* The keys of a total and of a slot. */
void sc_census_total_key(sc_key *key, const char *key_namespace, sc_count count);
void sc_census_slot_key(sc_key *key, const char *key_namespace, unsigned slot);

#endif
