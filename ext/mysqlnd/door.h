/* The door for PDO and mysqli: a mysqlnd plugin. This header is all that the rest of the extension sees of
 * it, because mysqlnd's headers clash with libmysqlclient's. */
#ifndef SC_MYSQLND_DOOR_H
#define SC_MYSQLND_DOOR_H

#include "lib/statement/session.h"

/* What the door needs from the extension that it is part of. */
typedef struct {
    sc_engine *(*engine)(void);           /* this thread's, up to date with the settings */
    void (*apply_scope)(sc_query *query); /* says whether, and how long, the running code wants it cached */
    sc_logger log;
} sc_mysqlnd_host;

/* Hooks mysqlnd, if it is loaded. Call it once, from MINIT or between requests, unless selectcache.mysqlnd is
 * off. */
void sc_mysqlnd_startup(sc_mysqlnd_host host);

/* Takes the hooks out again, if there are any. Call it from MSHUTDOWN. */
void sc_mysqlnd_shutdown(void);

/* NULL when the door is active; otherwise what to change. */
const char *sc_mysqlnd_inactive_reason(void);

#endif
