#include "lib/cache/summaries.h"

#include <inttypes.h>

#include "lib/cache/packing.h"
#include "lib/memcached/keys.h"

enum {
    SLOTS = 1024,
    SECONDS = 60,
};

/* Only a reader insists on a server that was backed off from. */
static void add(const sc_cluster *cluster, sc_batch *batch, const char *kind, const char *name,
                sc_request request)
{
    sc_key key;
    sc_key_from_name(&key, cluster->key_namespace, kind, sc_text_of(name));
    request.key = sc_key_text(&key);
    request.wants_ttl = request.urgent = request.operation == SC_OPERATION_GET;
    sc_batch_add(batch, &request);
}

static void add_for_slot(const sc_cluster *cluster, sc_batch *batch, size_t slot, sc_request request)
{
    char name[sizeof("1023")];
    (void)snprintf(name, sizeof(name), "%zu", slot % SLOTS);
    add(cluster, batch, SC_KEY_SUMMARY, name, request);
}

/* A clock server, since the worker has a connection to those anyway. NULL if none is up. */
static sc_node *find_receiver(const sc_cluster *cluster)
{
    for (size_t i = 0; cluster->ring != NULL && i < sc_clocks_server_count(cluster->clocks); i++) {
        if (!sc_node_is_backed_off(sc_clocks_server(cluster->clocks, i))) {
            return sc_clocks_server(cluster->clocks, i);
        }
    }
    return NULL;
}

bool sc_summaries_send(const sc_cluster *cluster, sc_named_totals increments, unsigned slot, sc_text summary)
{
    sc_node *node = find_receiver(cluster);
    if (node == NULL) {
        return false;
    }
    sc_batch *batch = sc_batch_create(cluster->pool);
    for (size_t i = 0; i < increments.count; i++) {
        if (increments.amounts[i] > 0) {
            char amount[sizeof("18446744073709551615")];
            (void)snprintf(amount, sizeof(amount), "%" PRIu64, increments.amounts[i]);
            add(cluster, batch, SC_KEY_TOTAL, increments.names[i],
                (sc_request){.operation = SC_OPERATION_INCREMENT, .node = node, .value = sc_text_of(amount)});
        }
    }
    sc_buffer packed = {0};
    sc_pack(summary, &packed);
    add_for_slot(
        cluster, batch, slot,
        (sc_request){
            .operation = SC_OPERATION_SET, .node = node, .value = sc_buffer_text(&packed), .ttl = SECONDS});
    sc_buffer_free(&packed);
    sc_batch_glance(batch);
    sc_batch_destroy(batch);
    return true;
}

bool sc_summaries_read_totals(const sc_cluster *cluster, sc_node *node, sc_named_totals totals)
{
    sc_batch *batch = sc_batch_create(cluster->pool);
    sc_reply_status status = SC_REPLY_RESET; /* as an old connection may be */
    for (int tries = 0; tries < 2 && status == SC_REPLY_RESET; tries++) {
        sc_batch_clear(batch);
        for (size_t i = 0; i < totals.count; i++) {
            add(cluster, batch, SC_KEY_TOTAL, totals.names[i],
                (sc_request){.operation = SC_OPERATION_GET, .node = node});
        }
        sc_batch_wait(batch);
        status = sc_batch_reply(batch, 0).status;
    }
    for (size_t i = 0; i < totals.count; i++) {
        sc_reply reply = sc_batch_reply(batch, i);
        if (reply.status != SC_REPLY_DONE ||
            !sc_text_to_number(sc_text_trim(reply.value), &totals.amounts[i])) {
            totals.amounts[i] = 0;
        }
    }
    sc_batch_destroy(batch);
    return status == SC_REPLY_DONE || status == SC_REPLY_NO;
}

void sc_summaries_visit(const sc_cluster *cluster, void (*visit)(void *context, sc_summary summary),
                        void *context)
{
    sc_batch *batch = sc_batch_create(cluster->pool);
    size_t count = sc_clocks_server_count(cluster->clocks) * SLOTS;
    for (size_t i = 0; i < count; i++) {
        sc_node *node = sc_clocks_server(cluster->clocks, i / SLOTS);
        add_for_slot(cluster, batch, i, (sc_request){.operation = SC_OPERATION_GET, .node = node});
    }
    sc_batch_wait(batch);
    sc_buffer scratch = {0};
    for (size_t i = 0; i < count; i++) {
        sc_reply reply = sc_batch_reply(batch, i);
        sc_text summary;
        if (reply.status == SC_REPLY_DONE && reply.ttl >= 0 && reply.ttl <= SECONDS &&
            sc_unpack(reply.value, SC_LARGEST_SUMMARY, &scratch, &summary)) {
            visit(context, (sc_summary){summary, SECONDS - reply.ttl, i / SLOTS});
        }
    }
    sc_buffer_free(&scratch);
    sc_batch_destroy(batch);
}
