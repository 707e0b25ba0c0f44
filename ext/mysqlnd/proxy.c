/* Packets to and from the server, through mysqlnd's own codec but past its parsers, so that the statements
 * that the cache runs for itself leave no trace in the connection's errors, counts or insert id.
 */
#include "mysqlnd/proxy.h"

#include <assert.h>
#include <main/php_network.h>

#include "lib/base/memory.h"
#include "lib/link/deferred.h"
#include "mysqlnd/late_login.h"
#include "mysqlnd/prepared.h"

typedef void (*packet_visitor)(void *context, const sc_response *response, sc_packet_kind kind,
                               sc_text payload);

sc_mysqlnd_host sc_mysqlnd_extension;
MYSQLND_CLASS_METHODS_TYPE(mysqlnd_protocol_packet_frame_codec) sc_mysqlnd_codec;

static bool transmit(sc_proxy *proxy, sc_command command)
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

bool sc_proxy_send(sc_proxy *proxy, sc_command command)
{
    return transmit(proxy, command) &&
           (proxy->session == NULL || sc_link_collect(sc_session_link(proxy->session)));
}

/* The numbers of the next packet, and of the next compressed envelope. */
typedef struct {
    zend_uchar packet, envelope;
} sequence;

static sequence swap_sequence(const sc_proxy *proxy, sequence next)
{
    MYSQLND_PFC_DATA *codec = proxy->connection->protocol_frame_codec->data;
    sequence before = {codec->packet_no, codec->compressed_envelope_packet_no};
    codec->packet_no = next.packet;
    codec->compressed_envelope_packet_no = next.envelope;
    return before;
}

static bool send_own(sc_proxy *proxy, char code, sc_text argument)
{
    size_t payload_size = 1 + argument.length;
    sc_command command = {sc_allocate(SC_PACKET_HEADER_SIZE + payload_size), payload_size};
    command.packet[SC_PACKET_HEADER_SIZE] = code;
    memcpy(command.packet + SC_PACKET_HEADER_SIZE + 1, argument.data, argument.length);
    bool sent = transmit(proxy, command);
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
    sequence before = swap_sequence(proxy, (sequence){0, 0});
    assert(!proxy->owes_error);
    sc_buffer_clear(&proxy->own_error);
    bool succeeded = send_own(proxy, code, argument) && sc_link_collect(sc_session_link(proxy->session));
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
    swap_sequence(proxy, before);
    return succeeded;
}

static php_stream *stream_of(const sc_proxy *proxy)
{
    const MYSQLND_VIO *vio = proxy->connection->vio;
    return vio->data->m.get_stream(vio);
}

/* Whether it was used in the last second, and the server has not hung up since. */
static bool is_alive(const sc_proxy *proxy)
{
    php_stream *stream = stream_of(proxy);
    return !proxy->broken && sc_now() - proxy->last_sent < SC_SECOND && stream != NULL &&
           php_stream_set_option(stream, PHP_STREAM_OPTION_CHECK_LIVENESS, 0, NULL) ==
               PHP_STREAM_OPTION_RETURN_OK;
}

/* A BEGIN logs in, since a login that failed inside the transaction could only end the connection. */
static bool may_defer(void *context, bool changes_context)
{
    const sc_proxy *proxy = context;
    return !proxy->owes_error && !(changes_context && sc_prepared_must_catch_up(proxy)) &&
           (sc_late_login_is_deferred(proxy) ? changes_context && !proxy->broken : is_alive(proxy));
}

static bool send_deferred(void *proxy, sc_text sql)
{
    sequence before = swap_sequence(proxy, (sequence){0, 0});
    bool sent = send_own(proxy, COM_QUERY, sql);
    swap_sequence(proxy, before);
    return sent;
}

static bool receive_deferred(void *context, uint16_t *status)
{
    sc_proxy *proxy = context;
    sequence before = swap_sequence(proxy, (sequence){1, 1});
    sc_response response = sc_response_expect(SC_RESPONSE_TO_QUERY, proxy->status);
    sc_buffer packet = {0};
    sc_packet_kind kind = sc_proxy_read(proxy, &response, &packet);
    if (kind == SC_PACKET_ERROR) {
        sc_buffer_assign(&proxy->own_error, (sc_text){packet.data + SC_PACKET_HEADER_SIZE,
                                                      packet.length - SC_PACKET_HEADER_SIZE});
    } else if (!proxy->owes_error) {
        sc_buffer_clear(&proxy->own_error);
    }
    sc_buffer_free(&packet);
    swap_sequence(proxy, before);
    *status = response.status;
    return kind == SC_PACKET_OK && response.phase == SC_AWAITS_NOTHING;
}

static bool has_reply(void *proxy)
{
    php_stream *stream = stream_of(proxy);
    php_socket_t socket = -1;
    return stream != NULL &&
           php_stream_cast(stream, PHP_STREAM_AS_FD_FOR_SELECT | PHP_STREAM_CAST_INTERNAL, (void **)&socket,
                           0) == SUCCESS &&
           php_pollfd_for_ms(socket, POLLIN, 0) > 0;
}

static uint64_t connection_id(void *context)
{
    return ((const sc_proxy *)context)->connection->thread_id;
}

static unsigned own_error_number(void *context)
{
    const sc_proxy *proxy = context;
    return sc_packet_error_number(sc_buffer_text(&proxy->own_error));
}

static void pass_error_on(void *context, bool is_quick)
{
    sc_proxy *proxy = context;
    proxy->owes_error = sc_error_ends_wait(own_error_number(proxy), is_quick);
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
    pass_error_on(proxy, false);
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
        SC_ERROR_SET(
            &line, "the database refused a deferred statement with error %u, so the connection was given up",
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
        .is_compressed = (proxy->client_flags & CLIENT_COMPRESS) != 0,
    };
    proxy->session = sc_session_create(sc_mysqlnd_extension.engine(), &origin,
                                       (sc_database){query_for_core, proxy, disconnect, pass_error_on,
                                                     own_error_number, may_defer, send_deferred,
                                                     receive_deferred, has_reply, connection_id});
    sc_session_observe(proxy->session, proxy->status);
    proxy->last_sent = sc_now();
    sc_buffer_free(&options);
}
