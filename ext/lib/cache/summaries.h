/* Carries the workers' statistics. A clock server keeps totals, which they add to, and their *summaries*:
 * packed texts that live for a minute, each in one of 1,024 slots. */
#ifndef SC_CACHE_SUMMARIES_H
#define SC_CACHE_SUMMARIES_H

#include "lib/cache/cluster.h"

enum {
    SC_LARGEST_SUMMARY = 16 * 1024, /* unpacked */
};

typedef struct {
    const char *const *names;
    uint64_t *amounts;
    size_t count;
} sc_named_totals;

/* Does not wait. `slot` may be any number. False if no clock server is up. */
bool sc_summaries_send(const sc_cluster *cluster, sc_named_totals increments, unsigned slot, sc_text summary);

/* Fills in the amounts that a server has. False if it did not answer. */
bool sc_summaries_read_totals(const sc_cluster *cluster, sc_node *node, sc_named_totals totals);

typedef struct {
    sc_text text;
    int64_t age;   /* in seconds */
    size_t server; /* which of the clock servers keeps it */
} sc_summary;

void sc_summaries_visit(const sc_cluster *cluster, void (*visit)(void *context, sc_summary summary),
                        void *context);

#endif
