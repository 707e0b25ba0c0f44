#include "php/contact.h"

#include <ext/spl/spl_iterators.h>
#include <zend_extensions.h>

#include "lib/base/memory.h"
#include "php/coroutine.h"
#include "php/globals.h"

/* A wrapped function keeps its own handler in this one of its reserved slots. PHP copies the slots along with
 * the function, into a child class or a closure. These are written only during start-up. */
static int slot = -1;
static const char *obstacle = "selectcache was loaded by dl()";
static zend_result (*next_post_startup)(void);

/* Swoole's hooks put handlers of their own in place of the wrappers. These are one function of each hook. */
static struct {
    const char *name;
    zif_handler wrapper; /* NULL if this PHP lacks the function */
} sentinels[] = {{.name = "usleep"},        {.name = "stream_select"}, {.name = "proc_close"},
                 {.name = "gethostbyname"}, {.name = "socket_read"},   {.name = "curl_exec"}};

/* After a fatal error `running` stays up, which errs on the safe side until the next request. */
static void run(INTERNAL_FUNCTION_PARAMETERS)
{
    uint64_t request = SELECTCACHE_G(contacts).request;
    SELECTCACHE_G(contacts).running++;
    ((zif_handler)EX(func)->internal_function.reserved[slot])(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    SELECTCACHE_G(contacts).running--;
    SELECTCACHE_G(contacts).hosts -= request != SELECTCACHE_G(contacts).request;
}

static zval *first_argument(zend_execute_data *execute_data)
{
    return ZEND_NUM_ARGS() > 0 ? ZEND_CALL_ARG(execute_data, 1) : &EG(uninitialized_zval);
}

static ZEND_NAMED_FUNCTION(call_always)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    SELECTCACHE_G(contacts).is_settled = false;
}

static ZEND_NAMED_FUNCTION(call_blinding)
{
    SELECTCACHE_G(contacts).is_blind = true;
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(call_starting_process)
{
    call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    sc_contacts *contacts = &SELECTCACHE_G(contacts);
    if (Z_TYPE_P(return_value) == IS_RESOURCE && contacts->process_count < SC_MOST_PROCESSES) {
        contacts->processes[contacts->process_count++] = Z_RES_HANDLE_P(return_value);
    } else {
        contacts->is_blind |= Z_TYPE_P(return_value) == IS_RESOURCE;
    }
}

static ZEND_NAMED_FUNCTION(call_starting_coroutine)
{
    sc_memos_spoil(sc_scope_memos(), "it started a coroutine", "what that reads is not followed");
    call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU);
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

static ZEND_NAMED_FUNCTION(call_unknown)
{
    const zend_module_entry *module = EX(func)->internal_function.module;
    SELECTCACHE_G(contacts).is_blind |= Z_TYPE(EX(This)) == IS_OBJECT && acts_without_calls(Z_OBJ(EX(This)));
    call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    SELECTCACHE_G(contacts).is_blind |=
        is_object_of(return_value, module) && acts_without_calls(Z_OBJ_P(return_value));
}

/* The file is looked at after the call, since it may change during it, and only if the answer matters. */
static void judge_file(zval *file, bool spares_source)
{
    if (SELECTCACHE_G(contacts).is_settled && SELECTCACHE_G(engine)->settings.clock_reuse_ms > 0) {
        SELECTCACHE_G(contacts).is_settled = !sc_contact_file_is_news(file, spares_source);
    }
}

static ZEND_NAMED_FUNCTION(call_reading_file)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    judge_file(first_argument(execute_data), false);
}

static ZEND_NAMED_FUNCTION(call_testing_file)
{
    run(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    judge_file(first_argument(execute_data), true);
}

static ZEND_NAMED_FUNCTION(call_database)
{
    if (sc_php_mysqlnd_obstacle() == NULL) {
        ((zif_handler)EX(func)->internal_function.reserved[slot])(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    } else {
        SELECTCACHE_G(contacts).unseen_queries++;
        call_always(INTERNAL_FUNCTION_PARAM_PASSTHRU);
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
static ZEND_NAMED_FUNCTION(call_opening_pdo)
{
    const zval *dsn = first_argument(execute_data);
    bool is_mysql = Z_TYPE_P(dsn) == IS_STRING && strncmp(Z_STRVAL_P(dsn), ZEND_STRL("mysql:")) == 0;
    SELECTCACHE_G(contacts).is_blind |= !is_mysql || !pdo_uses_mysqlnd();
    call_database(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void wrap(zend_internal_function *function)
{
    static const zif_handler wrappers[] = {
        [SC_CONTACT_ALWAYS] = call_always,
        [SC_CONTACT_UNKNOWN] = call_unknown,
        [SC_CONTACT_BLINDS] = call_blinding,
        [SC_CONTACT_READS_FILE] = call_reading_file,
        [SC_CONTACT_TESTS_FILE] = call_testing_file,
        [SC_CONTACT_DATABASE] = call_database,
        [SC_CONTACT_OPENS_PDO] = call_opening_pdo,
        [SC_CONTACT_STARTS_PROCESS] = call_starting_process,
        [SC_CONTACT_STARTS_COROUTINE] = call_starting_coroutine,
    };
    zif_handler wrapper = wrappers[sc_contact_kind_of(function)];
    /* An abstract method has no handler, and a class with an alias is met twice. */
    if (wrapper == NULL || function->handler == NULL || function->handler == wrapper) {
        return;
    }
    function->reserved[slot] = (void *)function->handler;
    function->handler = wrapper;
#if PHP_VERSION_ID >= 80400
    function->frameless_function_infos = NULL; /* such calls would pass the handler by */
#endif
}

static void wrap_all(HashTable *functions)
{
    zend_function *function = NULL;
    ZEND_HASH_FOREACH_PTR(functions, function)
    {
        if (function->type == ZEND_INTERNAL_FUNCTION) {
            wrap(&function->internal_function);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* By name, since each thread has its own copy of a function. */
static zif_handler handler_of(const char *name)
{
    const zend_function *function = zend_hash_str_find_ptr(CG(function_table), name, strlen(name));
    return function != NULL && function->type == ZEND_INTERNAL_FUNCTION ? function->internal_function.handler
                                                                        : NULL;
}

/* Every extension has started by now, no thread has copied the tables, and opcache has preloaded nothing. */
static zend_result finish_startup(void)
{
    wrap_all(CG(function_table));
    zend_class_entry *class_entry = NULL;
    ZEND_HASH_FOREACH_PTR(CG(class_table), class_entry)
    {
        wrap_all(&class_entry->function_table);
    }
    ZEND_HASH_FOREACH_END();
    for (size_t i = 0; i < SC_COUNT(sentinels); i++) {
        sentinels[i].wrapper = handler_of(sentinels[i].name);
    }
    obstacle = NULL;
    return next_post_startup != NULL ? next_post_startup() : SUCCESS;
}

void sc_contact_startup(void)
{
    if (EG(current_module)->type != MODULE_PERSISTENT) {
        return;
    }
    slot = zend_get_resource_handle("selectcache");
    if (slot < 0) {
        obstacle = "other extensions have taken all of PHP's reserved slots";
        return;
    }
    next_post_startup = zend_post_startup_cb;
    zend_post_startup_cb = finish_startup;
}

const char *sc_contact_obstacle(void)
{
    return obstacle;
}

void sc_contact_begin_request(void)
{
    sc_contacts *contacts = &SELECTCACHE_G(contacts);
    contacts->is_settled = false;
    contacts->request++;
    contacts->began = time(NULL);
    contacts->stack = sc_coroutine_stack();
    contacts->hosts = contacts->running;
}

static bool has_processes(sc_contacts *contacts)
{
    size_t open = 0;
    for (size_t i = 0; i < contacts->process_count; i++) {
        const zend_resource *process = zend_hash_index_find_ptr(&EG(regular_list), contacts->processes[i]);
        if (process != NULL && process->type >= 0) {
            contacts->processes[open++] = contacts->processes[i];
        }
    }
    contacts->process_count = open;
    return open > 0;
}

static bool wrappers_are_replaced(void)
{
    for (size_t i = 0; i < SC_COUNT(sentinels); i++) {
        if (sentinels[i].wrapper != NULL && handler_of(sentinels[i].name) != sentinels[i].wrapper) {
            return true;
        }
    }
    return false;
}

static bool is_called_back(const sc_contacts *contacts)
{
    return contacts->running > contacts->hosts ||
           (contacts->hosts > 0 && contacts->stack != sc_coroutine_stack());
}

bool sc_contact_take(void)
{
    sc_contacts *contacts = &SELECTCACHE_G(contacts);
    /* It takes a contact to start a process or to install hooks. */
    bool continues = contacts->is_blind || obstacle != NULL || is_called_back(contacts) ||
                     sc_coroutine_is_running() ||
                     (!contacts->is_settled && (has_processes(contacts) || wrappers_are_replaced()));
    bool happened = continues || !contacts->is_settled;
    contacts->is_settled = !continues;
    return happened;
}
