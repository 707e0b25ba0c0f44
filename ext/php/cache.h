/* SelectCache\Cache. */
#ifndef SC_PHP_CACHE_H
#define SC_PHP_CACHE_H

/* To be called in MINIT, once sc_cache_class is registered. */
void sc_cache_startup(void);

#endif
