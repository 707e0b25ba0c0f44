/* The link reads ahead of mysqlnd. A result to be stored is read whole before the application sees its first row,
 * so a slow reader holds no lease. So is the result of a write, so its tables have ticked when the call returns.
 * Anything else, and whatever outgrows SC_LARGEST_RESULT, passes through in small pieces. */
#include "mysqlnd/exchange.h"

#include <inttypes.h>

#include "lib/wire/replay.h"

enum {
    STREAMED_PIECE_SIZE = 8192,
};

static const char formats[] = {
    [SC_REPLY_TO_QUERY] = 't',
    [SC_REPLY_TO_EXECUTE] = 'b',
    [SC_REPLY_TO_CURSOR] = 'c',
    [SC_REPLY_TO_PREPARE] = 'p',
};

static void report(sc_link *link, sc_ending ending)
{
    if (!link->owes_ending) {
        return;
    }
    ending.status = link->reply.status;
    ending.warnings = link->reply.warnings;
    ending.rows = link->reply.rows;
    link->owes_ending = ending.kind == SC_ENDING_MORE;
    link->recording = false;
    sc_session_end(link->session, &ending);
}

void sc_exchange_answer(sc_link *link)
{
    link->delivered = 0;
    link->connection->protocol_frame_codec->data->packet_no = 1;
}

/* mysqli_poll() watches the socket, so the server has to say the number, though it does not know it. */
static void echo_count(sc_link *link, const sc_answer *answer)
{
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT %" PRIu64 " AS `", answer->found_rows);
    for (size_t i = 0; i < answer->column.length; i++) {
        if (answer->column.data[i] == '`') {
            sc_buffer_append_byte(&sql, '`');
        }
        sc_buffer_append_byte(&sql, answer->column.data[i]);
    }
    sc_buffer_append_byte(&sql, '`');
    sc_link_send_instead(link, COM_QUERY, sc_buffer_text(&sql));
    sc_buffer_free(&sql);
}

sc_exchange_step sc_exchange_begin(sc_link *link, sc_query query, sc_reply_kind kind)
{
    bool polled = kind == SC_REPLY_TO_QUERY && !link->synchronous;
    const char *refusal = query.refusal != NULL ? query.refusal : polled ? "it is asynchronous" : link->refusal;
    sc_php_engine(); /* for its side effect: the settings may have changed since the session began */
    sc_php_apply_scope(&query, sc_php_mysqlnd_mode() == SC_MYSQLND_ALL);
    query.refusal = refusal != NULL ? refusal : query.refusal;
    query.format = formats[kind];
    query.describes = kind == SC_REPLY_TO_PREPARE;

    sc_answer answer = {0};
    sc_step step = sc_session_begin(link->session, &query, &answer);
    if (step == SC_STEP_HIT) {
        if (sc_replay_recorded(&link->inbox, answer.result, kind, link->status)) {
            sc_exchange_answer(link);
            return SC_EXCHANGE_ANSWERED;
        }
        query.refusal = "its entry is not a result that mysqlnd can safely read";
        step = sc_session_begin(link->session, &query, &answer);
    }
    if (step == SC_STEP_FOUND_ROWS) {
        if (polled) {
            echo_count(link, &answer);
        } else {
            sc_replay_count(&link->inbox, answer.column, answer.found_rows, kind, link->status);
            sc_exchange_answer(link);
        }
        return SC_EXCHANGE_ANSWERED;
    }

    link->reply = (sc_reply){.kind = kind};
    link->owes_ending = true;
    link->recording = step == SC_STEP_FILL;
    link->may_write = step == SC_STEP_RUN && answer.may_write;
    return step == SC_STEP_RUN && answer.changes_context ? SC_EXCHANGE_CHANGES_CONTEXT : SC_EXCHANGE_NEEDS_SERVER;
}

void sc_exchange_cancel(sc_link *link)
{
    report(link, (sc_ending){.kind = SC_ENDING_ERROR});
}

bool sc_exchange_send(sc_link *link, sc_command command)
{
    if (!sc_link_send(link, command)) {
        sc_exchange_cancel(link);
        return false;
    }
    link->reply = sc_reply_expect(link->reply.kind, link->status);
    return true;
}

static void end_result(sc_link *link, sc_packet_kind last)
{
    sc_ending ending = {.kind = SC_ENDING_DONE, .unrecorded = "it did not give one result set"};
    if (last == SC_PACKET_MALFORMED) {
        ending.kind = SC_ENDING_UNKNOWN;
    } else if (last == SC_PACKET_ERROR) {
        ending.kind = SC_ENDING_ERROR;
    } else if (link->reply.phase != SC_AWAITS_NOTHING) {
        ending.kind = SC_ENDING_MORE;
    } else if (link->recording && last != SC_PACKET_OK) {
        ending = (sc_ending){.kind = SC_ENDING_DONE, .result = sc_buffer_text(&link->inbox)};
    }
    report(link, ending);
}

void sc_exchange_pull(sc_link *link)
{
    size_t limit = link->inbox.length + (link->recording || link->may_write ? SC_LARGEST_RESULT : STREAMED_PIECE_SIZE);
    sc_packet_kind last;
    do {
        last = sc_link_read(link, &link->reply, &link->inbox);
    } while (!link->reply.result_ended && last != SC_PACKET_UPLOAD_REQUEST && link->inbox.length <= limit);

    if (link->recording && link->inbox.length > limit) {
        report(link, (sc_ending){.kind = SC_ENDING_MORE, .unrecorded = "the result is too large to store"});
    }
    if (link->reply.result_ended) {
        end_result(link, last);
    }
}

static void empty_inbox(sc_link *link)
{
    sc_buffer_clear(&link->inbox);
    link->delivered = 0;
}

bool sc_exchange_deliver(sc_link *link, char *place, size_t size)
{
    /* The inbox holds whole packets, and mysqlnd reads a header or a payload at a time. */
    if (size == 0) {
        return true;
    }
    if (link->inbox.length == 0 && link->reply.phase != SC_AWAITS_NOTHING) {
        sc_exchange_pull(link);
    }
    if (size > link->inbox.length - link->delivered) {
        return false;
    }
    memcpy(place, link->inbox.data + link->delivered, size);
    link->delivered += size;
    if (link->delivered == link->inbox.length) {
        empty_inbox(link);
    }
    return true;
}

void sc_exchange_settle(sc_link *link)
{
    bool dropped = false;
    while (link->may_write && !link->busy && link->reply.phase != SC_AWAITS_NOTHING &&
           link->reply.phase != SC_AWAITS_UPLOAD) {
        sc_exchange_pull(link);
        dropped |= link->inbox.length > SC_LARGEST_RESULT;
        if (dropped) {
            empty_inbox(link);
        }
    }
    link->broken |= dropped;
}

void sc_exchange_abandon(sc_link *link)
{
    sc_exchange_settle(link);
    link->broken |= link->reply.phase != SC_AWAITS_NOTHING;
    report(link, (sc_ending){.kind = SC_ENDING_UNKNOWN});
    link->reply = (sc_reply){0};
    empty_inbox(link);
}
