/* selectcache.verify: some hits are run on the database too, whose rows the application then gets. */
#ifndef SC_OBSERVE_VERIFY_H
#define SC_OBSERVE_VERIFY_H

#include "lib/analysis/narrow.h"
#include "lib/cache/cluster.h"

typedef enum {
    SC_NOT_COMPARED,
    SC_ROWS_AGREE,
    SC_ROWS_DIFFER,
} sc_comparison;

/* Rows from the cache, to be compared with the database's. A zeroed one expects nothing. */
typedef struct {
    bool is_set;
    const sc_codec *codec;
    uint64_t fingerprint;
    sc_owned_basis basis; /* empty for rows that are known to be outdated */
} sc_expectation;

/* Whether a hit is among this share of them. */
bool sc_verify_picks(double share);

void sc_verify_expect(sc_expectation *expected, const sc_codec *codec, sc_text result, sc_basis basis);

/* `result` may have NULL data. Rows count as agreeing if a write since their stamp may explain the
 * difference. */
sc_comparison sc_verify_compare(const sc_expectation *expected, const sc_cluster *cluster, sc_text result);

#endif
