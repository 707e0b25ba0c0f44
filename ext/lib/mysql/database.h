/* How the core runs its own statements on a door's connection. */
#ifndef SC_MYSQL_DATABASE_H
#define SC_MYSQL_DATABASE_H

#include "lib/base/text.h"

/* A NULL column has NULL data. The texts last for the call. */
typedef void (*sc_row_visitor)(void *context, const sc_text *columns, size_t count);

typedef struct {
    /* Runs one statement, connecting first if need be, unseen by the application and by the core's own
     * bookkeeping. `visit` may be NULL. False on any error. A deadlock ends the application's transaction, so
     * a door then runs no more queries, and fails the application's statement with it. */
    bool (*query)(void *link, sc_text sql, sc_row_visitor visit, void *context);
    void *link;
    /* Makes every later statement fail as on a lost connection. Only for a door that defers a BEGIN. */
    void (*disconnect)(void *link);
    /* After a failed query that needed the same lock as the application's statement: treats any error that
     * ended its wait like a deadlock, so that the statement does not wait again. May be NULL. */
    void (*pass_error_on)(void *link);

    /* The number of the error that failed the latest query. May be NULL. */
    unsigned (*error_number)(void *link);
} sc_database;

#endif
