/* An extension that does to PHP what Swoole does, as far as selectcache can tell: code runs on a stack of its
 * own that is no Fiber, is switched away from inside every read of a TCP stream, and usleep() has another
 * handler. Each coroutine is a Fiber that PHP is made to forget. */
#include <php.h>

#include <php_network.h>
#include <zend_fibers.h>
#include <zend_interfaces.h>

static php_stream_transport_factory plain_factory;
static const php_stream_ops *plain_operations;
static php_stream_ops operations;

static bool is_in_coroutine(void)
{
    return EG(current_fiber_context) != EG(main_fiber_context) && EG(active_fiber) == NULL;
}

static void yield(void)
{
    EG(active_fiber) = zend_fiber_from_context(EG(current_fiber_context));
    zend_call_method_with_0_params(NULL, zend_ce_fiber, NULL, "suspend", NULL);
    EG(active_fiber) = NULL;
}

static ssize_t read_stream(php_stream *stream, char *room, size_t size)
{
    const php_netstream_data_t *data = stream->abstract;
    for (bool is_ready = !is_in_coroutine(); !is_ready;
         is_ready = php_pollfd_for_ms(data->socket, POLLIN, 1) != 0) {
        yield();
    }
    return plain_operations->read(stream, room, size);
}

static php_stream *open_stream(const char *protocol, size_t protocol_length, const char *name,
                               size_t name_length, const char *persistent_id, int options, int flags,
                               struct timeval *timeout, php_stream_context *context STREAMS_DC)
{
    php_stream *stream = plain_factory(protocol, protocol_length, name, name_length, persistent_id, options,
                                       flags, timeout, context STREAMS_REL_CC);
    if (stream != NULL && is_in_coroutine()) {
        plain_operations = stream->ops;
        operations = *stream->ops;
        operations.read = read_stream;
        stream->ops = &operations;
    }
    return stream;
}

/* Makes the running Fiber a coroutine for the length of the call. */
static PHP_FUNCTION(go)
{
    zend_fcall_info call;
    zend_fcall_info_cache cache;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "f", &call, &cache) == SUCCESS) {
        zend_fiber *fiber = EG(active_fiber);
        EG(active_fiber) = NULL;
        call.retval = return_value;
        zend_call_function(&call, &cache);
        EG(active_fiber) = fiber;
    }
}

static PHP_FUNCTION(hooked_usleep)
{
    if (is_in_coroutine()) {
        yield();
    }
}

static PHP_FUNCTION(install_hooks)
{
    zend_function *function = zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("usleep"));
    function->internal_function.handler = ZEND_FN(hooked_usleep);
    if (plain_factory == NULL) {
        plain_factory = zend_hash_str_find_ptr(php_stream_xport_get_hash(), ZEND_STRL("tcp"));
        php_stream_xport_register("tcp", open_stream);
    }
}

ZEND_BEGIN_ARG_INFO_EX(any_arguments, 0, 0, 0)
ZEND_ARG_VARIADIC_INFO(0, arguments)
ZEND_END_ARG_INFO()

static const zend_function_entry functions[] = {PHP_FE(go, any_arguments) PHP_FE(install_hooks, any_arguments)
                                                    PHP_FE_END};

static zend_module_entry scheduler_module_entry = {
    STANDARD_MODULE_HEADER,     "scheduler", functions, NULL, NULL, NULL, NULL, NULL, "1",
    STANDARD_MODULE_PROPERTIES,
};

ZEND_GET_MODULE(scheduler)
