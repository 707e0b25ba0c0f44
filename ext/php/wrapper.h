/* Makes handlers for internal functions that know by themselves what they wrap. Nothing else can tell them:
 * other extensions move a handler to another function, or call it with another function's frame. */
#ifndef SC_PHP_WRAPPER_H
#define SC_PHP_WRAPPER_H

#include <php.h>

typedef struct sc_wrapper sc_wrapper;
typedef void sc_wrapper_call(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper);

struct sc_wrapper {
    sc_wrapper_call *call;
    zif_handler inner;
    const void *detail;
};

/* A handler that runs `wrapper.call`, or NULL once all 8,192 are taken. Only during start-up, so that a
 * handler means the same in all the workers that share the JIT's code. */
zif_handler sc_wrapper_make(sc_wrapper wrapper);

/* Takes all handlers back, for a server that starts PHP anew in the same process. */
void sc_wrapper_startup(void);

#endif
