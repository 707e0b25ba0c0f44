/* What a worker tells the operator. It counts its statements by shape, and at most every two seconds sends
 * its counts off, without waiting: the totals as increments, and all of it as one summary. No query value is
 * in either. A summary's lines have tabs between their columns, and times in microseconds:
 *     worker   whatever the caller says of itself
 *     totals   a number for each sc_count
 *     tier     the pid of the master, the size of its host tier, all the bytes that were ever put there
 *     shape    id, the SC_SHAPE_COUNTS, the name and text of the main reason for no hit, its own text
 *     whole    id, the text with nothing left out
 *     outdated the id of a read's shape, that of the write's or 0, the clock, how many times
 *     missed   the name and text of a reason why a page was no hit, how many times
 *     refused  likewise why a page was not stored */
#ifndef SC_OBSERVE_STATISTICS_H
#define SC_OBSERVE_STATISTICS_H

#include "lib/cache/entry.h"
#include "lib/cache/summaries.h"
#include "lib/observe/counts.h"
#include "lib/observe/reason.h"
#include "lib/observe/verify.h"
#include "lib/sql/dialect.h"

/* What the cache did to the application's time. Their difference is the net result. */
typedef struct {
    sc_saving saved;
    sc_moment spent;
} sc_times;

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
    sc_times times;
    sc_moment database_time;
    sc_comparison comparison; /* of the database's rows with a hit's, or with the outdated ones of a miss */
    sc_reason reason;         /* these three are not needed for a hit */
    const char *explanation;
    const sc_cause *cause;
} sc_sample;

typedef struct {
    sc_reason reason; /* SC_REASON_NONE for none */
    const char *text; /* with its subject, which may be any bytes but must hold no value */
} sc_page_cause;

/* One request that called cachePage(). */
typedef struct {
    sc_outcome outcome;
    bool is_stored;
    sc_saving saved;       /* on a hit, what the render took */
    sc_moment spent;       /* on the look-up and on storing, but not on the statements */
    sc_page_cause missed;  /* why it was no hit */
    sc_page_cause refused; /* why it was not stored */
} sc_page_figures;

typedef struct {
    uint64_t statements, database_trips, server_trips;
    sc_moment wait_time;    /* of the trips to cache servers */
    sc_moment closing_time; /* spent on ending it */
} sc_request_figures;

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
void sc_statistics_count_page(sc_statistics *statistics, sc_page_figures page, sc_moment now);
void sc_statistics_count_time(sc_statistics *statistics, sc_times times, sc_moment now); /* of no statement */

/* The first passes over a request that has counted nothing, and sends only if that is due. */
void sc_statistics_end_request(sc_statistics *statistics, const sc_request_figures *request);
void sc_statistics_send(sc_statistics *statistics);

#endif
