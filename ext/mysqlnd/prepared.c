/* The response to PREPARE is cached like a result, and mysqlnd is given an id of our own for the statement.
 * The server meets the statement only when an execution misses, so PREPARE, EXECUTE and CLOSE of a hit send
 * nothing. */
#include "mysqlnd/prepared.h"

#include "lib/analysis/packet_codec.h"
#include "lib/base/memory.h"
#include "lib/link/deferred.h"
#include "lib/mysql/replay.h"
#include "mysqlnd/exchange.h"

enum {
    ITERATION_COUNT_SIZE = 4,
    NO_TYPE = 0, /* the protocol's number for a type that mysqlnd never sends */
    SEVERAL_TYPES = 1 << 7,
};

typedef struct {
    uint32_t server_id; /* 0 until the server has prepared it */
    bool has_long_data;
    sc_preparation *preparation;
    sc_buffer failure; /* the server's error for a late PREPARE; it stands once the settings have changed */
    size_t parameter_count;
    unsigned char *types; /* that earlier executions have left each parameter with */
    size_t length;
    char sql[];
} statement;

static sc_text key_of(const uint32_t *id)
{
    return (sc_text){(const char *)id, sizeof(*id)};
}

static uint32_t id_in(sc_command command)
{
    return (uint32_t)sc_packet_load(sc_command_argument(command), 0, SC_STATEMENT_ID_SIZE);
}

static statement *find(const sc_proxy *proxy, uint32_t id)
{
    return sc_map_get(&proxy->statements, key_of(&id));
}

static void release(void *value)
{
    statement *prepared = value;
    if (prepared != NULL) {
        free(prepared->preparation);
        free(prepared->types);
        sc_buffer_free(&prepared->failure);
        free(prepared);
    }
}

void sc_prepared_forget(sc_proxy *proxy, uint32_t id)
{
    release(sc_map_remove(&proxy->statements, key_of(&id)));
}

void sc_prepared_forget_all(sc_proxy *proxy)
{
    sc_map_free(&proxy->statements, release);
}

static uint32_t remember(sc_proxy *proxy, sc_text sql, size_t parameter_count, uint32_t server_id)
{
    statement *prepared = sc_allocate(sizeof(statement) + sql.length);
    prepared->server_id = server_id;
    prepared->preparation = sc_link_prepare(sc_session_link(proxy->session));
    prepared->parameter_count = parameter_count;
    prepared->types = sc_allocate(parameter_count);
    prepared->length = sql.length;
    memcpy(prepared->sql, sql.data, sql.length);

    /* In a worker that lives long enough the ids wrap around. To mysqlnd, 0 means none. */
    do {
        proxy->last_id++;
    } while (proxy->last_id == 0 || find(proxy, proxy->last_id) != NULL);
    sc_map_put(&proxy->statements, key_of(&proxy->last_id), prepared);
    return proxy->last_id;
}

bool sc_prepared_prepare(sc_proxy *proxy, sc_command command)
{
    sc_text sql = sc_command_argument(command);
    uint32_t server_id = 0;
    if (sc_exchange_begin(proxy, (sc_query){.sql = sql}, SC_RESPONSE_TO_PREPARE) != SC_EXCHANGE_ANSWERED) {
        if (!sc_exchange_send(proxy, command)) {
            return false;
        }
        while (proxy->response.phase != SC_AWAITS_NOTHING) {
            sc_exchange_pull(proxy);
        }
        server_id = proxy->response.statement_id;
    }
    if (proxy->inbox.length > 0 && proxy->inbox.data[SC_PACKET_HEADER_SIZE] == SC_MARK_OK) {
        size_t parameter_count = sc_packet_load(sc_buffer_text(&proxy->inbox),
                                                SC_PACKET_HEADER_SIZE + SC_PREPARED_PARAMETERS_OFFSET, 2);
        char *id = proxy->inbox.data + SC_PACKET_HEADER_SIZE + SC_PREPARED_ID_OFFSET;
        sc_packet_store(id, remember(proxy, sql, parameter_count, server_id), SC_STATEMENT_ID_SIZE);
    }
    return true;
}

static bool ensure_on_server(sc_proxy *proxy, statement *prepared)
{
    if (prepared->server_id == 0 &&
        (prepared->failure.length == 0 ||
         sc_link_is_as_prepared(sc_session_link(proxy->session), prepared->preparation))) {
        prepared->server_id =
            sc_proxy_prepare(proxy, (sc_text){prepared->sql, prepared->length}, &prepared->failure);
    }
    return prepared->server_id != 0;
}

/* The reply to preparing a SET is remembered only if no setting bears on it. */
static bool lags(const statement *prepared)
{
    return prepared->server_id == 0 &&
           !sc_statement_starts_with_set((sc_text){prepared->sql, prepared->length});
}

static void note_lag(void *any, sc_text key, void *prepared)
{
    *(bool *)any |= lags(prepared);
}

bool sc_prepared_must_catch_up(const sc_proxy *proxy)
{
    bool any = false;
    sc_map_each(&proxy->statements, note_lag, &any);
    return any;
}

static void catch_up(void *proxy, sc_text key, void *prepared)
{
    if (lags(prepared)) {
        ensure_on_server(proxy, prepared);
    }
}

void sc_prepared_catch_up(sc_proxy *proxy)
{
    sc_map_each(&proxy->statements, catch_up, proxy);
}

/* A statement from before a reconnection or a change of user gets the id 0, for the server to refuse. */
static sc_command translate(sc_command command, const statement *prepared)
{
    char *id = command.packet + SC_PACKET_HEADER_SIZE + 1;
    sc_packet_store(id, prepared != NULL ? prepared->server_id : 0, SC_STATEMENT_ID_SIZE);
    return command;
}

/* Once MySQL has been given a number for a parameter, it converts that parameter's later values to the same
 * type, so that '1' equals '01'. False if this execution may therefore differ from a new statement's. */
static bool follow_types(statement *prepared, sc_reader parameters)
{
    size_t null_map_size = (prepared->parameter_count + 7) / 8;
    sc_reader_bytes(&parameters, ITERATION_COUNT_SIZE + null_map_size + 1);
    bool as_new = true;
    for (size_t i = 0; i < prepared->parameter_count; i++) {
        unsigned char type = (unsigned char)sc_reader_fixed(&parameters, 2);
        unsigned char *kept = &prepared->types[i];
        as_new &= *kept == NO_TYPE || *kept == type;
        if (type != *kept && type != MYSQL_TYPE_VAR_STRING && type != MYSQL_TYPE_NULL) {
            *kept = *kept == NO_TYPE ? type : SEVERAL_TYPES;
        }
    }
    return as_new;
}

bool sc_prepared_execute(sc_proxy *proxy, sc_command command)
{
    statement *prepared = find(proxy, id_in(command));
    if (prepared == NULL) {
        return sc_proxy_send(proxy, translate(command, NULL));
    }
    sc_reader argument = {.rest = sc_command_argument(command)};
    sc_reader_bytes(&argument, SC_STATEMENT_ID_SIZE);
    bool wants_cursor = sc_reader_fixed(&argument, 1) != CURSOR_TYPE_NO_CURSOR;
    bool as_new = follow_types(prepared, argument);
    sc_query query = {
        .sql = {prepared->sql, prepared->length},
        .parameters = argument.rest,
        .codec = as_new && !prepared->has_long_data ? &sc_binary_packet_codec : NULL,
        .preparation = prepared->preparation,
        .refusal = wants_cursor              ? SC_REASON_CURSOR
                   : prepared->has_long_data ? SC_REASON_LONG_DATA
                   : !as_new                 ? SC_REASON_PARAMETER_TYPE
                                             : SC_REASON_NONE,
    };
    prepared->has_long_data = false;

    sc_exchange_step step =
        sc_exchange_begin(proxy, query, wants_cursor ? SC_RESPONSE_TO_CURSOR : SC_RESPONSE_TO_EXECUTE);
    if (step == SC_EXCHANGE_ANSWERED) {
        return true;
    }
    /* The error of a late PREPARE becomes the error of the execution, as when the server prepares again. */
    if (!ensure_on_server(proxy, prepared)) {
        return sc_exchange_fail(proxy, sc_buffer_text(&prepared->failure));
    }
    if (step == SC_EXCHANGE_CHANGES_CONTEXT) {
        sc_prepared_catch_up(proxy);
    }
    return sc_exchange_send(proxy, translate(command, prepared));
}

bool sc_prepared_forward(sc_proxy *proxy, sc_command command)
{
    uint32_t id = id_in(command);
    statement *prepared = find(proxy, id);
    char code = command.packet[SC_PACKET_HEADER_SIZE];

    if (prepared != NULL && code == COM_STMT_SEND_LONG_DATA) {
        prepared->has_long_data = true;
        ensure_on_server(proxy, prepared);
    } else if (prepared != NULL && code == COM_STMT_RESET) {
        prepared->has_long_data = false;
        if (prepared->server_id == 0) {
            sc_replay_ok(&proxy->inbox, proxy->status, 0);
            sc_exchange_answer(proxy);
            return true;
        }
    }
    bool on_server = prepared != NULL && prepared->server_id != 0;
    if (on_server) {
        sc_link_collect(sc_session_link(proxy->session));
    }
    bool has_response = code == COM_STMT_RESET || code == COM_STMT_FETCH;
    return on_server || has_response ? sc_proxy_send(proxy, translate(command, prepared)) : !proxy->broken;
}
