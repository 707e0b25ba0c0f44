#include "lib/cache/lease.h"

#include <assert.h>

#define FIRST_PAUSE (SC_MILLISECOND / 2)
#define LONGEST_PAUSE (20 * SC_MILLISECOND)
#define WAIVER_LIFE (300 * SC_SECOND)

enum {
    MOST_DECLINED = 3,
    /* Places in the batch. The value is read last: a holder stores before it lets go, so a lease that is gone
     * cannot hide a value that is there. */
    TAKING = 0,
    HOLDER = 1,
};

/* A lease's value begins with this, and a waiver is one of zeros. The label follows once the holder knows
 * that it will compute. */
typedef struct {
    uint64_t host, process, thread;
} holder;

static holder self(const sc_lease *lease)
{
    return (holder){sc_pool_board(lease->pool)->id, sc_pool_process(lease->pool), (uintptr_t)lease->pool};
}

static holder holder_of(const sc_lease *lease, sc_text *label)
{
    holder found = {0};
    *label = SC_TEXT("");
    if (lease->seen.length >= sizeof(found)) {
        memcpy(&found, lease->seen.data, sizeof(found));
        *label = (sc_text){lease->seen.data + sizeof(found), lease->seen.length - sizeof(found)};
    }
    return found;
}

static bool is_same(holder one, holder other)
{
    return memcmp(&one, &other, sizeof(one)) == 0;
}

/* Servers count whole seconds, so a key may go up to one early. */
static void add_request(sc_lease *lease, sc_operation operation, sc_text value, sc_moment life)
{
    sc_batch_add(lease->batch, &(sc_request){.operation = operation,
                                             .node = lease->node,
                                             .key = sc_key_text(&lease->key),
                                             .value = value,
                                             .ttl = (uint32_t)((life + SC_SECOND - 1) / SC_SECOND) + 1});
}

/* Into `seen`, which is empty if there is none. */
static void read_notice(sc_lease *lease)
{
    lease->notice = sc_board_read_notice(sc_pool_board(lease->pool), sc_key_text(&lease->key),
                                         sc_pool_now(lease->pool), &lease->seen);
}

static bool replace_notice(sc_lease *lease, sc_text value, sc_moment life)
{
    return sc_board_replace_notice(sc_pool_board(lease->pool), lease->notice, value,
                                   sc_pool_now(lease->pool) + life);
}

/* Whoever has it now. An empty value removes it. */
static void overwrite(sc_lease *lease, sc_text value, sc_moment life)
{
    if (lease->node != NULL) {
        add_request(lease, value.length > 0 ? SC_OPERATION_SET : SC_OPERATION_DELETE, value, life);
    } else {
        read_notice(lease);
        replace_notice(lease, value, life);
    }
}

static void note_holder(sc_lease *lease)
{
    lease->state = lease->seen.length == 0                       ? SC_LEASE_UNKNOWN
                   : holder_of(lease, &(sc_text){0}).thread == 0 ? SC_LEASE_WAIVED
                                                                 : SC_LEASE_TAKEN;
}

static bool has_idle_holder(const sc_lease *lease)
{
    holder found = holder_of(lease, &(sc_text){0});
    return lease->state == SC_LEASE_TAKEN && found.host == sc_pool_board(lease->pool)->id &&
           !sc_pool_is_running(lease->pool, found.process);
}

void sc_lease_ask(sc_lease *lease)
{
    holder own = self(lease);
    sc_text value = {(const char *)&own, sizeof(own)};
    sc_moment life = lease->milliseconds * SC_MILLISECOND;
    if (lease->node != NULL) {
        assert(sc_batch_count(lease->batch) == TAKING);
        add_request(lease, SC_OPERATION_ADD, value, life);
        add_request(lease, SC_OPERATION_GET, SC_TEXT(""), 0);
        return;
    }
    read_notice(lease);
    note_holder(lease);
    if (lease->state == SC_LEASE_UNKNOWN || has_idle_holder(lease)) {
        lease->state = replace_notice(lease, value, life) ? SC_LEASE_HELD : SC_LEASE_UNKNOWN;
    }
}

void sc_lease_hear(sc_lease *lease)
{
    sc_reply found = sc_batch_reply(lease->batch, HOLDER);
    sc_buffer_assign(&lease->seen, found.status == SC_REPLY_DONE ? found.value : SC_TEXT(""));
    note_holder(lease);
    if (sc_batch_reply(lease->batch, TAKING).status == SC_REPLY_DONE) {
        lease->state = SC_LEASE_HELD;
    }
}

/* Tries for the lease, and then looks at the value. It stays UNSOUGHT if the server fails. */
static sc_offer look(sc_lease *lease, const sc_lease_terms *terms)
{
    if (lease->node == NULL) {
        if (lease->state != SC_LEASE_HELD) {
            sc_lease_ask(lease);
        }
        return terms->examine(terms->context, NULL);
    }
    sc_batch_clear(lease->batch);
    sc_lease_ask(lease);
    size_t index = sc_batch_add(lease->batch, &(sc_request){.operation = SC_OPERATION_GET,
                                                            .node = lease->node,
                                                            .key = sc_key_text(&lease->value_key),
                                                            .wants_ttl = true});
    sc_batch_wait(lease->batch);
    sc_lease_hear(lease);
    sc_reply_status taking = sc_batch_reply(lease->batch, TAKING).status;
    if (lease->state == SC_LEASE_UNKNOWN && taking != SC_REPLY_NO && taking != SC_REPLY_RESET) {
        lease->state = SC_LEASE_UNSOUGHT;
    }
    sc_reply value = sc_batch_reply(lease->batch, index);
    return value.status == SC_REPLY_DONE ? terms->examine(terms->context, &value) : SC_OFFER_NONE;
}

static void leave_label(sc_lease *lease, sc_text label)
{
    holder own = self(lease);
    sc_buffer value = {0};
    sc_buffer_append(&value, &own, sizeof(own));
    sc_buffer_append_text(&value, label);
    overwrite(lease, sc_buffer_text(&value), lease->milliseconds * SC_MILLISECOND);
    sc_buffer_free(&value);
    if (lease->node != NULL) {
        add_request(lease, SC_OPERATION_TIE, SC_TEXT(""), 0);
        sc_batch_post(lease->batch);
    }
}

typedef struct {
    holder awaited;
    bool has_waited, has_refused; /* the second, a value that came meanwhile */
    int declined;
    sc_moment pause;
} waiter;

/* Whether another look is worth its while. Nobody waits for a second value, or a crowd would queue for one
 * that writes keep outdating. Nor does a fiber wait for its own thread, which it would keep from running. */
static bool prepare_look(sc_lease *lease, const sc_lease_terms *terms, waiter *waiting)
{
    sc_text label;
    holder found = holder_of(lease, &label);
    bool is_taken = lease->state == SC_LEASE_TAKEN;
    if ((!is_taken && lease->state != SC_LEASE_UNKNOWN) || is_same(found, self(lease)) ||
        (waiting->has_refused && !is_same(found, waiting->awaited)) ||
        sc_pool_now(lease->pool) >= terms->deadline || !sc_pool_may_sleep(lease->pool)) {
        return false;
    }
    if (label.length > 0 && terms->awaits != NULL && !terms->awaits(terms->context, label)) {
        sc_key declined = lease->key;
        sc_key_from_hash(&lease->key, lease->key_namespace, SC_KEY_LEASE, sc_key_text(&declined), label);
        waiting->has_waited = waiting->has_refused = false;
        return ++waiting->declined <= MOST_DECLINED;
    }
    if (lease->node != NULL && has_idle_holder(lease)) {
        add_request(lease, SC_OPERATION_DELETE, SC_TEXT(""), 0);
        sc_batch_post(lease->batch);
    }
    waiting->awaited = found;
    waiting->has_waited = is_taken;
    sc_pool_sleep(lease->pool, waiting->pause);
    waiting->pause = 2 * waiting->pause < LONGEST_PAUSE ? 2 * waiting->pause : LONGEST_PAUSE;
    return true;
}

bool sc_lease_await(sc_lease *lease, const sc_lease_terms *terms)
{
    bool has_looked = lease->node != NULL && lease->state > SC_LEASE_UNKNOWN;
    sc_offer offer = has_looked ? SC_OFFER_NONE : look(lease, terms);
    waiter waiting = {.pause = FIRST_PAUSE};
    while (offer != SC_OFFER_ACCEPTED && prepare_look(lease, terms, &waiting)) {
        offer = look(lease, terms);
        waiting.has_refused |= waiting.has_waited && offer == SC_OFFER_REFUSED;
    }
    if (offer == SC_OFFER_ACCEPTED) {
        sc_lease_release(lease);
    } else if (lease->state == SC_LEASE_HELD) {
        leave_label(lease, terms->label);
    }
    return offer == SC_OFFER_ACCEPTED;
}

static void end(sc_lease *lease, sc_text value)
{
    if (sc_lease_may_compute(lease)) {
        overwrite(lease, value, WAIVER_LIFE);
        if (lease->node != NULL) {
            sc_batch_send(lease->batch);
        }
    }
    lease->state = SC_LEASE_UNSOUGHT;
}

void sc_lease_release(sc_lease *lease)
{
    end(lease, SC_TEXT(""));
}

void sc_lease_waive(sc_lease *lease)
{
    end(lease, (sc_text){(const char *)&(holder){0}, sizeof(holder)});
}

void sc_lease_fulfil(sc_lease *lease, sc_text value, uint32_t ttl)
{
    sc_batch_clear(lease->batch);
    sc_batch_add(lease->batch, &(sc_request){.operation = SC_OPERATION_SET,
                                             .node = lease->node,
                                             .key = sc_key_text(&lease->value_key),
                                             .value = value,
                                             .ttl = ttl});
    sc_lease_may_compute(lease) ? sc_lease_release(lease) : sc_batch_send(lease->batch);
    lease->state = SC_LEASE_UNSOUGHT;
    sc_batch_clear(lease->batch);
}

void sc_lease_free(sc_lease *lease)
{
    sc_buffer_free(&lease->seen);
}
