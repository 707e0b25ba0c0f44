#include "mysqlnd/handshake.h"

#include <dlfcn.h>
#include <ext/mysqlnd/mysqlnd_alloc.h>
#include <ext/standard/file.h>

enum {
    OPTIONAL_SECONDS = 1, /* the least that mysqlnd takes */
    SCRATCH_SIZE = 4096,  /* of mysqlnd's buffer for commands, at least */
};

/* All are written only while the door opens. */
static func_mysqlnd_conn_data__connect_handshake handshake;
static const struct st_mysqlnd_allocator_methods *allocator;
static const MYSQLND_CHARSET *(*find_charset)(unsigned number);

/* What a handshake overwrites, and the stand-ins that it is given. */
typedef struct {
    MYSQLND_CONN_DATA connection;
    MYSQLND_PFC codec;
    MYSQLND_PFC_DATA codec_data;
    MYSQLND_VIO_OPTIONS options;
    uint16_t status;
    bool is_silenced;
    int reporting, handled;
    zend_error_handling_t handling;

    MYSQLND_ERROR_INFO error;
    MYSQLND_UPSERT_STATUS counts;
    zend_uchar scratch[SCRATCH_SIZE];
} put_aside;

void sc_handshake_startup(void *library, const MYSQLND_CLASS_METHODS_TYPE(mysqlnd_conn_data) * methods)
{
    handshake = methods->connect_handshake;
    allocator = dlsym(library, "mysqlnd_allocator");
    find_charset = (const MYSQLND_CHARSET *(*)(unsigned))dlsym(library, "mysqlnd_find_charset_nr");
}

bool sc_handshake_may_be_late(void)
{
    return allocator != NULL && find_charset != NULL;
}

/* mysqlnd counts on a zero after each. */
static MYSQLND_CSTRING string_of(sc_buffer *buffer)
{
    *sc_buffer_reserve(buffer, 1) = '\0';
    return (MYSQLND_CSTRING){buffer->data, buffer->length};
}

bool sc_handshake_run(sc_proxy *proxy)
{
    MYSQLND_CSTRING address = string_of(&proxy->address);
    MYSQLND_CSTRING user = string_of(&proxy->login.user);
    MYSQLND_CSTRING password = string_of(&proxy->login.password);
    MYSQLND_CSTRING schema = string_of(&proxy->login.schema);
    return handshake(proxy->connection, &address, &user, &password, &schema, proxy->client_flags) == PASS;
}

bool sc_handshake_greeting(const sc_proxy *proxy, sc_greeting *greeting)
{
    const MYSQLND_CONN_DATA *connection = proxy->connection;
    *greeting = (sc_greeting){.capabilities = (uint32_t)connection->server_capabilities,
                              .protocol = (uint16_t)connection->protocol_version,
                              .server_charset = (uint16_t)connection->greet_charset->nr,
                              .charset = connection->charset != NULL ? (uint16_t)connection->charset->nr : 0,
                              .first_status = (uint16_t)connection->upsert_status->server_status,
                              .status = proxy->status};
    size_t length = strlen(connection->server_version);
    bool fits = length < sizeof(greeting->version) && connection->charset != NULL;
    memcpy(greeting->version, connection->server_version, fits ? length : 0);
    return fits;
}

void sc_handshake_assume(sc_proxy *proxy, const sc_greeting *greeting)
{
    MYSQLND_CONN_DATA *connection = proxy->connection;
    connection->server_version = allocator->m_pestrdup(greeting->version, connection->persistent);
    connection->server_capabilities = greeting->capabilities;
    connection->protocol_version = greeting->protocol;
    connection->greet_charset = find_charset(greeting->server_charset);
    connection->charset = find_charset(greeting->charset);
    connection->upsert_status->m->reset(connection->upsert_status);
    connection->upsert_status->server_status = greeting->first_status;
    proxy->status = greeting->status;
}

/* A warning would run the application's handler in the middle of a statement, or be thrown. The error tells
 * the same. Under a scheduler, other code would run in the silence. */
static void silence(put_aside *before)
{
    before->is_silenced = sc_pool_may_sleep(sc_mysqlnd_extension.engine()->cluster.pool);
    if (before->is_silenced) {
        before->reporting = EG(error_reporting);
        before->handled = EG(user_error_handler_error_reporting);
        before->handling = EG(error_handling);
        EG(error_reporting) &= E_FATAL_ERRORS;
        EG(user_error_handler_error_reporting) = 0;
        EG(error_handling) = EH_NORMAL;
    }
}

static void step_aside(sc_proxy *proxy, put_aside *before, bool is_optional)
{
    MYSQLND_CONN_DATA *connection = proxy->connection;
    MYSQLND_PFC *codec = connection->protocol_frame_codec;
    MYSQLND_VIO_OPTIONS *options = &connection->vio->data->options;
    before->connection = *connection;
    before->codec = *codec;
    before->codec_data = *codec->data;
    before->options = *options;
    before->status = proxy->status;
    before->error = (MYSQLND_ERROR_INFO){.m = connection->error_info->m};
    zend_llist_init(&before->error.error_list, sizeof(MYSQLND_ERROR_LIST_ELEMENT),
                    connection->error_info->error_list.dtor, false);
    before->counts = *connection->upsert_status;
    silence(before);

    connection->error_info = &before->error;
    connection->upsert_status = &before->counts;
    connection->server_version = NULL;
    connection->last_message = (MYSQLND_STRING){0};
    codec->cmd_buffer.buffer = before->scratch; /* the command that is being sent lies in mysqlnd's */
    codec->cmd_buffer.length = sizeof(before->scratch);
    codec->data->compressed = codec->data->ssl = false;
    if (is_optional) {
        options->timeout_connect = options->timeout_read = OPTIONAL_SECONDS;
    }
}

static void step_back(sc_proxy *proxy, put_aside *before)
{
    MYSQLND_CONN_DATA *connection = proxy->connection;
    MYSQLND_PFC *codec = connection->protocol_frame_codec;
    before->error.m->reset(&before->error);
    if (connection->server_version != NULL) {
        allocator->m_pefree(connection->server_version, connection->persistent);
    }
    if (connection->last_message.s != NULL) {
        allocator->m_efree(connection->last_message.s);
    }
    connection->error_info = before->connection.error_info;
    connection->upsert_status = before->connection.upsert_status;
    connection->server_version = before->connection.server_version;
    connection->last_message = before->connection.last_message;
    connection->charset = before->connection.charset;
    connection->state = before->connection.state;
    connection->vio->data->options.timeout_connect = before->options.timeout_connect;
    connection->vio->data->options.timeout_read = before->options.timeout_read;
    codec->cmd_buffer = before->codec.cmd_buffer;
    codec->data->compressed = before->codec_data.compressed;
    codec->data->packet_no = before->codec_data.packet_no;
    codec->data->compressed_envelope_packet_no = before->codec_data.compressed_envelope_packet_no;
    proxy->status = before->status;
    if (before->is_silenced) {
        EG(error_reporting) = before->reporting;
        EG(user_error_handler_error_reporting) = before->handled;
        EG(error_handling) = before->handling;
    }
}

/* As the payload of a server's error. */
static void note_error(sc_buffer *payload, const MYSQLND_ERROR_INFO *error)
{
    bool is_known = error->error_no != 0;
    char head[3] = {(char)SC_MARK_ERROR};
    sc_packet_store(head + 1, is_known ? error->error_no : CR_CONNECTION_ERROR, 2);
    sc_buffer_assign(payload, (sc_text){head, sizeof(head)});
    sc_buffer_printf(payload, "#%s%s",
                     strlen(error->sqlstate) == MYSQLND_SQLSTATE_LENGTH ? error->sqlstate : UNKNOWN_SQLSTATE,
                     is_known ? error->error : "Unknown error while trying to connect");
}

static void wait_as_usual(MYSQLND_VIO *vio, unsigned seconds)
{
    struct timeval timeout = {.tv_sec = seconds != 0 ? (time_t)seconds : FG(default_socket_timeout)};
    php_stream_set_option(vio->data->m.get_stream(vio), PHP_STREAM_OPTION_READ_TIMEOUT, 0, &timeout);
}

static bool run_and_report(sc_proxy *proxy, const put_aside *before, sc_greeting *greeting)
{
    MYSQLND_CONN_DATA *connection = proxy->connection;
    MYSQLND_VIO *vio = connection->vio;
    if (sc_handshake_run(proxy)) {
        sc_handshake_greeting(proxy, greeting);
        wait_as_usual(vio, before->options.timeout_read);
        return true;
    }
    note_error(&proxy->login.error, connection->error_info);
    vio->data->m.close_stream(vio, connection->stats, connection->error_info);
    connection->protocol_frame_codec->data->ssl = false;
    connection->thread_id = 0;
    return false;
}

bool sc_handshake_run_aside(sc_proxy *proxy, bool is_optional, sc_greeting *greeting)
{
    put_aside before;
    volatile bool succeeded = false;
    volatile bool bailed_out = false;
    step_aside(proxy, &before, is_optional);
    zend_try
    {
        succeeded = run_and_report(proxy, &before, greeting);
    }
    zend_catch
    {
        bailed_out = true;
    }
    zend_end_try();
    step_back(proxy, &before);
    if (bailed_out) {
        proxy->broken = true;
        zend_bailout();
    }
    return succeeded;
}
