/* The proxy reads ahead of mysqlnd. A result to be stored is read whole before the application sees its first
 * row, so a slow reader holds no lease. So is the result of a write, so its tables have ticked when the call
 * returns. Anything else, and whatever outgrows SC_LARGEST_RESULT, passes through in small pieces. */
#include "mysqlnd/exchange.h"

#include "lib/analysis/packet_codec.h"
#include "lib/link/deferred.h"
#include "lib/link/diagnostics.h"
#include "lib/mysql/replay.h"
#include "mysqlnd/late_login.h"

enum {
    STREAMED_PIECE_SIZE = 8192,
    LEAST_TIMED_COPY = 4096, /* bytes; timing a smaller one would take about as long as it does */
};

static const char formats[] = {
    [SC_RESPONSE_TO_QUERY] = 't',
    [SC_RESPONSE_TO_EXECUTE] = 'b',
    [SC_RESPONSE_TO_CURSOR] = 'c',
    [SC_RESPONSE_TO_PREPARE] = 'p',
};

static void report(sc_proxy *proxy, sc_ending ending)
{
    if (!proxy->owes_ending) {
        return;
    }
    ending.status = proxy->response.status;
    ending.warnings = proxy->response.warnings;
    ending.rows = proxy->response.rows;
    proxy->owes_ending = ending.kind == SC_ENDING_MORE;
    proxy->recording = false;
    sc_session_end(proxy->session, &ending);
}

void sc_exchange_answer(sc_proxy *proxy)
{
    proxy->delivered = 0;
    proxy->connection->protocol_frame_codec->data->packet_no = 1;
}

/* With no cache there would be no inbox, so copies to and from it count as time spent. 0 if it is not timed.
 */
static sc_moment begin_copy(sc_proxy *proxy, size_t size)
{
    return size >= LEAST_TIMED_COPY && proxy->session != NULL
               ? sc_engine_now(sc_session_engine(proxy->session))
               : 0;
}

static void end_copy(sc_proxy *proxy, sc_moment started)
{
    if (started != 0) {
        sc_engine_charge(sc_session_engine(proxy->session), started, SC_NO_SAVING);
    }
}

static bool replay(sc_proxy *proxy, sc_text recorded, sc_response_kind kind)
{
    sc_moment started = begin_copy(proxy, recorded.length);
    if (!sc_replay_recorded(&proxy->inbox, recorded, kind, proxy->status)) {
        return false;
    }
    end_copy(proxy, started);
    if (kind != SC_RESPONSE_TO_PREPARE && sc_replay_warnings(&proxy->inbox) > 0) {
        sc_diagnostics_note_warning(sc_session_link(proxy->session));
    }
    sc_exchange_answer(proxy);
    return true;
}

/* From the handshake, because sc_session_dialect() may cost a query and this is on the way to a hit. */
static bool deprecates_found_rows(const MYSQLND_CONN_DATA *connection)
{
    return strstr(connection->server_version, "MariaDB") == NULL &&
           connection->m->get_server_version(connection) >= SC_FIRST_MYSQL_THAT_WARNS;
}

static sc_exchange_step ask_core(sc_proxy *proxy, sc_query query, sc_response_kind kind, bool polled)
{
    sc_answer answer = {0};
    sc_step step = sc_session_begin(proxy->session, &query, &answer);
    if (proxy->owes_error) {
        sc_session_end(proxy->session, &(sc_ending){.kind = SC_ENDING_ERROR});
        proxy->unreaped = polled;
        return SC_EXCHANGE_NEEDS_SERVER;
    }
    if (sc_link_begin_waits(sc_session_link(proxy->session))) {
        proxy->status |= SC_STATUS_IN_TRANSACTION; /* which replies to the core's own commands lack */
    }
    if (step == SC_STEP_HIT) {
        if (replay(proxy, answer.result, kind)) {
            return SC_EXCHANGE_ANSWERED;
        }
        query.refusal = SC_REASON_DAMAGED_PACKETS;
        step = sc_session_begin(proxy->session, &query, &answer);
    }
    if (step == SC_STEP_FOUND_ROWS) {
        bool warns = kind == SC_RESPONSE_TO_QUERY && deprecates_found_rows(proxy->connection);
        sc_replay_count(&proxy->inbox, answer.column, answer.found_rows, kind, proxy->status, warns);
        sc_exchange_answer(proxy);
        return SC_EXCHANGE_ANSWERED;
    }
    if (step == SC_STEP_DEFERRED) {
        proxy->status = answer.status | (proxy->status & SC_STATUS_ANSI_QUOTES);
        sc_replay_ok(&proxy->inbox, proxy->status, answer.warnings);
        sc_exchange_answer(proxy);
        return SC_EXCHANGE_ANSWERED;
    }

    proxy->response = (sc_response){.kind = kind};
    proxy->owes_ending = true;
    proxy->unreaped = polled;
    proxy->recording = step == SC_STEP_FILL;
    proxy->may_write = step == SC_STEP_RUN && answer.may_write;
    return step == SC_STEP_RUN && answer.changes_context ? SC_EXCHANGE_CHANGES_CONTEXT
                                                         : SC_EXCHANGE_NEEDS_SERVER;
}

sc_exchange_step sc_exchange_begin(sc_proxy *proxy, sc_query query, sc_response_kind kind)
{
    /* mysqli_poll() watches the socket, where a hit would never arrive. */
    bool polled = kind == SC_RESPONSE_TO_QUERY && !proxy->synchronous;
    sc_reason refusal = query.refusal != SC_REASON_NONE ? query.refusal
                        : polled                        ? SC_REASON_ASYNCHRONOUS
                                                        : proxy->refusal;
    /* For its side effect: the settings may have changed since the session began. */
    sc_mysqlnd_extension.engine();
    query.describes = kind == SC_RESPONSE_TO_PREPARE;
    sc_mysqlnd_extension.apply_scope(&query);
    query.refusal = refusal != SC_REASON_NONE ? refusal : query.refusal;
    query.format = formats[kind];
    query.codec = kind == SC_RESPONSE_TO_QUERY ? &sc_text_packet_codec : query.codec;

    /* The core may read from the server, and another coroutine then asks for its own memos. */
    query.memos = sc_memos_copy(query.memos);
    sc_exchange_step step = ask_core(proxy, query, kind, polled);
    sc_memos_free(&query.memos);
    return step;
}

static void cancel(sc_proxy *proxy)
{
    report(proxy, (sc_ending){.kind = SC_ENDING_ERROR});
}

bool sc_exchange_fail(sc_proxy *proxy, sc_text error)
{
    cancel(proxy);
    if (!proxy->broken) {
        sc_replay_payload(&proxy->inbox, proxy->owes_error ? sc_buffer_text(&proxy->own_error) : error);
        sc_exchange_answer(proxy);
    }
    proxy->owes_error = false;
    return !proxy->broken;
}

bool sc_exchange_send(sc_proxy *proxy, sc_command command)
{
    proxy->owes_error |= !sc_late_login_ensure(proxy, false);
    if (proxy->owes_error) {
        proxy->broken |= proxy->unreaped; /* mysqli_poll() would never see it */
        return sc_exchange_fail(proxy, SC_TEXT(""));
    }
    if (!sc_proxy_send(proxy, command)) {
        cancel(proxy);
        return false;
    }
    proxy->response = sc_response_expect(proxy->response.kind, proxy->status);
    return true;
}

static void end_result(sc_proxy *proxy, sc_packet_kind last)
{
    sc_ending ending = {.kind = SC_ENDING_DONE, .unrecorded = SC_REASON_NOT_ONE_RESULT};
    if (last == SC_PACKET_MALFORMED) {
        ending.kind = SC_ENDING_UNKNOWN;
    } else if (last == SC_PACKET_ERROR) {
        ending.kind = SC_ENDING_ERROR;
        ending.error = proxy->response.error;
    } else if (proxy->response.phase != SC_AWAITS_NOTHING) {
        ending.kind = SC_ENDING_MORE;
    } else if (proxy->recording && last != SC_PACKET_OK) {
        ending = (sc_ending){.kind = SC_ENDING_DONE, .result = sc_buffer_text(&proxy->inbox)};
    }
    if (last == SC_PACKET_OK) {
        ending.is_ok_packet = true;
        ending.affected_rows = proxy->response.affected_rows;
        ending.insert_id = proxy->response.insert_id;
    }
    report(proxy, ending);
}

void sc_exchange_pull(sc_proxy *proxy)
{
    size_t limit = proxy->inbox.length +
                   (proxy->recording || proxy->may_write ? SC_LARGEST_RESULT : STREAMED_PIECE_SIZE);
    proxy->unreaped = false;
    sc_packet_kind last;
    do {
        last = sc_proxy_read(proxy, &proxy->response, &proxy->inbox);
    } while (!proxy->response.result_ended && last != SC_PACKET_UPLOAD_REQUEST &&
             proxy->inbox.length <= limit);

    if (proxy->recording && proxy->inbox.length > limit) {
        report(proxy, (sc_ending){.kind = SC_ENDING_MORE, .unrecorded = SC_REASON_PACKETS_TOO_LARGE});
    }
    if (proxy->response.result_ended) {
        end_result(proxy, last);
    }
}

static void empty_inbox(sc_proxy *proxy)
{
    sc_buffer_clear(&proxy->inbox);
    proxy->delivered = 0;
}

bool sc_exchange_deliver(sc_proxy *proxy, char *place, size_t size)
{
    /* The inbox holds whole packets, and mysqlnd reads a header or a payload at a time. */
    if (size == 0) {
        return true;
    }
    if (proxy->inbox.length == 0 && proxy->response.phase != SC_AWAITS_NOTHING) {
        sc_exchange_pull(proxy);
    }
    if (size > proxy->inbox.length - proxy->delivered) {
        return false;
    }
    sc_moment started = begin_copy(proxy, size);
    memcpy(place, proxy->inbox.data + proxy->delivered, size);
    proxy->delivered += size;
    if (proxy->delivered == proxy->inbox.length) {
        empty_inbox(proxy);
    }
    end_copy(proxy, started);
    return true;
}

void sc_exchange_settle(sc_proxy *proxy)
{
    /* Applications start long work this way so as not to wait for it. */
    proxy->broken |= proxy->unreaped && proxy->response.phase != SC_AWAITS_NOTHING;
    bool dropped = false;
    while (proxy->may_write && !proxy->busy && proxy->response.phase != SC_AWAITS_NOTHING &&
           proxy->response.phase != SC_AWAITS_UPLOAD) {
        sc_exchange_pull(proxy);
        dropped |= proxy->inbox.length > SC_LARGEST_RESULT;
        if (dropped) {
            empty_inbox(proxy);
        }
    }
    proxy->broken |= dropped;
}

void sc_exchange_abandon(sc_proxy *proxy)
{
    sc_exchange_settle(proxy);
    proxy->broken |= proxy->response.phase != SC_AWAITS_NOTHING;
    report(proxy, (sc_ending){.kind = SC_ENDING_UNKNOWN});
    proxy->response = (sc_response){0};
    empty_inbox(proxy);
}
