/*
 * One turn of a connection: one read, the requests that it completes, and one write.
 *
 * A connection reads only when it has nothing left to answer or send, so a client that does not read its
 * replies is slowed down by its own socket.
 */
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "tls.h"
#include "worker.h"

#define PIECES_PER_WRITE 128
#define PROBE_SECONDS 10
#define PROBES 3

static bool may_try_again(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static bool receive(struct connection *connection)
{
    struct session *session = &connection->session;
    struct buffer *input = &session->input;
    size_t wanted = budget_read_size(&connection->worker->budget);
    /* A large value gets exactly the room that the budget has counted for it. */
    if (session->needed > wanted && session->scanned == 0)
        wanted = session->needed - buffer_length(input);
    if (!buffer_reserve(input, wanted))
        return false;
    if (connection->tls)
        return tls_receive(connection, wanted);
    ssize_t length = recv(connection->descriptor, buffer_tail(input), wanted, 0);
    if (length <= 0)
        return length < 0 && may_try_again();
    input->end += (size_t)length;
    counter_add(session->client->counters, 0, COUNTER_bytes_read, length);
    return true;
}

static bool transmit(struct connection *connection)
{
    if (connection->tls)
        return tls_transmit(connection);
    struct session *session = &connection->session;
    struct iovec pieces[PIECES_PER_WRITE];
    size_t count = output_gather(&session->output, session->service->store, pieces, PIECES_PER_WRITE);
    if (count == 0)
        return true;
    ssize_t length = count == 1
                         ? send(connection->descriptor, pieces[0].iov_base, pieces[0].iov_len, MSG_NOSIGNAL)
                         : sendmsg(connection->descriptor,
                                   &(struct msghdr){.msg_iov = pieces, .msg_iovlen = count}, MSG_NOSIGNAL);
    if (length < 0)
        return may_try_again();
    output_consume(&session->output, session->client, (size_t)length);
    counter_add(session->client->counters, 0, COUNTER_bytes_written, length);
    return true;
}

/* Announcements are open while their connection lives, so a host that is gone has to be noticed. */
static void probe_often(int descriptor)
{
    /* They fail on a Unix socket, which needs none. */
    setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, &(int){PROBE_SECONDS}, sizeof(int));
    setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, &(int){PROBE_SECONDS}, sizeof(int));
    setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPCNT, &(int){PROBES}, sizeof(int));
}

static bool take_turn(struct connection *connection)
{
    struct session *session = &connection->session;
    if (connection->state == CONNECTION_READING && !receive(connection))
        return false;
    bool had_announced = session->writer.has_announced;
    enum session_status status =
        connection->state == CONNECTION_CLOSING ? SESSION_CLOSED : session_run(session);
    if (session->writer.has_announced && !had_announced)
        probe_often(connection->descriptor);
    if (session->output.failed || !transmit(connection))
        return false;

    bool sent_all = output_length(&session->output) == 0;
    if (status == SESSION_CLOSED) {
        connection->state = CONNECTION_CLOSING;
        return !sent_all;
    }
    connection->state = sent_all && status == SESSION_NEEDS_INPUT ? CONNECTION_READING : CONNECTION_WRITING;
    return true;
}

bool connection_serve(struct connection *connection)
{
    struct worker *worker = connection->worker;
    struct session *session = &connection->session;
    buffer_borrow(&session->input, &worker->spare_input);
    buffer_borrow(&session->output.bytes, &worker->spare_output);
    bool open = take_turn(connection);
    buffer_park(&session->input, &worker->spare_input);
    buffer_park(&session->output.bytes, &worker->spare_output);
    return open;
}
