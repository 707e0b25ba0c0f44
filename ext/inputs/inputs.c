#include "inputs/inputs.h"

#include "lib/base/memory.h"
#include "php/globals.h"

enum {
    MOST_PLACES = 4096,
};

/* A function, or a file's top-level code. */
typedef struct place {
    struct place *next;
    zend_string *file, *class_name, *function;
    uint32_t line; /* of its first read */
} place;

static zend_string *hold(zend_string *string)
{
    return string != NULL ? zend_string_copy(string) : NULL;
}

static void release(zend_string *string)
{
    if (string != NULL) {
        zend_string_release(string);
    }
}

static void free_places(zval *first)
{
    for (place *each = Z_PTR_P(first), *next; each != NULL; each = next) {
        next = each->next;
        release(each->file);
        release(each->class_name);
        release(each->function);
        efree(each);
    }
}

void sc_inputs_start(void)
{
    SELECTCACHE_G(inputs) = (sc_inputs){.has_started = true, .is_noting = true};
}

void sc_inputs_stop(void)
{
    sc_inputs *inputs = &SELECTCACHE_G(inputs);
    for (size_t kind = 0; kind < SC_INPUT_KINDS; kind++) {
        if (inputs->by_name[kind] != NULL) {
            zend_hash_destroy(inputs->by_name[kind]);
            efree(inputs->by_name[kind]);
        }
    }
    if (inputs->derived != NULL) {
        zend_array_destroy(inputs->derived);
    }
    release(inputs->unnoted_file);
    *inputs = (sc_inputs){0};
}

static place running_place(void)
{
    const zend_execute_data *frame = EG(current_execute_data);
    while (frame != NULL && (frame->func == NULL || !ZEND_USER_CODE(frame->func->type))) {
        frame = frame->prev_execute_data;
    }
    if (frame == NULL) {
        return (place){0};
    }
    const zend_op_array *code = &frame->func->op_array;
    return (place){.file = code->filename,
                   .class_name = code->scope != NULL ? code->scope->name : NULL,
                   .function = code->function_name,
                   .line = frame->opline != NULL ? frame->opline->lineno : code->line_start};
}

static void note_at(sc_input_kind kind, sc_text name, place here)
{
    sc_inputs *inputs = &SELECTCACHE_G(inputs);
    if (!inputs->is_noting) {
        return;
    }
    if (inputs->by_name[kind] == NULL) {
        inputs->by_name[kind] = emalloc(sizeof(HashTable));
        zend_hash_init(inputs->by_name[kind], 0, NULL, free_places, false);
    }
    place *last = zend_hash_str_find_ptr(inputs->by_name[kind], name.data, name.length);
    for (place *each = last; each != NULL; each = each->next) {
        if (each->file == here.file && each->function == here.function &&
            each->class_name == here.class_name) {
            return;
        }
        last = each;
    }
    if (inputs->count++ == MOST_PLACES) {
        inputs->is_noting = false;
        return;
    }
    place *added = emalloc(sizeof(*added));
    *added = (place){NULL, hold(here.file), hold(here.class_name), hold(here.function), here.line};
    if (last != NULL) {
        last->next = added;
    } else {
        zend_hash_str_add_new_ptr(inputs->by_name[kind], name.data, name.length, added);
    }
}

void sc_inputs_note(sc_input_kind kind, sc_text name)
{
    note_at(kind, name, running_place());
}

void sc_inputs_note_in_file(sc_input_kind kind, sc_text name, const zend_op_array *file)
{
    note_at(kind, name,
            file != NULL ? (place){.file = file->filename, .line = file->line_start} : (place){0});
}

static bool order_has(const char *order, const char *letter)
{
    return order != NULL && strpbrk(order, letter) != NULL;
}

/* The address holds the first two, a HEAD is answered as a GET, and time is frozen. */
static bool is_no_input(const zend_string *key)
{
    return zend_string_equals_literal(key, "REQUEST_URI") ||
           zend_string_equals_literal(key, "QUERY_STRING") ||
           zend_string_equals_literal(key, "REQUEST_METHOD") ||
           zend_string_equals_literal(key, "REQUEST_TIME") ||
           zend_string_equals_literal(key, "REQUEST_TIME_FLOAT");
}

/* $_REQUEST is made of others, and a request's part of $_ENV is in $_SERVER too. */
void sc_inputs_note_arrays(unsigned arrays, const zend_string *key)
{
    if (!SELECTCACHE_G(inputs).is_noting) {
        return;
    }
    if (arrays & SC_ARRAY_REQUEST) {
        const char *order = PG(request_order) != NULL ? PG(request_order) : PG(variables_order);
        arrays |= SC_ARRAY_GET | (order_has(order, "Cc") ? SC_ARRAY_COOKIE : 0);
    }
    if ((arrays & SC_ARRAY_ENV) && order_has(PG(variables_order), "Ee")) {
        arrays |= SC_ARRAY_SERVER;
    }
    sc_text name = key != NULL ? sc_php_text(key) : SC_TEXT("");
    if ((arrays & SC_ARRAY_GET) && (key == NULL || sc_is_click_id(name))) {
        sc_inputs_note(key != NULL ? SC_INPUT_PARAMETER : SC_INPUT_ALL_PARAMETERS, name);
    }
    if (arrays & SC_ARRAY_COOKIE) {
        sc_inputs_note(key != NULL ? SC_INPUT_COOKIE : SC_INPUT_ALL_COOKIES, name);
    }
    if ((arrays & SC_ARRAY_SERVER) && (key == NULL || !is_no_input(key))) {
        sc_inputs_note(key != NULL ? SC_INPUT_SERVER : SC_INPUT_ALL_SERVER, name);
    }
}

static void append_name(sc_buffer *out, const zend_string *class_name, const zend_string *function)
{
    sc_buffer_printf(out, "%s%s%s", class_name != NULL ? ZSTR_VAL(class_name) : "",
                     class_name != NULL ? "::" : "", function != NULL ? ZSTR_VAL(function) : "");
}

void sc_inputs_note_outside(const zend_function *function)
{
    if (SELECTCACHE_G(inputs).is_noting) {
        sc_buffer name = {0};
        append_name(&name, function->common.scope != NULL ? function->common.scope->name : NULL,
                    function->common.function_name);
        sc_inputs_note(SC_INPUT_OUTSIDE, sc_buffer_text(&name));
        sc_buffer_free(&name);
    }
}

void sc_inputs_note_file(const zend_op_array *file)
{
    sc_inputs *inputs = &SELECTCACHE_G(inputs);
    if (inputs->is_noting && inputs->unnoted_file == NULL && !sc_rewrite_has_seen(file)) {
        inputs->unnoted_file = hold(file->filename);
    }
    sc_derived_note_file(file);
}

static bool is_end_of_path(sc_text end, const zend_string *path)
{
    if (path == NULL || end.length == 0 || end.length > ZSTR_LEN(path)) {
        return false;
    }
    const char *start = ZSTR_VAL(path) + ZSTR_LEN(path) - end.length;
    return memcmp(start, end.data, end.length) == 0 &&
           (start == ZSTR_VAL(path) || start[-1] == '/' || start[0] == '/');
}

static bool is_trusted(const place *place, const HashTable *trusted, sc_buffer *name)
{
    name->length = 0;
    append_name(name, place->class_name, place->function);
    zval *entry = NULL;
    ZEND_HASH_FOREACH_VAL((HashTable *)trusted, entry)
    {
        sc_text text = sc_php_text(Z_STR_P(entry));
        if (place->function != NULL ? sc_text_equal_folded(text, sc_buffer_text(name))
                                    : is_end_of_path(text, place->file)) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

/* Leaves its words in `words`. */
static bool find_untrusted(const place *first, const HashTable *trusted, sc_buffer *words)
{
    while (first != NULL && is_trusted(first, trusted, words)) {
        first = first->next;
    }
    if (first == NULL) {
        return false;
    }
    words->length = 0;
    if (first->file == NULL) {
        sc_buffer_printf(words, "an unknown line");
        return true;
    }
    sc_buffer_printf(words, "%s:%" PRIu32, ZSTR_VAL(first->file), first->line);
    if (first->function != NULL) {
        sc_buffer_append_text(words, SC_TEXT(" in "));
        append_name(words, first->class_name, first->function);
    }
    return true;
}

void sc_inputs_list(const HashTable *trusted, sc_input_list *list)
{
    sc_derived_note_references();
    sc_buffer words = {0};
    for (sc_input_kind kind = 0; kind < SC_INPUT_KINDS; kind++) {
        HashTable *by_name = SELECTCACHE_G(inputs).by_name[kind];
        const zend_string *name = NULL;
        const place *first = NULL;
        ZEND_HASH_FOREACH_STR_KEY_PTR(by_name != NULL ? by_name : (HashTable *)&zend_empty_array, name, first)
        {
            if (find_untrusted(first, trusted, &words)) {
                sc_input_list_add(list, (sc_input){kind, sc_php_text(name), sc_buffer_text(&words)});
            }
        }
        ZEND_HASH_FOREACH_END();
    }
    sc_buffer_free(&words);
}

void sc_input_list_add(sc_input_list *list, sc_input input)
{
    input.name.data = sc_text_copy(input.name);
    input.place.data = sc_text_copy(input.place);
    list->items = sc_grow(list->items, &list->capacity, list->count + 1, sizeof(input));
    list->items[list->count++] = input;
}

void sc_input_list_free(sc_input_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free((void *)list->items[i].name.data);
        free((void *)list->items[i].place.data);
    }
    free(list->items);
}
