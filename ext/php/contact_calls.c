#include "php/contact_calls.h"

#include <ext/spl/spl_iterators.h>

#include "php/globals.h"

static zval *first_argument(zend_execute_data *execute_data)
{
    return ZEND_NUM_ARGS() > 0 ? ZEND_CALL_ARG(execute_data, 1) : &EG(uninitialized_zval);
}

/* Also inside another, as in "compress.zlib://https://...". */
static bool is_url(const zval *path)
{
    return Z_TYPE_P(path) == IS_STRING && strstr(Z_STRVAL_P(path), "://") != NULL &&
           (sc_text_contains_folded(sc_php_text(Z_STR_P(path)), "tp://") ||
            sc_text_contains_folded(sc_php_text(Z_STR_P(path)), "tps://"));
}

/* After a fatal error `running` stays up, which errs on the safe side until the next request. */
static void run(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    if (SELECTCACHE_G(inputs).is_noting && is_url(first_argument(execute_data))) {
        sc_inputs_note_outside(EX(func));
    }
    uint64_t request = SELECTCACHE_G(contacts).request;
    SELECTCACHE_G(contacts).running++;
    wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    SELECTCACHE_G(contacts).running--;
    SELECTCACHE_G(contacts).hosts -= request != SELECTCACHE_G(contacts).request;
}

static void call_local(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    SELECTCACHE_G(contacts).is_settled = false;
}

static void call_always(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    sc_inputs_note_outside(EX(func));
    call_local(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
}

static void call_starting_process(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    sc_contacts *contacts = &SELECTCACHE_G(contacts);
    if (Z_TYPE_P(return_value) == IS_RESOURCE && contacts->process_count < SC_MOST_PROCESSES) {
        contacts->processes[contacts->process_count++] = Z_RES_HANDLE_P(return_value);
    } else if (Z_TYPE_P(return_value) == IS_RESOURCE) {
        contacts->blindness = "the script has had many child processes at once";
    }
}

static void call_starting_coroutine(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    sc_memos_spoil(sc_scope_memos(), SC_REASON_MEMO_COROUTINE, NULL);
    call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
}

/* As with $shared->counter, $table['key'], $ffi->flock() and foreach ($cursor as $row). A class that merely
 * implements Iterator, as EmptyIterator does, is iterated by calls. */
static bool acts_without_calls(const zend_object *object)
{
    return object->handlers->read_property != zend_std_read_property ||
           object->handlers->read_dimension != zend_std_read_dimension ||
           object->handlers->get_method != zend_std_get_method ||
           (object->ce->get_iterator != NULL &&
            object->ce->get_iterator != spl_ce_EmptyIterator->get_iterator);
}

static bool is_object_of(const zval *value, const zend_module_entry *module)
{
    return Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value)->type == ZEND_INTERNAL_CLASS &&
           Z_OBJCE_P(value)->info.internal.module == module;
}

static void judge_object(const zend_object *object)
{
    if (acts_without_calls(object)) {
        SELECTCACHE_G(contacts).blindness =
            "the script has used FFI, or other objects that act without a call";
    }
}

static void call_unknown(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    if (Z_TYPE(EX(This)) == IS_OBJECT) {
        judge_object(Z_OBJ(EX(This)));
    }
    call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    if (is_object_of(return_value, wrapper->detail)) {
        judge_object(Z_OBJ_P(return_value));
    }
}

static void call_reading_file(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    sc_contact_judge_file(first_argument(execute_data), false);
}

static void call_testing_file(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    sc_contact_judge_file(first_argument(execute_data), true);
}

static void call_on_file_object(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    sc_contact_judge_file(ZEND_THIS, false);
}

static void call_database(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    if (sc_php_mysqlnd_obstacle() == NULL) {
        wrapper->inner(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    } else {
        SELECTCACHE_G(contacts).unseen_queries++;
        call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
    }
}

static bool pdo_uses_mysqlnd(void)
{
    const zend_module_entry *driver = zend_hash_str_find_ptr(&module_registry, ZEND_STRL("pdo_mysql"));
    for (const zend_module_dep *need = driver != NULL ? driver->deps : NULL;
         need != NULL && need->name != NULL; need++) {
        if (strcmp(need->name, "mysqlnd") == 0) {
            return true;
        }
    }
    return false;
}

/* Other drivers add methods at run time, and fetch rows inside foreach. */
static void call_opening_pdo(INTERNAL_FUNCTION_PARAMETERS, const sc_wrapper *wrapper)
{
    const zval *dsn = first_argument(execute_data);
    bool is_mysql = Z_TYPE_P(dsn) == IS_STRING && strncmp(Z_STRVAL_P(dsn), ZEND_STRL("mysql:")) == 0;
    if (!is_mysql || !pdo_uses_mysqlnd()) {
        SELECTCACHE_G(contacts).blindness =
            "the script has used a PDO driver that does not go through mysqlnd";
    }
    call_database(INTERNAL_FUNCTION_PARAM_PASSTHRU, wrapper);
}

sc_wrapper_call *sc_contact_call(sc_contact_kind kind)
{
    static sc_wrapper_call *const calls[] = {
        [SC_CONTACT_LOCAL] = call_local,
        [SC_CONTACT_ALWAYS] = call_always,
        [SC_CONTACT_UNKNOWN] = call_unknown,
        [SC_CONTACT_READS_FILE] = call_reading_file,
        [SC_CONTACT_TESTS_FILE] = call_testing_file,
        [SC_CONTACT_FILE_OBJECT] = call_on_file_object,
        [SC_CONTACT_DATABASE] = call_database,
        [SC_CONTACT_OPENS_PDO] = call_opening_pdo,
        [SC_CONTACT_STARTS_PROCESS] = call_starting_process,
        [SC_CONTACT_STARTS_COROUTINE] = call_starting_coroutine,
    };
    return calls[kind];
}
