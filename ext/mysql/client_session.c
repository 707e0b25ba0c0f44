#include "mysql/client_session.h"

#include <errmsg.h>
#include <unistd.h>

#include "lib/link/deferred.h"
#include "lib/mysql/packet.h"
#include "mysql/origin.h"
#include "mysql/result.h"

bool sc_client_in_transaction(const sc_client *client)
{
    if (client->session == NULL) {
        return false;
    }
    const sc_link *link = sc_client_link(client);
    if (sc_link_begin_waits(link) || link->deferred.due > 0) {
        return sc_link_in_transaction(link);
    }
    return client->connection != NULL &&
           (client->connection->mysql->server_status & SERVER_STATUS_IN_TRANS) != 0;
}

void sc_client_drop_connection(sc_client *client, sc_loss loss)
{
    bool held_state = sc_client_in_transaction(client) || client->connection->wear == SC_WEAR_STATEFUL ||
                      sc_client_link(client)->deferred.has_held_settings;
    client->loss = held_state ? SC_LOSS_TO_REPORT : loss;
    sc_connection_close(client->connection);
    client->connection = NULL;
}

/* One that has just been sent something, and is yet to reply, passes. */
static void check_connection(sc_client *client)
{
    if (sc_client_link(client)->deferred.due > 0 && sc_connection_is_quiet(client->connection)) {
        return;
    }
    if (sc_link_collect(sc_client_link(client)) &&
        !sc_connection_check(client->connection, !client->looks_back)) {
        sc_client_drop_connection(client, SC_LOSS_HARMLESS);
    }
}

bool sc_client_reach_database(sc_client *client)
{
    if (client->connection != NULL) {
        check_connection(client);
    }
    if (client->connection != NULL || client->unreachable) {
        return client->connection != NULL;
    }
    if (client->loss != SC_LOSS_NONE) {
        sc_failure_set(&client->failure, CR_SERVER_GONE_ERROR,
                       "The connection to MySQL is gone, and its transaction or session state with it; "
                       "the statement was not sent");
    } else {
        client->connection = sc_connection_open(&client->login, client->spares, &client->failure);
    }
    client->unreachable = client->connection == NULL;
    if (client->connection != NULL) {
        sc_session_note_login(client->session, client->connection->logged_in);
        sc_session_observe(client->session, (uint16_t)client->connection->mysql->server_status);
    }
    return client->connection != NULL;
}

static bool connect_for_core(void *context, bool is_optional)
{
    sc_client *client = context;
    unsigned timeout = client->login.connect_timeout;
    client->login.connect_timeout = is_optional ? 1 : timeout; /* the least that the library takes */
    bool is_connected = sc_client_reach_database(client);
    client->login.connect_timeout = timeout;
    client->unreachable &= !is_optional;
    return is_connected;
}

static void disconnect(void *context)
{
    sc_client *client = context;
    if (client->connection != NULL) {
        sc_client_drop_connection(client, SC_LOSS_TO_REPORT);
    }
    client->loss = SC_LOSS_TO_REPORT;
    client->unreachable = true;
}

static bool run_for_core(void *context, sc_text sql, sc_row_visitor visit, void *visit_context)
{
    sc_client *client = context;
    if (client->owes_error || !sc_client_reach_database(client)) {
        return false;
    }
    MYSQL *mysql = client->connection->mysql;
    if (mysql_real_query(mysql, sql.data, sql.length) == 0 && sc_result_visit(mysql, visit, visit_context)) {
        return true;
    }
    client->owes_error = mysql_errno(mysql) == SC_ERROR_DEADLOCK;
    sc_failure_take(&client->failure, mysql);
    if (sc_connection_is_lost(client->connection)) {
        disconnect(client);
    }
    return false;
}

static void pass_error_on(void *context, bool is_quick)
{
    sc_client *client = context;
    client->owes_error = sc_error_ends_wait(client->failure.code, is_quick);
}

static unsigned error_number(void *context)
{
    return ((const sc_client *)context)->failure.code;
}

static bool may_defer(void *context, bool changes_context)
{
    sc_client *client = context;
    return (client->connection == NULL && client->loss == SC_LOSS_NONE) || sc_client_reach_database(client);
}

static bool send_deferred(void *context, sc_text sql)
{
    sc_client *client = context;
    if (!sc_client_reach_database(client)) {
        return false;
    }
    bool is_setting = sc_client_link(client)->deferred.commands.length > 0;
    sc_connection_note_wear(client->connection, is_setting ? SC_WEAR_STATEFUL : SC_WEAR_USED);
    if (mysql_send_query(client->connection->mysql, sql.data, sql.length) != 0) {
        sc_failure_take(&client->failure, client->connection->mysql);
        return false;
    }
    client->connection->last_used = sc_now();
    return true;
}

static bool receive_deferred(void *context, uint16_t *status)
{
    sc_client *client = context;
    if (client->connection == NULL) {
        return false;
    }
    MYSQL *mysql = client->connection->mysql;
    sc_failure failure;
    sc_failure_set(&failure, CR_SERVER_GONE_ERROR, "The connection to MySQL is gone, or was given up");
    bool is_own = client->connection->process == getpid();
    bool succeeded = is_own && mysql_read_query_result(mysql) == 0;
    if (is_own && !succeeded) {
        sc_failure_take(&failure, mysql);
    }
    client->failure = client->owes_error ? client->failure : failure;
    *status = (uint16_t)mysql->server_status;
    return succeeded && mysql_field_count(mysql) == 0;
}

static bool has_reply(void *context)
{
    const sc_client *client = context;
    return client->connection != NULL && !sc_connection_is_quiet(client->connection);
}

static uint64_t connection_id(void *context)
{
    return mysql_thread_id(((const sc_client *)context)->connection->mysql);
}

sc_session *sc_client_session(sc_client *client, sc_engine *engine)
{
    if (client->session == NULL) {
        sc_origin origin = sc_origin_of(&client->login, &client->sql);
        const sc_connection *spare = client->spares != NULL ? client->spares->first : NULL;
        origin.logged_in = spare != NULL ? spare->logged_in : 0;
        origin.connect = connect_for_core;
        client->session = sc_session_create(engine, &origin,
                                            (sc_database){run_for_core, client, disconnect, pass_error_on,
                                                          error_number, may_defer, send_deferred,
                                                          receive_deferred, has_reply, connection_id});
    }
    client->unreachable = client->owes_error = false;
    return client->session;
}
