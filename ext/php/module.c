/* The extension's life cycle: classes, the engine and requests. */
#include "config.h"

#include "php/globals.h"

#include <SAPI.h>
#include <ext/spl/spl_exceptions.h>
#include <pthread.h>
#include <zend_attributes.h>
#include <zend_enum.h>

#include "php/cache.h"
#include "php/coroutine.h"
#include "php/database.h"
#include "php/ini_values.h"
#include "php/memo.h"
#include "php/rows.h"
#ifdef HAVE_SELECTCACHE_MYSQLND
#include "mysqlnd/door.h"
#endif

#include "selectcache_arginfo.h"

ZEND_DECLARE_MODULE_GLOBALS(selectcache)

zend_class_entry *sc_cache_class, *sc_database_class, *sc_distribution_class, *sc_outcome_class,
    *sc_query_info_class;
zend_class_entry *sc_argument_exception, *sc_configuration_exception, *sc_database_exception;

/* An engine can outlast its thread's globals, and those that PHP's log needs. */
ZEND_TLS bool has_globals;

static void log_trouble(const char *message)
{
    if (!has_globals) {
        return;
    }
    char line[sizeof(sc_error) + sizeof("selectcache: ")];
    (void)snprintf(line, sizeof(line), "selectcache: %s", message);
    /* Not a PHP warning, which an application's error handler could turn into a failed page. */
    php_log_err_with_severity(line, LOG_WARNING);
}

sc_engine *sc_php_engine(void)
{
    sc_engine *engine = SELECTCACHE_G(engine);
    if (SELECTCACHE_G(settings_changed)) {
        SELECTCACHE_G(settings_changed) = false;
        sc_settings settings = sc_ini_settings();
        if (settings.clock_reuse_ms == SC_INI_AUTO) {
            settings.clock_reuse_ms = sc_ini_automatic_reuse(SELECTCACHE_G(marks_requests));
        }
        sc_engine_configure(engine, &settings);
        sc_hosts_introduce(engine);
        engine->observer = SELECTCACHE_G(log_path)[0] != '\0' ? sc_observing_log : NULL;
    }
    if (sc_contact_take()) {
        sc_engine_end_reuse(engine);
    }
    return engine;
}

sc_pool *sc_php_pool(void)
{
    return sc_php_engine()->cluster.pool;
}

const sc_settings *sc_php_settings(void)
{
    return &sc_php_engine()->settings;
}

uint32_t sc_php_default_ttl(void)
{
    return SELECTCACHE_G(settings).ttl;
}

#ifdef HAVE_SELECTCACHE_MYSQLND
static void apply_mysqlnd_scope(sc_query *query)
{
    sc_php_apply_scope(query, SELECTCACHE_G(mysqlnd_mode) == SC_MYSQLND_ALL);
}
#endif

void sc_php_open_mysqlnd_door(void)
{
#ifdef HAVE_SELECTCACHE_MYSQLND
    static bool opened = false;
    if (!opened && SELECTCACHE_G(mysqlnd_mode) != SC_MYSQLND_OFF) {
        opened = true;
        sc_mysqlnd_startup((sc_mysqlnd_host){sc_php_engine, apply_mysqlnd_scope, log_trouble});
    }
#endif
}

const char *sc_php_mysqlnd_obstacle(void)
{
    if (SELECTCACHE_G(mysqlnd_mode) == SC_MYSQLND_OFF) {
        return "selectcache.mysqlnd is off; set it to marked or all in php.ini";
    }
#ifdef HAVE_SELECTCACHE_MYSQLND
    return sc_mysqlnd_inactive_reason();
#else
    return "selectcache was built for a PHP without mysqlnd";
#endif
}

static PHP_GINIT_FUNCTION(selectcache)
{
#if defined(ZTS) && defined(COMPILE_DL_SELECTCACHE)
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    has_globals = true;
    *selectcache_globals = (zend_selectcache_globals){.engine = sc_engine_create(sc_coroutine_transport()),
                                                      .settings = {.log = log_trouble},
                                                      .log_file = -1};
}

static PHP_GSHUTDOWN_FUNCTION(selectcache)
{
    has_globals = false;
    sc_engine_destroy(selectcache_globals->engine);
    free(selectcache_globals->memos.items);
    sc_map_free(&selectcache_globals->setting_texts, free);
    sc_map_free(&selectcache_globals->setting_faults, free);
    if (selectcache_globals->log_file >= 0) {
        close(selectcache_globals->log_file);
    }
}

static void collect_replies(void)
{
    if (has_globals) {
        sc_sessions_collect(SELECTCACHE_G(engine));
    }
}

/* A child's copy of a socket would keep its dead parent's announcements open. */
static void leave_parents_connections(void)
{
    if (has_globals) {
        sc_pool_claim(SELECTCACHE_G(engine)->cluster.pool);
        SELECTCACHE_G(settings_changed) = true; /* it may become another user */
    }
}

static PHP_MINIT_FUNCTION(selectcache)
{
    pthread_atfork(collect_replies, NULL, leave_parents_connections);
    sc_ini_startup(type, module_number);

    zend_class_entry *exception = register_class_SelectCache_Exception(spl_ce_RuntimeException);
    sc_argument_exception = register_class_SelectCache_ArgumentException(exception);
    sc_configuration_exception = register_class_SelectCache_ConfigurationException(exception);
    sc_database_exception = register_class_SelectCache_DatabaseException(exception);
    sc_distribution_class = register_class_SelectCache_Distribution();
    sc_outcome_class = register_class_SelectCache_Outcome();
    sc_query_info_class = register_class_SelectCache_QueryInfo();
    sc_database_class = register_class_SelectCache_Database(register_class_SelectCache_DatabaseInterface());
    sc_cache_class = register_class_SelectCache_Cache();
    register_class_SelectCache_Hosts();
    sc_database_startup(module_number);
    sc_cache_startup();
    sc_memo_startup(register_class_SelectCache_Memo());
    sc_php_page_startup(register_class_SelectCache_Page());

    sc_php_open_mysqlnd_door();
    sc_contact_startup();
    sc_observing_startup();
    return SUCCESS;
}

static PHP_MSHUTDOWN_FUNCTION(selectcache)
{
    sc_observing_shutdown();
    sc_php_page_shutdown();
#ifdef HAVE_SELECTCACHE_MYSQLND
    sc_mysqlnd_shutdown();
#endif
    UNREGISTER_INI_ENTRIES();
    return SUCCESS;
}

/* For the end of a request of PHP's, and of one that beginRequest() began. */
static void end_request(void)
{
    sc_memo_forget_last();
    sc_engine_end_request(SELECTCACHE_G(engine));
}

static void set_marks_requests(bool marks)
{
    SELECTCACHE_G(settings_changed) |= SELECTCACHE_G(marks_requests) != marks;
    SELECTCACHE_G(marks_requests) = marks;
}

ZEND_FUNCTION(SelectCache_beginRequest)
{
    ZEND_PARSE_PARAMETERS_NONE();
    sc_scope_leave_loose();
    end_request();
    /* The first call may be a page's, under a framework that also runs in workers. */
    if (SELECTCACHE_G(requests)++ > 0) {
        sc_rows_start_counting(SELECTCACHE_G(engine)->local);
    }
    if (!sc_coroutine_is_running()) {
        set_marks_requests(true);
    }
    sc_contact_begin_request();
    sc_engine_begin_request(SELECTCACHE_G(engine));
}

static PHP_RINIT_FUNCTION(selectcache)
{
    /* Not sooner: PHP destroys some tables, such as that of stream wrappers, after a request's last hook,
     * and lent strings can be their keys. */
    sc_local_take_back(SELECTCACHE_G(engine)->local);
    sc_coroutine_activate();
    set_marks_requests(false);
    SELECTCACHE_G(requests) = 0;
    SELECTCACHE_G(contacts) = (sc_contacts){0};
    sc_engine_begin_request(SELECTCACHE_G(engine));
    sc_php_page_begin_request();
    return SUCCESS;
}

static PHP_RSHUTDOWN_FUNCTION(selectcache)
{
    sc_php_page_end_request();
    sc_scope_end_request();
    sc_rows_stop_counting(SELECTCACHE_G(engine)->local);
    if (strcmp(sapi_module.name, "cli") == 0) {
        sc_agreement_finish(SELECTCACHE_G(engine)->agreement);
        sc_statistics_send(SELECTCACHE_G(engine)->statistics);
    }
    return SUCCESS;
}

/* PHP code, such as a session's write handler, can still run queries after RSHUTDOWN. */
static ZEND_MODULE_POST_ZEND_DEACTIVATE_D(selectcache)
{
    sc_scope_end_request();
    sc_rows_stop_counting(SELECTCACHE_G(engine)->local);
    end_request();
    return SUCCESS;
}

static const zend_module_dep dependencies[] = {ZEND_MOD_REQUIRED("spl") ZEND_MOD_OPTIONAL("mysqlnd")
                                                   ZEND_MOD_END};

zend_module_entry selectcache_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    NULL,
    dependencies,
    "selectcache",
    ext_functions,
    PHP_MINIT(selectcache),
    PHP_MSHUTDOWN(selectcache),
    PHP_RINIT(selectcache),
    PHP_RSHUTDOWN(selectcache),
    sc_info_print,
    SELECTCACHE_VERSION,
    PHP_MODULE_GLOBALS(selectcache),
    PHP_GINIT(selectcache),
    PHP_GSHUTDOWN(selectcache),
    ZEND_MODULE_POST_ZEND_DEACTIVATE_N(selectcache),
    STANDARD_MODULE_PROPERTIES_EX,
};

#ifdef COMPILE_DL_SELECTCACHE
#ifdef ZTS
ZEND_TSRMLS_CACHE_DEFINE()
#endif
ZEND_GET_MODULE(selectcache)
#endif
