/* Prepared statements. The functions that take a command return false if it could not be sent. */
#ifndef SC_MYSQLND_PREPARED_H
#define SC_MYSQLND_PREPARED_H

#include "mysqlnd/proxy.h"

bool sc_prepared_prepare(sc_proxy *proxy, sc_command command);
bool sc_prepared_execute(sc_proxy *proxy, sc_command command);

/* The other commands that name a statement: long data, fetch, reset and close. */
bool sc_prepared_forward(sc_proxy *proxy, sc_command command);

/* Prepares on the server every statement that it has not met, before the schema or the settings change. If
 * that ends in an owed error, they must not change. */
void sc_prepared_catch_up(sc_proxy *proxy);
bool sc_prepared_must_catch_up(const sc_proxy *proxy);

/* These send nothing. An unknown id is passed over. */
void sc_prepared_forget(sc_proxy *proxy, uint32_t id);
void sc_prepared_forget_all(sc_proxy *proxy);

#endif
