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

sc_node *sc_node_create(sc_node_shared *shared, const sc_address *address)
{
    sc_node *node = sc_allocate(sizeof(*node));
    node->shared = shared;
    node->address = *address;
    node->link = (sc_link){.transport = shared->transport, .socket = -1};
    sc_health_init(&node->health, shared->transport, sc_text_of(address->name));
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

static void disconnect(sc_node *node, sc_reply_status status)
{
    while (node->oldest < node->next) {
        answer_oldest(node, &(sc_reply){.status = status, .ttl = -1});
    }
    sc_link_close(&node->link);
    node->logging_in = node->proven = node->speculative = false;
    node->probed = 0;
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

static void give_up(sc_node *node, const char *cause, bool timed_out)
{
    disconnect(node, SC_REPLY_FAILED);
    node->shared->counters.failures++;
    if (sc_health_note_failure(&node->health, timed_out)) {
        report(node, "is unavailable: ", cause);
    }
}

static void fail(sc_node *node, const char *cause)
{
    give_up(node, cause, false);
}

void sc_node_time_out(sc_node *node)
{
    give_up(node, node->link.connected ? "no reply in time" : "no connection in time", true);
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
        sc_node_hang_up(node);
    } else {
        fail(node, strerror(failure));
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
    fail(node, cause.message);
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
        fail(node, cause);
        if (until > node->health.backed_off_until) {
            node->health.backed_off_until = until;
        }
    }
    return cause == NULL;
}

static bool open_connection(sc_node *node)
{
    if (!sc_health_has_just_failed(&node->health) && !look_up(node)) {
        return false;
    }
    int failure = sc_link_open(&node->link);
    if (failure != 0) {
        fail(node, strerror(failure));
        return false;
    }
    node->logging_in = node->shared->credentials[0] != '\0';
    if (node->logging_in) {
        sc_protocol_write_login(&node->link.output, sc_text_of(node->shared->credentials));
    }
    return true;
}

/* Returns whether anything arrived. */
static bool catch_up(sc_node *node)
{
    sc_node_write(node);
    bool heard = sc_node_read(node) > 0;
    sc_node_write(node);
    if (node->probed != 0 && sc_node_is_idle(node)) {
        sc_health_note_probe_answered(&node->health);
    }
    /* A probe that is seen to be late shows a server that is too slow, whenever the answer comes. */
    if (sc_node_is_idle(node) ||
        (!heard && node->probed != 0 && now(node) - node->probed > node->shared->timeout)) {
        node->probed = 0;
    }
    node->speculative = node->speculative && !sc_node_is_idle(node);
    return heard;
}

/* A connection that has been stuck through an outage may stay so long after it, as TCP retries ever more
 * rarely and the address may have changed. So the server is `judged` only on one that moves. */
static bool prepare(sc_node *node, bool check, bool judged)
{
    bool stuck = false;
    if (node->link.socket >= 0 && (check || node->speculative || node->health.troubled)) {
        bool had_failed = sc_health_has_just_failed(&node->health);
        stuck = !catch_up(node) && node->speculative;
        if (!had_failed && sc_health_has_just_failed(&node->health)) {
            return false;
        }
    }
    if (judged && stuck) {
        disconnect(node, SC_REPLY_RESET);
    } else if (!judged && sc_node_is_behind(node)) {
        disconnect(node, SC_REPLY_FAILED); /* a backlog that nobody waits for must stay bounded */
    }
    return node->link.socket >= 0 || open_connection(node);
}

bool sc_node_prepare(sc_node *node, bool backed_off, bool check)
{
    bool prepared = prepare(node, check, !backed_off);
    node->speculative = prepared && (node->speculative || backed_off);
    return prepared;
}

void sc_node_attend(sc_node *node)
{
    if (node->speculative) {
        catch_up(node);
    }
}

void sc_node_probe(sc_node *node)
{
    if (node->probed != 0) {
        catch_up(node);
    }
    if (sc_health_claim_probe(&node->health) && prepare(node, true, true)) {
        sc_node_enqueue(node, &(sc_request){.operation = SC_OPERATION_GET, .key = SC_TEXT("probe")}, NULL, 0);
        node->speculative = true;
        node->probed = now(node);
        sc_node_write(node);
    }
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
