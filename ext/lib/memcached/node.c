#include "lib/memcached/node.h"

#include <errno.h>

#include "lib/base/memory.h"

enum {
    FIRST_QUEUE_CAPACITY = 64,
    KEPT_QUEUE_CAPACITY = 4096,
    MOST_UNANSWERED_BYTES = 1024 * 1024,
    LONGEST_QUOTE = 60,
    LOOK_UP_BACK_OFF_FACTOR = 10,
};

static const sc_moment FIRST_BACK_OFF = SC_SECOND;
static const sc_moment LATER_BACK_OFF = 2 * SC_SECOND;

sc_node *sc_node_create(sc_node_shared *shared, const sc_address *address)
{
    sc_node *node = sc_allocate(sizeof(*node));
    node->shared = shared;
    node->address = *address;
    node->link = (sc_link){.transport = shared->transport, .socket = -1};
    return node;
}

void sc_node_destroy(sc_node *node)
{
    sc_link_close(&node->link);
    free(node->queue);
    free(node);
}

const char *sc_node_name(const sc_node *node)
{
    return node->address.name;
}

uint64_t sc_node_breaks(const sc_node *node)
{
    return node->breaks;
}

static sc_moment now(const sc_node *node)
{
    return sc_transport_now(node->shared->transport);
}

bool sc_node_is_backed_off(const sc_node *node)
{
    return node->troubled && now(node) < node->backed_off_until;
}

bool sc_node_is_behind(const sc_node *node)
{
    return node->unanswered_bytes > MOST_UNANSWERED_BYTES;
}

static sc_unanswered *queued(const sc_node *node, sc_ticket ticket)
{
    return &node->queue[ticket & (node->queue_capacity - 1)];
}

static void answer_oldest(sc_node *node, const sc_reply *reply)
{
    const sc_unanswered *request = queued(node, node->oldest++);
    node->unanswered_bytes -= request->size;
    if (request->replies != NULL) {
        sc_replies_deliver(request->replies, request->index, reply);
    }
    if (node->oldest == node->next && node->queue_capacity > KEPT_QUEUE_CAPACITY) {
        free(node->queue);
        node->queue = NULL;
        node->queue_capacity = 0;
    }
}

static void disconnect(sc_node *node, sc_reply_status status)
{
    while (node->oldest < node->next) {
        answer_oldest(node, &(sc_reply){.status = status, .ttl = -1});
    }
    sc_link_close(&node->link);
    node->logging_in = node->proven = node->speculative = false;
    node->breaks++;
}

static void report(const sc_node *node, const char *news, const char *detail)
{
    char message[sizeof(node->address.name) + 2 * sizeof(sc_error)];
    snprintf(message, sizeof(message), "cache server %s %s%s", node->address.name, news, detail);
    if (node->shared->log != NULL) {
        node->shared->log(message);
    }
}

void sc_node_hang_up(sc_node *node)
{
    disconnect(node, SC_REPLY_RESET);
}

void sc_node_fail(sc_node *node, const char *cause)
{
    disconnect(node, SC_REPLY_FAILED);
    node->shared->counters.failures++;
    /* If urgent requests prolonged a back-off, a busy writer would never look the name up again. */
    if (sc_node_is_backed_off(node)) {
        return;
    }
    node->backed_off_until = now(node) + (node->troubled ? LATER_BACK_OFF : FIRST_BACK_OFF);
    if (!node->troubled) {
        node->troubled = true;
        report(node, "is unavailable: ", cause);
    }
}

void sc_node_succeed(sc_node *node)
{
    if (node->troubled && !sc_node_is_backed_off(node)) {
        node->troubled = false;
        report(node, "is available again", "");
    }
}

/* An old connection that breaks says little about the server as it is now: it may have been restarted. */
static void handle_break(sc_node *node, int failure)
{
    if ((node->proven || node->speculative) && !sc_node_is_backed_off(node)) {
        node->shared->counters.failures++;
        sc_node_hang_up(node);
    } else {
        sc_node_fail(node, strerror(failure));
    }
}

/* Only the server's own error messages are quoted, since other bytes could be users' data. */
static void handle_garbage(sc_node *node, sc_text input)
{
    size_t length = 0;
    while (length < input.length && length < LONGEST_QUOTE && input.data[length] >= ' ' &&
           input.data[length] <= '~') {
        length++;
    }
    sc_text line = {input.data, length};
    sc_text start = {input.data, length < strlen("CLIENT_ERROR") ? length : strlen("CLIENT_ERROR")};
    sc_error cause;
    if (sc_text_contains_folded(start, "ERROR")) {
        SC_ERROR_SET(&cause, "it answered \"%.*s\"", SC_TEXT_ARGUMENTS(line));
    } else {
        SC_ERROR_SET(&cause, "its reply does not follow memcached's protocol");
    }
    sc_node_fail(node, cause.message);
}

void sc_node_write(sc_node *node)
{
    int failure = sc_link_write(&node->link);
    if (failure != 0) {
        handle_break(node, failure);
    }
}

static sc_parse_status take_reply(sc_node *node, sc_text *input)
{
    if (node->logging_in) {
        sc_parse_status status = sc_protocol_read_login(input);
        node->logging_in = status != SC_PARSE_COMPLETE;
        return status;
    }
    if (node->oldest == node->next) {
        return SC_PARSE_GARBAGE;
    }
    sc_reply reply;
    sc_parse_status status = sc_protocol_read_reply(input, queued(node, node->oldest)->question, &reply);
    if (status == SC_PARSE_COMPLETE) {
        node->proven = true;
        answer_oldest(node, &reply);
    }
    return status;
}

size_t sc_node_read(sc_node *node)
{
    sc_link *link = &node->link;
    size_t before = link->input.length;
    int failure = sc_link_read(link);
    if (failure != 0) {
        handle_break(node, failure);
        return 0;
    }
    size_t received = link->input.length - before;
    sc_text input = sc_buffer_text(&link->input);
    sc_parse_status status = SC_PARSE_COMPLETE;
    while (input.length > 0 && status == SC_PARSE_COMPLETE) {
        status = take_reply(node, &input);
    }
    if (status == SC_PARSE_GARBAGE) {
        handle_garbage(node, input);
    } else {
        sc_link_consume(link, link->input.length - input.length);
    }
    return received;
}

/* A look-up obeys no timeout of ours, so a slow one that fails is not repeated for many times its length. */
static bool look_up(sc_node *node)
{
    sc_moment start = now(node);
    const char *cause = sc_link_resolve(&node->link, &node->address);
    if (cause != NULL) {
        sc_moment until = start + (now(node) - start) * LOOK_UP_BACK_OFF_FACTOR;
        sc_node_fail(node, cause);
        node->backed_off_until = until > node->backed_off_until ? until : node->backed_off_until;
    }
    return cause == NULL;
}

static bool open_connection(sc_node *node, bool backed_off)
{
    if (!backed_off && !look_up(node)) {
        return false;
    }
    int failure = sc_link_open(&node->link);
    if (failure != 0) {
        sc_node_fail(node, strerror(failure));
        return false;
    }
    node->speculative = backed_off;
    node->logging_in = node->shared->credentials[0] != '\0';
    if (node->logging_in) {
        sc_protocol_write_login(&node->link.output, sc_text_of(node->shared->credentials));
    }
    return true;
}

bool sc_node_prepare(sc_node *node, bool check)
{
    bool backed_off = sc_node_is_backed_off(node);
    if (node->link.socket >= 0 && (check || node->troubled)) {
        sc_node_write(node);
        sc_node_read(node);
        if (!backed_off && sc_node_is_backed_off(node)) {
            return false;
        }
    }
    /* A backlog that nobody waits for must stay bounded, and a guess at an address ends with the back-off. */
    if (backed_off ? sc_node_is_behind(node) : node->speculative && !node->link.connected) {
        disconnect(node, backed_off ? SC_REPLY_FAILED : SC_REPLY_RESET);
    }
    return node->link.socket >= 0 || open_connection(node, backed_off);
}

static void grow_queue(sc_node *node)
{
    size_t capacity = node->queue_capacity > 0 ? 2 * node->queue_capacity : FIRST_QUEUE_CAPACITY;
    sc_unanswered *queue = sc_allocate(capacity * sizeof(*queue));
    for (sc_ticket ticket = node->oldest; ticket < node->next; ticket++) {
        queue[ticket & (capacity - 1)] = *queued(node, ticket);
    }
    free(node->queue);
    node->queue = queue;
    node->queue_capacity = capacity;
}

sc_ticket sc_node_enqueue(sc_node *node, const sc_request *request, sc_replies *replies, size_t index)
{
    if (node->next - node->oldest == node->queue_capacity) {
        grow_queue(node);
    }
    sc_buffer *output = &node->link.output;
    size_t before = output->length;
    sc_protocol_question question = sc_protocol_write_request(output, request, (uint16_t)node->next);
    *queued(node, node->next) = (sc_unanswered){question, replies, index, output->length - before};
    node->unanswered_bytes += output->length - before;
    return node->next++;
}

void sc_node_disown(sc_node *node, sc_ticket ticket)
{
    queued(node, ticket)->replies = NULL;
}
