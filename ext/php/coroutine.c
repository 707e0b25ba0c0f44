#include "php/coroutine.h"

#include <php.h>
#include <pthread.h>

ZEND_TLS const void *script_stack;

static sc_transport transport;

static const void *first_page(void)
{
    zend_vm_stack page = EG(vm_stack);
    while (page->prev != NULL) {
        page = page->prev;
    }
    return page;
}

void sc_coroutine_activate(void)
{
    script_stack = first_page();
}

const void *sc_coroutine_stack(void)
{
    /* Links are still being closed when PHP has freed its stack. */
    const void *stack = EG(current_execute_data) != NULL ? first_page() : script_stack;
    return stack != script_stack ? stack : NULL;
}

bool sc_coroutine_is_running(void)
{
    return EG(active_fiber) == NULL && sc_coroutine_stack() != NULL;
}

static bool may_sleep(void *context)
{
    return !sc_coroutine_is_running();
}

static void make_transport(void)
{
    transport = *sc_system_transport();
    transport.may_sleep = may_sleep;
}

const sc_transport *sc_coroutine_transport(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_transport);
    return &transport;
}
