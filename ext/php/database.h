/* SelectCache\Database. */
#ifndef SC_PHP_DATABASE_H
#define SC_PHP_DATABASE_H

/* Call it in MINIT, once the class is registered. */
void sc_database_startup(int module_number);

#endif
