/* A statement is never sent twice, so a connection is checked before each: a server that hung up makes the
 * socket readable, and one that a firewall dropped in silence fails a ping.
 *
 * The reset at the end of a request is sent without waiting. Its responses are read when the connection is
 * next taken, by which time they have long arrived. */
#include "mysql/connection.h"

#include <errmsg.h>
#include <fcntl.h>
#include <mysqld_error.h>
#include <poll.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/mysql/variables.h"
#include "mysql/result.h"

#define PING_AFTER (5 * SC_SECOND)

enum {
    MYSQL_IDLE_TIMEOUT = 4031
};

/* The library's own calls for these commands wait for the response, and ignore the status in it. */
static bool send_command(sc_connection *connection, enum enum_server_command command, const char *argument)
{
    MYSQL *mysql = connection->mysql;
    connection->unread_responses++;
    return mysql->methods->db_command(mysql, command, argument, strlen(argument), true, NULL) == 0;
}

static bool read_responses(sc_connection *connection)
{
    for (; connection->unread_responses > 0; connection->unread_responses--) {
        if (mysql_read_query_result(connection->mysql) != 0) {
            return false;
        }
    }
    return true;
}

static bool ping(sc_connection *connection)
{
    return send_command(connection, COM_PING, "") && read_responses(connection);
}

/* Unlike a ping, this leaves ROW_COUNT() at -1, as the error did. */
bool sc_connection_read_status(sc_connection *connection)
{
    return mysql_query(connection->mysql, "SHOW ERRORS LIMIT 0") == 0 &&
           sc_result_visit(connection->mysql, NULL, NULL);
}

static bool is_readable(const sc_connection *connection)
{
    return poll(&(struct pollfd){.fd = mysql_get_socket(connection->mysql), .events = POLLIN}, 1, 0) != 0;
}

bool sc_connection_is_quiet(const sc_connection *connection)
{
    return connection->process == getpid() && sc_now() - connection->last_used <= PING_AFTER &&
           !is_readable(connection);
}

bool sc_connection_check(sc_connection *connection, bool may_ping)
{
    if (connection->process != getpid() || !read_responses(connection)) {
        return false;
    }
    sc_moment idle_since = connection->last_used;
    connection->last_used = sc_now();
    bool suspect = (may_ping && connection->last_used - idle_since > PING_AFTER) || is_readable(connection);
    return !suspect || ping(connection);
}

bool sc_connection_is_lost(const sc_connection *connection)
{
    MYSQL *mysql = connection->mysql;
    unsigned code = mysql_errno(mysql);
    return mysql_get_socket(mysql) < 0 || (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) ||
           code == ER_CONNECTION_KILLED || code == MYSQL_IDLE_TIMEOUT ||
           strncmp(mysql_sqlstate(mysql), "08", 2) == 0;
}

/* Without a character set in the DSN, PDO takes the one in the server's greeting and the library its own. It
 * is named if it can be, since ProxySQL refuses DEFAULT. After a reset MySQL goes back to the server's, where
 * MariaDB keeps the login's. */
static bool restate_charset(sc_connection *connection, const sc_login *login, bool after_reset)
{
    MYSQL *mysql = connection->mysql;
    const char *wanted = login->dsn.charset;
    if (wanted != NULL && (!after_reset || mariadb_connection(mysql))) {
        return true;
    }
    const MARIADB_CHARSET_INFO *charset = wanted != NULL ? mariadb_get_charset_by_name(wanted)
                                                         : mariadb_get_charset_by_nr(mysql->server_language);
    char sql[128] = "SET NAMES DEFAULT";
    if (charset != NULL) {
        (void)snprintf(sql, sizeof(sql), "SET NAMES '%s' COLLATE '%s'", charset->csname, charset->name);
    }
    return send_command(connection, COM_QUERY, sql);
}

static void note_no(void *answer, const sc_text *columns, size_t count)
{
    *(bool *)answer = count == 1 && sc_text_equal(columns[0], SC_TEXT("0"));
}

/* A reset undoes what the server's init_connect did, and does not run it again. */
static bool is_resettable(sc_connection *connection)
{
    sc_text sql = SC_VARIABLES(SC_NUMERIC_VARIABLE("LENGTH(@@init_connect)"));
    return connection->known_resettable ||
           (mysql_real_query(connection->mysql, sql.data, sql.length) == 0 &&
            sc_result_visit(connection->mysql, note_no, &connection->known_resettable) &&
            connection->known_resettable);
}

static bool reset(sc_connection *connection, const sc_login *login)
{
    if (connection->wear == SC_WEAR_NONE &&
        (connection->mysql->server_status & SERVER_STATUS_IN_TRANS) == 0) {
        return true;
    }
    if (!is_resettable(connection)) {
        return false;
    }
    if (connection->wear == SC_WEAR_STATEFUL) {
        /* A role outlives even a new login. A server without roles refuses this, which does no harm. */
        (void)mysql_query(connection->mysql, "SET ROLE NONE");
        connection->logged_in = sc_now();
        return mysql_change_user(connection->mysql, sc_login_user(login), sc_login_password(login),
                                 login->dsn.schema) == 0 &&
               restate_charset(connection, login, false);
    }
    return send_command(connection, COM_RESET_CONNECTION, "") && restate_charset(connection, login, true);
}

static sc_connection *take_spare(sc_spares *spares)
{
    while (spares != NULL && spares->first != NULL) {
        sc_connection *connection = spares->first;
        spares->first = connection->next_spare;
        if (sc_connection_check(connection, true)) {
            return connection;
        }
        sc_connection_close(connection);
    }
    return NULL;
}

sc_connection *sc_connection_open(const sc_login *login, sc_spares *spares, sc_failure *failure)
{
    sc_connection *connection = take_spare(spares);
    if (connection != NULL) {
        return connection;
    }
    MYSQL *mysql = sc_login_connect(login, failure);
    if (mysql == NULL) {
        return NULL;
    }
    connection = sc_allocate(sizeof(*connection));
    *connection =
        (sc_connection){.mysql = mysql, .logged_in = sc_now(), .last_used = sc_now(), .process = getpid()};
    if (!restate_charset(connection, login, false) || !read_responses(connection)) {
        sc_failure_take(failure, mysql);
        sc_connection_close(connection);
        return NULL;
    }
    return connection;
}

void sc_connection_release(sc_connection *connection, const sc_login *login, sc_spares *spares)
{
    if (spares == NULL || connection->process != getpid() || !reset(connection, login)) {
        sc_connection_close(connection);
        return;
    }
    connection->wear = SC_WEAR_NONE;
    connection->next_spare = spares->first;
    spares->first = connection;
}

/* The library says goodbye on its socket, so a child gives it something else to say that to. */
static bool disown(const sc_connection *connection)
{
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    bool replaced = nowhere >= 0 && dup2(nowhere, mysql_get_socket(connection->mysql)) >= 0;
    if (nowhere >= 0) {
        close(nowhere);
    }
    return replaced;
}

void sc_connection_close(sc_connection *connection)
{
    if (connection->process == getpid() || disown(connection)) {
        mysql_close(connection->mysql);
    }
    free(connection);
}

void sc_spares_close(sc_spares *spares)
{
    while (spares->first != NULL) {
        sc_connection *connection = spares->first;
        spares->first = connection->next_spare;
        sc_connection_close(connection);
    }
}
