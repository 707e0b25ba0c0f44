/* Slips in php.ini that PHP's parser lets through, and that a setting's value no longer shows. */
#include "php/globals.h"

#include <php_ini.h>

#include "lib/base/memory.h"

extern PHPAPI char *php_ini_opened_path;
extern PHPAPI char *php_ini_scanned_files;

static bool is_ours(const zend_string *name)
{
    return name != NULL && strncasecmp(ZSTR_VAL(name), ZEND_STRL("selectcache.")) == 0;
}

static void replace(zval *value, sc_text text)
{
    config_zval_dtor(value);
    ZVAL_PSTRINGL(value, text.data, text.length);
}

/* `servers[] = a` makes an array, which PHP would hand to the setting as if it were a string. */
static void join_items(zval *value)
{
    sc_buffer list = {0};
    zval *item = NULL;
    ZEND_HASH_FOREACH_VAL(Z_ARRVAL_P(value), item)
    {
        sc_buffer_printf(&list, "%s%s", list.length > 0 ? "," : "", Z_STRVAL_P(item));
    }
    ZEND_HASH_FOREACH_END();
    replace(value, sc_buffer_text(&list));
    sc_buffer_free(&list);
}

/* In `servers = a;b`, PHP takes b for a comment. With the whole word back, the setting can refuse it. A real
 * comment has a space before it or in it. */
static void restore_list(sc_text line)
{
    static const char *const lists[] = {"selectcache.servers", "selectcache.clock_servers",
                                        "selectcache.exclude_tables"};
    sc_text name;
    if (!sc_text_next_item(&line, '=', &name)) {
        return;
    }
    sc_text written = sc_text_trim(line);
    for (size_t i = 0; i < SC_COUNT(lists); i++) {
        zval *value =
            sc_text_equal(name, sc_text_of(lists[i])) ? cfg_get_entry(name.data, name.length) : NULL;
        size_t length = value != NULL ? Z_STRLEN_P(value) : 0;
        if (length > 0 && written.length > length + 1 &&
            memcmp(written.data, Z_STRVAL_P(value), length) == 0 && written.data[length] == ';' &&
            memchr(written.data + length, ' ', written.length - length) == NULL) {
            replace(value, written);
        }
    }
}

static void restore_lists(sc_text path)
{
    char *name = sc_text_copy(path);
    FILE *file = fopen(name, "re");
    free(name);
    if (file == NULL) {
        return;
    }
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        restore_list((sc_text){line, (size_t)length});
    }
    free(line);
    (void)fclose(file);
}

void sc_ini_files_mend(void)
{
    zend_string *name = NULL;
    zval *value = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL(php_ini_get_configuration_hash(), name, value)
    {
        if (is_ours(name) && Z_TYPE_P(value) == IS_ARRAY) {
            join_items(value);
        }
    }
    ZEND_HASH_FOREACH_END();

    if (php_ini_opened_path != NULL) {
        restore_lists(sc_text_of(php_ini_opened_path));
    }
    sc_text others = sc_text_of(php_ini_scanned_files != NULL ? php_ini_scanned_files : "");
    for (sc_text path; sc_text_next_item(&others, ',', &path);) {
        restore_lists(path);
    }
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
