/* Follows an array into a function's local variable, where that is only indexed:
 *
 *     $all = ['get' => $_GET, 'server' => $_SERVER];
 *     return $all[$which][$name] ?? null;              // reads $name of both
 *
 * Any other mention of the variable, or any code that can reach it without one, and the copy reads it all. */
#include "inputs/syntax.h"

/* A statement `$name = ...;`, whose result nothing else gets. */
static zend_string *assigned_variable(const zend_ast *parent, zend_ast *node)
{
    return parent->kind == ZEND_AST_STMT_LIST && node->kind == ZEND_AST_ASSIGN
               ? sc_syntax_variable(node->child[0])
               : NULL;
}

/* The arrays that the value may be, or with `is_nested` may have as an item. */
static unsigned find_sources(zend_ast *value, bool is_nested, bool marks)
{
    unsigned arrays = 0;
    if (value->kind == ZEND_AST_CONDITIONAL && value->child[1] != NULL) {
        return find_sources(value->child[1], is_nested, marks) |
               find_sources(value->child[2], is_nested, marks);
    }
    if (value->kind == ZEND_AST_MATCH) {
        sc_children arms = sc_syntax_children(value->child[1]);
        for (uint32_t i = 0; i < arms.count; i++) {
            arrays |= find_sources(arms.items[i]->child[1], is_nested, marks);
        }
    } else if (is_nested && value->kind == ZEND_AST_ARRAY) {
        sc_children items = sc_syntax_children(value);
        for (uint32_t i = 0; i < items.count; i++) {
            zend_ast *item = items.items[i];
            bool is_by_value = item != NULL && item->kind == ZEND_AST_ARRAY_ELEM && item->attr == 0;
            arrays |= is_by_value ? find_sources(item->child[0], false, marks) : 0;
        }
    } else if (!is_nested && sc_syntax_variable(value) != NULL) {
        arrays = sc_array_named(sc_syntax_variable(value));
        value->attr |= marks && arrays != 0 ? SC_SYNTAX_IS_COPIED : 0;
    }
    return arrays;
}

static void add_candidate(sc_syntax_scope *scope, zend_string *name, zend_ast *value)
{
    sc_copy *copy = scope->copies;
    while (copy < scope->copies + scope->copy_count && !zend_string_equals(copy->name, name)) {
        copy++;
    }
    if (copy == scope->copies + scope->copy_count) {
        bool is_nested = find_sources(value, true, false) != 0;
        if (scope->copy_count == SC_MOST_COPIES || find_sources(value, is_nested, false) == 0 ||
            zend_is_auto_global(name)) {
            return;
        }
        scope->copies[scope->copy_count++] = (sc_copy){name, 0, is_nested};
    }
    copy->arrays |= find_sources(value, copy->is_nested, false);
}

/* With `chosen`, it marks the sources of that one instead. */
static void visit_assignments(sc_syntax_scope *scope, zend_ast *node, const sc_copy *chosen)
{
    sc_children children = sc_syntax_children(node);
    for (uint32_t i = 0; i < children.count; i++) {
        zend_ast *child = children.items[i];
        if (child == NULL || sc_syntax_is_declaration(child)) {
            continue;
        }
        zend_string *name = assigned_variable(node, child);
        if (name != NULL && chosen == NULL) {
            add_candidate(scope, name, child->child[1]);
        } else if (name != NULL && zend_string_equals(name, chosen->name) &&
                   (find_sources(child->child[1], chosen->is_nested, false) & ~chosen->arrays) == 0) {
            find_sources(child->child[1], chosen->is_nested, true);
        }
        visit_assignments(scope, child, chosen);
    }
}

static bool is_named(zend_ast *node, const zend_string *name)
{
    const zend_string *own = sc_syntax_string(node);
    ZEND_ASSERT(name != NULL);
    return own != NULL && zend_string_equals(own, name);
}

static bool reaches_any_variable(zend_ast *node)
{
    const char *callee = sc_syntax_callee(node);
    return node->kind == ZEND_AST_INCLUDE_OR_EVAL ||
           (node->kind == ZEND_AST_VAR && sc_syntax_variable(node) == NULL) ||
           (callee != NULL && strcasecmp(callee, "array_key_exists") != 0 &&
            sc_syntax_is_special_function(callee));
}

static bool escapes(const sc_syntax_scope *one, zend_ast *node, bool may_index);

static bool any_escapes(const sc_syntax_scope *one, zend_ast *node, bool may_index)
{
    const zend_string *name = one->copies[0].name;
    sc_children children = sc_syntax_children(node);
    for (uint32_t i = 0; i < children.count; i++) {
        zend_ast *child = children.items[i];
        bool binds = node->kind == ZEND_AST_CLOSURE_USES || node->kind == ZEND_AST_VAR ||
                     (node->kind == ZEND_AST_STATIC && i == 0) || (node->kind == ZEND_AST_PARAM && i == 1);
        bool is_assigned = may_index && child != NULL && assigned_variable(node, child) != NULL;
        if ((binds && is_named(child, name)) ||
            escapes(one, is_assigned ? child->child[1] : child, may_index)) {
            return true;
        }
    }
    return false;
}

/* `one` has only the copy in question. An arrow function takes a copy of its own, which reflection can show.
 */
static bool escapes(const sc_syntax_scope *one, zend_ast *node, bool may_index)
{
    sc_key_read read;
    if (node == NULL) {
        return false;
    }
    if (node->kind == ZEND_AST_CLOSURE) {
        return escapes(one, ((zend_ast_decl *)node)->child[1], false);
    }
    if (sc_syntax_is_declaration(node)) {
        return node->kind == ZEND_AST_ARROW_FUNC && any_escapes(one, node, false);
    }
    if (may_index && sc_syntax_key_read(one, node, &read)) {
        return escapes(one, *read.key, true) ||
               (read.array->kind == ZEND_AST_DIM && escapes(one, read.array->child[1], true));
    }
    return reaches_any_variable(node) || any_escapes(one, node, may_index);
}

void sc_copies_find(sc_syntax_scope *scope, zend_ast_decl *function)
{
    zend_ast *body = function->child[2];
    sc_syntax_scope candidates = {0};
    scope->copy_count = 0;
    if (body == NULL || scope->has_aliases) {
        return;
    }
    visit_assignments(&candidates, body, NULL);
    for (size_t i = 0; i < candidates.copy_count; i++) {
        sc_syntax_scope one = {.copies = {candidates.copies[i]}, .copy_count = 1};
        if (!any_escapes(&one, (zend_ast *)function, true)) {
            scope->copies[scope->copy_count++] = one.copies[0];
            visit_assignments(scope, body, &one.copies[0]);
        }
    }
}
