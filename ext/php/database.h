/* SelectCache\Database. */
#ifndef SC_PHP_DATABASE_H
#define SC_PHP_DATABASE_H

#include <php.h>

#include "mysql/client.h"

/* NULL, after throwing, if the object was never constructed. */
sc_client *sc_database_client(const zval *this);

/* Makes the core know of every Database, also of one that has yet to run a statement. It sends nothing. */
void sc_database_start_sessions(sc_engine *engine);

/* Call it in MINIT, once the class is registered. */
void sc_database_startup(int module_number);

#endif
