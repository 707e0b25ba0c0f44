/* What the extension's parts share. */
#ifndef SC_PHP_MODULE_H
#define SC_PHP_MODULE_H

#include <php.h>
#include <zend_exceptions.h>

#include "lib/statement/session.h"
#include "lib/statement/settings.h"

typedef enum {
    SC_MYSQLND_OFF,
    SC_MYSQLND_MARKED,
    SC_MYSQLND_ALL,
} sc_mysqlnd_mode;

/* Set in MINIT. */
extern zend_class_entry *sc_cache_class, *sc_database_class, *sc_distribution_class, *sc_outcome_class,
    *sc_query_info_class;
extern zend_class_entry *sc_argument_exception, *sc_configuration_exception, *sc_database_exception;

/* This thread's engine, up to date with the INI settings and with the request's contacts (contact.h), so ask
 * for it before each statement. It outlives every request and persistent link. */
sc_engine *sc_php_engine(void);
sc_pool *sc_php_pool(void);
const sc_settings *sc_php_settings(void);
uint32_t sc_php_default_ttl(void);

/* Fills in the query's ttl, max_stale, now_ttl, memos and refusal from the settings and the cached() or
 * uncached() call that the running code is inside. Outside of any, reads are refused unless `by_default`. */
void sc_php_apply_scope(sc_query *query, bool by_default);

/* Checks an argument in seconds against `least` and SC_LONGEST_TTL; throws and returns false if
 * outside. */
bool sc_php_check_seconds(const char *name, zend_long seconds, zend_long least);

/* Takes over `value`. Properties are numbered in the order of the stub. */
static inline void sc_php_initialise_property(zend_object *object, int number, zval *value)
{
    ZVAL_COPY_VALUE(OBJ_PROP_NUM(object, number), value);
    Z_PROP_FLAG_P(OBJ_PROP_NUM(object, number)) = 0;
}

/* For a class whose objects hold C state before their zend_object, so can be neither cloned nor compared. */
static inline zend_object_handlers sc_php_handlers(int offset, zend_object_free_obj_t free_object)
{
    zend_object_handlers handlers = std_object_handlers;
    handlers.offset = offset;
    handlers.free_obj = free_object;
    handlers.clone_obj = NULL;
    handlers.compare = zend_objects_not_comparable;
    return handlers;
}

static inline sc_text sc_php_text(const zend_string *string)
{
    return (sc_text){ZSTR_VAL(string), ZSTR_LEN(string)};
}

#endif
