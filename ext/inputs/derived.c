/* A derived global is a variable that trusted code works out from the request. cachePage() is given a text
 * for each, which is an input of the pages that use the variable. Code can reach a global in three ways:
 *
 *     $GLOBALS['x'], $$name, compact()    are noted as they run;
 *     $x outside a function               is among the variables of its file or its eval();
 *     global $x; in a function            leaves a reference behind, so it is found at the end and costs
 * nothing. */
#include "inputs/inputs.h"

#include "php/globals.h"

static bool is_derived(zend_string *name)
{
    const HashTable *derived = SELECTCACHE_G(inputs).derived;
    return derived != NULL && zend_hash_exists(derived, name);
}

void sc_derived_start(HashTable *derived)
{
    if (zend_hash_num_elements(derived) == 0) {
        return;
    }
    HashTable *copy = SELECTCACHE_G(inputs).derived = zend_array_dup(derived);
    zval *text = NULL;
    ZEND_HASH_FOREACH_VAL(copy, text)
    {
        convert_to_string(text); /* which ends a reference */
    }
    ZEND_HASH_FOREACH_END();
    for (const zend_execute_data *frame = EG(current_execute_data); frame != NULL;
         frame = frame->prev_execute_data) {
        if (frame->func != NULL && ZEND_USER_CODE(frame->func->type) &&
            frame->func->common.function_name == NULL) {
            sc_derived_note_file(&frame->func->op_array);
        }
    }
}

void sc_derived_note(zend_string *name)
{
    if (is_derived(name)) {
        sc_inputs_note(SC_INPUT_DERIVED, sc_php_text(name));
    }
}

void sc_derived_note_file(const zend_op_array *file)
{
    for (int i = 0; i < file->last_var; i++) {
        if (is_derived(file->vars[i])) {
            sc_inputs_note_in_file(SC_INPUT_DERIVED, sc_php_text(file->vars[i]), file);
        }
    }
}

/* At the top of a script the statement only defines the variable, but it would leave a reference too. */
ZEND_FUNCTION(SelectCache_bindsGlobal)
{
    zend_string *name = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_STR(name)
    ZEND_PARSE_PARAMETERS_END();
    const zend_execute_data *caller = EX(prev_execute_data);
    if (!is_derived(name) || caller == NULL || !(ZEND_CALL_INFO(caller) & ZEND_CALL_HAS_SYMBOL_TABLE) ||
        caller->symbol_table != &EG(symbol_table)) {
        RETURN_TRUE;
    }
    if (zend_hash_find_ind(&EG(symbol_table), name) == NULL) {
        zend_hash_update_ind(&EG(symbol_table), name, &EG(uninitialized_zval));
    }
    RETURN_FALSE;
}

void sc_derived_note_references(void)
{
    HashTable *derived = SELECTCACHE_G(inputs).derived;
    zend_string *name = NULL;
    ZEND_HASH_FOREACH_STR_KEY(derived != NULL ? derived : (HashTable *)&zend_empty_array, name)
    {
        const zval *variable = zend_hash_find_ind(&EG(symbol_table), name);
        if (variable != NULL && Z_ISREF_P(variable)) {
            sc_inputs_note_in_file(SC_INPUT_DERIVED, sc_php_text(name), NULL);
        }
    }
    ZEND_HASH_FOREACH_END();
}

zval *sc_derived_find(sc_text name)
{
    const HashTable *derived = SELECTCACHE_G(inputs).derived;
    return derived != NULL ? zend_hash_str_find(derived, name.data, name.length) : NULL;
}
