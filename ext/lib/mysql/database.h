/* How the core runs its own statements on a door's connection. */
#ifndef SC_MYSQL_DATABASE_H
#define SC_MYSQL_DATABASE_H

#include "lib/base/text.h"

/* A NULL column has NULL data. The texts last for the call. */
typedef void (*sc_row_visitor)(void *context, const sc_text *columns, size_t count);

typedef struct {
    /* Runs one statement, connecting first if need be, unseen by the application and by the core's own
     * bookkeeping. `visit` may be NULL. False on any error. */
    bool (*query)(void *link, sc_text sql, sc_row_visitor visit, void *context);
    void *link;
    /* Makes every later statement fail as on a lost connection. Only for a door that defers a BEGIN. */
    void (*disconnect)(void *link);
} sc_database;

#endif
