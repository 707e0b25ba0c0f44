/* One connection to MySQL, and its way from one request to the next. */
#ifndef SC_MYSQL_CONNECTION_H
#define SC_MYSQL_CONNECTION_H

#include <sys/types.h>

#include "lib/base/moment.h"
#include "mysql/login.h"

/* How much it takes to make a connection as good as new. */
typedef enum {
    SC_WEAR_NONE,     /* it ran only plain reads */
    SC_WEAR_USED,     /* it needs a reset */
    SC_WEAR_STATEFUL, /* it needs a new login, since a reset keeps the schema */
} sc_wear;

typedef struct sc_connection sc_connection;
struct sc_connection {
    MYSQL *mysql;
    sc_wear wear;
    sc_moment logged_in;
    sc_moment last_used;
    pid_t process;
    unsigned unread_responses;
    bool known_resettable;
    sc_connection *next_spare;
};

static inline void sc_connection_note_wear(sc_connection *connection, sc_wear wear)
{
    connection->wear = wear > connection->wear ? wear : connection->wear;
}

/* Idle connections that were all made with the same login. A zeroed one is empty. */
typedef struct {
    sc_connection *first;
} sc_spares;

/* A live one from `spares`, unless that is NULL, or else a new one. NULL, with the cause, if that failed. */
sc_connection *sc_connection_open(const sc_login *login, sc_spares *spares, sc_failure *failure);

/* Resets it and leaves it in `spares`; closes it if that is NULL or it cannot be reset. */
void sc_connection_release(sc_connection *connection, const sc_login *login, sc_spares *spares);

/* In a forked child it leaves the parent's connection alone. */
void sc_connection_close(sc_connection *connection);
void sc_spares_close(sc_spares *spares);

/* Whether it is fit to send a statement on: this process made it, and the server has not hung up. A ping
 * overwrites ROW_COUNT(), so without `may_ping` long idleness is no reason for one. */
bool sc_connection_check(sc_connection *connection, bool may_ping);

/* Whether this process has used it lately, and nothing has arrived since. */
bool sc_connection_is_quiet(const sc_connection *connection);

/* A round trip that brings the server status up to date, which an error leaves as it was. */
bool sc_connection_read_status(sc_connection *connection);

/* Whether its latest error means that it is gone, and that what was sent may or may not have run. */
bool sc_connection_is_lost(const sc_connection *connection);

#endif
