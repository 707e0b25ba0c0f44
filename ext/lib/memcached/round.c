#include "lib/memcached/round.h"

#include <limits.h>

#include "lib/base/memory.h"
#include "lib/memcached/upkeep.h"

/* A link that carries 4 MB a second counts as healthy. */
static const sc_moment TIME_PER_BYTE = 250;

/* A poll that returns this much later than it was asked to shows that this process was not running. */
static const sc_moment OVERSLEEP = 2 * SC_MILLISECOND;

sc_seat *sc_round_join(sc_round *round, sc_node *node)
{
    if (node->seat == 0) {
        if (round->count == round->capacity) {
            round->seats = sc_grow(round->seats, &round->capacity, round->count + 1, sizeof(sc_seat));
            round->polled = sc_reallocate(round->polled, round->capacity * sizeof(struct pollfd));
        }
        bool admitted = sc_node_admit(node);
        round->seats[round->count++] = (sc_seat){.node = node, .backed_off = !admitted};
        node->seat = round->count;
    }
    return &round->seats[node->seat - 1];
}

static void review(sc_round *round, sc_seat *seat, sc_round_goal goal)
{
    sc_node *node = seat->node;
    if (node->breaks != seat->breaks) {
        seat->active = false;
    } else if (goal == SC_ROUND_GLANCED) {
        seat->active = false;
        sc_node_read(node);
        sc_node_write(node);
        if (sc_node_is_behind(node)) {
            sc_node_time_out(node);
        }
    } else if (goal == SC_ROUND_SENT) {
        seat->active = sc_node_has_output(node) || sc_node_is_behind(node);
    } else if (sc_node_is_idle(node)) {
        seat->active = false;
        round->answered = true;
        sc_node_succeed(node);
    }
}

static void begin(sc_round *round, sc_seat *seat, sc_round_goal goal)
{
    sc_node *node = seat->node;
    seat->active = seat->open && !sc_node_is_idle(node);
    if (seat->active) {
        seat->breaks = node->breaks;
        seat->patience = node->shared->timeout + (sc_moment)node->unanswered_bytes * TIME_PER_BYTE;
        sc_node_write(node);
        review(round, seat, goal);
    }
}

static bool must_wait(const sc_round *round, sc_round_goal goal)
{
    bool wants_any = goal == SC_ROUND_ANSWERED && !round->answered;
    for (size_t i = 0; i < round->count; i++) {
        const sc_seat *seat = &round->seats[i];
        if (seat->active && (!seat->backed_off || (wants_any && seat->node->health.silence->until == 0))) {
            return true;
        }
    }
    return false;
}

/* Returns how many milliseconds the poll may take. */
static int prepare_poll(sc_round *round)
{
    sc_moment least = INT_MAX * SC_MILLISECOND;
    for (size_t i = 0; i < round->count; i++) {
        const sc_seat *seat = &round->seats[i];
        round->polled[i] = (struct pollfd){
            .fd = seat->active ? seat->node->wire.socket : -1,
            .events = (short)(sc_wire_waits_to_write(&seat->node->wire) ? POLLIN | POLLOUT : POLLIN),
        };
        if (seat->active && seat->patience < least) {
            least = seat->patience;
        }
    }
    return (int)((least + SC_MILLISECOND - 1) / SC_MILLISECOND);
}

/* Reading comes first, because a server that turns a client away says why before it closes. */
static void exchange(sc_seat *seat)
{
    seat->patience += (sc_moment)sc_node_read(seat->node) * TIME_PER_BYTE;
    sc_node_write(seat->node);
}

static void attend(sc_round *round, size_t index, sc_round_goal goal, bool overslept)
{
    sc_seat *seat = &round->seats[index];
    bool ready = round->polled[index].revents != 0;
    if (!ready && seat->patience <= 0) {
        round->transport->poll(round->transport->context, &round->polled[index], 1, 0);
        ready = round->polled[index].revents != 0;
    }
    if (ready) {
        exchange(seat);
        review(round, seat, goal);
    }
    if (!seat->active || seat->patience > 0) {
        return;
    }
    if (ready && overslept && !seat->forgiven) {
        seat->forgiven = true;
        seat->patience = seat->node->shared->timeout;
    } else {
        seat->active = false;
        sc_node_time_out(seat->node);
    }
}

static void wait_once(sc_round *round, sc_round_goal goal)
{
    int milliseconds = prepare_poll(round);
    sc_moment start = sc_transport_now(round->transport);
    round->transport->poll(round->transport->context, round->polled, round->count, milliseconds);
    sc_moment elapsed = sc_transport_now(round->transport) - start;
    for (size_t i = 0; i < round->count; i++) {
        if (round->seats[i].active) {
            round->seats[i].patience -= elapsed;
            attend(round, i, goal, elapsed > milliseconds * SC_MILLISECOND + OVERSLEEP);
        }
    }
}

bool sc_round_run(sc_round *round, sc_round_goal goal)
{
    for (size_t i = 0; i < round->count; i++) {
        round->seats[i].node->seat = 0;
        begin(round, &round->seats[i], goal);
    }
    bool waited = false;
    while (must_wait(round, goal)) {
        wait_once(round, goal);
        waited = true;
    }
    round->count = 0;
    round->answered = false;
    return waited;
}

void sc_round_free(sc_round *round)
{
    free(round->seats);
    free(round->polled);
    *round = (sc_round){0};
}
