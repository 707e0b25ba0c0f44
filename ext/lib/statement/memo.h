/* A memoized value is an entry whose basis is that of every read that ran while it was computed, with
 * the earliest of their stamps. It lists those reads, and outlasts one only if a newer entry has the same
 * rows (cache/ingredients.h). Its identity is its scope (memo_scope.h) and its key.
 *
 *     sc_memo *memo = sc_memo_begin(engine, &request, &value);
 *     if there is no value: compute it, naming the memo in each sc_query; sc_memo_end()
 *     sc_memo_release() */
#ifndef SC_STATEMENT_MEMO_H
#define SC_STATEMENT_MEMO_H

#include "lib/statement/memo_scope.h"
#include "lib/statement/query.h"

typedef struct {
    sc_text key;
    sc_text file;               /* that asks for it */
    sc_text host;               /* that the request is for */
    const sc_memo_login *login; /* that its code will connect with; NULL if the application does not say */
    uint32_t ttl;               /* seconds, at least 1 */
    sc_reason refusal;          /* why the application will not have it cached */
    bool is_damaged;            /* the stored value could not be read, so it is to be replaced */
    bool only_looks;            /* nothing will be computed, so it takes no lease and waits for none */
    bool is_page;               /* and so is not counted as a memo */
    sc_memos outer; /* these live no longer than it, and come to depend on a value that is found */
} sc_memo_request;

/* On a hit, `value` is valid until the next call on the engine; otherwise it has NULL data. */
sc_memo *sc_memo_begin(sc_engine *engine, const sc_memo_request *request, sc_text *value);

/* For one that has no outer memo, and whose computing has had no effect yet. The first gives the SQL of the
 * reads that keep its old value from being revived (cache/revival.h), each as a field. After they have been
 * run, the second gives that value, if they had the same rows. It is then a hit. */
void sc_memo_list_doubts(sc_memo *memo, sc_buffer *queries);
sc_text sc_memo_look_again(sc_memo *memo);

/* True while those reads run. */
void sc_memo_set_rechecking(sc_memo *memo, bool is_rechecking);

/* Stores the value, unless something rules that out. True if it was stored. With NULL data it only ends, for
 * this reason. It does nothing after a hit, or a second time. */
bool sc_memo_end(sc_memo *memo, sc_text value, sc_reason reason);

/* For a value that turns out to belong under another key than was looked up. */
void sc_memo_rename(sc_memo *memo, sc_text key);

/* Of a hit: what its computing takes with no cache at all. Otherwise 0. */
sc_saving sc_memo_saving(const sc_memo *memo);

bool sc_memo_is_open(const sc_memo *memo);
bool sc_memo_may_store(const sc_memo *memo);

/* Its outcome so far. */
const sc_report *sc_memo_report(const sc_memo *memo);

sc_memo *sc_memo_hold(sc_memo *memo);
void sc_memo_release(sc_memo *memo);

/* A list of one's own, which holds each of them, for use across a wait. */
sc_memos sc_memos_copy(sc_memos memos);
void sc_memos_free(sc_memos *memos);

/* For what runs inside. Each does nothing to a memo that has ended. */
void sc_memos_depend(sc_memos memos, const sc_lookup *read,
                     const sc_link *link); /* on what it found or stored */
void sc_memos_limit(sc_memos memos, sc_moment expires);
void sc_memos_spoil(sc_memos memos, sc_reason reason, const char *subject); /* which may be NULL */

/* For a statement inside them: spoils those whose scope lacks its connection's login and schema, or has a
 * primary beside this replica. */
void sc_memos_check_connection(sc_memos memos, const sc_link *link);

/* Whether a hit inside them is to be verified: it is among the share, or one of them is being verified. */
bool sc_memos_verify(sc_memos memos, double share);

/* After a read inside them had wrong rows in the cache: none is stored, and those that were found are
 * dropped. */
void sc_memos_discard(sc_memos memos);

/* Adds 1 or -1 to their counts of reads that have not ended. */
void sc_memos_await(sc_memos memos, int change);

#endif
