/* The hooks. Those on the frame codec carry every command and response; those on the connection and the
 * statement tell what the packets do not: who logged in, whether the caller will poll, and when something is
 * given up.
 *
 * mysqlnd's symbols are looked up at run time, so the extension loads before mysqlnd, after it, and without
 * it. */
#include "mysqlnd/door.h"

#include "mysqlnd/proxy.h"

#include <assert.h>
#include <dlfcn.h>
#include <ext/mysqlnd/mysqlnd_ext_plugin.h>

#include "lib/base/memory.h"
#include "mysqlnd/commands.h"
#include "mysqlnd/exchange.h"
#include "mysqlnd/handshake.h"
#include "mysqlnd/late_login.h"
#include "mysqlnd/prepared.h"

/* All are written only while the door opens and shuts. */
static const char *inactive_reason = "selectcache.mysqlnd is off: set it to marked or all in php.ini";
static const struct st_mysqlnd_plugin_methods_xetters *tables;
static const struct st_mysqlnd_plugin__plugin_area_getters *areas;
static unsigned plugin_id;
static MYSQLND_CLASS_METHODS_TYPE(mysqlnd_conn_data) connection_methods;
static MYSQLND_CLASS_METHODS_TYPE(mysqlnd_stmt) statement_methods;
static MYSQLND_CLASS_METHODS_TYPE(mysqlnd_protocol_payload_decoder_factory) protocol_methods;

/* A web server may turn the door on after a worker has made persistent links. Those have no room for a proxy.
 */
static bool is_hooked(const MYSQLND_PFC *codec)
{
    return codec->data->m.dtor != sc_mysqlnd_codec.dtor;
}

/* NULL before the first attempt to connect. */
static sc_proxy *proxy_of(const MYSQLND_PFC *codec)
{
    return is_hooked(codec) ? *areas->get_pfc_area(codec, plugin_id) : NULL;
}

static size_t on_send(MYSQLND_PFC *const codec, MYSQLND_VIO *const vio, zend_uchar *const buffer,
                      const size_t size, MYSQLND_STATS *const statistics, MYSQLND_ERROR_INFO *const error)
{
    sc_proxy *proxy = proxy_of(codec);
    /* A command's packet has the number 0, but so has every 256th of an uploaded file. */
    if (proxy == NULL || proxy->session == NULL || codec->data->packet_no != 0 ||
        proxy->response.phase == SC_AWAITS_UPLOAD) {
        return sc_mysqlnd_codec.send(codec, vio, buffer, size, statistics, error);
    }
    /* A proxy is busy here only if PHP bailed out, or called an error handler, in the middle of a packet. */
    if (!proxy->busy && sc_commands_run(proxy, (sc_command){(char *)buffer, size}) && !proxy->broken) {
        return SC_PACKET_HEADER_SIZE + size;
    }
    if (error->error_no != CR_SERVER_GONE_ERROR) {
        SET_CLIENT_ERROR(error, CR_SERVER_GONE_ERROR, UNKNOWN_SQLSTATE, "MySQL server has gone away");
    }
    return 0;
}

static enum_func_status on_receive(MYSQLND_PFC *const codec, MYSQLND_VIO *const vio, zend_uchar *const buffer,
                                   const size_t size, MYSQLND_STATS *const statistics,
                                   MYSQLND_ERROR_INFO *const error)
{
    sc_proxy *proxy = proxy_of(codec);
    /* With compression, mysqlnd's receive calls itself through the method table. */
    if (proxy == NULL || proxy->busy) {
        return sc_mysqlnd_codec.receive(codec, vio, buffer, size, statistics, error);
    }
    bool logs_in = proxy->session == NULL || proxy->login.state == SC_LOGIN_UNDER_WAY;
    if (proxy->login.state != SC_LOGIN_UNDER_WAY &&
        (sc_exchange_has_response(proxy) || sc_late_login_is_deferred(proxy))) {
        return sc_exchange_deliver(proxy, (char *)buffer, size) ? PASS : FAIL;
    }
    proxy->busy = true;
    enum_func_status status = sc_mysqlnd_codec.receive(codec, vio, buffer, size, statistics, error);
    proxy->busy = false;

    /* A login ends with an OK, whose flags mysqlnd throws away. */
    if (logs_in && status == PASS) {
        sc_response response = sc_response_expect(SC_RESPONSE_TO_QUERY, proxy->status);
        sc_response_follow(&response, (sc_text){(const char *)buffer, size});
        proxy->status = response.status;
    }
    return status;
}

static void on_codec_free(MYSQLND_PFC *const codec, MYSQLND_STATS *const statistics,
                          MYSQLND_ERROR_INFO *const error)
{
    sc_proxy *proxy = proxy_of(codec);
    if (proxy != NULL) {
        proxy->broken = true;
        sc_commands_end_session(proxy);
        sc_buffer_free(&proxy->inbox);
        sc_buffer_free(&proxy->own_error);
        sc_buffer_free(&proxy->address);
        sc_buffer_free(&proxy->user);
        sc_late_login_free(proxy);
        free(proxy);
    }
    sc_mysqlnd_codec.dtor(codec, statistics, error);
}

static sc_text text_of(const MYSQLND_CSTRING *string)
{
    return (sc_text){string->s, string->l};
}

static void spoil_memos(void)
{
    sc_query scope = {0};
    sc_mysqlnd_extension.apply_scope(&scope);
    sc_memos_spoil(scope.memos, SC_REASON_MEMO_FAILURE, "a login");
}

static enum_func_status on_connect(MYSQLND_CONN_DATA *connection, const MYSQLND_CSTRING *const address,
                                   const MYSQLND_CSTRING *const user, const MYSQLND_CSTRING *const password,
                                   const MYSQLND_CSTRING *const schema, const unsigned flags)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    if (!is_hooked(connection->protocol_frame_codec)) {
        return connection_methods.connect_handshake(connection, address, user, password, schema, flags);
    }
    if (proxy == NULL) {
        proxy = sc_allocate(sizeof(sc_proxy));
        proxy->connection = connection;
        *areas->get_pfc_area(connection->protocol_frame_codec, plugin_id) = proxy;
    }
    proxy->broken = true;
    sc_commands_end_session(proxy);
    proxy->broken = proxy->busy = proxy->is_reused = proxy->may_keep_role = false;
    proxy->connected = sc_now();
    sc_engine *engine = sc_mysqlnd_extension.engine();
    sc_engine_look_ahead(engine, 0);
    sc_engine_charge(engine, proxy->connected, SC_NO_SAVING);
    proxy->client_flags = flags;
    sc_buffer_assign(&proxy->address, text_of(address));

    if (!sc_late_login_begin(proxy, text_of(user), text_of(password), text_of(schema))) {
        spoil_memos();
        return FAIL;
    }
    sc_proxy_start_session(proxy, text_of(user), text_of(password), text_of(schema));
    return PASS;
}

/* For a call that only the server can answer. */
static bool log_in_first(sc_proxy *proxy)
{
    if (proxy == NULL || sc_late_login_ensure_for_call(proxy)) {
        return true;
    }
    spoil_memos();
    return false;
}

/* Whether the cache may answer it. If not, its response can tell of a failed login. */
static bool may_do_without_server(const sc_proxy *proxy, enum php_mysqlnd_server_command command)
{
    return (command == COM_QUERY && proxy->synchronous) || command == COM_INIT_DB ||
           command == COM_STMT_PREPARE || command == COM_STMT_EXECUTE || command == COM_STMT_RESET ||
           command == COM_STMT_CLOSE;
}

/* Unlike on_send(), this can fail a command and leave the connection usable. */
static enum_func_status on_command(MYSQLND_PROTOCOL_PAYLOAD_DECODER_FACTORY *protocol,
                                   const enum php_mysqlnd_server_command command,
                                   const zend_uchar *const argument, const size_t length, const bool silent,
                                   struct st_mysqlnd_connection_state *state, MYSQLND_ERROR_INFO *error,
                                   MYSQLND_UPSERT_STATUS *counts, MYSQLND_STATS *statistics,
                                   func_mysqlnd_conn_data__send_close send_close, void *connection)
{
    sc_proxy *proxy = proxy_of(protocol->conn->protocol_frame_codec);
    if (proxy != NULL && sc_late_login_is_deferred(proxy) && state->state == CONN_READY) {
        sc_late_login_allow_retry(proxy);
        if (!may_do_without_server(proxy, command) && !log_in_first(proxy)) {
            return FAIL;
        }
    }
    return protocol_methods.send_command(protocol, command, argument, length, silent, state, error, counts,
                                         statistics, send_close, connection);
}

static uint64_t on_thread_id(const MYSQLND_CONN_DATA *const connection)
{
    log_in_first(proxy_of(connection->protocol_frame_codec));
    return connection_methods.get_thread_id(connection);
}

static zend_ulong on_escape(MYSQLND_CONN_DATA *const connection, char *escaped, const char *text,
                            size_t length)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    if (proxy != NULL) {
        proxy->login.has_escaped = true;
    }
    return connection_methods.escape_string(connection, escaped, text, length);
}

static enum_func_status on_change_user(MYSQLND_CONN_DATA *const connection, const char *user,
                                       const char *password, const char *schema, bool silent,
                                       size_t password_length)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    if (!log_in_first(proxy)) {
        return FAIL;
    }
    enum_func_status status =
        connection_methods.change_user(connection, user, password, schema, silent, password_length);
    if (proxy == NULL || proxy->session != NULL) {
        return status; /* the command was never sent */
    }
    if (status == PASS) {
        sc_text secret = password != NULL ? (sc_text){password, password_length} : SC_TEXT("");
        sc_proxy_start_session(proxy, sc_text_of(user != NULL ? user : ""), secret,
                               sc_text_of(schema != NULL ? schema : ""));
    } else {
        /* MariaDB keeps the connection, reset, under the old account. Its writes must still tick. */
        proxy->refusal = SC_REASON_USER_CHANGE_FAILED;
        sc_proxy_start_session(proxy, SC_TEXT(""), SC_TEXT(""), SC_TEXT(""));
    }
    return status;
}

static enum_func_status on_select_schema(MYSQLND_CONN_DATA *const connection, const char *const schema,
                                         const size_t length)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    enum_func_status status = connection_methods.select_db(connection, schema, length);
    if (status == PASS && proxy != NULL) {
        sc_link_use(sc_session_link(proxy->session), (sc_text){schema, length});
    }
    return status;
}

/* An asynchronous query goes to send_query without passing here. */
static enum_func_status on_query(MYSQLND_CONN_DATA *connection, const char *const sql, const size_t length)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    if (proxy == NULL) {
        return connection_methods.query(connection, sql, length);
    }
    proxy->synchronous = true;
    enum_func_status status = connection_methods.query(connection, sql, length);
    proxy->synchronous = false;
    return status;
}

static void put_away(const sc_proxy *proxy)
{
    if (proxy != NULL && proxy->session != NULL) {
        sc_session_put_away(proxy->session, true);
    }
}

static enum_func_status on_close(MYSQLND_CONN_DATA *connection)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    if (proxy != NULL && proxy->login.state == SC_LOGIN_UNDER_WAY) {
        return connection_methods.send_close(connection); /* TLS has failed, which ends only this attempt */
    }
    if (proxy != NULL) {
        sc_exchange_abandon(proxy);
    }
    enum_func_status status = connection_methods.send_close(connection);
    put_away(proxy); /* a statement may keep the connection from being freed */
    return status;
}

/* A persistent link is put away until another request wants it. */
static void on_put_away(MYSQLND_CONN_DATA *connection)
{
    sc_proxy *proxy = proxy_of(connection->protocol_frame_codec);
    if (proxy != NULL) {
        proxy->synchronous = false;
        sc_exchange_settle(proxy);
    }
    put_away(proxy);
    connection_methods.end_psession(connection);
}

/* mysqlnd sends the parameters' types only when they change, but the cache's key needs them every time, and
 * the server may not have seen the execution that carried them. */
static enum_func_status on_build_execution(MYSQLND_STMT *const statement, zend_uchar **request,
                                           size_t *length, bool *must_free)
{
    statement->data->send_types_to_server = 1;
    return statement_methods.generate_execute_request(statement, request, length, must_free);
}

/* Not every statement ends with a CLOSE: mysqlnd sends none while another result is being read. */
static enum_func_status on_statement_free(MYSQLND_STMT *const statement, bool implicit)
{
    MYSQLND_CONN_DATA *connection =
        statement != NULL && statement->data != NULL ? statement->data->conn : NULL;
    if (connection == NULL || proxy_of(connection->protocol_frame_codec) == NULL) {
        return statement_methods.dtor(statement, implicit);
    }
    uint32_t id = (uint32_t)statement->data->stmt_id;
    connection->m->get_reference(connection);
    enum_func_status status = statement_methods.dtor(statement, implicit);
    sc_prepared_forget(proxy_of(connection->protocol_frame_codec), id);
    connection->m->free_reference(connection);
    return status;
}

static void install_hooks(void)
{
    MYSQLND_CLASS_METHODS_TYPE(mysqlnd_protocol_packet_frame_codec) *codec = tables->pfc.get();
    sc_mysqlnd_codec = *codec;
    codec->send = on_send;
    codec->receive = on_receive;
    codec->dtor = on_codec_free;

    MYSQLND_CLASS_METHODS_TYPE(mysqlnd_conn_data) *connection = tables->connection_data.get();
    connection_methods = *connection;
    connection->connect_handshake = on_connect;
    connection->change_user = on_change_user;
    connection->select_db = on_select_schema;
    connection->query = on_query;
    connection->send_close = on_close;
    connection->end_psession = on_put_away;
    connection->get_thread_id = on_thread_id;
    connection->escape_string = on_escape;

    protocol_methods = *tables->protocol.get();
    tables->protocol.get()->send_command = on_command;

    MYSQLND_CLASS_METHODS_TYPE(mysqlnd_stmt) *statement = tables->statement.get();
    statement_methods = *statement;
    statement->generate_execute_request = on_build_execution;
    statement->dtor = on_statement_free;
}

void sc_mysqlnd_startup(sc_mysqlnd_host host)
{
    assert(host.engine != NULL && host.apply_scope != NULL);
    sc_mysqlnd_extension = host;
    const zend_module_entry *mysqlnd = zend_hash_str_find_ptr(&module_registry, ZEND_STRL("mysqlnd"));
    if (mysqlnd == NULL) {
        inactive_reason =
            "mysqlnd is not loaded: add extension=mysqlnd to php.ini (on Debian: apt install php-mysql)";
        return;
    }
    /* mysqlnd takes every statement to have room for each plugin's data, and the script's may exist already.
     */
    if (EG(current_module) != NULL && EG(current_module)->type != MODULE_PERSISTENT) {
        inactive_reason = "selectcache was loaded by dl(): add extension=selectcache to php.ini instead";
        return;
    }
    void *library = mysqlnd->handle != NULL ? mysqlnd->handle : RTLD_DEFAULT;
    unsigned (*register_plugin)(void) = (unsigned (*)(void))dlsym(library, "mysqlnd_plugin_register");
    tables = dlsym(library, "mysqlnd_plugin_methods_xetters");
    areas = dlsym(library, "mysqlnd_plugin_area_getters");
    if (register_plugin == NULL || tables == NULL || areas == NULL) {
        inactive_reason =
            "this PHP does not export mysqlnd's plugin interface: build mysqlnd as a shared module";
        return;
    }
    plugin_id = register_plugin();
    sc_handshake_startup(library, tables->connection_data.get());
    install_hooks();
    inactive_reason = NULL;
}

void sc_mysqlnd_shutdown(void)
{
    if (inactive_reason == NULL) {
        *tables->pfc.get() = sc_mysqlnd_codec;
        *tables->connection_data.get() = connection_methods;
        *tables->statement.get() = statement_methods;
        *tables->protocol.get() = protocol_methods;
        inactive_reason = "selectcache has shut down";
    }
}

const char *sc_mysqlnd_inactive_reason(void)
{
    return inactive_reason;
}
