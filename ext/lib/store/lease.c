#include "lib/store/lease.h"

#include "lib/base/moment.h"

#define FIRST_PAUSE (SC_MILLISECOND / 2)
#define LONGEST_PAUSE (20 * SC_MILLISECOND)

typedef enum {
    LOOK_ACCEPTED,
    LOOK_OVER, /* nobody else is computing the value */
    LOOK_TAKEN,
    LOOK_RESET,
} look_result;

/* Tries to take the lease (ADD) or checks on it (GET). The value is read second: a holder stores before it
 * lets go, so a lease that is gone cannot hide a value that is there. */
static look_result look(sc_lease *lease, sc_batch *batch, const sc_request *on_lease, sc_lease_judge judge,
                        void *context)
{
    sc_batch_clear(batch);
    size_t lease_index = sc_batch_add(batch, on_lease);
    size_t value_index = sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_GET,
                                                           .node = lease->node,
                                                           .key = sc_key_text(&lease->value_key),
                                                           .wants_ttl = true});
    sc_batch_wait(batch);

    sc_reply_status status = sc_batch_reply(batch, lease_index).status;
    bool adding = on_lease->operation == SC_OPERATION_ADD;
    lease->held = adding && status == SC_REPLY_DONE;

    sc_reply value = sc_batch_reply(batch, value_index);
    if (value.status == SC_REPLY_DONE && judge(context, &value)) {
        return LOOK_ACCEPTED;
    }
    if (status == SC_REPLY_RESET) {
        return LOOK_RESET;
    }
    return status == (adding ? SC_REPLY_NO : SC_REPLY_DONE) ? LOOK_TAKEN : LOOK_OVER;
}

static void let_go(sc_lease *lease, sc_batch *batch)
{
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_DELETE,
                                      .node = lease->node,
                                      .key = sc_key_text(&lease->lease_key)});
    sc_batch_send(batch);
    lease->held = false;
}

bool sc_lease_await(sc_lease *lease, sc_batch *batch, uint32_t wait_ms, sc_lease_judge judge, void *context)
{
    sc_moment deadline = sc_now() + wait_ms * SC_MILLISECOND;
    /* Servers count whole seconds, so a key may go up to one early. */
    sc_request request = {.operation = SC_OPERATION_ADD,
                          .node = lease->node,
                          .key = sc_key_text(&lease->lease_key),
                          .value = SC_TEXT("1"),
                          .ttl = (wait_ms + 999) / 1000 + 1};
    look_result result = look(lease, batch, &request, judge, context);
    if (result == LOOK_RESET) {
        result = look(lease, batch, &request, judge, context);
    }

    request = (sc_request){.operation = SC_OPERATION_GET, .node = lease->node, .key = request.key};
    for (sc_moment pause = FIRST_PAUSE; result == LOOK_TAKEN && sc_now() < deadline;) {
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        pause = 2 * pause < LONGEST_PAUSE ? 2 * pause : LONGEST_PAUSE;
        result = look(lease, batch, &request, judge, context);
    }
    if (result == LOOK_ACCEPTED && lease->held) {
        let_go(lease, batch); /* not cleared first: the caller still reads the reply */
    }
    return result == LOOK_ACCEPTED;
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
