#include "lib/memcached/batch.h"

#include "lib/base/memory.h"
#include "lib/memcached/pool_private.h"

enum {
    KEPT_SLOTS = 4096,
};

typedef struct {
    sc_request request; /* of its key and value, only the lengths count */
    size_t offset;      /* of the key, and then the value, in the batch's bytes */
    sc_ticket ticket;   /* once dispatched */
} slot;

struct sc_batch {
    sc_pool *pool;
    slot *slots; /* one for each reply */
    size_t slot_capacity;
    size_t dispatched;
    sc_buffer bytes;
    sc_replies replies;
};

sc_batch *sc_batch_create(sc_pool *pool)
{
    sc_batch *batch = sc_allocate(sizeof(*batch));
    batch->pool = pool;
    return batch;
}

static void free_slots(sc_batch *batch)
{
    sc_replies_free(&batch->replies);
    free(batch->slots);
    batch->slots = NULL;
    batch->slot_capacity = 0;
}

void sc_batch_destroy(sc_batch *batch)
{
    if (batch != NULL) {
        sc_batch_clear(batch);
        free_slots(batch);
        sc_buffer_free(&batch->bytes);
        free(batch);
    }
}

size_t sc_batch_add(sc_batch *batch, const sc_request *request)
{
    size_t index = sc_replies_add(&batch->replies);
    if (index == batch->slot_capacity) {
        batch->slots = sc_grow(batch->slots, &batch->slot_capacity, index + 1, sizeof(slot));
    }
    batch->slots[index] = (slot){.request = *request, .offset = batch->bytes.length};
    if (request->value.length > SC_LARGEST_VALUE) {
        batch->replies.items[index].status = SC_REPLY_REFUSED;
    } else {
        sc_buffer_append_text(&batch->bytes, request->key);
        sc_buffer_append_text(&batch->bytes, request->value);
    }
    return index;
}

static bool is_pending(const sc_batch *batch, size_t index)
{
    return batch->replies.items[index].status == SC_REPLY_PENDING;
}

static void dispatch(sc_batch *batch, size_t index, sc_round_goal goal)
{
    slot *slot = &batch->slots[index];
    sc_request *request = &slot->request;
    sc_seat *seat = sc_round_join(&batch->pool->round, request->node);
    bool allowed = request->urgent || !seat->backed_off;
    if (allowed && !seat->prepared) {
        /* A dead connection is worth looking for only where the caller could not try again. */
        bool check = goal != SC_ROUND_ANSWERED || request->operation == SC_OPERATION_INCREMENT;
        seat->open = sc_node_prepare(request->node, seat->backed_off, check);
        seat->prepared = true;
    }
    if (!allowed || !seat->open) {
        batch->replies.items[index].status = SC_REPLY_FAILED;
        return;
    }
    request->key.data = batch->bytes.data + slot->offset;
    request->value.data = request->key.data + request->key.length;
    slot->ticket = sc_node_enqueue(request->node, request, &batch->replies, index);
}

/* Gives a seat to each node that owes this batch a reply. */
static void fill_round(sc_batch *batch, sc_round_goal goal)
{
    sc_round *round = &batch->pool->round;
    sc_pool_claim(batch->pool);
    sc_pool_probe(batch->pool);
    for (size_t i = 0; i < batch->replies.count; i++) {
        if (!is_pending(batch, i)) {
            sc_reply_status status = batch->replies.items[i].status;
            round->answered |= status == SC_REPLY_DONE || status == SC_REPLY_NO;
        } else if (i < batch->dispatched) {
            sc_round_join(round, batch->slots[i].request.node)->open = true;
        } else {
            dispatch(batch, i, goal);
        }
    }
    batch->dispatched = batch->replies.count;
}

void sc_batch_send(sc_batch *batch)
{
    fill_round(batch, SC_ROUND_SENT);
    sc_round_run(&batch->pool->round, SC_ROUND_SENT);
}

void sc_batch_post(sc_batch *batch)
{
    fill_round(batch, SC_ROUND_ANSWERED);
    sc_round_run(&batch->pool->round, SC_ROUND_SENT);
}

void sc_batch_wait(sc_batch *batch)
{
    sc_moment started = sc_pool_now(batch->pool);
    fill_round(batch, SC_ROUND_ANSWERED);
    if (sc_round_run(&batch->pool->round, SC_ROUND_ANSWERED)) {
        batch->pool->shared.counters.waits++;
        batch->pool->shared.counters.wait_time += sc_pool_now(batch->pool) - started;
    }
}

bool sc_batch_glance(sc_batch *batch)
{
    fill_round(batch, SC_ROUND_GLANCED);
    sc_round_run(&batch->pool->round, SC_ROUND_GLANCED);
    for (size_t i = 0; i < batch->replies.count; i++) {
        if (is_pending(batch, i)) {
            return false;
        }
    }
    return true;
}

size_t sc_batch_count(const sc_batch *batch)
{
    return batch->replies.count;
}

sc_reply sc_batch_reply(const sc_batch *batch, size_t index)
{
    return batch->replies.items[index];
}

void sc_batch_clear(sc_batch *batch)
{
    for (size_t i = 0; i < batch->dispatched; i++) {
        if (is_pending(batch, i)) {
            sc_node_disown(batch->slots[i].request.node, batch->slots[i].ticket);
        }
    }
    batch->dispatched = 0;
    sc_buffer_clear(&batch->bytes);
    sc_replies_clear(&batch->replies);
    if (batch->slot_capacity > KEPT_SLOTS) {
        free_slots(batch);
    }
}
