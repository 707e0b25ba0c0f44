/* A threaded server in small: `host SCRIPT THREADS REQUESTS` runs the script that many times on each thread.
 * selectcache is linked in, because ThreadSanitizer refuses the way in which PHP loads an extension. */
#include <sapi/embed/php_embed.h>

#include <pthread.h>

enum {
    MOST_THREADS = 64,
};

zend_module_entry *get_module(void);

static const char *script;
static long requests;

/* A feed is copied while others may write it, and the copy is then checked. */
const char *__tsan_default_suppressions(void)
{
    return "race:sc_feed_read\nrace:sc_feed_append\n";
}

static int start_php(sapi_module_struct *sapi)
{
    return php_module_startup(sapi, get_module());
}

static void run_request(long thread, long request)
{
    SG(options) |= SAPI_OPTION_NO_CHDIR;
    if (php_request_startup() == FAILURE) {
        abort();
    }
    SG(headers_sent) = SG(request_info).no_headers = 1;
    zend_register_long_constant(ZEND_STRL("THREAD"), thread, 0, PHP_USER_CONSTANT);
    zend_register_long_constant(ZEND_STRL("REQUEST"), request, 0, PHP_USER_CONSTANT);
    zend_file_handle file;
    zend_stream_init_filename(&file, script);
    zend_first_try
    {
        php_execute_script(&file);
    }
    zend_end_try();
    zend_destroy_file_handle(&file);
    php_request_shutdown(NULL);
}

static void *serve(void *argument)
{
    long thread = (long)argument;
    ts_resource(0);
    for (long request = 0; request < requests; request++) {
        run_request(thread, request);
    }
    /* Some servers free a thread's state as it ends, and others leave that to the main thread. */
    if (thread % 2 == 0) {
        ts_free_thread();
    }
    return NULL;
}

int main(int argc, char **argv)
{
    long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    php_embed_module.startup = start_php;
    if (count < 1 || count > MOST_THREADS || php_embed_init(1, argv) == FAILURE) {
        return EXIT_FAILURE;
    }
    script = argv[1];
    requests = strtol(argv[3], NULL, 10);
    pthread_t threads[MOST_THREADS];
    for (long i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, serve, (void *)i);
    }
    for (long i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    php_embed_shutdown();
    return EXIT_SUCCESS;
}
