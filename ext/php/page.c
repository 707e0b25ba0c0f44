#include "php/globals.h"

#include <SAPI.h>
#include <pthread.h>
#include <zend_attributes.h>

#include "php/database.h"
#include "php/memo.h"

enum {
    LOGIN_POSITION = 4, /* among cachePage()'s parameters */
};

static zend_class_entry *page_class;
static pthread_once_t first_request = PTHREAD_ONCE_INIT;

const char *sc_php_page_obstacle(void)
{
    return sc_rewrite_is_on() && SELECTCACHE_G(caches_pages) ? NULL : sc_reason_text(SC_REASON_PAGE_OFF);
}

static bool is_plain_get_or_head(void)
{
    const char *method = SG(request_info).request_method;
    return method != NULL && (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0) &&
           SG(request_info).content_length == 0;
}

/* When in the request it is, if that is too late. */
static const char *lateness(const sc_engine *engine)
{
    const sc_totals *totals = &engine->totals;
    uint64_t memos =
        totals->memos[SC_OUTCOME_HIT] + totals->memos[SC_OUTCOME_MISS] + totals->memos[SC_OUTCOME_BYPASS];
    if (engine->has_last || memos > 0 || SELECTCACHE_G(contacts).unseen_queries > 0) {
        return "after a query";
    }
    if (sc_page_output_has_begun()) {
        return "after output";
    }
    if (SELECTCACHE_G(scopes) != NULL) {
        return "inside cached(), uncached() or memoize()";
    }
    return sc_page_script_watch() ? NULL : "from a fiber, or after the script's end";
}

static void find_obstacle(const sc_engine *engine, sc_page_request *request)
{
    if (sc_php_page_obstacle() != NULL) {
        request->obstacle = SC_REASON_PAGE_OFF;
    } else if (SELECTCACHE_G(requests) > 0 || !SELECTCACHE_G(inputs).has_started) {
        request->obstacle = SELECTCACHE_G(requests) > 0 ? SC_REASON_PAGE_WORKER : SC_REASON_PAGE_METHOD;
    } else if (sc_arrival_variable("HTTP_TRANSFER_ENCODING").data != NULL ||
               sc_arrival_variable("REQUEST_URI").data == NULL) {
        request->obstacle = SC_REASON_PAGE_METHOD;
    } else if ((request->subject = sc_contact_obstacle()) != NULL) {
        request->obstacle = SC_REASON_PAGE_OUTSIDE;
    } else if ((request->subject = lateness(engine)) != NULL) {
        request->obstacle = SC_REASON_PAGE_LATE;
    }
}

static bool has_authorization(void)
{
    return SG(request_info).auth_user != NULL || SG(request_info).auth_digest != NULL ||
           sc_arrival_variable("HTTP_AUTHORIZATION").length > 0 ||
           sc_arrival_variable("REDIRECT_HTTP_AUTHORIZATION").length > 0;
}

static void describe_request(sc_text key, sc_page_request *request)
{
    request->read = sc_arrival_read;
    request->address = sc_arrival_address(key, &request->has_click_id);
    request->if_none_match = sc_arrival_variable("HTTP_IF_NONE_MATCH");
    request->if_modified_since = sc_arrival_variable("HTTP_IF_MODIFIED_SINCE");
    request->refusal = SG(request_info).headers_only ? SC_REASON_PAGE_HEAD
                       : request->has_click_id       ? SC_REASON_PAGE_CLICK_ID
                       : has_authorization()         ? SC_REASON_PAGE_AUTHORIZATION
                                                     : SC_REASON_NONE;
}

/* A copy with plain strings, as code would name them; NULL after an exception. */
static HashTable *read_places(HashTable *given)
{
    HashTable *places = zend_new_array(0);
    zval *entry = NULL;
    ZEND_HASH_FOREACH_VAL(given, entry)
    {
        ZVAL_DEREF(entry);
        sc_text name = Z_TYPE_P(entry) == IS_STRING ? sc_text_trim(sc_php_text(Z_STR_P(entry))) : SC_TEXT("");
        if (name.length == 0) {
            zend_array_destroy(places);
            zend_throw_exception(sc_argument_exception,
                                 "trusted must be a list of the names of functions, methods and files", 0);
            return NULL;
        }
        size_t start = name.data[0] == '\\';
        size_t end = name.length > 2 && memcmp(name.data + name.length - 2, "()", 2) == 0 ? 2 : 0;
        zval place;
        ZVAL_STRINGL(&place, name.data + start, name.length - start - end);
        zend_hash_next_index_insert_new(places, &place);
    }
    ZEND_HASH_FOREACH_END();
    return places;
}

/* False after an exception. */
static bool check_derived(HashTable *derived)
{
    const zend_string *name = NULL;
    zval *text = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL(derived, name, text)
    {
        ZVAL_DEREF(text);
        if (name == NULL || ZSTR_VAL(name)[0] == '$' || Z_TYPE_P(text) != IS_STRING) {
            zend_throw_exception(sc_argument_exception,
                                 "derived must have a string for each global variable's name, without its $",
                                 0);
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

static void send_and_exit(const sc_page_response *stored)
{
    sc_page_output_send(stored, sc_engine_now(SELECTCACHE_G(engine)));
    if (EG(exception) == NULL) {
        zend_throw_unwind_exit();
    }
}

static void serve_or_record(sc_page_request *request, sc_text key, zval *return_value)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    sc_engine *engine = sc_php_engine();
    find_obstacle(engine, request);
    if (request->obstacle == SC_REASON_NONE) {
        describe_request(key, request);
        sc_database_start_sessions(engine);
    }
    sc_page_response stored;
    state->page = sc_page_begin(engine, request, &stored);
    if (sc_page_memo(state->page) != NULL) {
        state->scope = sc_scope_enter((sc_scope_frame){.memo = sc_memo_hold(sc_page_memo(state->page))});
        sc_page_output_capture();
        object_init_ex(return_value, page_class);
        return;
    }
    sc_inputs_stop();
    if (sc_page_outcome(state->page) == SC_OUTCOME_HIT) {
        send_and_exit(&stored);
    }
}

ZEND_FUNCTION(SelectCache_cachePage)
{
    zend_long ttl = 0;
    bool ttl_is_null = true;
    zend_string *key = ZSTR_EMPTY_ALLOC();
    HashTable *trusted = (HashTable *)&zend_empty_array;
    bool explains = false;
    HashTable *login_list = NULL;
    HashTable *derived = (HashTable *)&zend_empty_array;
    sc_memo_login login;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|l!Shbh!h", &ttl, &ttl_is_null, &key, &trusted, &explains,
                              &login_list, &derived) == FAILURE ||
        !check_derived(derived) || (!ttl_is_null && !sc_php_check_seconds("ttl", ttl, 1)) ||
        (login_list != NULL && !sc_php_read_login(login_list, &login)) ||
        (trusted = read_places(trusted)) == NULL) {
        RETURN_THROWS();
    }
    sc_php_page *state = &SELECTCACHE_G(page);
    if (state->page != NULL || SG(request_info).request_method == NULL) {
        zend_array_destroy(trusted);
        if (state->page != NULL) {
            sc_page_refuse(state->page, SC_REASON_PAGE_LATE, "twice");
        }
        return;
    }
    state->trusted = trusted;
    state->explains = explains;
    sc_derived_start(derived);
    sc_page_request request = {.login = login_list != NULL ? &login : NULL,
                               .ttl = ttl_is_null ? sc_php_default_ttl() : (uint32_t)ttl};
    serve_or_record(&request, sc_php_text(key), return_value);
}

ZEND_METHOD(SelectCache_Page, __construct)
{
    ZEND_PARSE_PARAMETERS_NONE();
}

ZEND_METHOD(SelectCache_Page, cancel)
{
    zend_string *reason = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &reason) == SUCCESS && SELECTCACHE_G(page).page != NULL) {
        sc_page_refuse(SELECTCACHE_G(page).page, SC_REASON_PAGE_CANCELLED, ZSTR_VAL(reason));
    }
}

ZEND_METHOD(SelectCache_Page, expireIn)
{
    zend_long seconds = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "l", &seconds) == SUCCESS &&
        SELECTCACHE_G(page).page != NULL) {
        sc_page_expire_in(SELECTCACHE_G(page).page, seconds);
    }
}

ZEND_METHOD(SelectCache_Page, ignoreNextStatement)
{
    ZEND_PARSE_PARAMETERS_NONE();
    SELECTCACHE_G(page).ignores_next_statement = SELECTCACHE_G(page).scope != NULL;
}

/* What the request has made of its response so far would be there twice. */
static bool may_still_serve(const sc_php_page *state)
{
    return state->scope != NULL && SELECTCACHE_G(scopes) == state->scope && EG(active_fiber) == NULL &&
           !state->ignores_next_statement && sc_page_memo(state->page) != NULL &&
           sc_page_output_is_untouched();
}

/* False if there is none, or after an exception. They count for the page like any reads, since `call` may
 * keep their rows for it. */
static bool run_doubts(sc_memo *memo, zend_fcall_info *call, zend_fcall_info_cache *cache)
{
    sc_buffer queries = {0};
    sc_engine *engine = sc_php_engine(); /* for the contacts since the last statement */
    sc_database_start_sessions(engine);
    sc_memo_list_doubts(memo, &queries);
    zend_string *copy = zend_string_init(sc_buffer_text(&queries).data, queries.length, false);
    sc_buffer_free(&queries); /* which a fatal error would leak */
    sc_memo_set_rechecking(memo, true);
    for (sc_reader reader = {.rest = sc_php_text(copy)}; reader.rest.length > 0 && EG(exception) == NULL;) {
        sc_text text = sc_reader_field(&reader);
        zval sql;
        ZVAL_STRINGL(&sql, text.data, text.length);
        call->params = &sql;
        call->param_count = 1;
        zend_fcall_info_call(call, cache, NULL, NULL);
        zval_ptr_dtor(&sql);
    }
    sc_memo_set_rechecking(memo, false);
    bool has_run = ZSTR_LEN(copy) > 0 && EG(exception) == NULL;
    zend_string_release(copy);
    return has_run;
}

ZEND_METHOD(SelectCache_Page, recheck)
{
    zend_fcall_info call;
    zend_fcall_info_cache cache;
    sc_php_page *state = &SELECTCACHE_G(page);
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "f", &call, &cache) == FAILURE || !may_still_serve(state) ||
        !run_doubts(sc_page_memo(state->page), &call, &cache)) {
        return;
    }
    sc_php_engine();
    sc_page_response stored;
    if (may_still_serve(state) && sc_page_look_again(state->page, &stored)) {
        sc_scope_leave(state->scope);
        state->scope = NULL;
        sc_inputs_stop();
        send_and_exit(&stored);
    }
}

/* The page's scope is the outermost, so it is the last of the memos. */
void sc_php_page_apply(sc_query *query)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    if (state->ignores_next_statement && query->sql.data != NULL && query->memos.count > 0 &&
        query->memos.items[query->memos.count - 1] == state->scope->memo) {
        state->ignores_next_statement = query->describes;
        query->memos.count--;
    }
    /* A stored page freezes the database's time as it does PHP's. This request's own rows stay current, since
     * the page may yet turn out to be private. */
    if (query->now_ttl == 0 && query->memos.count == 1 && state->page != NULL &&
        query->memos.items[0] == sc_page_memo(state->page)) {
        query->now_ttl = query->ttl;
        query->needs_true_time = true;
    }
}

void sc_php_page_startup(zend_class_entry *class)
{
    page_class = class;
    /* PHP 8.2's stub compiler cannot write this for a function in a namespace. */
    zend_add_parameter_attribute(
        zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("selectcache\\cachepage")), LOGIN_POSITION,
        ZSTR_KNOWN(ZEND_STR_SENSITIVEPARAMETER), 0);
    if (SELECTCACHE_G(caches_pages) && EG(current_module)->type == MODULE_PERSISTENT) {
        sc_rewrite_startup();
        sc_page_output_startup();
    }
}

void sc_php_page_shutdown(void)
{
    sc_page_output_shutdown();
    sc_rewrite_shutdown();
    first_request = (pthread_once_t)PTHREAD_ONCE_INIT;
}

void sc_php_page_begin_request(void)
{
    if (sc_php_page_obstacle() == NULL && is_plain_get_or_head()) {
        pthread_once(&first_request, sc_page_script_startup);
        sc_inputs_start();
    }
}

/* A header_register_callback() may exit or fail, and the next request must still find nothing of this one. */
static void finish_response(void)
{
    zend_try
    {
        sapi_send_headers();
        sc_page_ending_store();
    }
    zend_end_try();
}

void sc_php_page_end_request(void)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    if (state->page != NULL) {
        finish_response();
        sc_page_end(state->page);
        zend_array_destroy(state->trusted);
    }
    if (state->scope != NULL) {
        sc_scope_leave(state->scope);
    }
    sc_inputs_stop();
    zval result = state->result;
    sc_buffer_free(&state->earlier_headers);
    sc_buffer_free(&state->status_line);
    sc_buffer_free(&state->headers);
    sc_buffer_free(&state->body);
    *state = (sc_php_page){0};
    zval_ptr_dtor(&result);
}
