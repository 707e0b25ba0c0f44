#include "inputs/syntax.h"

#include "lib/base/memory.h"

sc_children sc_syntax_children(zend_ast *node)
{
    if (zend_ast_is_list(node)) {
        return (sc_children){zend_ast_get_list(node)->child, zend_ast_get_list(node)->children};
    }
    if (sc_syntax_is_declaration(node)) {
        return (sc_children){((zend_ast_decl *)node)->child, SC_COUNT(((zend_ast_decl *)node)->child)};
    }
    return zend_ast_is_special(node) ? (sc_children){0}
                                     : (sc_children){node->child, zend_ast_get_num_children(node)};
}

zend_string *sc_syntax_string(zend_ast *node)
{
    return node != NULL && node->kind == ZEND_AST_ZVAL && Z_TYPE_P(zend_ast_get_zval(node)) == IS_STRING
               ? zend_ast_get_str(node)
               : NULL;
}

zend_string *sc_syntax_variable(zend_ast *node)
{
    return node != NULL && node->kind == ZEND_AST_VAR ? sc_syntax_string(node->child[0]) : NULL;
}

const char *sc_syntax_callee(zend_ast *node)
{
    const zend_string *name = node->kind == ZEND_AST_CALL ? sc_syntax_string(node->child[0]) : NULL;
    const char *last = name != NULL ? strrchr(ZSTR_VAL(name), '\\') : NULL;
    return last != NULL ? last + 1 : name != NULL ? ZSTR_VAL(name) : NULL;
}

bool sc_syntax_is_globals(zend_ast *node)
{
    const zend_string *name = sc_syntax_variable(node);
    return name != NULL && zend_string_equals_literal(name, "GLOBALS");
}

static bool is_change(const zend_ast *node)
{
    zend_ast_kind kind = node->kind;
    return kind == ZEND_AST_ASSIGN || kind == ZEND_AST_ASSIGN_REF || kind == ZEND_AST_ASSIGN_OP ||
           kind == ZEND_AST_ASSIGN_COALESCE || kind == ZEND_AST_PRE_INC || kind == ZEND_AST_PRE_DEC ||
           kind == ZEND_AST_POST_INC || kind == ZEND_AST_POST_DEC;
}

zend_ast *sc_syntax_base(zend_ast *node)
{
    zend_ast_kind kind = node->kind;
    bool is_fetch = kind == ZEND_AST_DIM || kind == ZEND_AST_PROP || kind == ZEND_AST_NULLSAFE_PROP;
    return is_fetch || is_change(node) ? node->child[0] : NULL;
}

static bool is_variable(zend_ast *node, const zend_string *name)
{
    const zend_string *own = sc_syntax_variable(node);
    return own != NULL && zend_string_equals(own, name);
}

/* A function may take its argument by reference. */
static bool may_change(zend_ast *node, const zend_string *name)
{
    sc_children children = sc_syntax_children(node);
    for (uint32_t i = 0; i < children.count; i++) {
        zend_ast *child = children.items[i];
        sc_children arguments =
            child != NULL && child->kind == ZEND_AST_ARG_LIST ? sc_syntax_children(child) : (sc_children){0};
        for (zend_ast **each = arguments.items; each < arguments.items + arguments.count; each++) {
            if (is_variable((*each)->kind == ZEND_AST_NAMED_ARG ? (*each)->child[1] : *each, name)) {
                return true;
            }
        }
    }
    return is_change(node) && is_variable(node->child[0], name);
}

bool sc_syntax_may_change_inside(zend_ast *node, const zend_string *name)
{
    sc_children children = sc_syntax_is_declaration(node) ? (sc_children){0} : sc_syntax_children(node);
    for (uint32_t i = 0; i < children.count; i++) {
        zend_ast *child = children.items[i];
        if (child != NULL && (may_change(child, name) || sc_syntax_may_change_inside(child, name))) {
            return true;
        }
    }
    return false;
}

static unsigned arrays_of_copy(const sc_syntax_scope *scope, zend_ast *node, bool is_nested)
{
    const zend_string *name = sc_syntax_variable(node);
    for (size_t i = 0; name != NULL && i < scope->copy_count; i++) {
        if (scope->copies[i].is_nested == is_nested && zend_string_equals(scope->copies[i].name, name)) {
            return scope->copies[i].arrays;
        }
    }
    return 0;
}

unsigned sc_syntax_arrays(const sc_syntax_scope *scope, zend_ast *node)
{
    if (node->kind == ZEND_AST_DIM && sc_syntax_is_globals(node->child[0])) {
        const zend_string *name = sc_syntax_string(node->child[1]);
        return name != NULL ? sc_array_named(name) : 0;
    }
    if (node->kind == ZEND_AST_DIM) {
        return node->child[1] != NULL ? arrays_of_copy(scope, node->child[0], true) : 0;
    }
    const zend_string *name = sc_syntax_variable(node);
    return name == NULL ? 0 : sc_array_named(name) | arrays_of_copy(scope, node, false);
}

static bool is_positional(const zend_ast *argument)
{
    return argument->kind != ZEND_AST_UNPACK && argument->kind != ZEND_AST_NAMED_ARG;
}

static bool tests_key(const sc_syntax_scope *scope, zend_ast *node)
{
    const zend_string *name = node->kind == ZEND_AST_CALL ? sc_syntax_string(node->child[0]) : NULL;
    if (name == NULL || scope->has_aliases || !zend_string_equals_literal_ci(name, "array_key_exists") ||
        node->child[1]->kind != ZEND_AST_ARG_LIST) {
        return false;
    }
    const zend_ast_list *arguments = zend_ast_get_list(node->child[1]);
    return arguments->children == 2 && is_positional(arguments->child[0]);
}

bool sc_syntax_key_read(const sc_syntax_scope *scope, zend_ast *node, sc_key_read *read)
{
    if (node->kind == ZEND_AST_DIM && node->child[1] != NULL) {
        *read = (sc_key_read){&node->child[1], node->child[0], sc_syntax_arrays(scope, node->child[0])};
    } else if (tests_key(scope, node)) {
        zend_ast **arguments = zend_ast_get_list(node->child[1])->child;
        *read = (sc_key_read){&arguments[0], arguments[1],
                              sc_syntax_is_globals(arguments[1]) ? SC_ARRAY_ALL
                                                                 : sc_syntax_arrays(scope, arguments[1])};
    } else {
        return false;
    }
    return read->arrays != 0;
}

bool sc_syntax_is_special_function(const char *name)
{
    static const char *const NAMES[] = {"compact", "extract", "get_defined_vars", "array_key_exists"};
    for (size_t i = 0; i < SC_COUNT(NAMES); i++) {
        if (zend_binary_strcasecmp(name, strlen(name), NAMES[i], strlen(NAMES[i])) == 0) {
            return true;
        }
    }
    return false;
}

bool sc_syntax_has_variable(zend_ast *node)
{
    sc_children children = node != NULL ? sc_syntax_children(node) : (sc_children){0};
    for (uint32_t i = 0; i < children.count; i++) {
        if (sc_syntax_has_variable(children.items[i])) {
            return true;
        }
    }
    return node != NULL && node->kind == ZEND_AST_VAR;
}

static bool is_simple_key(zend_ast *key)
{
    const zend_string *name = sc_syntax_variable(key);
    return name != NULL ? sc_array_named(name) == 0 : sc_syntax_string(key) != NULL;
}

bool sc_syntax_is_plain_target(zend_ast *node)
{
    if (node->kind == ZEND_AST_VAR) {
        return is_simple_key(node->child[0]) && !sc_syntax_is_globals(node);
    }
    return node->kind == ZEND_AST_DIM && is_simple_key(node->child[1]) &&
           sc_syntax_variable(node->child[0]) != NULL;
}

bool sc_syntax_is_assertion(zend_ast *node)
{
    const zend_string *name = sc_syntax_string(node->child[0]);
    return name != NULL && zend_string_equals_literal_ci(name, "assert") &&
           node->child[1]->kind == ZEND_AST_ARG_LIST && zend_ast_get_list(node->child[1])->children == 1;
}

void sc_syntax_judge_imports(sc_syntax_scope *scope, zend_ast *list, bool has_prefix)
{
    sc_children imports = sc_syntax_children(list);
    for (uint32_t i = 0; i < imports.count; i++) {
        const char *name = ZSTR_VAL(sc_syntax_string(imports.items[i]->child[0]));
        const char *last = strrchr(name, '\\');
        const zend_string *alias = sc_syntax_string(imports.items[i]->child[1]);
        scope->has_aliases |= (alias != NULL && sc_syntax_is_special_function(ZSTR_VAL(alias))) ||
                              ((alias != NULL || last != NULL || has_prefix) &&
                               sc_syntax_is_special_function(last != NULL ? last + 1 : name));
    }
}
