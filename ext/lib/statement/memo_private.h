/* What memo.c, which begins and ends a memo, shares with memos.c, which hears of all that runs inside. */
#ifndef SC_STATEMENT_MEMO_PRIVATE_H
#define SC_STATEMENT_MEMO_PRIVATE_H

#include "lib/clocks/gathering.h"
#include "lib/statement/memo_scope.h"
#include "lib/statement/session_private.h"

struct sc_memo {
    sc_engine *engine;
    unsigned holders;
    bool is_open;
    bool is_spoiled;  /* and the report says why */
    bool is_verified; /* it was found, and is computed again for selectcache.verify */
    int unfinished_reads;
    sc_moment started, expires;
    sc_memo_scope scope;
    sc_gathering gathering;
    sc_lookup lookup;
    sc_report report;
};

void sc_memos_limit_lives(sc_memos memos, sc_moment expires);

/* Spoils those whose scope lacks a login of `found`, a value that was found inside them. */
void sc_memos_check_scope(sc_memos memos, const sc_memo *found);

#endif
