/* A database with snapshots and one lock for all writers. It runs the application's statements as data, and
 * knows the cache's own by their words. Each takes time on the way there and back. */
#ifndef TESTS_SIMULATION_DATABASE_H
#define TESTS_SIMULATION_DATABASE_H

#include "history.h"
#include "lib/mysql/database.h"
#include "network.h"

/* How a connection reaches the database. A zeroed one leads straight to the primary, on the second host. */
typedef struct {
    const char *address;  /* NULL for the server's own */
    const char *bound_to; /* NULL for all of its host's addresses */
    bool is_elsewhere;
    bool is_proxied;     /* the greeting is not the server's */
    bool is_to_replica;  /* which is writable, and tells nothing of being one */
    sc_moment reads_lag; /* outside a transaction, whichever server answers the cache's own questions */
} route;

typedef struct {
    process *client;
    route route;
    bool reads_committed;     /* or else REPEATABLE READ */
    bool has_account_of_host; /* in place of the one for all hosts; it has another default precision */
    int precision;
    int wanted_precision; /* by the application, whose SET may be deferred */
    bool wants_committed;
    uint16_t replies[4]; /* the flags of those that are yet to be received */
    size_t reply_count;
    bool announces;      /* its client's writes, to clock servers that all keep announcements */
    sc_moment lag;       /* of its next statement, before that takes any lock */
    sc_moment slowness;  /* of its next read or commit */
    sc_moment lateness;  /* of its next reply */
    sc_moment started;   /* when the application began the present statement */
    sc_moment announced; /* when the cache last began to announce that, or else the same */
    sc_moment deadline;  /* 0, or its client is gone, and the promise covers no later commit */

    /* DDL may have given one of its writes a table that its client could not foresee, and even one that need
     * not be announced. The client resets both. */
    bool is_overtaken, is_beyond_announcement;

    bool in_transaction;
    bool has_snapshot;
    size_t snapshot;
    contents written;
    bool has_changed[TABLES][IDS];
    bool has_defined;
    commits depended_on; /* what its writes made, or left alone because it was there already */
} database_link;

/* Each table starts with rows 0 and 1, of kinds 0 and 1, and with qty 0. The view shows a, and there is no
 * trigger. */
void database_begin(void);

/* How many of the application's reads have reached it, and how many statements waited seconds for the lock.
 */
extern uint64_t database_reads, database_long_waits;

result database_read(database_link *link, statement read);

/* Any other statement. Returns the rows that it changed. */
uint64_t database_execute(database_link *link, statement other);

uint16_t database_status(const database_link *link);
void database_disconnect(database_link *link);

/* What a read would give without running one, by the definitions of that version. */
result database_peek(const database_link *link, statement read, size_t defined_in);
bool database_has_changed_tables_of(const database_link *link, statement read);

sc_database database_for_core(database_link *link);

#endif
