/* What a worker tells the operator. It counts its statements by shape, and at most every two seconds sends
 * its counts off, without waiting: the totals as increments, and all of it as one summary. No query value is
 * in either. A summary's lines have tabs between their columns, and times in microseconds:
 *
 *     worker   whatever the caller says of itself
 *     totals   a number for each sc_count
 *     shape    id, a number for each sc_count, the name and text of the main reason for no hit, text
 *     outdated the id of a read's shape, that of the write's or 0, the clock, how many times */
#ifndef SC_OBSERVE_STATISTICS_H
#define SC_OBSERVE_STATISTICS_H

#include "lib/cache/summaries.h"
#include "lib/observe/verify.h"
#include "lib/sql/dialect.h"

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

extern const char *const sc_count_names[SC_COUNTS];

/* The change that kept an entry from being served. */
typedef struct {
    char clock[132]; /* empty if none did */
    sc_author author;
} sc_cause;

/* One statement. */
typedef struct {
    sc_count kind; /* one of the first four, or SC_COUNTS for none */
    uint64_t shape;
    sc_moment started;
    sc_moment time;           /* that the database took for it: for a hit, when it was stored */
    sc_comparison comparison; /* of the database's rows with a hit's, or with the outdated ones of a miss */
    const char *reason_name;  /* a constant. These three are not needed for a hit */
    const char *reason;
    const sc_cause *cause;
} sc_sample;

typedef struct sc_statistics sc_statistics;

/* It borrows the cluster, and sends what is left when it is destroyed. */
sc_statistics *sc_statistics_create(const sc_cluster *cluster);
void sc_statistics_destroy(sc_statistics *statistics);

/* The columns of the summaries' first line. Nothing is sent before there are some. */
void sc_statistics_introduce(sc_statistics *statistics, sc_text worker);

/* Writes down the shape's text, unless it has that. */
void sc_statistics_meet(sc_statistics *statistics, uint64_t shape, const sc_dialect *dialect, sc_text sql);

/* A request that goes on and on sends from these. */
void sc_statistics_count(sc_statistics *statistics, const sc_sample *sample);
void sc_statistics_count_memo(sc_statistics *statistics, bool was_found, sc_moment now);

/* The first sends only if that is due. */
void sc_statistics_end_request(sc_statistics *statistics);
void sc_statistics_send(sc_statistics *statistics);

#endif
