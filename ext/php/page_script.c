/* PHP throws away what a script returns. Given a place for that, the script fills it unless exit, an
 * exception or a fatal error cuts it short. */
#include "php/globals.h"

/* Written once, before any script runs. */
static zend_op_array *(*next_compile)(zend_file_handle *file, int type);
static zend_op_array *(*next_compile_string)(zend_string *source, const char *name,
                                             zend_compile_position position);
static void (*next_interrupt)(zend_execute_data *execute_data);

bool sc_page_script_watch(void)
{
    zend_execute_data *frame = EG(current_execute_data);
    while (frame != NULL && frame->prev_execute_data != NULL) {
        frame = frame->prev_execute_data;
    }
    if (frame == NULL || EG(active_fiber) != NULL || frame->func == NULL ||
        frame->func->type != ZEND_USER_FUNCTION || frame->func->common.function_name != NULL ||
        frame->return_value != NULL) {
        return false;
    }
    frame->return_value = &SELECTCACHE_G(page).result;
    return true;
}

static void interrupt(zend_execute_data *execute_data)
{
    sc_php_page *state = &SELECTCACHE_G(page);
    if (state->awaits_frame) {
        state->awaits_frame = false;
        sc_page_script_watch();
    }
    if (next_interrupt != NULL) {
        next_interrupt(execute_data);
    }
}

/* PHP runs auto_prepend_file, the script and auto_append_file in turn. It looks for an interrupt before the
 * first instruction of each. */
static zend_op_array *compile(zend_file_handle *file, int type)
{
    zend_op_array *code = next_compile(file, type);
    sc_php_page *state = &SELECTCACHE_G(page);
    if (code != NULL) {
        sc_inputs_note_file(code);
    }
    if (state->scope != NULL && EG(current_execute_data) == NULL) {
        state->was_cut |= Z_ISUNDEF(state->result);
        zval_ptr_dtor(&state->result);
        ZVAL_UNDEF(&state->result);
        state->awaits_frame = true;
        zend_atomic_bool_store_ex(&EG(vm_interrupt), true);
    }
    return code;
}

static zend_op_array *compile_eval(zend_string *source, const char *name, zend_compile_position position)
{
    zend_op_array *code = next_compile_string(source, name, position);
    if (code != NULL) {
        sc_derived_note_file(code);
    }
    return code;
}

/* No sooner, since opcache has to be inside of this: it does not pass on a file that it holds. */
void sc_page_script_startup(void)
{
    next_compile = zend_compile_file;
    zend_compile_file = compile;
    next_compile_string = zend_compile_string;
    zend_compile_string = compile_eval;
    next_interrupt = zend_interrupt_function;
    zend_interrupt_function = interrupt;
}

bool sc_page_script_has_returned(void)
{
    return !Z_ISUNDEF(SELECTCACHE_G(page).result) && !SELECTCACHE_G(page).was_cut;
}

/* PHP keeps the last error's type from one request to the next. */
bool sc_page_script_has_failed(void)
{
    return CG(unclean_shutdown) || EG(exit_status) != 0 || PG(connection_status) != PHP_CONNECTION_NORMAL ||
           (PG(last_error_message) != NULL && (PG(last_error_type) & E_FATAL_ERRORS) != 0);
}
