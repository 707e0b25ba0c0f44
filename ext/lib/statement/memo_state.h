/* What memo.c and memos.c share. Private to them. */
#ifndef SC_STATEMENT_MEMO_STATE_H
#define SC_STATEMENT_MEMO_STATE_H

#include "lib/statement/memo.h"

struct sc_memo {
    sc_engine *engine;
    unsigned holders;
    bool is_page;
    bool is_open;
    bool is_spoiled;  /* and the report says why */
    bool is_verified; /* it was found, and is computed again for selectcache.verify */
    bool is_revived;
    int unfinished_reads;
    sc_moment started, expires;
    sc_saving saving;
    sc_saving computing_since;  /* by uncached_time() */
    uint64_t statements_before; /* in this request */
    sc_memo_scope scope;
    sc_basis_union reads;
    sc_ingredients ingredients;
    sc_lookup lookup;
    sc_report report;
};

void sc_memo_spoil(sc_memo *memo, sc_reason reason, const char *subject);

/* For one that has been found inside them. */
void sc_memos_depend_on_memo(sc_memos memos, sc_memo *inner);

#endif
