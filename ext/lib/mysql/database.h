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
    /* Makes every later statement fail as on a lost connection. */
    void (*disconnect)(void *link);
    /* After a failed query that needed the same lock as the application's statement: treats any error that
     * ended its wait like a deadlock, so that the statement does not wait again. `is_quick` says that
     * nothing but such a wait can make the query slow. May be NULL. */
    void (*pass_error_on)(void *link, bool is_quick);

    /* The number of the error that failed the latest query. May be NULL. */
    unsigned (*error_number)(void *link);

    /* Four for link/deferred.h. The first says whether a statement may be answered at once, which it
     * may not if the connection could be dead: frameworks reconnect only if a BEGIN finds that. */
    bool (*may_defer)(void *link, bool changes_context);
    bool (*send)(void *link, sc_text sql);         /* without waiting */
    bool (*receive)(void *link, uint16_t *status); /* the next reply to those; false unless it is an OK */
    bool (*has_reply)(void *link);                 /* whether that would not wait */
    uint64_t (*connection_id)(void *link);         /* by the greeting */
} sc_database;

#endif
