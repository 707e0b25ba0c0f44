/* memoize(), SelectCache\Memo and lastMemo(). */
#include "php/memo.h"

#include <zend_attributes.h>

#include "lib/base/memory.h"
#include "php/coroutine.h"
#include "php/database.h"
#include "php/globals.h"
#include "php/query_info.h"
#include "php/values.h"

/* One value, from its look-up to its storing. */
typedef struct {
    sc_memo *memo;
    sc_scope_frame *scope; /* while it is being computed; the end of the request may free it sooner */
    uint64_t unseen_queries;
} computation;

typedef struct {
    zend_string *key;
    zend_long ttl;
    bool ttl_is_null;
    HashTable *login_list;
} arguments;

typedef struct {
    computation work;
    zend_object object;
} memo_object;

enum {
    PROPERTY_HIT,
    PROPERTY_VALUE,
};

enum {
    LOGIN_POSITION = 3, /* among memoize()'s parameters */
};

static zend_class_entry *memo_class;
static zend_object_handlers handlers;

static void publish(sc_memo *memo)
{
    sc_memo *earlier = SELECTCACHE_G(last_memo);
    SELECTCACHE_G(last_memo) = sc_memo_hold(memo);
    sc_memo_release(earlier);
}

/* False for bytes that are damaged, or objects that can no longer be restored. */
static bool wake(sc_text bytes, zval *value)
{
    sc_engine *engine = SELECTCACHE_G(engine);
    sc_moment started = sc_engine_now(engine);
    sc_buffer scratch = {0};
    sc_dormant_value dormant = {0};
    bool is_sound = sc_value_decode(bytes, &scratch, &dormant);
    sc_buffer_free(&scratch);
    is_sound = is_sound && sc_value_wake(&dormant, value);
    sc_engine_charge(engine, started, SC_NO_SAVING);
    return is_sound;
}

static zend_string *encode(zval *value, sc_buffer *scratch)
{
    sc_engine *engine = SELECTCACHE_G(engine);
    sc_moment started = sc_engine_now(engine);
    zend_string *bytes = sc_value_encode(value, scratch);
    sc_engine_charge(engine, started, SC_NO_SAVING);
    return bytes;
}

/* As the application sees it, which may have put a proxy's header in its place. */
static sc_text request_host(void)
{
    zend_is_auto_global(ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER));
    const zval *server = zend_hash_str_find_deref(&EG(symbol_table), ZEND_STRL("_SERVER"));
    const zval *host = server != NULL && Z_TYPE_P(server) == IS_ARRAY
                           ? zend_hash_str_find_deref(Z_ARR_P(server), ZEND_STRL("HTTP_HOST"))
                           : NULL;
    return host != NULL && Z_TYPE_P(host) == IS_STRING ? sc_php_text(Z_STR_P(host)) : SC_TEXT("");
}

bool sc_php_read_login(HashTable *list, sc_memo_login *login)
{
    sc_text *parts[] = {&login->dsn, &login->user, &login->password};
    bool is_valid = zend_hash_num_elements(list) == SC_COUNT(parts);
    for (size_t i = 0; i < SC_COUNT(parts) && is_valid; i++) {
        const zval *part = zend_hash_index_find_deref(list, i);
        is_valid = part != NULL && (Z_TYPE_P(part) == IS_STRING || Z_TYPE_P(part) == IS_NULL);
        *parts[i] = is_valid && Z_TYPE_P(part) == IS_STRING ? sc_php_text(Z_STR_P(part)) : SC_TEXT("");
    }
    if (!is_valid) {
        zend_throw_exception(sc_argument_exception,
                             "login must be a list of a DSN, a user and a password, each a string or null",
                             0);
    }
    return is_valid;
}

static sc_memo *begin(const arguments *given, bool is_damaged, sc_text *bytes)
{
    sc_engine *engine = sc_php_engine();
    const sc_scope_frame *outer = sc_scope_current();
    sc_memo_login login;
    bool names_login = given->login_list != NULL && sc_php_read_login(given->login_list, &login);
    sc_database_start_sessions(engine);
    sc_memo_request request = {.key = sc_php_text(given->key),
                               .file = sc_text_of(zend_get_executed_filename()),
                               .host = request_host(),
                               .login = names_login ? &login : NULL,
                               .ttl = given->ttl_is_null ? engine->settings.ttl : (uint32_t)given->ttl,
                               .refusal = outer != NULL && !outer->caches ? SC_REASON_INSIDE_UNCACHED
                                                                          : SC_REASON_NONE,
                               .is_damaged = is_damaged,
                               .outer = sc_scope_memos()};
    return sc_memo_begin(engine, &request, bytes);
}

/* True, with the value, on a hit. Otherwise the caller computes it, unless an exception was thrown, and calls
 * finish(). */
static bool start(computation *work, const arguments *given, zval *value)
{
    sc_text bytes;
    work->memo = begin(given, false, &bytes);
    if (bytes.data != NULL) {
        publish(work->memo);
        if (wake(bytes, value)) {
            return true;
        }
        sc_memo_release(work->memo);
        work->memo = begin(given, true, &bytes);
    }
    work->scope = sc_scope_enter((sc_scope_frame){.memo = sc_memo_hold(work->memo)});
    work->unseen_queries = SELECTCACHE_G(contacts).unseen_queries;
    return false;
}

/* Without a value it is given up, for this reason. True if the value was stored. */
static bool finish(computation *work, zval *value, sc_reason reason)
{
    sc_buffer scratch = {0};
    zend_string *bytes = NULL;
    if (work->unseen_queries != SELECTCACHE_G(contacts).unseen_queries) {
        reason = SC_REASON_MEMO_UNSEEN_QUERIES;
    } else if (value != NULL && work->scope->stack != sc_coroutine_stack()) {
        reason = SC_REASON_MEMO_OTHER_FIBER;
    } else if (value != NULL && sc_memo_may_store(work->memo)) {
        bytes = encode(value, &scratch); /* inside the scope, since __serialize() may read too */
        reason = SC_REASON_MEMO_UNSERIALIZABLE;
    }
    bool is_stored = sc_memo_end(work->memo, bytes != NULL ? sc_php_text(bytes) : (sc_text){0}, reason);
    sc_scope_leave(work->scope);
    work->scope = NULL;
    if (bytes != NULL) {
        zend_string_release(bytes);
    }
    sc_buffer_free(&scratch);
    return is_stored;
}

static bool check_arguments(const arguments *given)
{
    size_t length = ZSTR_LEN(given->key);
    if (length == 0 || length > SC_LONGEST_MEMO_KEY) {
        zend_throw_exception_ex(sc_argument_exception, 0, "A key must have from 1 to %d bytes, not %zu",
                                SC_LONGEST_MEMO_KEY, length);
        return false;
    }
    if (given->login_list != NULL && !sc_php_read_login(given->login_list, &(sc_memo_login){0})) {
        return false;
    }
    return given->ttl_is_null || sc_php_check_seconds("ttl", given->ttl, 1);
}

ZEND_FUNCTION(SelectCache_memoize)
{
    arguments given = {.ttl_is_null = true};
    zend_fcall_info call;
    zend_fcall_info_cache cache;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "Sf|l!h!", &given.key, &call, &cache, &given.ttl,
                              &given.ttl_is_null, &given.login_list) == FAILURE ||
        !check_arguments(&given)) {
        RETURN_THROWS();
    }
    computation work = {0};
    if (start(&work, &given, return_value)) {
        sc_memo_release(work.memo);
        return;
    }
    sc_memo_release(work.memo); /* the scope holds it, and is seen to even after a fatal error */
    zval returned;
    ZVAL_UNDEF(&returned);
    call.retval = &returned;
    if (EG(exception) == NULL && zend_call_function(&call, &cache) == SUCCESS && !Z_ISUNDEF(returned)) {
        ZVAL_COPY_DEREF(return_value, &returned);
        zval_ptr_dtor(&returned);
    }
    sc_memo *memo = sc_memo_hold(work.memo);
    finish(&work, EG(exception) == NULL ? return_value : NULL, SC_REASON_MEMO_EXCEPTION);
    publish(memo);
    sc_memo_release(memo);
}

ZEND_FUNCTION(SelectCache_lastMemo)
{
    ZEND_PARSE_PARAMETERS_NONE();
    if (SELECTCACHE_G(last_memo) != NULL) {
        sc_query_info_create(sc_memo_report(SELECTCACHE_G(last_memo)), return_value);
    }
}

static computation *work_of(zend_object *object)
{
    return &((memo_object *)((char *)object - offsetof(memo_object, object)))->work;
}

static zend_object *create_memo(zend_class_entry *class)
{
    memo_object *self = zend_object_alloc(sizeof(memo_object), class);
    zend_object_std_init(&self->object, class);
    object_properties_init(&self->object, class);
    self->object.handlers = &handlers;
    return &self->object;
}

static bool is_open(const computation *work)
{
    return work->scope != NULL && sc_memo_is_open(work->memo);
}

/* Not a destructor, since PHP calls an output buffer's handler after those. */
static void free_memo(zend_object *object)
{
    computation *work = work_of(object);
    if (is_open(work)) {
        finish(work, NULL, SC_REASON_MEMO_NOT_ENDED);
    }
    sc_memo_release(work->memo);
    zend_object_std_dtor(object);
}

ZEND_METHOD(SelectCache_Memo, __construct)
{
    ZEND_PARSE_PARAMETERS_NONE();
}

ZEND_METHOD(SelectCache_Memo, begin)
{
    arguments given = {.ttl_is_null = true};
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S|l!h!", &given.key, &given.ttl, &given.ttl_is_null,
                              &given.login_list) == FAILURE ||
        !check_arguments(&given)) {
        RETURN_THROWS();
    }
    object_init_ex(return_value, memo_class);
    zval hit = {0};
    zval value = {0};
    ZVAL_BOOL(&hit, start(work_of(Z_OBJ_P(return_value)), &given, &value));
    if (Z_TYPE(hit) == IS_FALSE) {
        ZVAL_NULL(&value);
        work_of(Z_OBJ_P(return_value))->scope->is_loose = true;
    }
    sc_php_initialise_property(Z_OBJ_P(return_value), PROPERTY_HIT, &hit);
    sc_php_initialise_property(Z_OBJ_P(return_value), PROPERTY_VALUE, &value);
}

ZEND_METHOD(SelectCache_Memo, end)
{
    zval *value = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "z", &value) == FAILURE) {
        RETURN_THROWS();
    }
    computation *work = work_of(Z_OBJ_P(ZEND_THIS));
    if (!is_open(work)) {
        RETURN_FALSE;
    }
    RETVAL_BOOL(finish(work, value, SC_REASON_NONE));
    publish(work->memo);
}

ZEND_METHOD(SelectCache_Memo, cancel)
{
    ZEND_PARSE_PARAMETERS_NONE();
    computation *work = work_of(Z_OBJ_P(ZEND_THIS));
    if (is_open(work)) {
        finish(work, NULL, SC_REASON_MEMO_CANCELLED);
        publish(work->memo);
    }
}

void sc_memo_startup(zend_class_entry *class)
{
    memo_class = class;
    handlers = sc_php_handlers(offsetof(memo_object, object), free_memo);
    class->create_object = create_memo;
    /* PHP 8.2's stub compiler cannot write this for a function in a namespace. */
    zend_add_parameter_attribute(
        zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("selectcache\\memoize")), LOGIN_POSITION,
        ZSTR_KNOWN(ZEND_STR_SENSITIVEPARAMETER), 0);
}

void sc_memo_forget_last(void)
{
    sc_memo_release(SELECTCACHE_G(last_memo));
    SELECTCACHE_G(last_memo) = NULL;
}
