#include "php/contact.h"

#include "php/contact_calls.h"
#include "php/coroutine.h"
#include "php/globals.h"

/* Written only during start-up. */
static const char *obstacle;
static uint32_t wrapped_modules;
static const zend_module_entry *coroutine_module;
static zend_result (*next_post_startup)(void);
static void (*next_interrupt)(zend_execute_data *execute_data);

static zif_handler make(sc_wrapper wrapper)
{
    zif_handler handler = sc_wrapper_make(wrapper);
    if (handler == NULL) {
        obstacle = "PHP's extensions have more functions than selectcache can watch";
    }
    return handler;
}

static void replace_handler(zend_internal_function *function, zif_handler handler)
{
    function->handler = handler;
#if PHP_VERSION_ID >= 80400
    function->frameless_function_infos = NULL; /* such calls would pass the handler by */
#endif
}

void sc_contact_wrap_function(const char *name, sc_wrapper_call *call)
{
    zend_internal_function *function = zend_hash_str_find_ptr(CG(function_table), name, strlen(name));
    zif_handler handler = function != NULL ? make((sc_wrapper){call, function->handler, NULL}) : NULL;
    if (handler != NULL) {
        replace_handler(function, handler);
    }
}

zif_handler sc_contact_wrap(zif_handler inner, sc_contact_kind kind, const zend_module_entry *owner)
{
    return make((sc_wrapper){sc_contact_call(kind), inner, owner});
}

/* `made` has the wrapper for each handler and kind, since subclasses and aliases repeat them. */
static void wrap(zend_internal_function *function, sc_map *made)
{
    sc_contact_kind kind = sc_contact_kind_of(function);
    /* An abstract method has no handler. */
    if (kind == SC_CONTACT_NEVER || function->handler == NULL) {
        return;
    }
    coroutine_module = kind == SC_CONTACT_STARTS_COROUTINE ? function->module : coroutine_module;
    uintptr_t pair[] = {(uintptr_t)function->handler, kind};
    sc_text key = {(const char *)pair, sizeof(pair)};
    zif_handler wrapper = (zif_handler)sc_map_get(made, key);
    if (wrapper == NULL && (wrapper = sc_contact_wrap(function->handler, kind, function->module)) == NULL) {
        return;
    }
    sc_map_put(made, key, (void *)wrapper);
    replace_handler(function, wrapper);
}

static void wrap_all(HashTable *functions, sc_map *made)
{
    zend_function *function = NULL;
    ZEND_HASH_FOREACH_PTR(functions, function)
    {
        if (function->type == ZEND_INTERNAL_FUNCTION) {
            wrap(&function->internal_function, made);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* How pcntl_async_signals() gets a signal to the script. */
static void interrupt(zend_execute_data *execute_data)
{
    SELECTCACHE_G(contacts).is_settled = false;
    if (next_interrupt != NULL) {
        next_interrupt(execute_data);
    }
}

/* Every extension has started by now, no thread has copied the tables, and opcache has preloaded nothing. */
static zend_result finish_startup(void)
{
    obstacle = NULL;
    coroutine_module = NULL;
    sc_wrapper_startup();
    sc_map made = {0};
    wrap_all(CG(function_table), &made);
    zval *entry = NULL;
    ZEND_HASH_FOREACH_VAL(CG(class_table), entry)
    {
        if (Z_TYPE_P(entry) != IS_ALIAS_PTR) {
            wrap_all(&Z_CE_P(entry)->function_table, &made);
        }
    }
    ZEND_HASH_FOREACH_END();
    sc_map_free(&made, NULL);
    wrapped_modules = zend_hash_num_elements(&module_registry);
    sc_contact_watch(coroutine_module);
    sc_contact_watch_files();
    if (sc_rewrite_is_on()) {
        sc_readers_watch();
        sc_page_output_watch();
    }
    next_interrupt = zend_interrupt_function;
    zend_interrupt_function = interrupt;
    return next_post_startup != NULL ? next_post_startup() : SUCCESS;
}

void sc_contact_startup(void)
{
    if (EG(current_module)->type == MODULE_PERSISTENT) {
        next_post_startup = zend_post_startup_cb;
        zend_post_startup_cb = finish_startup;
    }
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

static bool is_called_back(const sc_contacts *contacts)
{
    return contacts->running > contacts->hosts ||
           (contacts->hosts > 0 && contacts->stack != sc_coroutine_stack());
}

static zend_always_inline const char *find_obstacle(sc_contacts *contacts)
{
    if (obstacle != NULL || contacts->blindness != NULL) {
        return obstacle != NULL ? obstacle : contacts->blindness;
    }
    if (sc_coroutine_is_running()) {
        return "this code runs in a coroutine";
    }
    if (is_called_back(contacts)) {
        return "a call that may hear from another process has not returned";
    }
    /* It takes a contact to bring about any of the rest. */
    if (contacts->is_settled) {
        return NULL;
    }
    if (zend_hash_num_elements(&module_registry) != wrapped_modules) {
        return "an extension was loaded by dl() or an FPM pool; load it in php.ini";
    }
    return has_processes(contacts) ? "a process from proc_open() or popen() is open"
                                   : sc_contact_cover_replacements();
}

const char *sc_contact_obstacle(void)
{
    return find_obstacle(&SELECTCACHE_G(contacts));
}

bool sc_contact_take(void)
{
    sc_contacts *contacts = &SELECTCACHE_G(contacts);
    bool continues = find_obstacle(contacts) != NULL;
    bool happened = continues || !contacts->is_settled;
    contacts->is_settled = !continues;
    return happened;
}
