/* A page reads templates, translations and manifests between its queries. A file that has not changed since
 * before the request began can tell nothing that the request's reading of the clocks has missed. */
#include "php/contact.h"

#include <SAPI.h>
#include <dirent.h>
#include <ext/spl/spl_directory.h>
#include <php_memory_streams.h>

#include "php/globals.h"

enum {
    /* For file systems that keep whole seconds, and file servers whose time is a little off. */
    MARGIN_SECONDS = 2,
};

static zend_op_array *(*next_compile)(zend_file_handle *file, int type);
static zend_object_iterator *(*next_walk)(zend_class_entry *class, zval *folder, int by_reference);
static zend_object_iterator *(*next_tree_walk)(zend_class_entry *class, zval *folder, int by_reference);

static bool is_recent(const zend_stat_t *status)
{
    time_t began = SELECTCACHE_G(contacts).began;
    return (double)status->st_ctime >=
           (began != 0 ? (double)began : sapi_get_request_time()) - MARGIN_SECONDS;
}

/* The times of a pipe or a device say nothing about what comes out of it. */
static bool has_changed(const zend_stat_t *status)
{
    return !(S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)) || is_recent(status);
}

/* The removal of a file shows in the nearest folder that is left, and so does a new match of a pattern. */
static bool absence_is_news(const zend_string *path)
{
    char folder[MAXPATHLEN];
    size_t length = ZSTR_LEN(path);
    if (length >= sizeof(folder)) {
        return true;
    }
    memcpy(folder, ZSTR_VAL(path), length + 1);
    do {
        length = zend_dirname(folder, length);
        zend_stat_t status;
        if (VCWD_STAT(folder, &status) == 0) {
            return has_changed(&status);
        }
    } while (length > 1 && strpbrk(folder, "*?[{") == NULL);
    return true;
}

static bool is_source(const zend_string *path)
{
    size_t length = ZSTR_LEN(path);
    return length >= strlen(".php") && strcmp(ZSTR_VAL(path) + length - strlen(".php"), ".php") == 0;
}

static bool path_is_news(const zend_string *path, bool spares_source)
{
    if (strstr(ZSTR_VAL(path), "://") != NULL) {
        sc_text url = {ZSTR_VAL(path), ZSTR_LEN(path)};
        return !sc_text_starts_with_folded(url, "php://memory") &&
               !sc_text_starts_with_folded(url, "php://temp") &&
               !sc_text_starts_with_folded(url, "php://output") &&
               !sc_text_starts_with_folded(url, "php://stderr") &&
               !sc_text_starts_with_folded(url, "phar://");
    }
    if (spares_source && is_source(path)) {
        return false;
    }
    zend_stat_t status;
    if (VCWD_LSTAT(ZSTR_VAL(path), &status) != 0) {
        return absence_is_news(path);
    }
    /* A link can be new while its target is old. */
    if (S_ISLNK(status.st_mode) && (is_recent(&status) || VCWD_STAT(ZSTR_VAL(path), &status) != 0)) {
        return true;
    }
    return has_changed(&status);
}

static bool stream_is_news(php_stream *stream)
{
    if (php_stream_is(stream, PHP_STREAM_IS_MEMORY) || php_stream_is(stream, PHP_STREAM_IS_TEMP)) {
        return false;
    }
    php_stream_statbuf status;
    if (stream->wrapper == &php_plain_files_wrapper && strcmp(stream->ops->label, "dir") == 0) {
        return fstat(dirfd(stream->abstract), &status.sb) != 0 || has_changed(&status.sb);
    }
    return !php_stream_is(stream, PHP_STREAM_IS_STDIO) || php_stream_stat(stream, &status) != 0 ||
           has_changed(&status.sb);
}

/* An iterator has the name of its present file only once that has been asked about. */
static bool file_object_is_news(zend_object *object)
{
    const spl_filesystem_object *file = (const void *)((char *)object - offsetof(spl_filesystem_object, std));
    if (file->type == SPL_FS_FILE ||
        (file->type == SPL_FS_DIR && (file->u.dir.dirp == NULL || stream_is_news(file->u.dir.dirp)))) {
        return true;
    }
    return file->file_name != NULL && path_is_news(file->file_name, false);
}

static bool is_news(const zval *file, bool spares_source)
{
    switch (Z_TYPE_P(file)) {
    case IS_STRING:
        return path_is_news(Z_STR_P(file), spares_source);
    case IS_RESOURCE:
        return (Z_RES_TYPE_P(file) != php_file_le_stream() && Z_RES_TYPE_P(file) != php_file_le_pstream()) ||
               stream_is_news(Z_RES_VAL_P(file));
    case IS_OBJECT:
        return !instanceof_function(Z_OBJCE_P(file), spl_ce_SplFileInfo) ||
               file_object_is_news(Z_OBJ_P(file));
    default:
        return true;
    }
}

/* The file is looked at after its use, since it may change meanwhile, and only if the answer matters. */
void sc_contact_judge_file(const zval *file, bool spares_source)
{
    if (SELECTCACHE_G(contacts).is_settled && SELECTCACHE_G(engine)->settings.clock_reuse_ms > 0) {
        SELECTCACHE_G(contacts).is_settled = !is_news(file, spares_source);
    }
}

/* Opcache calls this only for a file that it does not hold, and it takes in none that is under 2 s old. */
static zend_op_array *compile(zend_file_handle *file, int type)
{
    zend_op_array *code = next_compile(file, type);
    if (code != NULL) {
        zval path;
        ZVAL_STR(&path, code->filename);
        sc_contact_judge_file(&path, false);
    }
    return code;
}

/* A foreach over a folder calls no method, so its iterator gets functions that look at the folder. */
typedef struct {
    zend_object_iterator_funcs functions;
    const zend_object_iterator_funcs *inner;
} watched_walk;

static const zend_object_iterator_funcs *inner_of(const zend_object_iterator *iterator)
{
    return ((const watched_walk *)iterator->funcs)->inner;
}

static void rewind_walk(zend_object_iterator *iterator)
{
    inner_of(iterator)->rewind(iterator);
    sc_contact_judge_file(&iterator->data, false);
}

static void advance_walk(zend_object_iterator *iterator)
{
    inner_of(iterator)->move_forward(iterator);
    sc_contact_judge_file(&iterator->data, false);
}

static void end_walk(zend_object_iterator *iterator)
{
    void *watched = (void *)iterator->funcs;
    iterator->funcs = inner_of(iterator);
    efree(watched);
    iterator->funcs->dtor(iterator);
}

static zend_object_iterator *begin_walk(zend_class_entry *class, zval *folder, int by_reference)
{
    bool is_tree = instanceof_function(class, spl_ce_FilesystemIterator);
    zend_object_iterator *iterator = (is_tree ? next_tree_walk : next_walk)(class, folder, by_reference);
    if (iterator != NULL) {
        watched_walk *watched = emalloc(sizeof(*watched));
        *watched = (watched_walk){*iterator->funcs, iterator->funcs};
        watched->functions.rewind = rewind_walk;
        watched->functions.move_forward = advance_walk;
        watched->functions.dtor = end_walk;
        iterator->funcs = &watched->functions;
    }
    return iterator;
}

void sc_contact_watch_files(void)
{
    next_walk = spl_ce_DirectoryIterator->get_iterator;
    next_tree_walk = spl_ce_FilesystemIterator->get_iterator;
    spl_ce_DirectoryIterator->get_iterator = spl_ce_FilesystemIterator->get_iterator =
        spl_ce_RecursiveDirectoryIterator->get_iterator = begin_walk;
    next_compile = zend_compile_file;
    zend_compile_file = compile;
}
