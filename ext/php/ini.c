/* The INI settings. A bad value is refused with a warning that names the cause, and the old one stays. */
#include "php/globals.h"

#include <SAPI.h>

#include "lib/base/memory.h"
#include "php/table_names.h"

typedef bool (*text_check)(sc_text value, sc_error *error);

typedef struct {
    uint32_t least, most;
} range;

#define FIELD(name) ((void *)offsetof(zend_selectcache_globals, name))

static void *field_at(const void *offset)
{
    return (char *)ZEND_MODULE_GLOBALS_BULK(selectcache) + (size_t)offset;
}

static zend_result refuse(const zend_ini_entry *entry, const char *cause)
{
    zend_error(E_WARNING, "Invalid %s: %s", ZSTR_VAL(entry->name), cause);
    return FAILURE;
}

static zend_result accept_change(void)
{
    SELECTCACHE_G(settings_changed) = true;
    return SUCCESS;
}

/* The value's string lives until the setting next changes, and the engine copies it before that. */
static ZEND_INI_MH(update_text)
{
    sc_error error;
    const text_check *check = mh_arg2;
    if (check != NULL && !(*check)(sc_php_text(new_value), &error)) {
        return refuse(entry, error.message);
    }
    *(const char **)field_at(mh_arg1) = ZSTR_VAL(new_value);
    return accept_change();
}

static bool read_number(const zend_string *value, const range *allowed, uint32_t *number, sc_error *error)
{
    uint64_t read = 0;
    if (!sc_text_to_number(sc_text_trim(sc_php_text(value)), &read) || read < allowed->least ||
        read > allowed->most) {
        SC_ERROR_SET(error, "\"%.40s\" is not a whole number from %u to %u", ZSTR_VAL(value), allowed->least,
                     allowed->most);
        return false;
    }
    *number = (uint32_t)read;
    return true;
}

static ZEND_INI_MH(update_number)
{
    sc_error error;
    return read_number(new_value, mh_arg2, field_at(mh_arg1), &error) ? accept_change()
                                                                      : refuse(entry, error.message);
}

/* The index of the value among `words`, or -1. */
static int choose(const zend_string *value, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (sc_text_equal_folded(sc_text_trim(sc_php_text(value)), sc_text_of(words[i]))) {
            return (int)i;
        }
    }
    return -1;
}

static ZEND_INI_MH(update_switch)
{
    static const char *const words[] = {"0", "1", "off", "on", "no", "yes", "false", "true", ""};
    int choice = choose(new_value, words, SC_COUNT(words));
    if (choice < 0) {
        return refuse(entry, "it must be 1 or 0");
    }
    *(bool *)field_at(mh_arg1) = choice % 2 == 1;
    return accept_change();
}

static ZEND_INI_MH(update_distribution)
{
    static const char *const words[] = {
        [SC_DISTRIBUTION_KETAMA] = "ketama", [SC_DISTRIBUTION_MODULO] = "modulo"};
    int choice = choose(new_value, words, SC_COUNT(words));
    if (choice < 0) {
        return refuse(entry, "it must be ketama or modulo");
    }
    SELECTCACHE_G(settings).distribution = (sc_distribution)choice;
    return accept_change();
}

static ZEND_INI_MH(update_invalidation)
{
    static const char *const words[] = {"tables", "rows"};
    int choice = choose(new_value, words, SC_COUNT(words));
    if (choice < 0) {
        return refuse(entry, "it must be rows or tables");
    }
    SELECTCACHE_G(settings).invalidates_rows = choice == 1;
    return accept_change();
}

static ZEND_INI_MH(update_mysqlnd)
{
    /* An INI file's bare `off` arrives as an empty string. */
    static const char *const words[] = {
        [SC_MYSQLND_OFF] = "off", [SC_MYSQLND_MARKED] = "marked", [SC_MYSQLND_ALL] = "all", "", "0"};
    int choice = choose(new_value, words, SC_COUNT(words));
    if (choice < 0) {
        return refuse(entry, "it must be off, marked or all");
    }
    sc_mysqlnd_mode mode = choice > SC_MYSQLND_ALL ? SC_MYSQLND_OFF : (sc_mysqlnd_mode)choice;
    /* mysqlnd can be hooked only before its first connection. An FPM pool's php_admin_value is in time. */
    bool switches_on = mode != SC_MYSQLND_OFF && SELECTCACHE_G(mysqlnd_mode) == SC_MYSQLND_OFF;
    if (switches_on && stage == ZEND_INI_STAGE_ACTIVATE && SG(server_context) != NULL) {
        return refuse(entry, "it can be switched on only in php.ini or in an FPM pool's configuration");
    }
    SELECTCACHE_G(mysqlnd_mode) = mode;
    if (stage == ZEND_INI_STAGE_ACTIVATE) {
        sc_php_open_mysqlnd_door();
    }
    return SUCCESS;
}

/* Clocks are reused only where a request is a page. A CLI script or a long-lived worker is many pages in one.
 */
static ZEND_INI_MH(update_clock_reuse)
{
    static const char *const page_interfaces[] = {"fpm-fcgi", "cgi-fcgi", "apache2handler", "cli-server",
                                                  "litespeed"};
    static const char *const automatic[] = {"auto", ""};
    uint32_t *reuse_ms = &SELECTCACHE_G(settings).clock_reuse_ms;
    sc_error error;
    if (choose(new_value, automatic, SC_COUNT(automatic)) < 0) {
        return read_number(new_value, &(range){0, 60000}, reuse_ms, &error) ? accept_change()
                                                                            : refuse(entry, error.message);
    }
    *reuse_ms = 0;
    for (size_t i = 0; i < SC_COUNT(page_interfaces); i++) {
        *reuse_ms = strcmp(sapi_module.name, page_interfaces[i]) == 0 ? 50 : *reuse_ms;
    }
    return accept_change();
}

static ZEND_INI_MH(update_local_size)
{
    zend_string *problem = NULL;
    zend_long size = zend_ini_parse_quantity(new_value, &problem);
    if (problem != NULL) {
        zend_string_release(problem);
    }
    if (problem != NULL || size < 0) {
        return refuse(entry, "it must be a size such as 16M, 512K or 0");
    }
    SELECTCACHE_G(settings).local_size = (size_t)size;
    return accept_change();
}

static ZEND_INI_DISP(display_secret)
{
    const zend_string *value =
        type == ZEND_INI_DISPLAY_ORIG && ini_entry->modified ? ini_entry->orig_value : ini_entry->value;
    PUTS(value != NULL && ZSTR_LEN(value) > 0 ? "(set)" : "no value");
}

static bool check_credentials(sc_text value, sc_error *error)
{
    const char *colon = memchr(value.data, ':', value.length);
    SC_ERROR_SET(error, "it must be user:password");
    return value.length == 0 || (colon != NULL && colon != value.data);
}

static text_check servers_check = sc_settings_check_servers;
static text_check clock_servers_check = sc_settings_check_clock_servers;
static text_check namespace_check = sc_settings_check_namespace;
static text_check credentials_check = check_credentials;
static text_check exclusions_check = sc_table_names_check_patterns;
static range ttl_range = {1, SC_LONGEST_TTL};
static range timeout_range = {1, 60000};
static range lease_range = {0, 600000};

#define SETTING(name, value, access, update, field, detail)                                                  \
    ZEND_INI_ENTRY2("selectcache." name, value, access, update, FIELD(field), detail)
#define SECRET(name, field, detail)                                                                          \
    ZEND_INI_ENTRY2_EX("selectcache." name, "", PHP_INI_ALL, update_text, FIELD(field), detail,              \
                       display_secret)

PHP_INI_BEGIN()
SETTING("servers", "", PHP_INI_ALL, update_text, settings.servers, &servers_check)
SETTING("clock_servers", "", PHP_INI_ALL, update_text, settings.clock_servers, &clock_servers_check)
SETTING("distribution", "ketama", PHP_INI_ALL, update_distribution, settings.distribution, NULL)
SETTING("namespace", SC_DEFAULT_NAMESPACE, PHP_INI_ALL, update_text, settings.key_namespace, &namespace_check)
SECRET("credentials", settings.credentials, &credentials_check)
SECRET("secret", settings.secret, NULL)
SETTING("ttl", "300", PHP_INI_ALL, update_number, settings.ttl, &ttl_range)
SETTING("timeout_ms", "250", PHP_INI_ALL, update_number, settings.timeout_ms, &timeout_range)
SETTING("lease_ms", "3000", PHP_INI_ALL, update_number, settings.lease_ms, &lease_range)
SETTING("clock_reuse_ms", "auto", PHP_INI_ALL, update_clock_reuse, settings.clock_reuse_ms, NULL)
SETTING("local_size", "16M", PHP_INI_ALL, update_local_size, settings.local_size, NULL)
SETTING("exclude_tables", "", PHP_INI_ALL, update_text, settings.exclude_tables, &exclusions_check)
SETTING("invalidation", "rows", PHP_INI_ALL, update_invalidation, settings.invalidates_rows, NULL)
SETTING("transactions", "0", PHP_INI_ALL, update_switch, settings.caches_transactions, NULL)
SETTING("require_follower", "0", PHP_INI_ALL, update_switch, settings.require_follower, NULL)
SETTING("assume_no_hidden_effects", "0", PHP_INI_ALL, update_switch, settings.assume_no_hidden_effects, NULL)
SETTING("mysqlnd", "off", PHP_INI_SYSTEM, update_mysqlnd, mysqlnd_mode, NULL)
SETTING("log", "", PHP_INI_SYSTEM, update_text, log_path, NULL)
SETTING("server_timing", "0", PHP_INI_ALL, update_switch, server_timing, NULL)
PHP_INI_END()

void sc_ini_startup(int type, int module_number)
{
    REGISTER_INI_ENTRIES();
}
