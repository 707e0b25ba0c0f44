/* What the files of this folder know of a page. */
#ifndef SC_PAGE_STATE_H
#define SC_PAGE_STATE_H

#include "lib/page/page.h"
#include "lib/page/variants.h"

struct sc_page {
    sc_engine *engine;
    sc_page_request request; /* its login and subject are used only in sc_page_begin() */
    sc_moment started, expires;
    sc_saving saved;
    sc_moment spent;
    sc_memo *memo;
    bool is_stored;

    sc_report missed;  /* has the outcome */
    sc_report refused; /* why it is not stored, once that is known */
    sc_report earlier; /* why the last page of this address was not */

    sc_lookup list_lookup;
    sc_buffer list_bytes, body;
    sc_variants list; /* last, since it is large and needs no zeroing */
};

/* list.c: the address's list of variants, as an entry. The first takes a lease if there is none, so that a
 * crowd waits for one render; false if the page's scope is not known. The second looks on this host alone. */
bool sc_page_find_list(sc_page *page, const sc_memo_request *memo);
void sc_page_recall_list(sc_page *page);
void sc_page_store_list(sc_page *page);

/* explain.c: adds it to the statistics. */
void sc_page_count(const sc_page *page);

#endif
