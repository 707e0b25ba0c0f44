/* A stored page is a memo. Its key is its address and the values of the inputs that its code read. Code does
 * the same for two requests until it reads something in which they differ, so a request that agrees in all of
 * those inputs would have got the same page.
 *
 *     sc_page *page = sc_page_begin(engine, &request, &stored);
 *     on a hit: send `stored`
 *     otherwise: run the code inside sc_page_memo(), and then sc_page_store() or sc_page_refuse()
 *     sc_page_end() */
#ifndef SC_PAGE_PAGE_H
#define SC_PAGE_PAGE_H

#include "lib/page/input.h"
#include "lib/page/response.h"
#include "lib/statement/memo.h"

typedef struct {
    sc_digest address;
    sc_input_reader *read;
    const sc_memo_login *login; /* or NULL */
    uint32_t ttl;
    sc_reason obstacle;  /* why it is neither served nor stored */
    const char *subject; /* of that reason, or NULL */
    sc_reason refusal;   /* why it may be served, but not stored */
    bool has_click_id;
    sc_text if_none_match, if_modified_since; /* NULL data if absent; `read` takes both for absent */
} sc_page_request;

typedef struct sc_page sc_page;

/* On a hit, `stored` lasts until the next call on the page or the engine. Its status is 304, and it has no
 * body, if the visitor has it already. */
sc_page *sc_page_begin(sc_engine *engine, const sc_page_request *request, sc_page_response *stored);

/* After the reads of sc_memo_list_doubts() have been run: whether it is a hit after all. */
bool sc_page_look_again(sc_page *page, sc_page_response *stored);

/* NULL once it is known that the page will not be stored. */
sc_memo *sc_page_memo(const sc_page *page);

/* None of these does anything then. The second is for when the status and all headers are known. */
void sc_page_refuse(sc_page *page, sc_reason reason, const char *subject);
void sc_page_judge_head(sc_page *page, int status, sc_text headers);
void sc_page_expire_in(sc_page *page, int64_t seconds);
void sc_page_store(sc_page *page, sc_page_response response, const sc_input *inputs, size_t count);

sc_outcome sc_page_outcome(const sc_page *page);

/* Appends the outcome and the reasons that are known so far, on one line. Without `names`, they tell nothing
 * of the site's code or tables. */
void sc_page_explain(const sc_page *page, bool names, sc_buffer *out);

/* Counts it, and frees it. */
void sc_page_end(sc_page *page);

#endif
