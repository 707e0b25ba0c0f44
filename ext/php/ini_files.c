/* Goes over php.ini, the scanned folders and -d once more, for the settings' values as they were typed. An
 * FPM pool's file is out of reach. */
#include "php/globals.h"

#include <SAPI.h>
#include <dirent.h>
#include <php_ini.h>
#include <php_main.h>

#include "php/ini_lines.h"

extern PHPAPI char *php_ini_opened_path;
extern PHPAPI char *php_ini_scanned_path;

static bool is_ours(const zend_string *name)
{
    return name != NULL && sc_text_starts_with_folded(sc_php_text(name), "selectcache.");
}

/* `servers[] = a` makes an array, which PHP would hand to the setting as if it were a string. */
static void join_items(zval *value)
{
    sc_buffer list = {0};
    zval *item = NULL;
    ZEND_HASH_FOREACH_VAL(Z_ARRVAL_P(value), item)
    {
        sc_buffer_append_text(&list, list.length > 0 ? SC_TEXT(",") : SC_TEXT(""));
        sc_ini_append_without_comments(&list, sc_php_text(Z_STR_P(item)));
    }
    ZEND_HASH_FOREACH_END();
    config_zval_dtor(value);
    ZVAL_PSTRINGL(value, sc_buffer_text(&list).data, list.length);
    sc_buffer_free(&list);
}

/* A list, so that it can refuse `a;b`, and a password. */
static bool keeps_semicolons(sc_text name)
{
    sc_text names = SC_TEXT("selectcache.servers selectcache.clock_servers selectcache.exclude_tables "
                            "selectcache.secret selectcache.credentials");
    for (sc_text each; sc_text_next_item(&names, ' ', &each);) {
        if (sc_text_equal(name, each)) {
            return true;
        }
    }
    return false;
}

static void read_line(sc_text line, sc_map *typed)
{
    size_t length = 0;
    while (length < line.length && line.data[length] != '=' && line.data[length] != '[') {
        length++;
    }
    if (length == line.length) {
        /* PHP passes over it. With the space, no setting has this name. */
        char name[100];
        (void)snprintf(name, sizeof(name), "%.*s ", SC_TEXT_ARGUMENTS(line));
        free(sc_map_remove(typed, sc_text_of(name)));
        sc_map_put(typed, sc_text_of(name), sc_text_copy(SC_TEXT("")));
        return;
    }
    sc_text name = sc_text_trim((sc_text){line.data, length});
    sc_text rest = {line.data + length + 1, line.length - length - 1};
    free(sc_map_remove(typed, name));
    sc_buffer value = {0};
    if (line.data[length] == '=' && sc_ini_line_value(rest, keeps_semicolons(name), &value)) {
        sc_map_put(typed, name, sc_text_copy(sc_buffer_text(&value)));
    }
    sc_buffer_free(&value);
}

/* What follows a section for one path or host is never for all. */
static void read_lines(sc_text lines, sc_map *typed)
{
    for (sc_text line; sc_text_next_item(&lines, '\n', &line) && !sc_text_starts_with_folded(line, "[PATH") &&
                       !sc_text_starts_with_folded(line, "[HOST");) {
        if (sc_text_starts_with_folded(line, "selectcache.")) {
            read_line(line, typed);
        }
    }
}

/* A pipe cannot be read twice. */
static void read_file(const char *path, sc_map *typed)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (file == NULL) {
        return;
    }
    char *lines = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&lines, &capacity, '\0', file);
    if (length > 0) {
        size_t mark = strncmp(lines, ZEND_STRL("\xEF\xBB\xBF")) == 0 ? 3 : 0; /* of the byte order */
        read_lines((sc_text){lines + mark, (size_t)length - mark}, typed);
    }
    free(lines);
    (void)fclose(file);
}

static int is_ini_file(const struct dirent *entry)
{
    const char *ending = strrchr(entry->d_name, '.');
    return ending != NULL && strcmp(ending, ".ini") == 0;
}

/* PHP's own list of scanned files lacks those that it gave up on. */
static void read_folder(const char *folder, sc_map *typed)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_ini_file, alphasort);
    for (int i = 0; i < count; i++) {
        char path[MAXPATHLEN];
        (void)snprintf(path, sizeof(path), "%s/%s", folder, entries[i]->d_name);
        read_file(path, typed);
        free(entries[i]);
    }
    free(entries);
}

static void read_sources(sc_map *typed)
{
    if (php_ini_opened_path != NULL) {
        read_file(php_ini_opened_path, typed);
    }
    char *folders = php_ini_scanned_path != NULL ? sc_text_copy(sc_text_of(php_ini_scanned_path)) : NULL;
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":")) != NULL;) {
        read_folder(folder[0] != '\0' ? folder : PHP_CONFIG_FILE_SCAN_DIR, typed);
    }
    free(folders);
    if (sapi_module.ini_entries != NULL) {
        read_lines(sc_text_of(sapi_module.ini_entries), typed);
    }
}

static void configure(void *context, sc_text name, void *typed)
{
    zval value;
    ZVAL_PSTRING(&value, typed);
    zend_hash_str_update(php_ini_get_configuration_hash(), name.data, name.length, &value);
}

void sc_ini_files_mend(void)
{
    sc_map typed = {0};
    /* Later, the files may have changed, or some may be closed to the worker. */
    if (!php_get_module_initialized()) {
        read_sources(&typed);
    }
    sc_map_each(&typed, configure, NULL);
    sc_map_free(&typed, free);

    zend_string *name = NULL;
    zval *value = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL(php_ini_get_configuration_hash(), name, value)
    {
        if (is_ours(name) && Z_TYPE_P(value) == IS_ARRAY) {
            join_items(value);
        }
    }
    ZEND_HASH_FOREACH_END();
}

const zend_string *sc_ini_files_find_unknown(void)
{
    zend_string *name = NULL;
    ZEND_HASH_FOREACH_STR_KEY(php_ini_get_configuration_hash(), name)
    {
        if (is_ours(name) && !zend_hash_exists(EG(ini_directives), name)) {
            return name;
        }
    }
    ZEND_HASH_FOREACH_END();
    return NULL;
}
