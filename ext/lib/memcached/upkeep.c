#include "lib/memcached/upkeep.h"

enum {
    LOOK_UP_BACK_OFF_FACTOR = 10,
};

static sc_moment now(const sc_node *node)
{
    return sc_transport_now(node->shared->transport);
}

/* A look-up obeys no timeout of ours, so a slow one that fails is not repeated for many times its length. */
static bool look_up(sc_node *node)
{
    sc_moment start = now(node);
    const char *cause = sc_wire_resolve(&node->wire, &node->address);
    if (cause != NULL) {
        sc_moment until = start + (now(node) - start) * LOOK_UP_BACK_OFF_FACTOR;
        sc_node_fail(node, cause);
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
    if (node->address.tls) {
        sc_error error;
        node->wire.tunnel = sc_tunnel_create(&node->shared->trust, node->address.host, now(node), &error);
        if (node->wire.tunnel == NULL) {
            sc_node_fail(node, error.message);
            return false;
        }
    }
    int failure = sc_wire_open(&node->wire);
    if (failure != 0) {
        sc_node_fail(node, strerror(failure));
        return false;
    }
    node->logging_in = node->shared->credentials[0] != '\0';
    if (node->logging_in) {
        sc_protocol_write_login(&node->wire.output, sc_text_of(node->shared->credentials));
    }
    return true;
}

/* A probe that is seen to be late shows a server that is too slow, whenever the answer comes. */
static void follow_probe(sc_node *node, bool got_further, bool is_answered)
{
    if ((got_further && sc_health_note_probe(&node->health, is_answered)) ||
        now(node) - node->probed > node->shared->timeout) {
        node->probed = 0;
    }
}

/* Returns whether anything arrived. */
static bool catch_up(sc_node *node)
{
    bool was_connected = node->wire.connected;
    bool was_shaking_hands = sc_wire_is_shaking_hands(&node->wire);
    sc_node_write(node);
    bool heard = sc_node_read(node) > 0;
    sc_node_write(node);
    if (node->probed != 0) {
        bool is_answered = sc_node_is_idle(node) || (heard && was_shaking_hands);
        follow_probe(node, is_answered || (node->wire.connected && !was_connected), is_answered);
    }
    node->speculative = node->speculative && !sc_node_is_idle(node);
    return heard;
}

/* A connection that has been stuck through an outage may stay so long after it, as TCP retries ever more
 * rarely and the address may have changed. So the server is `judged` only on one that moves. */
static bool prepare(sc_node *node, bool check, bool judged)
{
    bool stuck = false;
    if (node->wire.socket >= 0 && (check || node->speculative || node->health.troubled)) {
        bool had_failed = sc_health_has_just_failed(&node->health);
        stuck = !catch_up(node) && node->speculative;
        if (!had_failed && sc_health_has_just_failed(&node->health)) {
            return false;
        }
    }
    if (judged && stuck) {
        sc_node_hang_up(node, SC_REPLY_RESET);
    } else if (!judged && sc_node_is_behind(node)) {
        sc_node_hang_up(node, SC_REPLY_FAILED); /* a backlog that nobody waits for must stay bounded */
    }
    return node->wire.socket >= 0 || open_connection(node);
}

/* A trial is on a new connection: an old one may be dead by itself, and would not show whether the server can
 * be reached. */
bool sc_node_admit(sc_node *node)
{
    sc_moment earlier_trial = node->health.trial;
    bool admitted = sc_health_admit(&node->health, node->shared->timeout);
    if (node->health.trial != earlier_trial && node->wire.socket >= 0 && sc_node_is_idle(node)) {
        sc_node_hang_up(node, SC_REPLY_RESET);
    }
    return admitted;
}

bool sc_node_prepare(sc_node *node, bool backed_off, bool check)
{
    bool prepared = prepare(node, check || backed_off, !backed_off);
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
        catch_up(node);
    }
}
