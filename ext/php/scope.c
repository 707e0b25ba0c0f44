/* cached() and uncached(). A scope belongs to the fiber or coroutine that entered it, so one that is
 * suspended inside a scope does not lend its maxStale to the code that runs meanwhile. */
#include "php/globals.h"

#include <zend_fibers.h>

#include "lib/base/memory.h"
#include "php/coroutine.h"
#include "php/memo.h"

bool sc_php_check_seconds(const char *name, zend_long seconds, zend_long least)
{
    if (seconds < least || seconds > SC_LONGEST_TTL) {
        zend_throw_exception_ex(sc_argument_exception, 0,
                                "%s must be from " ZEND_LONG_FMT
                                " to %d seconds (30 days), not " ZEND_LONG_FMT,
                                name, least, SC_LONGEST_TTL, seconds);
        return false;
    }
    return true;
}

/* A memo's frame has no settings, since a Memo may outlive the cached() call in which it was begun. */
const sc_scope_frame *sc_scope_current(void)
{
    const sc_scope_frame *scope = SELECTCACHE_G(scopes);
    const void *stack = scope != NULL ? sc_coroutine_stack() : NULL;
    while (scope != NULL && (scope->stack != stack || scope->memo != NULL)) {
        scope = scope->outer;
    }
    return scope;
}

/* A fiber that has started or resumed another, and waits for it, may get what that one reads. */
static bool is_running(const sc_scope_frame *scope)
{
    const zend_fiber *running = EG(active_fiber);
    if (running == NULL) {
        return scope->stack == sc_coroutine_stack();
    }
    while (running != NULL && running != scope->fiber) {
        zend_fiber_context *caller = running->caller;
        running = caller != NULL && caller->kind == zend_ce_fiber ? zend_fiber_from_context(caller) : NULL;
    }
    return running == scope->fiber;
}

sc_memos sc_scope_memos(void)
{
    sc_memos *memos = &SELECTCACHE_G(memos);
    memos->count = 0;
    for (const sc_scope_frame *scope = SELECTCACHE_G(scopes); scope != NULL; scope = scope->outer) {
        if (scope->memo != NULL && is_running(scope)) {
            memos->items =
                sc_grow(memos->items, &SELECTCACHE_G(memo_capacity), memos->count + 1, sizeof(void *));
            memos->items[memos->count++] = scope->memo;
        }
    }
    return *memos;
}

void sc_php_apply_scope(sc_query *query, bool by_default)
{
    const sc_scope_frame *scope = sc_scope_current();
    query->memos = sc_scope_memos();
    const sc_settings *settings = sc_php_settings();
    query->ttl = scope != NULL && scope->ttl > 0 ? scope->ttl : settings->ttl;
    query->max_stale = scope != NULL ? scope->max_stale : 0;
    query->now_ttl = scope != NULL && scope->has_now_ttl ? scope->now_ttl : settings->now_ttl;
    if (query->refusal == SC_REASON_NONE &&
        !(scope != NULL ? scope->caches : by_default || query->memos.count > 0)) {
        query->refusal = scope != NULL ? SC_REASON_INSIDE_UNCACHED : SC_REASON_OUTSIDE_CACHED;
    }
    sc_php_page_apply(query);
}

/* Frames are on the heap because a fatal error skips the code after a call. */
sc_scope_frame *sc_scope_enter(sc_scope_frame settings)
{
    sc_scope_frame *scope = sc_allocate(sizeof(*scope));
    *scope = settings;
    scope->fiber = EG(active_fiber);
    scope->stack = sc_coroutine_stack();
    scope->outer = SELECTCACHE_G(scopes);
    SELECTCACHE_G(scopes) = scope;
    return scope;
}

void sc_scope_leave(sc_scope_frame *scope)
{
    for (sc_scope_frame **link = &SELECTCACHE_G(scopes); *link != NULL; link = &(*link)->outer) {
        if (*link == scope) {
            *link = scope->outer;
            if (scope->memo != NULL) {
                sc_memo_end(scope->memo, (sc_text){0}, SC_REASON_MEMO_NOT_ENDED);
                sc_memo_release(scope->memo);
            }
            free(scope);
            return;
        }
    }
}

static void call_within(sc_scope_frame settings, zend_fcall_info *call, zend_fcall_info_cache *cache,
                        zval *result)
{
    sc_scope_frame *scope = sc_scope_enter(settings);
    zval returned;
    call->retval = &returned;
    if (zend_call_function(call, cache) == SUCCESS && !Z_ISUNDEF(returned)) {
        ZVAL_COPY_DEREF(result, &returned);
        zval_ptr_dtor(&returned);
    }
    sc_scope_leave(scope);
}

void sc_scope_leave_loose(void)
{
    for (sc_scope_frame *scope = SELECTCACHE_G(scopes), *outer; scope != NULL; scope = outer) {
        outer = scope->outer;
        if (scope->is_loose && scope->stack == sc_coroutine_stack()) {
            sc_scope_leave(scope);
        }
    }
}

void sc_scope_end_request(void)
{
    while (SELECTCACHE_G(scopes) != NULL) {
        sc_scope_leave(SELECTCACHE_G(scopes));
    }
}

ZEND_FUNCTION(SelectCache_cached)
{
    zend_fcall_info call;
    zend_fcall_info_cache cache;
    zend_long ttl = 0;
    zend_long max_stale = 0;
    zend_long now_ttl = 0;
    bool ttl_is_null = true;
    bool max_stale_is_null = true;
    bool now_ttl_is_null = true;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "f|l!l!l!", &call, &cache, &ttl, &ttl_is_null, &max_stale,
                              &max_stale_is_null, &now_ttl, &now_ttl_is_null) == FAILURE ||
        (!ttl_is_null && !sc_php_check_seconds("ttl", ttl, 1)) ||
        !sc_php_check_seconds("maxStale", max_stale, 0) || !sc_php_check_seconds("nowTtl", now_ttl, 0)) {
        RETURN_THROWS();
    }
    const char *obstacle = sc_php_mysqlnd_obstacle();
    if (obstacle != NULL) {
        zend_throw_exception_ex(sc_configuration_exception, 0, "cached() cannot cache PDO and mysqli: %s",
                                obstacle);
        RETURN_THROWS();
    }
    call_within((sc_scope_frame){.caches = true,
                                 .ttl = (uint32_t)ttl,
                                 .max_stale = (uint32_t)max_stale,
                                 .has_now_ttl = !now_ttl_is_null,
                                 .now_ttl = (uint32_t)now_ttl},
                &call, &cache, return_value);
}

ZEND_FUNCTION(SelectCache_uncached)
{
    zend_fcall_info call;
    zend_fcall_info_cache cache;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "f", &call, &cache) == FAILURE) {
        RETURN_THROWS();
    }
    call_within((sc_scope_frame){.caches = false}, &call, &cache, return_value);
}
