/* A response is taken, and sent again, where PHP hands it to the web server. So the application can flush and
 * close its output buffers as it likes, and what their handlers do is part of the page. */
#include "php/globals.h"

#include <SAPI.h>

static size_t (*next_write)(const char *bytes, size_t length);

static size_t write_output(const char *bytes, size_t length)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    if (state->captures && state->body.length + length > SC_LARGEST_RESULT) {
        sc_page_refuse(state->page, SC_REASON_PAGE_TOO_LARGE, NULL);
    }
    state->captures = state->captures && sc_page_memo(state->page) != NULL;
    if (state->captures) {
        sc_buffer_append(&state->body, bytes, length);
    }
    return next_write(bytes, length);
}

void sc_page_output_startup(void)
{
    next_write = sapi_module.ub_write;
    sapi_module.ub_write = write_output;
}

/* What is printed after this reaches nobody. */
static void finish_request(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    SELECTCACHE_G(page).captures = false;
}

void sc_page_output_watch(void)
{
    sc_contact_wrap_function("fastcgi_finish_request", finish_request);
    sc_contact_wrap_function("litespeed_finish_request", finish_request);
}

void sc_page_output_shutdown(void)
{
    if (sapi_module.ub_write == write_output) {
        sapi_module.ub_write = next_write;
    }
}

bool sc_page_output_has_begun(void)
{
    php_output_handler **buffers = zend_stack_base(&OG(handlers));
    for (int i = 0; i < zend_stack_count(&OG(handlers)); i++) {
        if (buffers[i]->buffer.used > 0 || (buffers[i]->flags & PHP_OUTPUT_HANDLER_STARTED)) {
            return true;
        }
    }
    return SG(headers_sent) || OG(running) != NULL;
}

static void list_headers(sc_buffer *out)
{
    for (const zend_llist_element *each = SG(sapi_headers).headers.head; each != NULL; each = each->next) {
        const sapi_header_struct *header = (const void *)each->data;
        sc_buffer_append(out, header->header, header->header_len);
        sc_buffer_append_byte(out, '\n');
    }
}

void sc_page_output_capture(void)
{
    list_headers(&SELECTCACHE_G(page).earlier_headers);
}

bool sc_page_output_is_untouched(void)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    sc_buffer headers = {0};
    list_headers(&headers);
    bool are_same = sc_text_equal(sc_buffer_text(&headers), sc_buffer_text(&state->earlier_headers));
    sc_buffer_free(&headers);
    return are_same && !sc_page_output_has_begun();
}

void sc_php_add_header(sc_text line)
{
    sapi_header_struct header = {estrndup(line.data, line.length), line.length};
    /* Apache's module takes headers as they are set; the others read the list. */
    if (sapi_module.header_handler == NULL ||
        (sapi_module.header_handler(&header, SAPI_HEADER_ADD, &SG(sapi_headers)) & SAPI_HEADER_ADD) != 0) {
        zend_llist_add_element(&SG(sapi_headers).headers, &header);
    } else {
        sapi_free_header(&header);
    }
}

/* The number in "404 Not Found" or "HTTP/1.1 404 Not Found". */
static int number_in(const char *text, const char *after)
{
    return (int)strtol(text + strcspn(text, after), NULL, 10);
}

/* Code can give it in three ways, and which of them counts depends on the web server. */
static void judge_head(sc_php_page *state)
{
    const char *line = SG(sapi_headers).http_status_line;
    int statuses[] = {SG(sapi_headers).http_response_code, line != NULL ? number_in(line, " ") : 0, 0};
    list_headers(&state->headers);
    sc_text headers = sc_buffer_text(&state->headers);
    sc_header header;
    if (sc_http_next(&(sc_text){headers.data, headers.length}, "Status", &header)) {
        statuses[2] = number_in(header.value.data, "0123456789\n");
    }
    state->status = statuses[0];
    sc_buffer_assign(&state->status_line, sc_text_of(line != NULL ? line : ""));
    for (size_t i = 0; i < sizeof(statuses) / sizeof(*statuses); i++) {
        if (i == 0 || (statuses[i] != 0 && statuses[i] != statuses[0])) {
            sc_page_judge_head(state->page, statuses[i], headers);
        }
    }
}

void sc_page_output_finish_headers(void)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    if (state->page == NULL) {
        return;
    }
    if (state->scope != NULL) {
        judge_head(state);
    }
    sc_buffer line = {0};
    sc_buffer_append_text(&line, SC_TEXT("X-SelectCache: "));
    sc_page_explain(state->page, state->explains, &line);
    sc_php_add_header(sc_buffer_text(&line));
    sc_buffer_free(&line);
}

/* No sooner, since FPM writes the headers in the same way. */
void sc_page_output_begin_body(void)
{
    SELECTCACHE_G(page).captures = SELECTCACHE_G(page).scope != NULL;
}

static void remove_header(sc_text name)
{
    char *copy = sc_text_copy(name);
    sapi_header_op(SAPI_HEADER_DELETE, &(sapi_header_line){.line = copy, .line_len = name.length});
    free(copy);
}

static bool describes_body(sc_header header)
{
    return sc_text_equal_folded(header.name, SC_TEXT("Content-Type")) ||
           sc_text_equal_folded(header.name, SC_TEXT("Content-Length")) ||
           sc_text_equal_folded(header.name, SC_TEXT("Content-Encoding")) ||
           sc_text_equal_folded(header.name, SC_TEXT("Status"));
}

static void set_headers(const sc_page_response *response, sc_moment now)
{
    sc_header header;
    for (sc_text rest = response->removed; sc_http_next(&rest, NULL, &header);) {
        remove_header(header.name);
    }
    for (sc_text rest = response->headers; sc_http_next(&rest, NULL, &header);) {
        if (!sc_text_equal_folded(header.name, SC_TEXT("Age")) &&
            (response->status != SC_HTTP_NOT_MODIFIED || !describes_body(header))) {
            sc_php_add_header(header.line);
        }
    }
    char age[sizeof("Age: -9223372036854775808")];
    (void)snprintf(age, sizeof(age), "Age: %" PRId64,
                   sc_http_age(response->headers) + (now - response->born) / SC_SECOND);
    sc_php_add_header(sc_text_of(age));
}

/* The page has what they did, and headers that they add would be there twice. */
static void drop_handlers(void)
{
    php_output_handler **buffers = zend_stack_base(&OG(handlers));
    for (int i = 0; i < zend_stack_count(&OG(handlers)); i++) {
        buffers[i]->flags |= PHP_OUTPUT_HANDLER_DISABLED;
    }
    php_output_discard_all();
    zval callback = SG(callback_func); /* of header_register_callback() */
    ZVAL_UNDEF(&SG(callback_func));
    zval_ptr_dtor(&callback);
}

void sc_page_output_send(const sc_page_response *response, sc_moment now)
{
    sapi_headers_struct *head = &SG(sapi_headers);
    drop_handlers();
    set_headers(response, now);
    head->send_default_content_type = 0;
    head->http_response_code = response->status;
    if (head->http_status_line != NULL) {
        efree(head->http_status_line);
    }
    head->http_status_line = response->status_line.length > 0
                                 ? estrndup(response->status_line.data, response->status_line.length)
                                 : NULL;
    php_output_write(response->body.data, response->body.length);
    /* What the script's shutdown functions print is in the page already. */
    sapi_send_headers();
    php_output_set_status(PHP_OUTPUT_DISABLED);
}
