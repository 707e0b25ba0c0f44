/* The state of a SelectCache\Cache object. */
#ifndef SC_PHP_CACHE_OBJECT_H
#define SC_PHP_CACHE_OBJECT_H

#include "php/cache_store.h"

/* NULL, with an exception thrown, if the object was never constructed. */
sc_store *sc_cache_store_of(zval *object);

#endif
