#include "lib/page/state.h"

#include <stdio.h>

#include "lib/base/memory.h"
#include "lib/cache/packing.h"

static void take_reason(sc_report *report, const sc_report *from)
{
    report->reason = from->reason;
    report->detailed = from->detailed;
    report->detail = from->detail;
}

static void explain_input(sc_report *report, sc_reason reason, sc_input input)
{
    sc_buffer words = {0};
    sc_input_describe(input, &words);
    sc_report_explain(report, reason, words.data);
    sc_buffer_free(&words);
}

static void drop_memo(sc_page *page)
{
    if (page->memo != NULL) {
        sc_memo_end(page->memo, (sc_text){0}, SC_REASON_MEMO_CANCELLED);
        sc_memo_release(page->memo);
        page->memo = NULL;
    }
}

/* A request that agrees with no variant most likely reads what the nearest did, so that is the key for which
 * a crowd of its like waits. */
static sc_digest choose_key(sc_page *page)
{
    const sc_input *difference = NULL;
    const sc_variant *nearest = sc_variants_nearest(&page->list, &difference);
    page->missed.reason = nearest != NULL ? SC_REASON_NONE : SC_REASON_PAGE_NEW;
    if (difference != NULL) {
        explain_input(&page->missed, SC_REASON_PAGE_SPLIT, *difference);
    }
    return sc_variants_key(&page->list, nearest, &page->request.address);
}

/* The page may have been stored under another key while this request waited. */
static sc_text look_up(sc_page *page, sc_memo_request request)
{
    sc_text value = {0};
    sc_digest key = choose_key(page);
    request.key = sc_digest_text(&key);
    page->memo = sc_memo_begin(page->engine, &request, &value);
    if (value.data != NULL || request.only_looks || !sc_memo_may_store(page->memo)) {
        return value;
    }
    sc_page_recall_list(page);
    sc_digest newer = choose_key(page);
    if (memcmp(&newer, &key, sizeof(key)) != 0) {
        drop_memo(page);
        key = newer;
        page->memo = sc_memo_begin(page->engine, &request, &value);
    }
    return value;
}

/* Why a page that was found will not do. */
static sc_reason open_response(sc_page *page, sc_text value, sc_page_response *stored)
{
    const sc_page_request *request = &page->request;
    if (!sc_page_response_decode(value, stored)) {
        return SC_REASON_DAMAGED_ROWS;
    }
    if (request->has_click_id && sc_http_is_redirect(stored->status)) {
        return SC_REASON_PAGE_REDIRECT;
    }
    if (stored->status == 200 &&
        sc_http_is_unmodified(stored->headers, request->if_none_match, request->if_modified_since)) {
        stored->status = SC_HTTP_NOT_MODIFIED;
        stored->status_line = stored->body = SC_TEXT("");
        return SC_REASON_NONE;
    }
    if (stored->reads_conditions &&
        (request->if_none_match.data != NULL || request->if_modified_since.data != NULL)) {
        return SC_REASON_PAGE_CONDITION;
    }
    return sc_unpack(stored->body, SC_LARGEST_RESULT, &page->body, &stored->body) ? SC_REASON_NONE
                                                                                  : SC_REASON_DAMAGED_ROWS;
}

static void take_response(sc_page *page, sc_text value, sc_page_response *stored)
{
    page->missed = (sc_report){.reason = open_response(page, value, stored)};
    page->missed.outcome = page->missed.reason == SC_REASON_NONE ? SC_OUTCOME_HIT : SC_OUTCOME_MISS;
    page->saved = page->missed.outcome == SC_OUTCOME_HIT ? sc_memo_saving(page->memo) : SC_NO_SAVING;
}

static void find(sc_page *page, sc_page_response *stored)
{
    /* The page's code is what connects, so any login is within its scope. */
    static const sc_memo_login ANY_LOGIN;
    sc_memo_request request = {.file = SC_TEXT(""),
                               .host = SC_TEXT(""),
                               .login = page->request.login != NULL ? page->request.login : &ANY_LOGIN,
                               .ttl = page->request.ttl,
                               .only_looks = page->request.refusal != SC_REASON_NONE,
                               .is_page = true};
    if (!sc_page_find_list(page, &request)) {
        page->missed.reason = SC_REASON_MEMO_UNKNOWN_SCHEMA;
        return;
    }
    sc_text value = look_up(page, request);
    const sc_report *report = sc_memo_report(page->memo);
    if (value.data != NULL) {
        take_response(page, value, stored);
        return;
    }
    page->missed.outcome = report->outcome;
    if (page->missed.reason == SC_REASON_NONE || report->outcome == SC_OUTCOME_BYPASS) {
        take_reason(&page->missed, report);
    }
    if (page->missed.reason == SC_REASON_NOT_CACHED || page->missed.reason == SC_REASON_MEMO_NOT_SHARED) {
        page->missed.reason = SC_REASON_PAGE_GONE;
    }
}

sc_page *sc_page_begin(sc_engine *engine, const sc_page_request *request, sc_page_response *stored)
{
    sc_page *page = sc_reallocate(NULL, sizeof(*page));
    memset(page, 0, offsetof(sc_page, list));
    page->engine = engine;
    page->request = *request;
    page->started = sc_engine_begin_statement(engine);
    page->expires = page->started + request->ttl * SC_SECOND;
    page->missed.outcome = SC_OUTCOME_BYPASS;
    if (request->obstacle != SC_REASON_NONE) {
        sc_report_explain(&page->missed, request->obstacle, request->subject);
    } else if (sc_engine_obstacle(engine) != SC_REASON_NONE) {
        sc_report_explain(&page->missed, sc_engine_obstacle(engine), engine->settings.fault);
    } else {
        find(page, stored);
    }
    if (page->missed.outcome == SC_OUTCOME_MISS) {
        page->refused.reason = request->refusal;
    }
    if (page->missed.outcome != SC_OUTCOME_HIT &&
        (sc_page_memo(page) == NULL || request->refusal != SC_REASON_NONE)) {
        drop_memo(page);
        sc_lookup_withdraw(&page->list_lookup);
    }
    page->spent = sc_engine_now(engine) - page->started;
    return page;
}

bool sc_page_look_again(sc_page *page, sc_page_response *stored)
{
    sc_text value = sc_page_memo(page) != NULL ? sc_memo_look_again(page->memo) : (sc_text){0};
    if (value.data != NULL) {
        take_response(page, value, stored);
        page->spent = sc_engine_now(page->engine) - page->started;
    }
    return page->missed.outcome == SC_OUTCOME_HIT;
}

sc_memo *sc_page_memo(const sc_page *page)
{
    return page->memo != NULL && sc_memo_may_store(page->memo) ? page->memo : NULL;
}

/* Lets go of those who wait for the list. It tells the next visitor why, unless it has variants to offer. */
static void conclude_refused(sc_page *page)
{
    sc_moment started = sc_engine_now(page->engine);
    drop_memo(page);
    if (page->list.count == 0) {
        sc_page_recall_list(page);
    }
    if (page->list.count == 0 &&
        strcmp(sc_report_reason(&page->earlier), sc_report_reason(&page->refused)) != 0) {
        sc_page_store_list(page);
    }
    sc_lookup_withdraw(&page->list_lookup);
    page->spent += sc_engine_now(page->engine) - started;
}

/* A statement inside it may have ruled that out since the last look. */
static bool may_store(sc_page *page)
{
    if (page->memo != NULL && sc_memo_is_open(page->memo) && !sc_memo_may_store(page->memo)) {
        take_reason(&page->refused, sc_memo_report(page->memo));
        conclude_refused(page);
    }
    return sc_page_memo(page) != NULL;
}

void sc_page_refuse(sc_page *page, sc_reason reason, const char *subject)
{
    if (may_store(page)) {
        sc_report_explain(&page->refused, reason, subject);
        conclude_refused(page);
    }
}

void sc_page_expire_in(sc_page *page, int64_t seconds)
{
    if (seconds < 1) {
        sc_page_refuse(page, SC_REASON_PAGE_EXPIRED, NULL);
    } else if (may_store(page) && seconds < SC_LONGEST_TTL) {
        sc_moment expires = sc_engine_now(page->engine) + seconds * SC_SECOND;
        page->expires = expires < page->expires ? expires : page->expires;
        sc_memos_limit((sc_memos){&page->memo, 1}, expires);
    }
}

void sc_page_judge_head(sc_page *page, int status, sc_text headers)
{
    const char *objection = sc_http_objection(headers);
    char number[sizeof("-2147483648")];
    if (!sc_http_may_store_status(status)) {
        (void)snprintf(number, sizeof(number), "%d", status);
        sc_page_refuse(page, SC_REASON_PAGE_STATUS, number);
    } else if (objection != NULL) {
        sc_page_refuse(page, SC_REASON_PAGE_HEADER, objection);
    } else {
        sc_page_expire_in(page, sc_http_lifetime(headers, time(NULL)));
    }
}

/* False, with the refusal, if no other request could be shown to agree in them. */
static bool judge_inputs(sc_page *page, const sc_input *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].kind >= SC_INPUT_ALL_SERVER) {
            bool is_outside = inputs[i].kind == SC_INPUT_OUTSIDE;
            explain_input(&page->refused, is_outside ? SC_REASON_PAGE_OUTSIDE : SC_REASON_PAGE_WHOLE_SERVER,
                          inputs[i]);
            return false;
        }
    }
    page->refused.reason = count > SC_MOST_INPUTS ? SC_REASON_PAGE_TOO_MANY_INPUTS : SC_REASON_NONE;
    return count <= SC_MOST_INPUTS;
}

/* One that is too large for a cache server is still kept on this host. */
static bool store_variant(sc_page *page, const sc_variant *variant, const sc_page_response *response)
{
    if (variant == NULL) {
        page->refused.reason = SC_REASON_PAGE_TOO_MANY_VARIANTS;
        return false;
    }
    sc_digest key = sc_variants_key(&page->list, variant, &page->request.address);
    sc_buffer bytes = {0};
    sc_page_response_encode(response, &bytes);
    sc_memo_rename(page->memo, sc_digest_text(&key));
    bool is_stored = sc_memo_end(page->memo, sc_buffer_text(&bytes), SC_REASON_NONE) ||
                     sc_memo_report(page->memo)->reason == SC_REASON_MEMO_TOO_LARGE;
    if (!is_stored) {
        take_reason(&page->refused, sc_memo_report(page->memo));
        page->list.count--;
    }
    sc_buffer_free(&bytes);
    return is_stored;
}

void sc_page_store(sc_page *page, sc_page_response response, const sc_input *inputs, size_t count)
{
    if (!may_store(page)) {
        return;
    }
    sc_moment now = sc_engine_now(page->engine);
    sc_moment spent = page->spent;
    response.born = page->started;
    if (judge_inputs(page, inputs, count)) {
        sc_page_recall_list(page); /* another variant may have been added meanwhile */
        page->is_stored =
            store_variant(page, sc_variants_add(&page->list, inputs, count, now, page->expires), &response);
    }
    page->is_stored ? sc_page_store_list(page) : conclude_refused(page);
    page->spent = spent + sc_engine_now(page->engine) - now;
}

sc_outcome sc_page_outcome(const sc_page *page)
{
    return page->missed.outcome;
}

void sc_page_end(sc_page *page)
{
    sc_page_refuse(page, SC_REASON_MEMO_NOT_ENDED, NULL);
    drop_memo(page);
    sc_page_count(page);
    sc_lookup_free(&page->list_lookup);
    sc_buffer_free(&page->list_bytes);
    sc_buffer_free(&page->body);
    free(page);
}
