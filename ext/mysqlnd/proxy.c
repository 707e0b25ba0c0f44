/* Packets to and from the server, through mysqlnd's own codec but past its parsers, so that the statements
 * that the cache runs for itself leave no trace in the connection's errors, counts or insert id.
 */
#include "mysqlnd/proxy.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "mysqlnd/late_login.h"

typedef void (*packet_visitor)(void *context, const sc_response *response, sc_packet_kind kind,
                               sc_text payload);

sc_mysqlnd_host sc_mysqlnd_extension;
MYSQLND_CLASS_METHODS_TYPE(mysqlnd_protocol_packet_frame_codec) sc_mysqlnd_codec;

bool sc_proxy_send(sc_proxy *proxy, sc_command command)
{
    MYSQLND_CONN_DATA *connection = proxy->connection;
    proxy->broken |= !sc_late_login_ensure(proxy, false);
    if (proxy->broken) {
        return false;
    }
    proxy->last_sent = sc_now();
    proxy->busy = true;
    proxy->broken =
        sc_mysqlnd_codec.send(connection->protocol_frame_codec, connection->vio, (zend_uchar *)command.packet,
                              command.payload_size, connection->stats, connection->error_info) == 0;
    proxy->busy = false;
    return !proxy->broken;
}

static bool send_own(sc_proxy *proxy, char code, sc_text argument)
{
    size_t payload_size = 1 + argument.length;
    sc_command command = {sc_allocate(SC_PACKET_HEADER_SIZE + payload_size), payload_size};
    command.packet[SC_PACKET_HEADER_SIZE] = code;
    memcpy(command.packet + SC_PACKET_HEADER_SIZE + 1, argument.data, argument.length);
    bool sent = sc_proxy_send(proxy, command);
    free(command.packet);
    return sent;
}

static bool receive_bytes(sc_proxy *proxy, sc_buffer *packets, size_t size)
{
    MYSQLND_CONN_DATA *connection = proxy->connection;
    zend_uchar *place = (zend_uchar *)sc_buffer_reserve(packets, size);
    proxy->busy = true;
    bool received = sc_mysqlnd_codec.receive(connection->protocol_frame_codec, connection->vio, place, size,
                                             connection->stats, connection->error_info) == PASS;
    proxy->busy = false;
    packets->length += size;
    return received;
}

sc_packet_kind sc_proxy_read(sc_proxy *proxy, sc_response *response, sc_buffer *packets)
{
    size_t start = packets->length;
    sc_text payload = SC_TEXT("");

    if (!proxy->broken && receive_bytes(proxy, packets, SC_PACKET_HEADER_SIZE)) {
        size_t size = sc_packet_load(sc_buffer_text(packets), start, 3);
        proxy->broken = !receive_bytes(proxy, packets, size);
        payload = (sc_text){packets->data + start + SC_PACKET_HEADER_SIZE, size};
    } else {
        proxy->broken = true;
    }

    sc_packet_kind kind = proxy->broken ? SC_PACKET_MALFORMED : sc_response_follow(response, payload);
    if (kind == SC_PACKET_MALFORMED) {
        proxy->broken = true;
        packets->length = start;
        *response = (sc_response){.result_ended = true};
    } else {
        proxy->status = response->status;
    }
    return kind;
}

/* Runs a command of our own, between two of mysqlnd's or while mysqlnd still has a response to take from the
 * inbox. */
static bool ask(sc_proxy *proxy, char code, sc_text argument, packet_visitor visit, void *context)
{
    if (!sc_late_login_ensure(proxy, false)) {
        return false;
    }
    MYSQLND_PFC_DATA *codec = proxy->connection->protocol_frame_codec->data;
    zend_uchar sequence = codec->packet_no;
    zend_uchar envelope_sequence = codec->compressed_envelope_packet_no;
    codec->packet_no = codec->compressed_envelope_packet_no = 0;

    assert(!proxy->owes_error);
    sc_buffer_clear(&proxy->own_error);
    bool succeeded = send_own(proxy, code, argument);
    sc_response response = sc_response_expect(
        code == COM_STMT_PREPARE ? SC_RESPONSE_TO_PREPARE : SC_RESPONSE_TO_QUERY, proxy->status);
    sc_buffer packet = {0};
    while (!proxy->broken && response.phase != SC_AWAITS_NOTHING) {
        packet.length = 0;
        sc_packet_kind kind = sc_proxy_read(proxy, &response, &packet);
        proxy->broken |= kind == SC_PACKET_UPLOAD_REQUEST;
        succeeded &= !proxy->broken && kind != SC_PACKET_ERROR && kind != SC_PACKET_ROW_PART;
        if (proxy->broken) {
            break;
        }
        sc_text payload = {packet.data + SC_PACKET_HEADER_SIZE, packet.length - SC_PACKET_HEADER_SIZE};
        if (kind == SC_PACKET_ERROR) {
            sc_buffer_assign(&proxy->own_error, payload);
        } else if (visit != NULL) {
            visit(context, &response, kind, payload);
        }
    }
    sc_buffer_free(&packet);

    codec->packet_no = sequence;
    codec->compressed_envelope_packet_no = envelope_sequence;
    return succeeded;
}

bool sc_proxy_is_alive(const sc_proxy *proxy)
{
    const MYSQLND_VIO *vio = proxy->connection->vio;
    php_stream *stream = vio->data->m.get_stream(vio);
    return !proxy->broken && sc_now() - proxy->last_sent < SC_SECOND && stream != NULL &&
           php_stream_set_option(stream, PHP_STREAM_OPTION_CHECK_LIVENESS, 0, NULL) ==
               PHP_STREAM_OPTION_RETURN_OK;
}

static unsigned own_error_number(void *context)
{
    const sc_proxy *proxy = context;
    return sc_packet_error_number(sc_buffer_text(&proxy->own_error));
}

static void pass_error_on(void *context)
{
    sc_proxy *proxy = context;
    proxy->owes_error = sc_error_ends_wait(own_error_number(proxy));
}

static void visit_prepared(void *id, const sc_response *response, sc_packet_kind kind, sc_text payload)
{
    *(uint32_t *)id = response->statement_id;
}

uint32_t sc_proxy_prepare(sc_proxy *proxy, sc_text sql, sc_buffer *failure)
{
    uint32_t id = 0;
    proxy->owes_error |= !sc_late_login_ensure(proxy, false);
    if (proxy->owes_error || ask(proxy, COM_STMT_PREPARE, sql, visit_prepared, &id)) {
        return id;
    }
    pass_error_on(proxy);
    if (!proxy->owes_error) {
        sc_buffer_assign(failure, sc_buffer_text(&proxy->own_error));
    }
    return 0;
}

typedef struct {
    sc_row_visitor visit;
    void *context;
    sc_text *columns;
    size_t capacity;
    bool failed;
} querying;

static void visit_row(void *context, const sc_response *response, sc_packet_kind kind, sc_text payload)
{
    querying *state = context;
    if (kind != SC_PACKET_ROW || state->visit == NULL) {
        return;
    }
    /* The count is safe to allocate by: as many definitions have arrived. */
    state->columns = sc_grow(state->columns, &state->capacity, response->columns, sizeof(sc_text));
    sc_reader reader = {.rest = payload};
    for (size_t i = 0; i < response->columns; i++) {
        state->columns[i] = sc_packet_value(&reader);
    }
    state->failed |= reader.failed;
    if (!state->failed) {
        state->visit(state->context, state->columns, response->columns);
    }
}

static bool query_for_core(void *link, sc_text sql, sc_row_visitor visit, void *context)
{
    sc_proxy *proxy = link;
    if (proxy->owes_error) {
        return false;
    }
    querying state = {.visit = visit, .context = context};
    bool succeeded = ask(proxy, COM_QUERY, sql, visit_row, &state);
    free(state.columns);
    proxy->owes_error = own_error_number(proxy) == SC_ERROR_DEADLOCK;
    return succeeded && !state.failed;
}

/* The application sees only a lost connection, so the log gets the cause. */
static void disconnect(void *context)
{
    sc_proxy *proxy = context;
    if (!proxy->broken) {
        sc_error line;
        SC_ERROR_SET(&line, "the database refused a BEGIN with error %u, so the connection was given up",
                     own_error_number(proxy));
        sc_mysqlnd_extension.log(line.message);
    }
    proxy->broken = true;
}

static bool connect_for_core(void *proxy, bool is_optional)
{
    return sc_late_login_ensure(proxy, is_optional);
}

void sc_proxy_start_session(sc_proxy *proxy, sc_text user, sc_text password, sc_text schema)
{
    const MYSQLND_CONN_DATA *connection = proxy->connection;
    const char *certificate = connection->vio->data->options.ssl_cert;
    const MYSQLND_CHARSET *charset = connection->charset;

    /* Init commands need no place here: mysqlnd sends them as statements. */
    sc_buffer options = {0};
    sc_buffer_append_text(&options, SC_TEXT("mysqlnd"));
    sc_buffer_put_number(&options, proxy->client_flags & ~(unsigned)CLIENT_COMPRESS);
    sc_buffer_put_number(&options, charset != NULL ? charset->nr : 0);
    sc_buffer_put_field(&options, sc_text_of(certificate != NULL ? certificate : ""));
    /* A proxy whose account is not known shares nothing, not even a catalog. */
    sc_buffer_put_number(&options, proxy->refusal != SC_REASON_NONE ? connection->thread_id : 0);

    /* MariaDB hands even a default role on to the next user. */
    proxy->may_keep_role |= proxy->is_reused && !sc_text_equal(user, sc_buffer_text(&proxy->user));
    sc_buffer_assign(&proxy->user, user);

    sc_origin origin = {
        .address = sc_buffer_text(&proxy->address),
        .user = user,
        .password = password,
        .schema = schema,
        .charset = sc_text_of(charset != NULL ? charset->name : ""),
        .options = sc_buffer_text(&options),
        .logged_in = sc_late_login_is_deferred(proxy) ? 0 : proxy->connected,
        .connect = sc_late_login_is_deferred(proxy) ? connect_for_core : NULL,
        .is_reused = proxy->is_reused,
        .may_keep_role = proxy->may_keep_role,
    };
    proxy->session =
        sc_session_create(sc_mysqlnd_extension.engine(), &origin,
                          (sc_database){query_for_core, proxy, disconnect, pass_error_on, own_error_number});
    sc_session_observe(proxy->session, proxy->status);
    proxy->last_sent = sc_now();
    sc_buffer_free(&options);
}
