/* A response as it is stored. No I/O. */
#ifndef SC_PAGE_RESPONSE_H
#define SC_PAGE_RESPONSE_H

#include "lib/memcached/request.h"
#include "lib/page/http.h"

typedef struct {
    int status;
    sc_text status_line;   /* empty unless the code gave one */
    sc_text removed;       /* the names of headers from before cachePage() that it removed or replaced */
    sc_text headers;       /* that it set after that call */
    sc_text body;          /* still packed after sc_page_response_decode() */
    bool reads_conditions; /* its code looked for If-None-Match or If-Modified-Since, and found neither */
    sc_moment born;
} sc_page_response;

/* Appends the response's `removed` and `headers`, from the headers at cachePage() and those that were sent.
 */
void sc_page_response_compare_headers(sc_text earlier, sc_text sent, sc_buffer *removed, sc_buffer *headers);

void sc_page_response_encode(const sc_page_response *response, sc_buffer *out);

/* The texts point into `bytes`. False for bytes that are no response. */
bool sc_page_response_decode(sc_text bytes, sc_page_response *response);

#endif
