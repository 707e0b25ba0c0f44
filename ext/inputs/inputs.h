/* Notes which parts of the request PHP code reads, from the request's start, and where.
 *
 * With selectcache.pages = 1, code is rewritten as it is compiled so that it says what it reads (rewrite.c),
 * and the functions that read the request are wrapped (readers.c). */
#ifndef SC_INPUTS_INPUTS_H
#define SC_INPUTS_INPUTS_H

#include "inputs/arrays.h"
#include "lib/base/digest.h"
#include "lib/page/input.h"

/* A zeroed one notes nothing. */
typedef struct {
    bool has_started;
    bool is_noting;                     /* false once there are too many */
    size_t count;                       /* of places */
    HashTable *by_name[SC_INPUT_KINDS]; /* the places that have read each */
    zend_string *unnoted_file;          /* the first that ran without having been rewritten */
    HashTable *derived;                 /* each derived global's text, by its name; or NULL */
} sc_inputs;

/* rewrite.c: the first is for MINIT, if pages are on. The last is for a file that has been compiled. */
void sc_rewrite_startup(void);
void sc_rewrite_shutdown(void);
bool sc_rewrite_is_on(void);
bool sc_rewrite_has_seen(const zend_op_array *file);

/* readers.c: the first is for the end of start-up, once wrappers can be made. */
void sc_readers_watch(void);
const char *sc_readers_getenv_unnoted(sc_text name); /* asks the web server; NULL if absent */
void sc_readers_call_unnoted(zend_function *function, zval *result);

/* inputs.c */
void sc_inputs_start(void);
void sc_inputs_stop(void); /* and forgets them */

/* These note for the PHP code that is running. Without a key, all of the arrays are read. */
void sc_inputs_note(sc_input_kind kind, sc_text name);
void sc_inputs_note_arrays(unsigned arrays, const zend_string *key);
void sc_inputs_note_outside(const zend_function *function);
void sc_inputs_note_file(const zend_op_array *file);

/* For the top-level code of a file, whether or not it is running. With NULL, for no place that can be
 * trusted. */
void sc_inputs_note_in_file(sc_input_kind kind, sc_text name, const zend_op_array *file);

/* derived.c. The first takes strings by their names. The notes pass over any other variable. */
void sc_derived_start(HashTable *derived);
void sc_derived_note(zend_string *name);
void sc_derived_note_file(const zend_op_array *file);
void sc_derived_note_references(void); /* at the request's end */
zval *sc_derived_find(sc_text name);

typedef struct {
    sc_input *items;
    size_t count, capacity;
} sc_input_list;

/* Adds an input with copies of its texts. */
void sc_input_list_add(sc_input_list *list, sc_input input);
void sc_input_list_free(sc_input_list *list);

/* Adds those that were read in any place but the `trusted` ones, which is a list of strings. */
void sc_inputs_list(const HashTable *trusted, sc_input_list *list);

/* arrival.c: the request as it arrived, whatever code has written to its arrays since. */
sc_input_reader sc_arrival_read;
sc_text sc_arrival_variable(const char *name); /* of $_SERVER; NULL data if absent */
bool sc_input_is_condition(sc_input input);    /* those are read as absent */

/* Of the script, its settings, the scheme, the host, the path and query but for click ids, and `key`. */
sc_digest sc_arrival_address(sc_text key, bool *has_click_id);

#endif
