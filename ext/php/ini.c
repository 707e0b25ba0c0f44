/* The INI settings. ini_set() refuses a bad value with a warning, and the old one stays. A bad value from a
 * configuration file has nobody to refuse: it becomes a fault, which stops hits but not invalidation. */
#include "php/globals.h"

#include <SAPI.h>
#include <sys/mman.h>

#include "lib/base/memory.h"
#include "php/ini_lines.h"
#include "php/ini_values.h"
#include "php/table_names.h"

typedef struct {
    const char *initial;
    sc_ini_reader read;
    size_t field; /* its offset in the globals */
    const void *detail;
    bool is_secret; /* so any character may be part of it */
    /* Optional: puts the part of a bad value that keeps writes invalidating in `kept`, and false if none
     * does. */
    bool (*salvage)(sc_text value, sc_buffer *kept);
} setting;

/* The settings outlive PHP's strings, because an old value stays in use beside a bad one. */
static bool read_text(sc_text value, void *field, const void *detail, sc_error *error)
{
    const sc_settings_check *check = detail;
    if (!(*check)(value, error)) {
        if (value.length == 0 || sc_ini_may_be_computed(value)) {
            sc_error cause = *error;
            SC_ERROR_SET(error, "%.130s; a word such as no, or text with & | ^ ~ or !, goes in double quotes",
                         cause.message);
        }
        return false;
    }
    sc_text place = {(const char *)&field, sizeof(field)};
    free(sc_map_get(&SELECTCACHE_G(setting_texts), place));
    *(char **)field = sc_text_copy(value);
    sc_map_put(&SELECTCACHE_G(setting_texts), place, *(char **)field);
    return true;
}

static bool read_path(sc_text value, void *field, const void *detail, sc_error *error)
{
    return read_text(sc_ini_is_off(value) ? SC_TEXT("") : value, field, detail, error);
}

/* Whatever was meant, it was not off. */
static bool salvage_mysqlnd(sc_text value, sc_buffer *kept)
{
    sc_buffer_append_text(kept, SC_TEXT("marked"));
    return true;
}

static void warn(const char *name, const char *cause)
{
    zend_error(E_WARNING, "Invalid %s: %s", name, cause);
}

static void *field_of(const setting *setting)
{
    return (char *)ZEND_MODULE_GLOBALS_BULK(selectcache) + setting->field;
}

static void keep_fault(const zend_ini_entry *entry, const setting *setting, sc_text value, const char *cause)
{
    sc_error *fault = sc_allocate(sizeof(*fault));
    SC_ERROR_SET(fault, "%s is invalid: %.200s", ZSTR_VAL(entry->name), cause);
    sc_map_put(&SELECTCACHE_G(setting_faults), sc_php_text(entry->name), fault);

    sc_buffer kept = {0};
    sc_error error;
    if (setting->salvage != NULL && setting->salvage(value, &kept)) {
        setting->read(sc_buffer_text(&kept), field_of(setting), setting->detail, &error);
    }
    sc_buffer_free(&kept);
}

static int apply(const zend_ini_entry *entry, const setting *setting, sc_text value, int stage)
{
    sc_error error;
    if (stage == ZEND_INI_STAGE_STARTUP) {
        setting->read(sc_text_of(setting->initial), field_of(setting), setting->detail, &error);
    }
    bool valid = setting->read(value, field_of(setting), setting->detail, &error);
    /* A new thread, and the end of a request, only meet again a value that was warned of. */
    bool is_repeated =
        stage == ZEND_INI_STAGE_DEACTIVATE || (stage == ZEND_INI_STAGE_STARTUP && EG(current_module) == NULL);
    if (!valid && !is_repeated) {
        warn(ZSTR_VAL(entry->name), error.message);
    }
    if (!valid && stage == ZEND_INI_STAGE_RUNTIME) {
        return FAILURE;
    }
    free(sc_map_remove(&SELECTCACHE_G(setting_faults), sc_php_text(entry->name)));
    if (!valid) {
        keep_fault(entry, setting, value, error.message);
    }
    SELECTCACHE_G(settings_changed) = true;
    return SUCCESS;
}

static ZEND_INI_MH(update)
{
    const setting *setting = mh_arg1;
    sc_buffer clean = {0};
    sc_ini_append_without_comments(&clean, sc_php_text(new_value));
    int result =
        apply(entry, setting,
              setting->is_secret ? sc_php_text(new_value) : sc_text_trim(sc_buffer_text(&clean)), stage);
    sc_buffer_free(&clean);
    return result;
}

/* mysqlnd can be hooked only before its first connection. An FPM pool's php_admin_value is in time. */
static ZEND_INI_MH(update_mysqlnd)
{
    bool was_off = SELECTCACHE_G(mysqlnd_mode) == SC_MYSQLND_OFF;
    int result = update(entry, new_value, mh_arg1, mh_arg2, mh_arg3, stage);
    if (stage != ZEND_INI_STAGE_ACTIVATE) {
        return result;
    }
    if (was_off && SELECTCACHE_G(mysqlnd_mode) != SC_MYSQLND_OFF && SG(server_context) != NULL) {
        const char *cause = "it can be switched on only in php.ini or in an FPM pool's configuration";
        warn(ZSTR_VAL(entry->name), cause);
        free(sc_map_remove(&SELECTCACHE_G(setting_faults), sc_php_text(entry->name)));
        SELECTCACHE_G(mysqlnd_mode) = SC_MYSQLND_OFF;
        return FAILURE;
    }
    sc_php_open_mysqlnd_door();
    return result;
}

static ZEND_INI_DISP(display_secret)
{
    const zend_string *value =
        type == ZEND_INI_DISPLAY_ORIG && ini_entry->modified ? ini_entry->orig_value : ini_entry->value;
    PUTS(value != NULL && ZSTR_LEN(value) > 0 ? "(set)" : "no value");
}

/* Each row is a name, a default, a field of the globals, a reader, and any other members of `setting`. */
#define ROW(name, value, access, on_modify, display, member, ...)                                            \
    ZEND_INI_ENTRY1_EX("selectcache." name, value, access, on_modify,                                        \
                       (&(setting){.initial = value,                                                         \
                                   .field = offsetof(zend_selectcache_globals, member),                      \
                                   .read = __VA_ARGS__}),                                                    \
                       display)
#define SETTING(name, value, ...) ROW(name, value, PHP_INI_ALL, update, NULL, __VA_ARGS__)
#define SECRET(name, ...) ROW(name, "", PHP_INI_ALL, update, display_secret, __VA_ARGS__, .is_secret = true)
#define CHECK(function) .detail = (&(sc_settings_check){function})
#define SECONDS(least, most) .detail = (&(sc_ini_range){least, most, "s"})
#define MILLISECONDS(least, most) .detail = (&(sc_ini_range){least, most, "ms"})

PHP_INI_BEGIN()
SETTING("servers", "", settings.servers, read_text, CHECK(sc_settings_check_servers),
        .salvage = sc_settings_salvage_servers)
SETTING("clock_servers", "", settings.clock_servers, read_text, CHECK(sc_settings_check_clock_servers),
        .salvage = sc_settings_salvage_clock_servers)
SETTING("distribution", "ketama", settings.distribution, sc_ini_read_distribution)
SETTING("namespace", SC_DEFAULT_NAMESPACE, settings.key_namespace, read_text,
        CHECK(sc_settings_check_namespace))
SECRET("credentials", settings.credentials, read_text, CHECK(sc_ini_check_credentials))
SETTING("tls_ca", "", settings.tls.ca, read_path, CHECK(sc_ini_check_file))
SETTING("tls_cert", "", settings.tls.certificate, read_path, CHECK(sc_ini_check_file))
SETTING("tls_key", "", settings.tls.key, read_path, CHECK(sc_ini_check_file))
SECRET("secret", settings.secret, read_text, CHECK(sc_ini_check_secret))
SETTING("ttl", "300", settings.ttl, sc_ini_read_number, SECONDS(1, SC_LONGEST_TTL))
SETTING("timeout_ms", "250", settings.timeout_ms, sc_ini_read_number, MILLISECONDS(1, 60000))
SETTING("lease_ms", "3000", settings.lease_ms, sc_ini_read_number, MILLISECONDS(0, 600000))
SETTING("clock_reuse_ms", "auto", settings.clock_reuse_ms, sc_ini_read_clock_reuse)
SETTING("local_size", "16M", settings.local_size, sc_ini_read_size, .detail = &(size_t){1024})
ROW("shared_size", "64M", PHP_INI_SYSTEM, update, NULL, settings.shared_size, sc_ini_read_size,
    .detail = &(size_t){SC_SMALLEST_SHARED_SIZE})
SETTING("exclude_tables", "", settings.exclude_tables, read_text, CHECK(sc_table_names_check_patterns))
SETTING("invalidation", "rows", settings.invalidates_rows, sc_ini_read_invalidation)
SETTING("transactions", "0", settings.caches_transactions, sc_ini_read_switch)
SETTING("defer_connect", "0", settings.defers_connect, sc_ini_read_switch)
SETTING("verify", "0", settings.verify, sc_ini_read_share)
SETTING("now_ttl", "0", settings.now_ttl, sc_ini_read_number, SECONDS(0, SC_LONGEST_TTL))
SETTING("ignore_comments", "0", settings.ignores_comments, sc_ini_read_switch)
SETTING("require_follower", "0", settings.require_follower, sc_ini_read_switch)
SETTING("single_host", "0", settings.is_single_host, sc_ini_read_switch)
SETTING("replica_ttl", "5", settings.replica_ttl, sc_ini_read_number, SECONDS(0, SC_LONGEST_TTL))
SETTING("assume_no_replicas", "0", settings.assume_no_replicas, sc_ini_read_switch)
SETTING("assume_no_hidden_effects", "0", settings.assume_no_hidden_effects, sc_ini_read_switch)
SETTING("server_timing", "0", server_timing, sc_ini_read_switch)
ROW("mysqlnd", "marked", PHP_INI_SYSTEM, update_mysqlnd, NULL, mysqlnd_mode, sc_ini_read_mysqlnd,
    .salvage = salvage_mysqlnd)
ROW("pages", "0", PHP_INI_SYSTEM, update, NULL, caches_pages, sc_ini_read_switch)
ROW("log", "", PHP_INI_SYSTEM, update, NULL, log_path, read_path, CHECK(sc_ini_check_log))
PHP_INI_END()

/* Written only during start-up. */
static sc_error unknown_name;
static void *shared_memory;
static size_t shared_size;

/* Before any worker is forked. Its pages cost nothing until they are used. */
static void map_host_tier(void)
{
    shared_size = SELECTCACHE_G(settings).shared_size;
    void *memory = shared_size == 0 ? NULL
                                    : mmap(NULL, shared_size, PROT_READ | PROT_WRITE,
                                           MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        warn("selectcache.shared_size", strerror(errno));
    }
    shared_memory = memory != MAP_FAILED ? memory : NULL;
}

/* Apache unloads and loads the extension at each graceful restart. */
__attribute__((destructor)) static void unmap_host_tier(void)
{
    if (shared_memory != NULL) {
        munmap(shared_memory, shared_size);
    }
}

void sc_ini_startup(int type, int module_number)
{
    sc_ini_files_mend();
    REGISTER_INI_ENTRIES();
    map_host_tier();
    const zend_string *name = sc_ini_files_find_unknown();
    unknown_name = (sc_error){0};
    if (name != NULL) {
        /* What follows the name may be a secret. */
        size_t length = strcspn(ZSTR_VAL(name), " \t:\"'");
        char word[100];
        (void)snprintf(word, sizeof(word), "%.*s", (int)length, ZSTR_VAL(name));
        const char *cause =
            length < ZSTR_LEN(name) ? "it needs \"=\" before its value" : "there is no such setting";
        warn(word, cause);
        SC_ERROR_SET(&unknown_name, "%s is invalid: %s", word, cause);
    }
}

static void take_fault(void *context, sc_text name, void *fault)
{
    *(sc_error *)context = *(sc_error *)fault;
}

sc_settings sc_ini_settings(void)
{
    sc_settings settings = SELECTCACHE_G(settings);
    /* A pool of FPM's can only turn it off. */
    settings.shared_memory = settings.shared_size > 0 ? shared_memory : NULL;
    settings.shared_size = shared_size;
    sc_error *fault = &SELECTCACHE_G(fault);
    *fault = unknown_name;
    sc_text servers = sc_text_of(settings.servers);
    sc_text clock_servers = sc_text_of(settings.clock_servers);
    sc_text item;
    if (!sc_text_next_item(&servers, ',', &item) && sc_text_next_item(&clock_servers, ',', &item)) {
        settings.servers = settings.clock_servers;
        SC_ERROR_SET(fault, "selectcache.clock_servers is set, but selectcache.servers is not");
    }
    sc_map_each(&SELECTCACHE_G(setting_faults), take_fault, fault);
    settings.fault = fault->message[0] != '\0' ? fault->message : NULL;
    return settings;
}
