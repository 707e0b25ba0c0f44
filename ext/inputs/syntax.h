/* What the rewriting recognizes in PHP's syntax tree. */
#ifndef SC_INPUTS_SYNTAX_H
#define SC_INPUTS_SYNTAX_H

#include "inputs/arrays.h"

enum {
    SC_MOST_COPIES = 4,
    /* In the `attr` of a variable that is one of the arrays, where it is only being copied. */
    SC_SYNTAX_IS_COPIED = 1 << 8,
};

/* A local variable that holds some of the request's arrays, and is only indexed. */
typedef struct {
    const zend_string *name;
    unsigned arrays;
    bool is_nested; /* they are the items of an array: $all = ['get' => $_GET] */
} sc_copy;

/* What is known of the function or file that some code is in. */
typedef struct {
    sc_copy copies[SC_MOST_COPIES];
    size_t copy_count;
    bool has_aliases; /* the file has a `use function` that hides what some calls do */
} sc_syntax_scope;

typedef struct {
    zend_ast **items;
    uint32_t count;
} sc_children;

/* Any of them may be NULL. */
sc_children sc_syntax_children(zend_ast *node);

static inline bool sc_syntax_is_declaration(zend_ast *node)
{
    return zend_ast_is_special(node) && node->kind >= ZEND_AST_FUNC_DECL;
}

/* These give NULL for any other node: a string literal; `$name`; the last part of the name that a call has.
 */
zend_string *sc_syntax_string(zend_ast *node);
zend_string *sc_syntax_variable(zend_ast *node);
const char *sc_syntax_callee(zend_ast *node);

bool sc_syntax_is_globals(zend_ast *node);

bool sc_syntax_has_variable(zend_ast *node);

/* Whether a call is one of assert() with no description. */
bool sc_syntax_is_assertion(zend_ast *node);

/* Whether an assignment to it, or unset(), reads nothing of the request. */
bool sc_syntax_is_plain_target(zend_ast *node);

/* The `$a` of `$a[$k]`, `$a->b`, `$a = 1` or `$a++`; otherwise NULL. */
zend_ast *sc_syntax_base(zend_ast *node);

/* Whether an assignment or a call below the node may change the variable. */
bool sc_syntax_may_change_inside(zend_ast *node, const zend_string *name);

/* Which arrays the expression may be: $_GET, $GLOBALS['_GET'], $copy or $nested[$which]. */
unsigned sc_syntax_arrays(const sc_syntax_scope *scope, zend_ast *node);

/* A read of one key of those: $array[$key] or array_key_exists($key, $array). */
typedef struct {
    zend_ast **key;
    zend_ast *array;
    unsigned arrays;
} sc_key_read;

bool sc_syntax_key_read(const sc_syntax_scope *scope, zend_ast *node, sc_key_read *read);

/* Whether a call of this name, or an alias with it, can reach a function's local variables or is a key read.
 */
bool sc_syntax_is_special_function(const char *name);

/* Sets `has_aliases`. `use function compact;` changes nothing, but `use function compact as pack;` does. */
void sc_syntax_judge_imports(sc_syntax_scope *scope, zend_ast *list, bool has_prefix);

/* copies.c: finds the copies of a function, and marks the variables that they are made from. */
void sc_copies_find(sc_syntax_scope *scope, zend_ast_decl *function);

#endif
