/* An extension that treats the handlers of PHP's functions as debuggers, mocking tools and monitoring agents
 * do. MEDDLE_HOW and MEDDLE_WHEN in the environment say what it does to the function in MEDDLE_WITH, and at
 * which moment. */
#include <php.h>

static zif_handler at_start, saved;
static zend_result (*next_post_startup)(void);
static zend_long calls;

static bool is(const char *variable, const char *value)
{
    return strcmp(getenv(variable), value) == 0;
}

static zif_handler *handler_of(const char *name)
{
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), name, strlen(name));
    return &function->internal_function.handler;
}

static zif_handler *target(void)
{
    return handler_of(getenv("MEDDLE_WITH"));
}

static PHP_FUNCTION(meddler_twin)
{
    calls++;
    saved(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

/* Runs another function's handler in its own frame. */
static PHP_FUNCTION(meddler_borrow)
{
    (*target())(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void meddle(const char *moment)
{
    bool repeats = is("MEDDLE_HOW", "insists") ? *target() != ZEND_FN(meddler_twin) : false;
    if (!is("MEDDLE_WHEN", moment) || (saved != NULL && !repeats)) {
        return;
    }
    saved = is("MEDDLE_HOW", "bypasses") ? at_start : *target();
    if (is("MEDDLE_HOW", "swaps")) {
        *target() = *handler_of("meddler_twin");
        *handler_of("meddler_twin") = saved;
    } else {
        *target() = ZEND_FN(meddler_twin);
    }
}

static PHP_FUNCTION(meddle)
{
    meddle("in the script");
    RETURN_LONG(calls);
}

static zend_result finish_startup(void)
{
    zend_result result = next_post_startup != NULL ? next_post_startup() : SUCCESS;
    meddle("after start-up");
    return result;
}

static PHP_MINIT_FUNCTION(meddler)
{
    at_start = *target();
    meddle("at start-up");
    next_post_startup = zend_post_startup_cb;
    zend_post_startup_cb = finish_startup;
    return SUCCESS;
}

static PHP_RINIT_FUNCTION(meddler)
{
    meddle("before the script");
    return SUCCESS;
}

ZEND_BEGIN_ARG_INFO_EX(any_arguments, 0, 0, 0)
ZEND_ARG_VARIADIC_INFO(0, arguments)
ZEND_END_ARG_INFO()

static const zend_function_entry functions[] = {PHP_FE(meddle, any_arguments) PHP_FE(
    meddler_twin, any_arguments) PHP_FE(meddler_borrow, any_arguments) PHP_FE_END};

static zend_module_entry meddler_module_entry = {
    STANDARD_MODULE_HEADER,
    "meddler",
    functions,
    PHP_MINIT(meddler),
    NULL,
    PHP_RINIT(meddler),
    NULL,
    NULL,
    "1",
    STANDARD_MODULE_PROPERTIES,
};

ZEND_GET_MODULE(meddler)
