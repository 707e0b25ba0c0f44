/* Stores the page that a request has recorded, unless something that it did rules that out. */
#include "php/globals.h"

/* False if its extension is not loaded. */
static bool is_on(const char *name)
{
    zend_string *setting = zend_string_init(name, strlen(name), false);
    zend_string *value = zend_ini_get_value(setting);
    zend_string_release(setting);
    return value != NULL && zend_ini_parse_bool(value);
}

static void judge_request(const sc_php_page *state)
{
    const sc_inputs *inputs = &SELECTCACHE_G(inputs);
    const char *blindness = sc_contact_obstacle();
    /* A permanent redirect has nothing more to say when it exits. */
    if (sc_page_script_has_failed() ||
        (!sc_page_script_has_returned() && state->status != 301 && state->status != 308)) {
        sc_page_refuse(state->page, SC_REASON_PAGE_UNFINISHED, NULL);
    } else if (SELECTCACHE_G(requests) > 1) {
        sc_page_refuse(state->page, SC_REASON_PAGE_WORKER, NULL);
    } else if (SELECTCACHE_G(contacts).unseen_queries > 0) {
        sc_page_refuse(state->page, SC_REASON_MEMO_UNSEEN_QUERIES, NULL);
    } else if (blindness != NULL) {
        sc_page_refuse(state->page, SC_REASON_PAGE_OUTSIDE, blindness);
    } else if (is_on("session.auto_start")) {
        sc_page_refuse(state->page, SC_REASON_PAGE_OUTSIDE, "session.auto_start");
    } else if (inputs->unnoted_file != NULL) {
        sc_page_refuse(state->page, SC_REASON_PAGE_UNNOTED, ZSTR_VAL(inputs->unnoted_file));
    } else if (!inputs->is_noting) {
        sc_page_refuse(state->page, SC_REASON_PAGE_TOO_MANY_INPUTS, NULL);
    }
}

static void add_header_input(sc_input_list *inputs, sc_text header)
{
    sc_buffer name = {0};
    sc_buffer_append_text(&name, SC_TEXT("HTTP_"));
    for (size_t i = 0; i < header.length; i++) {
        sc_buffer_append_byte(&name,
                              (char)(header.data[i] == '-' ? '_' : zend_toupper_ascii(header.data[i])));
    }
    sc_input_list_add(inputs, (sc_input){SC_INPUT_SERVER, sc_buffer_text(&name), SC_TEXT("its Vary header")});
    sc_buffer_free(&name);
}

/* PHP's own compression reads Accept-Encoding. It sends Vary only if it compresses, and code may replace
 * that. */
static void add_varying(sc_input_list *inputs, sc_text headers)
{
    if (sc_http_has(headers, "Content-Encoding") || is_on("zlib.output_compression")) {
        add_header_input(inputs, SC_TEXT("Accept-Encoding"));
    }
    for (sc_header vary; sc_http_next(&headers, "Vary", &vary);) {
        for (sc_text name; sc_text_next_item(&vary.value, ',', &name);) {
            add_header_input(inputs, name);
        }
    }
}

static bool reads_conditions(const sc_php_page *state, const sc_input_list *inputs)
{
    bool reads = false;
    for (size_t i = 0; i < inputs->count; i++) {
        if (sc_input_is_condition(inputs->items[i])) {
            reads = true;
            if (sc_arrival_variable(inputs->items[i].name.data).data != NULL) {
                sc_page_refuse(state->page, SC_REASON_PAGE_CONDITION, NULL);
            }
        }
    }
    return reads;
}

void sc_page_ending_store(void)
{
    const sc_php_page *state = &SELECTCACHE_G(page);
    if (state->scope == NULL) {
        return;
    }
    sc_php_engine(); /* for the contacts since the last statement */
    judge_request(state);
    if (sc_page_memo(state->page) == NULL) {
        return;
    }
    sc_input_list inputs = {0};
    sc_inputs_list(state->trusted, &inputs);
    add_varying(&inputs, sc_buffer_text(&state->headers));
    sc_buffer removed = {0};
    sc_buffer headers = {0};
    sc_page_response_compare_headers(sc_buffer_text(&state->earlier_headers), sc_buffer_text(&state->headers),
                                     &removed, &headers);
    sc_page_response response = {.status = state->status,
                                 .status_line = sc_buffer_text(&state->status_line),
                                 .removed = sc_buffer_text(&removed),
                                 .headers = sc_buffer_text(&headers),
                                 .body = sc_buffer_text(&state->body),
                                 .reads_conditions = reads_conditions(state, &inputs)};
    sc_page_store(state->page, response, inputs.items, inputs.count);
    sc_buffer_free(&removed);
    sc_buffer_free(&headers);
    sc_input_list_free(&inputs);
}
