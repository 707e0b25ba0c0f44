/* Rewrites PHP code before it is compiled, so that it says what it reads of the request:
 *
 *     $_COOKIE[$name]     $_COOKIE[noteKey(COOKIE, null, $name)]
 *     $_COOKIE            $GLOBALS[noteName('_COOKIE')]
 *     $GLOBALS['x']       $GLOBALS[noteName('x')]
 *     $$name              ${noteName($name)}
 *     f($GLOBALS);        noteName('GLOBALS'); f($GLOBALS);
 *     global $x;          if (bindsGlobal('x')) global $x;    (outside a function: see derived.c)
 *
 * The first two functions return their last argument, and a variable stays a variable. So it is the same for
 * every kind of fetch, and opcache and the JIT see ordinary code. */
#include "config.h"

#include "inputs/inputs.h"

#include <zend_extensions.h>
#include <zend_system_id.h>

#include "inputs/syntax.h"

/* Written only during start-up. */
static zend_ast_process_t next_process;
static int mark_slot = -1; /* among an op array's reserved pointers, which opcache keeps */

typedef struct {
    sc_syntax_scope scope;
    zend_string *namespace; /* or NULL */
    bool reads_all;         /* the statement at hand does, in a way that leaves no room for a call */
    zend_ast *fetch;        /* all of a chain such as `$a[$k]->b .= 1`, if the code at hand is a link of it */
    zend_ast *base;         /* the next link of that chain */
    bool is_in_function;
    size_t calls; /* made so far */
} rewriter;

static zend_ast *literal(const char *text)
{
    return zend_ast_create_zval_from_str(zend_string_init(text, strlen(text), false));
}

static zend_ast *arguments_at(zend_ast *node)
{
    CG(zend_lineno) = zend_ast_get_lineno(node); /* which new nodes take, and the code after them keeps */
    return zend_ast_create_list(0, ZEND_AST_ARG_LIST);
}

static zend_ast *call(rewriter *state, const char *function, zend_ast *arguments)
{
    zend_ast *name = literal(function);
    name->attr = ZEND_NAME_FQ;
    state->calls++;
    return zend_ast_create(ZEND_AST_CALL, name, arguments);
}

static zend_ast *note_name(rewriter *state, zend_ast *name)
{
    return call(state, "SelectCache\\noteName", zend_ast_list_add(arguments_at(name), name));
}

static zend_ast *note_everything(rewriter *state, zend_ast *node)
{
    zend_ast *arguments = arguments_at(node);
    return call(state, "SelectCache\\noteName", zend_ast_list_add(arguments, literal("GLOBALS")));
}

/* PHP looks at the $k of `$a[$k] .= ++$k` last, which a call around it would change. So that reads all. */
static bool must_stay(rewriter *state, zend_ast *key)
{
    const zend_string *name = sc_syntax_variable(key);
    bool stays = name != NULL && sc_syntax_may_change_inside(state->fetch, name);
    state->reads_all |= stays;
    return stays;
}

static void rewrite(rewriter *state, zend_ast **place);

static void rewrite_children(rewriter *state, zend_ast *node)
{
    sc_children children = sc_syntax_children(node);
    for (uint32_t i = 0; i < children.count; i++) {
        rewrite(state, &children.items[i]);
    }
}

/* In a namespace, array_key_exists() may turn out to be a function of the application's: its rival. */
static void rewrite_key_read(rewriter *state, zend_ast *node, sc_key_read read)
{
    if (read.array->kind == ZEND_AST_DIM) {
        rewrite(state, &read.array->child[1]);
    }
    if (must_stay(state, *read.key)) {
        return;
    }
    rewrite(state, read.key);
    zval rival;
    ZVAL_NULL(&rival);
    if (node->kind == ZEND_AST_CALL && node->child[0]->attr != ZEND_NAME_FQ && state->namespace != NULL) {
        ZVAL_STR(&rival, zend_strpprintf(0, "%s\\array_key_exists", ZSTR_VAL(state->namespace)));
        zend_str_tolower(Z_STRVAL(rival), Z_STRLEN(rival));
    }
    zend_ast *arguments = arguments_at(*read.key);
    arguments = zend_ast_list_add(arguments, zend_ast_create_zval_from_long(read.arrays));
    arguments = zend_ast_list_add(arguments, zend_ast_create_zval(&rival));
    *read.key = call(state, "SelectCache\\noteKey", zend_ast_list_add(arguments, *read.key));
}

static void rewrite_variable(rewriter *state, zend_ast **place)
{
    zend_ast *node = *place;
    zend_string *name = sc_syntax_variable(node);
    if (node->attr & SC_SYNTAX_IS_COPIED) {
        node->attr &= ~SC_SYNTAX_IS_COPIED;
    } else if (name != NULL && sc_array_named(name) != 0) {
        zend_is_auto_global(name); /* PHP makes some of them only for code that names them */
        zend_ast *note = note_name(state, node->child[0]);
        node->child[0] = literal("GLOBALS");
        *place = zend_ast_create(ZEND_AST_DIM, node, note);
    } else if (sc_syntax_has_variable(node->child[0]) && !must_stay(state, node->child[0])) {
        rewrite(state, &node->child[0]);
        node->child[0] = note_name(state, node->child[0]);
    } else if (node->child[0]->kind != ZEND_AST_ZVAL || sc_syntax_is_globals(node)) {
        /* The compiler may work out a name such as ${'_' . 'GET'}, which a call would keep it from. */
        rewrite(state, &node->child[0]);
        state->reads_all = true;
    }
}

static void rewrite_global(rewriter *state, zend_ast *node)
{
    if (node->child[1] != NULL && !must_stay(state, node->child[1])) {
        rewrite(state, &node->child[1]);
        node->child[1] = note_name(state, node->child[1]);
    }
}

static void rewrite_binding(rewriter *state, zend_ast **place)
{
    zend_ast *variable = (*place)->child[0];
    const zend_string *name = sc_syntax_variable(variable);
    if (name == NULL) { /* only a name that is worked out can reach one of the arrays */
        rewrite_children(state, variable);
    } else if (!state->is_in_function) {
        zend_ast *arguments = arguments_at(variable);
        zend_ast *binds =
            call(state, "SelectCache\\bindsGlobal", zend_ast_list_add(arguments, literal(ZSTR_VAL(name))));
        *place = zend_ast_create_list(1, ZEND_AST_IF, zend_ast_create(ZEND_AST_IF_ELEM, binds, *place));
    }
}

/* A class's body is a list too, but takes no call. */
static void rewrite_statements(rewriter *state, zend_ast *list)
{
    bool outer_reads_all = state->reads_all;
    sc_children statements = sc_syntax_children(list);
    for (zend_ast **each = statements.items; each < statements.items + statements.count; each++) {
        state->reads_all = false;
        rewrite(state, each);
        if (state->reads_all) {
            *each = zend_ast_create_list(2, ZEND_AST_STMT_LIST, note_everything(state, *each), *each);
        }
    }
    state->reads_all = outer_reads_all;
}

#if PHP_VERSION_ID >= 80400
/* `get => f($GLOBALS);` is in no statement that has to run before it. */
static void rewrite_short_hook(rewriter *state, zend_ast **value)
{
    bool outer_reads_all = state->reads_all;
    state->reads_all = false;
    rewrite(state, value);
    if (state->reads_all) {
        zend_ast *note = note_everything(state, *value);
        *value = zend_ast_create(ZEND_AST_CONDITIONAL, note, *value, literal(""));
    }
    state->reads_all = outer_reads_all;
}
#endif

static void rewrite_declaration(rewriter *state, zend_ast_decl *declaration)
{
    sc_syntax_scope outer = state->scope;
    bool was_in_function = state->is_in_function;
    state->scope.copy_count = 0;
    state->is_in_function = true;
    if (declaration->kind == ZEND_AST_CLASS) {
        rewrite_children(state, declaration->child[2]);
    } else {
        if (declaration->kind != ZEND_AST_ARROW_FUNC) {
            sc_copies_find(&state->scope, declaration);
        }
        rewrite_children(state, (zend_ast *)declaration);
    }
    state->scope = outer;
    state->is_in_function = was_in_function;
}

/* A failed assertion shows its code, which should be as it was written. */
static void rewrite_assertion(rewriter *state, zend_ast *node)
{
    zend_ast *condition = zend_ast_get_list(node->child[1])->child[0];
    zend_string *text = zend_ast_export("assert(", condition, ")");
    size_t calls = state->calls;
    rewrite_children(state, node);
    if (state->calls == calls || condition->kind == ZEND_AST_UNPACK) {
        zend_string_release(text);
        return;
    }
    CG(zend_lineno) = zend_ast_get_lineno(node);
    zend_ast *description = zend_ast_create_zval_from_str(text);
    if (condition->kind == ZEND_AST_NAMED_ARG) {
        description = zend_ast_create(ZEND_AST_NAMED_ARG, literal("description"), description);
    }
    node->child[1] = zend_ast_list_add(node->child[1], description);
}

/* False if the node is of no special kind, so that only its children matter. */
static bool rewrite_special(rewriter *state, zend_ast **place)
{
    zend_ast *node = *place;
    switch (node->kind) {
    case ZEND_AST_VAR:
        rewrite_variable(state, place);
        return true;
    case ZEND_AST_DIM:
        if (sc_syntax_is_globals(node->child[0])) {
            rewrite_global(state, node);
        }
        return sc_syntax_is_globals(node->child[0]);
    case ZEND_AST_ASSIGN:
        if (sc_syntax_is_plain_target(node->child[0])) {
            rewrite(state, &node->child[1]);
        }
        return sc_syntax_is_plain_target(node->child[0]);
    case ZEND_AST_UNSET: /* that of a global would hide the reference which shows its use */
        return sc_syntax_is_plain_target(node->child[0]) &&
               (sc_syntax_variable(node->child[0]) != NULL ||
                (node->child[0]->kind == ZEND_AST_DIM && !sc_syntax_is_globals(node->child[0]->child[0])));
    case ZEND_AST_ISSET:
        return sc_syntax_variable(node->child[0]) != NULL;
    case ZEND_AST_GLOBAL:
        rewrite_binding(state, place);
        return true;
#if PHP_VERSION_ID >= 80400
    case ZEND_AST_PROPERTY_HOOK_SHORT_BODY:
        rewrite_short_hook(state, &node->child[0]);
        return true;
#endif
    case ZEND_AST_STMT_LIST:
        rewrite_statements(state, node);
        return true;
    case ZEND_AST_NAMESPACE:
        state->namespace = sc_syntax_string(node->child[0]);
        return false;
    case ZEND_AST_USE:
    case ZEND_AST_GROUP_USE:
        sc_syntax_judge_imports(&state->scope, node->kind == ZEND_AST_USE ? node : node->child[1],
                                node->kind != ZEND_AST_USE);
        return true;
    default:
        return false;
    }
}

static void rewrite(rewriter *state, zend_ast **place)
{
    zend_ast *node = *place;
    sc_key_read read;
    if (node == NULL || node->kind == ZEND_AST_ZVAL) {
        return;
    }
    zend_ast *outer_fetch = state->fetch;
    state->fetch = node == state->base ? outer_fetch : node;
    state->base = sc_syntax_base(node);
    if (sc_syntax_key_read(&state->scope, node, &read)) {
        rewrite_key_read(state, node, read);
    } else if (sc_syntax_is_declaration(node)) {
        rewrite_declaration(state, (zend_ast_decl *)node);
    } else if (node->kind == ZEND_AST_CALL && sc_syntax_is_assertion(node)) {
        rewrite_assertion(state, node);
    } else if (!rewrite_special(state, place)) {
        rewrite_children(state, node);
    }
    state->fetch = outer_fetch;
}

/* Last, so that it sees what other extensions have made of the code. */
static void process(zend_ast *file)
{
    if (next_process != NULL) {
        next_process(file);
    }
    int last_line = CG(zend_lineno);
    rewrite(&(rewriter){0}, &file);
    CG(zend_lineno) = last_line;
    CG(active_op_array)->reserved[mark_slot] = (void *)1;
}

/* Opcache keeps code apart by the system id, which a slot's owner becomes part of. */
void sc_rewrite_startup(void)
{
    mark_slot = zend_get_resource_handle("selectcache");
    if (mark_slot >= 0) {
        zend_add_system_entropy("selectcache", "pages", ZEND_STRL(SELECTCACHE_VERSION));
        next_process = zend_ast_process;
        zend_ast_process = process;
    }
}

void sc_rewrite_shutdown(void)
{
    if (zend_ast_process == process) {
        zend_ast_process = next_process;
    }
    mark_slot = -1;
}

bool sc_rewrite_is_on(void)
{
    return mark_slot >= 0;
}

bool sc_rewrite_has_seen(const zend_op_array *file)
{
    return file->reserved[mark_slot] != NULL;
}
