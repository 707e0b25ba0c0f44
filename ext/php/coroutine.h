/* Which fiber or coroutine is running. PHP knows nothing of Swoole's coroutines, but each of them has a stack
 * of PHP calls to itself, as each fiber has, so that stack stands for either. */
#ifndef SC_PHP_COROUTINE_H
#define SC_PHP_COROUTINE_H

#include "lib/memcached/transport.h"

/* NULL for the script's own stack. An address may be used again once its stack has ended. */
const void *sc_coroutine_stack(void);

/* Whether the running code is in a coroutine that is not a Fiber. It can be switched away from inside any
 * call, and nothing tells when it was. */
bool sc_coroutine_is_running(void);

/* The system's, except that a coroutine may not sleep: that would stop all others of its thread. */
const sc_transport *sc_coroutine_transport(void);

/* In RINIT. */
void sc_coroutine_activate(void);

#endif
