/* SelectCache\Database: PHP's arguments, values and exceptions around a client. */
#include "php/database.h"

#include <php.h>
#include <sys/queue.h>
#include <zend_exceptions.h>

#include "lib/base/memory.h"
#include "mysql/client.h"
#include "mysql/origin.h"
#include "php/column.h"
#include "php/database_options.h"
#include "php/database_parameters.h"
#include "php/module.h"
#include "php/rows.h"

typedef struct database {
    sc_client client;
    sc_login_texts texts;
    bool constructed;
    LIST_ENTRY(database) siblings; /* once it is constructed */
    zend_object object;
} database;

static zend_object_handlers handlers;
static int spares_type;
ZEND_TLS LIST_HEAD(, database) databases;

static database *database_of(zend_object *object)
{
    return (database *)((char *)object - offsetof(database, object));
}

static zend_object *create_database(zend_class_entry *class)
{
    database *self = zend_object_alloc(sizeof(database), class);
    zend_object_std_init(&self->object, class);
    self->object.handlers = &handlers;
    return &self->object;
}

static void forget_login(database *self)
{
    sc_client_close(&self->client);
    sc_login_texts_free(&self->texts);
}

/* Unlike a destructor, this also runs after a fatal error. */
static void free_database(zend_object *object)
{
    database *self = database_of(object);
    if (self->constructed) {
        LIST_REMOVE(self, siblings);
    }
    forget_login(self);
    zend_object_std_dtor(object);
}

static void free_spares(zend_resource *resource)
{
    sc_spares_close(resource->ptr);
    free(resource->ptr);
}

static sc_spares *find_spares(const sc_login *login)
{
    sc_buffer key = {0};
    sc_buffer_append_text(&key, SC_TEXT("selectcache"));
    sc_origin_describe(login, &key);
    zend_resource *resource = zend_hash_str_find_ptr(&EG(persistent_list), key.data, key.length);
    if (resource == NULL) {
        resource = zend_register_persistent_resource(key.data, key.length, sc_allocate(sizeof(sc_spares)),
                                                     spares_type);
    }
    sc_buffer_free(&key);
    return resource->ptr;
}

void sc_database_startup(int module_number)
{
    spares_type =
        zend_register_list_destructors_ex(NULL, free_spares, "selectcache connections", module_number);
    handlers = sc_php_handlers(offsetof(database, object), free_database);
    sc_database_class->create_object = create_database;
}

/* True if there was nothing to throw. */
static bool check(const sc_client *client, sc_client_status status)
{
    const sc_failure *failure = &client->failure;
    if (status == SC_CLIENT_MISUSED) {
        zend_throw_exception(sc_argument_exception, failure->message, 0);
    } else if (status == SC_CLIENT_FAILED) {
        zend_object *error = zend_throw_exception(sc_database_exception, failure->message, failure->code);
        zend_update_property_string(sc_database_exception, error, ZEND_STRL("sqlState"), failure->state);
    }
    return status == SC_CLIENT_DONE;
}

sc_client *sc_database_client(const zval *this)
{
    database *self = database_of(Z_OBJ_P(this));
    if (!self->constructed) {
        zend_throw_error(NULL, "The Database has not been constructed");
        return NULL;
    }
    return &self->client;
}

void sc_database_start_sessions(sc_engine *engine)
{
    database *each = NULL;
    LIST_FOREACH(each, &databases, siblings)
    {
        sc_client_session(&each->client, engine);
    }
}

ZEND_METHOD(SelectCache_Database, __construct)
{
    sc_login_arguments arguments = {0};
    ZEND_PARSE_PARAMETERS_START(1, 4)
    Z_PARAM_STR(arguments.dsn)
    Z_PARAM_OPTIONAL
    Z_PARAM_STR_OR_NULL(arguments.user)
    Z_PARAM_STR_OR_NULL(arguments.password)
    Z_PARAM_ARRAY_HT(arguments.options)
    ZEND_PARSE_PARAMETERS_END();

    database *self = database_of(Z_OBJ_P(ZEND_THIS));
    if (self->constructed) {
        zend_throw_error(NULL, "The Database has been constructed already");
        RETURN_THROWS();
    }
    bool persistent = false;
    self->constructed = sc_login_read(&self->client.login, &self->texts, &persistent, &arguments);
    if (!self->constructed) {
        forget_login(self);
        RETURN_THROWS();
    }
    LIST_INSERT_HEAD(&databases, self, siblings);
    if (persistent) {
        self->client.spares = find_spares(&self->client.login);
    }
}

static bool take_parameters(sc_query *query, HashTable *parameters, smart_str *storage)
{
    bool taken = parameters == NULL || sc_parameters_encode(parameters, storage);
    query->parameters = storage->s != NULL ? sc_php_text(storage->s) : SC_TEXT("");
    return taken;
}

static bool take_seconds(const char *name, zend_long seconds, zend_long least, uint32_t *place)
{
    *place = (uint32_t)seconds;
    return sc_php_check_seconds(name, seconds, least);
}

/* Turns a result into what one of the query methods returns. */
typedef sc_array_status (*converter)(const sc_client_result *result, zval *out);

static sc_array_status to_rows(const sc_client_result *result, zval *out)
{
    return sc_rows_to_array(result->rows, result->local, out);
}

static sc_array_status to_row(const sc_client_result *result, zval *out)
{
    zval rows;
    sc_array_status status = to_rows(result, &rows);
    if (status == SC_ARRAY_BUILT) {
        const zval *first = zend_hash_index_find(Z_ARR(rows), 0);
        ZVAL_COPY(out, first != NULL ? first : &EG(uninitialized_zval));
        zval_ptr_dtor(&rows);
    }
    return status;
}

static sc_array_status to_value(const sc_client_result *result, zval *out)
{
    return sc_column_to_value(result->rows, out);
}

static sc_array_status to_column(const sc_client_result *result, zval *out)
{
    return sc_column_to_array(result->rows, out);
}

/* False if the rows came from the cache and cannot be read. */
static bool fetch(sc_client *client, sc_query query, converter convert, zval *out)
{
    sc_client_result result;
    if (!check(client, sc_client_run(client, sc_php_engine(), query, sc_php_memory_left(), &result))) {
        return true;
    }
    sc_array_status status = convert(&result, out);
    if (status == SC_ARRAY_TOO_LARGE || (status == SC_ARRAY_MALFORMED && query.refusal != SC_REASON_NONE)) {
        check(client, sc_client_refuse_result(client));
        return true;
    }
    return status == SC_ARRAY_BUILT;
}

static void run_query(INTERNAL_FUNCTION_PARAMETERS, converter convert)
{
    zend_string *sql;
    HashTable *parameters = NULL;
    zend_long ttl = 0;
    zend_long max_stale = 0;
    zend_long now_ttl = 0;
    bool no_ttl = true;
    bool no_max_stale = true;
    bool no_now_ttl = true;
    ZEND_PARSE_PARAMETERS_START(1, 5)
    Z_PARAM_STR(sql)
    Z_PARAM_OPTIONAL
    Z_PARAM_ARRAY_HT(parameters)
    Z_PARAM_LONG_OR_NULL(ttl, no_ttl)
    Z_PARAM_LONG_OR_NULL(max_stale, no_max_stale)
    Z_PARAM_LONG_OR_NULL(now_ttl, no_now_ttl)
    ZEND_PARSE_PARAMETERS_END();

    sc_client *client = sc_database_client(ZEND_THIS);
    sc_query query = {.sql = sc_php_text(sql), .keeps_values = true};
    sc_php_apply_scope(&query, true);
    smart_str storage = {0};
    if (client != NULL && (no_ttl || take_seconds("ttl", ttl, 1, &query.ttl)) &&
        (no_max_stale || take_seconds("maxStale", max_stale, 0, &query.max_stale)) &&
        (no_now_ttl || take_seconds("nowTtl", now_ttl, 0, &query.now_ttl)) &&
        take_parameters(&query, parameters, &storage)) {
        while (!fetch(client, query, convert, return_value)) {
            query.refusal = SC_REASON_DAMAGED_ROWS;
        }
        sc_client_tidy(client);
    }
    smart_str_free(&storage);
}

ZEND_METHOD(SelectCache_Database, query)
{
    run_query(INTERNAL_FUNCTION_PARAM_PASSTHRU, to_rows);
}

ZEND_METHOD(SelectCache_Database, queryRow)
{
    run_query(INTERNAL_FUNCTION_PARAM_PASSTHRU, to_row);
}

ZEND_METHOD(SelectCache_Database, queryValue)
{
    run_query(INTERNAL_FUNCTION_PARAM_PASSTHRU, to_value);
}

ZEND_METHOD(SelectCache_Database, queryColumn)
{
    run_query(INTERNAL_FUNCTION_PARAM_PASSTHRU, to_column);
}

static sc_client_status execute(sc_client *client, sc_query query, uint64_t *affected)
{
    sc_client_result result = {0};
    sc_php_apply_scope(&query, true);
    query.refusal = SC_REASON_EXECUTE;
    sc_client_status status = sc_client_run(client, sc_php_engine(), query, 0, &result);
    *affected = result.affected;
    sc_client_tidy(client);
    return status;
}

ZEND_METHOD(SelectCache_Database, execute)
{
    zend_string *sql;
    HashTable *parameters = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
    Z_PARAM_STR(sql)
    Z_PARAM_OPTIONAL
    Z_PARAM_ARRAY_HT(parameters)
    ZEND_PARSE_PARAMETERS_END();

    sc_client *client = sc_database_client(ZEND_THIS);
    sc_query query = {.sql = sc_php_text(sql), .keeps_values = true};
    smart_str storage = {0};
    uint64_t affected;
    if (client != NULL && take_parameters(&query, parameters, &storage) &&
        check(client, execute(client, query, &affected))) {
        RETVAL_LONG((zend_long)affected);
    }
    smart_str_free(&storage);
}

/* Runs `whole`, or within another transaction `nested` with this level's savepoint. */
static sc_client_status control(sc_client *client, bool is_nested, const char *whole, const char *nested)
{
    char sql[64];
    (void)snprintf(sql, sizeof(sql), "%s selectcache_%u", nested, client->transaction_depth);
    uint64_t affected;
    return execute(client, (sc_query){.sql = sc_text_of(is_nested ? sql : whole), .parameters = SC_TEXT("")},
                   &affected);
}

static void end_transaction(sc_client *client, bool nested)
{
    /* DDL in the work has committed, and taken the savepoint with it. */
    if (nested && !client->transaction_lost && !sc_client_in_transaction(client)) {
        return;
    }
    if (EG(exception) == NULL) {
        check(client, control(client, nested, "COMMIT", "RELEASE SAVEPOINT"));
    } else if (client->connection != NULL || sc_client_in_transaction(client)) {
        /* The work's exception is the one to hear. */
        control(client, nested, "ROLLBACK", "ROLLBACK TO SAVEPOINT");
    }
}

ZEND_METHOD(SelectCache_Database, transaction)
{
    zend_fcall_info work;
    zend_fcall_info_cache work_cache;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_FUNC(work, work_cache)
    ZEND_PARSE_PARAMETERS_END();

    sc_client *client = sc_database_client(ZEND_THIS);
    bool nested = client != NULL && sc_client_in_transaction(client);
    if (client == NULL || !check(client, control(client, nested, "START TRANSACTION", "SAVEPOINT"))) {
        RETURN_THROWS();
    }
    zval this;
    ZVAL_OBJ(&this, Z_OBJ_P(ZEND_THIS));
    work.params = &this;
    work.param_count = 1;
    work.retval = return_value;
    client->transaction_depth++;
    zend_call_function(&work, &work_cache);
    client->transaction_depth--;
    if (Z_ISREF_P(return_value)) {
        zend_unwrap_reference(return_value);
    }
    end_transaction(client, nested);
    client->transaction_lost &= client->transaction_depth > 0;
}

ZEND_METHOD(SelectCache_Database, inTransaction)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(sc_client_in_transaction(&database_of(Z_OBJ_P(ZEND_THIS))->client));
}

ZEND_METHOD(SelectCache_Database, lastInsertId)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_STR(zend_u64_to_str(database_of(Z_OBJ_P(ZEND_THIS))->client.insert_id));
}
