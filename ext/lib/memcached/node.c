#include "lib/memcached/node.h"

#include <errno.h>
#include <netinet/in.h>

#include "lib/base/memory.h"

enum {
    FIRST_QUEUE_CAPACITY = 64,
    KEPT_QUEUE_CAPACITY = 4096,
    MOST_UNANSWERED_BYTES = 1024 * 1024,
    LONGEST_QUOTE = 60,
};

sc_node *sc_node_create(sc_node_shared *shared, const sc_address *address)
{
    sc_node *node = sc_allocate(sizeof(*node));
    node->shared = shared;
    node->address = *address;
    node->wire = (sc_wire){.transport = shared->transport, .socket = -1};
    sc_address_label label = sc_address_label_of(address);
    sc_health_init(&node->health, shared->transport, sc_text_of(label.text));
    return node;
}

void sc_node_destroy(sc_node *node)
{
    sc_wire_close(&node->wire);
    free(node->queue);
    free(node);
}

const char *sc_node_name(const sc_node *node)
{
    return node->address.name;
}

/* A connection to 0.0.0.0 or :: goes to this host too. */
static bool is_loopback(const struct sockaddr_storage *address)
{
    const struct in6_addr *six = &((const struct sockaddr_in6 *)address)->sin6_addr;
    in_addr_t four = ((const struct sockaddr_in *)address)->sin_addr.s_addr;
    if (address->ss_family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(six)) {
        return IN6_IS_ADDR_LOOPBACK(six) || IN6_IS_ADDR_UNSPECIFIED(six);
    }
    if (address->ss_family != AF_INET && address->ss_family != AF_INET6) {
        return address->ss_family == AF_UNIX;
    }
    four = ntohl(address->ss_family == AF_INET ? four : six->s6_addr32[3]);
    return four >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET || four == INADDR_ANY;
}

sc_place sc_node_place(const sc_node *node)
{
    const sc_endpoints *endpoints = &node->wire.endpoints;
    return endpoints->count == 0                       ? SC_PLACE_UNKNOWN
           : is_loopback(&endpoints->items[0].address) ? SC_PLACE_LOOPBACK
                                                       : SC_PLACE_NETWORK;
}

uint64_t sc_node_breaks(const sc_node *node)
{
    return node->breaks;
}

bool sc_node_is_backed_off(const sc_node *node)
{
    return sc_health_is_backed_off(&node->health);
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

void sc_node_hang_up(sc_node *node, sc_reply_status status)
{
    while (node->oldest < node->next) {
        answer_oldest(node, &(sc_reply){.status = status, .ttl = -1});
    }
    sc_wire_close(&node->wire);
    node->logging_in = node->proven = node->speculative = false;
    node->probed = 0;
    node->breaks++;
}

static void report(const sc_node *node, const char *news, const char *detail)
{
    sc_address_label label = sc_address_label_of(&node->address);
    char message[sizeof(label) + 2 * sizeof(sc_error)];
    snprintf(message, sizeof(message), "cache server %s %s%s", label.text, news, detail);
    if (node->shared->log != NULL) {
        node->shared->log(message);
    }
}

static void give_up(sc_node *node, const char *cause, sc_failure_kind kind)
{
    sc_node_hang_up(node, SC_REPLY_FAILED);
    node->shared->counters.failures++;
    if (sc_health_note_failure(&node->health, kind)) {
        report(node, "is unavailable: ", cause);
    }
}

void sc_node_fail(sc_node *node, const char *cause)
{
    give_up(node, cause, SC_FAILURE_PROMPT);
}

void sc_node_time_out(sc_node *node)
{
    if (!node->wire.connected) {
        give_up(node, "no connection in time", SC_FAILURE_NO_CONNECTION);
    } else {
        give_up(node, sc_wire_is_shaking_hands(&node->wire) ? "no TLS handshake in time" : "no reply in time",
                SC_FAILURE_NO_REPLY);
    }
}

void sc_node_succeed(sc_node *node)
{
    node->speculative = false;
    node->probed = 0;
    if (sc_health_note_success(&node->health)) {
        report(node, "is available again", "");
    }
}

/* An old connection that breaks says little about the server as it is now: it may have been restarted. */
static void handle_break(sc_node *node, int failure)
{
    if ((node->proven || node->speculative) && !sc_health_has_just_failed(&node->health)) {
        node->shared->counters.failures++;
        sc_node_hang_up(node, SC_REPLY_RESET);
    } else if (failure == SC_WIRE_TUNNEL_BROKE) {
        sc_node_fail(node, node->wire.tunnel_error.message);
    } else if (sc_wire_is_shaking_hands(&node->wire)) {
        sc_node_fail(node, "it hung up in the TLS handshake");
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
    int failure = sc_wire_write(&node->wire);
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
    sc_wire *wire = &node->wire;
    uint64_t before = wire->received;
    int failure = sc_wire_read(wire);
    if (failure != 0) {
        handle_break(node, failure);
        return 0;
    }
    size_t received = (size_t)(wire->received - before);
    sc_text input = sc_buffer_text(&wire->input);
    sc_parse_status status = SC_PARSE_COMPLETE;
    while (input.length > 0 && status == SC_PARSE_COMPLETE) {
        status = take_reply(node, &input);
    }
    if (status == SC_PARSE_GARBAGE) {
        handle_garbage(node, input);
    } else {
        sc_wire_consume(wire, wire->input.length - input.length);
    }
    return received;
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
    sc_buffer *output = &node->wire.output;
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
