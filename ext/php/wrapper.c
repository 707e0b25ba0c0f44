/* C has no closures, so each wrapper gets one of a fixed stock of functions. They are numbered in octal. */
#include "php/wrapper.h"

/* clang-format off */
#define TIMES_8(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define TIMES_64(f, n) TIMES_8(f, n##0) TIMES_8(f, n##1) TIMES_8(f, n##2) TIMES_8(f, n##3) \
                       TIMES_8(f, n##4) TIMES_8(f, n##5) TIMES_8(f, n##6) TIMES_8(f, n##7)
#define TIMES_512(f, n) TIMES_64(f, n##0) TIMES_64(f, n##1) TIMES_64(f, n##2) TIMES_64(f, n##3) \
                        TIMES_64(f, n##4) TIMES_64(f, n##5) TIMES_64(f, n##6) TIMES_64(f, n##7)
#define TIMES_4096(f, n) TIMES_512(f, n##0) TIMES_512(f, n##1) TIMES_512(f, n##2) TIMES_512(f, n##3) \
                         TIMES_512(f, n##4) TIMES_512(f, n##5) TIMES_512(f, n##6) TIMES_512(f, n##7)
#define STOCK(f) TIMES_4096(f, 00) TIMES_4096(f, 01)
/* clang-format on */

enum {
    STOCK_SIZE = 2 * 4096,
};

/* Written only during start-up. */
static sc_wrapper wrappers[STOCK_SIZE];
static size_t taken;

#define DEFINE(number)                                                                                       \
    static ZEND_NAMED_FUNCTION(handler_##number)                                                             \
    {                                                                                                        \
        wrappers[number].call(INTERNAL_FUNCTION_PARAM_PASSTHRU, &wrappers[number]);                          \
    }
#define NAME(number) handler_##number,

STOCK(DEFINE)

static const zif_handler handlers[STOCK_SIZE] = {STOCK(NAME)};

zif_handler sc_wrapper_make(sc_wrapper wrapper)
{
    if (taken == STOCK_SIZE) {
        return NULL;
    }
    wrappers[taken] = wrapper;
    return handlers[taken++];
}

void sc_wrapper_startup(void)
{
    taken = 0;
}
