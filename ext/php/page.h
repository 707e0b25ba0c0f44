/* cachePage() and SelectCache\Page. */
#ifndef SC_PHP_PAGE_H
#define SC_PHP_PAGE_H

#include "inputs/inputs.h"
#include "lib/page/page.h"

/* This request's. A zeroed one is ready. */
typedef struct {
    sc_page *page;                /* once cachePage() has been called */
    struct sc_scope_frame *scope; /* while it is being recorded */
    HashTable *trusted;
    bool explains;
    bool ignores_next_statement;

    /* page_output.c */
    bool captures;
    int status;
    sc_buffer earlier_headers, status_line, headers, body;

    /* page_script.c */
    zval result;       /* of the script that PHP began last; undefined until it has returned */
    bool awaits_frame; /* of that script */
    bool was_cut;      /* an earlier one did not return */
} sc_php_page;

/* The first two are for MINIT and MSHUTDOWN, and the others for RINIT and RSHUTDOWN. */
void sc_php_page_startup(zend_class_entry *class);
void sc_php_page_shutdown(void);
void sc_php_page_begin_request(void);
void sc_php_page_end_request(void);

/* Why cachePage() can do nothing in this PHP, or NULL. */
const char *sc_php_page_obstacle(void);

/* Takes the page out of the memos of a statement that is not to count for it, and lets one that does count
 * use the present time. */
void sc_php_page_apply(sc_query *query);

/* page_output.c: the response, below all output buffers. */
void sc_page_output_startup(void);
void sc_page_output_watch(void); /* at the end of start-up */
void sc_page_output_shutdown(void);
bool sc_page_output_has_begun(void);
void sc_page_output_capture(void);
bool sc_page_output_is_untouched(void);   /* since then */
void sc_page_output_finish_headers(void); /* as PHP is about to send them */
void sc_page_output_begin_body(void);
void sc_page_output_send(const sc_page_response *response, sc_moment now);

/* Adds a header that the application does not see. */
void sc_php_add_header(sc_text line);

/* page_ending.c */
void sc_page_ending_store(void);

/* page_script.c: whether the script ran to its end. The first is for the first request. The second is false
 * if the running code was not called by a script's top level. */
void sc_page_script_startup(void);
bool sc_page_script_watch(void);
bool sc_page_script_has_returned(void);
bool sc_page_script_has_failed(void);

#endif
