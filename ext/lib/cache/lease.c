#include "lib/cache/lease.h"

#include <unistd.h>

#include "lib/base/buffer.h"
#include "lib/base/reader.h"

#define FIRST_PAUSE (SC_MILLISECOND / 2)
#define LONGEST_PAUSE (20 * SC_MILLISECOND)

typedef enum {
    LOOK_ACCEPTED,
    LOOK_OVER, /* nobody else is computing the value */
    LOOK_TAKEN,
    LOOK_DECLINED,
    LOOK_RESET,
} look_result;

/* A lease's value begins with this. Another fiber of the holder's thread must not wait, since it would
 * keep the holder from running. */
static uint64_t holder_of(const sc_lease *lease)
{
    return (uintptr_t)lease->pool ^ (uint64_t)getpid() << 40;
}

static look_result judge_holder(const sc_lease *lease, const sc_lease_terms *terms, sc_text value)
{
    sc_reader reader = {.rest = value};
    if (sc_reader_number(&reader) == holder_of(lease)) {
        return LOOK_OVER;
    }
    return terms->awaits == NULL || terms->awaits(terms->context, reader.rest) ? LOOK_TAKEN : LOOK_DECLINED;
}

/* Looks at the lease, after trying to take it if there is a `claim`. The value is read last: a holder stores
 * before it lets go, so a lease that is gone cannot hide a value that is there. */
static look_result look(sc_lease *lease, sc_batch *batch, const sc_request *claim,
                        const sc_lease_terms *terms)
{
    sc_batch_clear(batch);
    if (claim != NULL) {
        sc_batch_add(batch, claim);
    }
    sc_request get = {
        .operation = SC_OPERATION_GET, .node = lease->node, .key = sc_key_text(&lease->lease_key)};
    size_t index = sc_batch_add(batch, &get);
    get.key = sc_key_text(&lease->value_key);
    get.wants_ttl = true;
    sc_batch_add(batch, &get);
    sc_batch_wait(batch);

    lease->held = claim != NULL && sc_batch_reply(batch, 0).status == SC_REPLY_DONE;
    sc_reply holder = sc_batch_reply(batch, index);
    sc_reply value = sc_batch_reply(batch, index + 1);
    if (value.status == SC_REPLY_DONE && terms->accepts(terms->context, &value)) {
        return LOOK_ACCEPTED;
    }
    if (holder.status == SC_REPLY_RESET) {
        return LOOK_RESET;
    }
    return !lease->held && holder.status == SC_REPLY_DONE ? judge_holder(lease, terms, holder.value)
                                                          : LOOK_OVER;
}

static void let_go(sc_lease *lease, sc_batch *batch)
{
    if (lease->lease_key.length > 0) { /* something cheap is stored with no claim */
        sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_DELETE,
                                          .node = lease->node,
                                          .key = sc_key_text(&lease->lease_key)});
    }
    sc_batch_send(batch);
    lease->held = false;
}

static look_result claim(sc_lease *lease, sc_batch *batch, const sc_lease_terms *terms)
{
    sc_buffer value = {0};
    sc_buffer_put_number(&value, holder_of(lease));
    sc_buffer_append_text(&value, terms->label);
    sc_moment left = terms->deadline - sc_pool_now(lease->pool);
    /* Servers count whole seconds, so a key may go up to one early. */
    sc_request request = {.operation = SC_OPERATION_ADD,
                          .node = lease->node,
                          .key = sc_key_text(&lease->lease_key),
                          .value = sc_buffer_text(&value),
                          .ttl = (uint32_t)(left > 0 ? (left + SC_SECOND - 1) / SC_SECOND : 0) + 1};
    look_result result = look(lease, batch, &request, terms);
    if (result == LOOK_RESET) {
        result = look(lease, batch, &request, terms);
    }
    sc_buffer_free(&value);
    return result;
}

sc_lease_status sc_lease_await(sc_lease *lease, sc_batch *batch, const sc_lease_terms *terms)
{
    look_result result = claim(lease, batch, terms);
    sc_moment deadline = sc_pool_may_sleep(lease->pool) ? terms->deadline : 0;
    for (sc_moment pause = FIRST_PAUSE; result == LOOK_TAKEN && sc_pool_now(lease->pool) < deadline;) {
        sc_pool_sleep(lease->pool, pause);
        pause = 2 * pause < LONGEST_PAUSE ? 2 * pause : LONGEST_PAUSE;
        result = look(lease, batch, NULL, terms);
    }
    if (result == LOOK_ACCEPTED && lease->held) {
        let_go(lease, batch); /* not cleared first: the caller still reads the reply */
    }
    return result == LOOK_ACCEPTED   ? SC_LEASE_ACCEPTED
           : result == LOOK_DECLINED ? SC_LEASE_DECLINED
                                     : SC_LEASE_COMPUTE;
}

void sc_lease_fulfil(sc_lease *lease, sc_batch *batch, sc_text value, uint32_t ttl)
{
    sc_batch_clear(batch);
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_SET,
                                      .node = lease->node,
                                      .key = sc_key_text(&lease->value_key),
                                      .value = value,
                                      .ttl = ttl});
    let_go(lease, batch);
    sc_batch_clear(batch);
}

void sc_lease_abandon(sc_lease *lease, sc_batch *batch)
{
    if (lease->held) {
        sc_batch_clear(batch);
        let_go(lease, batch);
        sc_batch_clear(batch);
    }
}
