/* After start-up, another extension may put a handler of its own in place of a wrapper.
 *
 * A monitoring agent does, and may or may not call the wrapper in turn. So its handler is covered with a
 * second wrapper. Swoole's hooks do too, for many more functions than are watched here, so nothing is reused
 * while they are on. */
#include "php/contact.h"

#include <dlfcn.h>
#include <stdatomic.h>

#include "php/globals.h"

typedef struct {
    const char *name;
    zif_handler wrapper; /* NULL if this PHP lacks the function */
    zif_handler cover;
    _Atomic(zif_handler) covered; /* the agent's; set once */
    _Atomic(zif_handler) hook;    /* the latest of Swoole's, which spares looking it up */
} watch;

/* One function of each of Swoole's hooks. */
static watch watches[SC_WATCHED_FUNCTIONS] = {{.name = "usleep"},      {.name = "stream_select"},
                                              {.name = "proc_close"},  {.name = "gethostbyname"},
                                              {.name = "socket_read"}, {.name = "curl_exec"}};

static const zend_module_entry *coroutine_module;

/* By name, since each thread has its own copy of a function. NULL for one that is disabled, or written in
 * PHP. */
static zif_handler *handler_of(const watch *watch)
{
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), watch->name, strlen(watch->name));
    return function != NULL && function->type == ZEND_INTERNAL_FUNCTION ? &function->internal_function.handler
                                                                        : NULL;
}

/* An agent that finds itself covered may wrap the cover, and so call it again with the same frame. */
static void call_covered(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    const watch *watch = wrapper->detail;
    const zend_execute_data **frame = &SELECTCACHE_G(contacts).covered_frames[watch - watches];
    zif_handler covered = watch->covered;
    if (covered == NULL || *frame == execute_data) {
        watch->wrapper(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    *frame = execute_data;
    covered(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    *frame = NULL;
}

void sc_contact_watch(const zend_module_entry *coroutines)
{
    coroutine_module = coroutines;
    for (watch *each = watches; each < watches + SC_WATCHED_FUNCTIONS; each++) {
        const zif_handler *handler = handler_of(each);
        zif_handler inner = sc_wrapper_make((sc_wrapper){.call = call_covered, .detail = each});
        *each = (watch){
            .name = each->name,
            .wrapper = handler != NULL ? *handler : NULL,
            .cover = sc_contact_wrap(inner, each == watches ? SC_CONTACT_LOCAL : SC_CONTACT_ALWAYS, NULL)};
    }
}

/* A module's name lies in the same file as its code. */
static bool is_hook(zif_handler handler)
{
    Dl_info code;
    Dl_info module;
    return coroutine_module != NULL && dladdr((void *)handler, &code) != 0 &&
           dladdr(coroutine_module->name, &module) != 0 && code.dli_fbase == module.dli_fbase;
}

static const char *cover(watch *watch, zif_handler *place)
{
    zif_handler handler = *place;
    if (handler == watch->wrapper || handler == watch->cover) {
        return NULL;
    }
    if (handler == watch->hook || (handler != watch->covered && is_hook(handler))) {
        watch->hook = handler;
        return "a coroutine extension has hooked PHP's functions";
    }
    zif_handler first = NULL;
    if (!atomic_compare_exchange_strong(&watch->covered, &first, handler) && first != handler) {
        return "extensions keep replacing the handlers of PHP's functions";
    }
    *place = watch->cover;
    return NULL;
}

const char *sc_contact_cover_replacements(void)
{
    const char *obstacle = NULL;
    for (watch *each = watches; obstacle == NULL && each < watches + SC_WATCHED_FUNCTIONS; each++) {
        zif_handler *handler = each->wrapper != NULL ? handler_of(each) : NULL;
        obstacle = handler != NULL ? cover(each, handler) : NULL;
    }
    return obstacle;
}
