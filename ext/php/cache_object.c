/* Making and freeing SelectCache\Cache objects. Connections and rings belong to the pool, so one costs
 * little. */
#include "php/cache_object.h"

#include <zend_enum.h>
#include <zend_exceptions.h>

#include "php/cache.h"
#include "php/module.h"

typedef struct {
    sc_store store;
    zend_object object;
} cache_object;

static zend_object_handlers handlers;

static sc_store *store_of(zend_object *object)
{
    return &((cache_object *)((char *)object - offsetof(cache_object, object)))->store;
}

sc_store *sc_cache_store_of(zval *object)
{
    sc_store *store = store_of(Z_OBJ_P(object));
    if (store->ring == NULL) {
        zend_throw_error(NULL, "The SelectCache\\Cache has not been constructed");
        return NULL;
    }
    return store;
}

static zend_object *create_object(zend_class_entry *class_entry)
{
    cache_object *cache = zend_object_alloc(sizeof(*cache), class_entry);
    zend_object_std_init(&cache->object, class_entry);
    cache->object.handlers = &handlers;
    return &cache->object;
}

static void free_object(zend_object *object)
{
    sc_store *store = store_of(object);
    sc_batch_destroy(store->batch);
    sc_ring_destroy(store->ring);
    sc_buffer_free(&store->scratch);
    zend_object_std_dtor(object);
}

void sc_cache_startup(void)
{
    handlers = sc_php_handlers(offsetof(cache_object, object), free_object);
    sc_cache_class->create_object = create_object;
}

static bool join_servers(HashTable *servers, sc_buffer *list)
{
    zval *server = NULL;
    ZEND_HASH_FOREACH_VAL(servers, server)
    {
        ZVAL_DEREF(server);
        if (Z_TYPE_P(server) != IS_STRING) {
            zend_throw_exception_ex(sc_argument_exception, 0,
                                    "A cache server must be a string such as \"host:11211\", not %s",
                                    zend_zval_type_name(server));
            return false;
        }
        sc_buffer_append_text(list, sc_php_text(Z_STR_P(server)));
        sc_buffer_append_byte(list, ',');
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

static sc_distribution choose_distribution(zval *chosen)
{
    if (chosen == NULL) {
        return sc_php_settings()->distribution;
    }
    bool is_modulo =
        zend_string_equals_literal(Z_STR_P(zend_enum_fetch_case_name(Z_OBJ_P(chosen))), "Modulo");
    return is_modulo ? SC_DISTRIBUTION_MODULO : SC_DISTRIBUTION_KETAMA;
}

static void open_store(sc_store *store, sc_text servers, bool from_settings, sc_distribution distribution)
{
    sc_error error;
    sc_pool *pool = sc_php_pool();
    sc_ring *ring = sc_ring_create(pool, servers, distribution, &error);
    if (ring != NULL && sc_ring_size(ring) > 0) {
        store->ring = ring;
        store->batch = sc_batch_create(pool);
        return;
    }
    if (ring != NULL) {
        SC_ERROR_SET(&error, "%s names no cache server", from_settings ? "selectcache.servers" : "The list");
        sc_ring_destroy(ring);
    }
    zend_throw_exception(from_settings ? sc_configuration_exception : sc_argument_exception, error.message,
                         0);
}

ZEND_METHOD(SelectCache_Cache, __construct)
{
    HashTable *servers = NULL;
    zval *chosen = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|h!O!", &servers, &chosen, sc_distribution_class) ==
        FAILURE) {
        RETURN_THROWS();
    }
    sc_store *store = store_of(Z_OBJ_P(ZEND_THIS));
    sc_distribution distribution = choose_distribution(chosen);
    sc_buffer_clear(&store->scratch);
    if (store->ring != NULL) {
        zend_throw_error(NULL, "The SelectCache\\Cache has already been constructed");
    } else if (servers == NULL) {
        /* As it was written: with only the good part of a bad list, keys would land on other servers. */
        open_store(store, sc_text_of(INI_STR("selectcache.servers")), true, distribution);
    } else if (join_servers(servers, &store->scratch)) {
        open_store(store, sc_buffer_text(&store->scratch), false, distribution);
    }
}
