#include "lib/cache/cluster.h"

bool sc_cluster_tick(const sc_cluster *cluster, sc_text clocks)
{
    sc_changes changes = {0};
    sc_changes_add_whole(&changes, clocks);
    sc_readings_end_reuse(cluster->readings);
    bool confirmed = sc_clocks_tick(cluster->clocks, &changes);
    sc_changes_free(&changes);
    return confirmed;
}

/* Asks one server about one clock or sign, a second time if the connection turns out to be old. The reply has
 * no value. */
static sc_reply ask(const sc_cluster *cluster, sc_node *node, sc_operation operation, sc_text name)
{
    sc_key key;
    sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, name, &key);
    sc_batch *batch = sc_batch_create(cluster->pool);
    sc_reply reply = {.status = SC_REPLY_RESET};
    for (int tries = 0; tries < 2 && reply.status == SC_REPLY_RESET; tries++) {
        size_t index = sc_batch_add(
            batch, &(sc_request){.operation = operation,
                                 .node = node,
                                 .key = sc_key_text(&key),
                                 .value = operation == SC_OPERATION_SET ? SC_TEXT("1") : SC_TEXT(""),
                                 .wants_ttl = true,
                                 .urgent = true});
        sc_batch_wait(batch);
        reply = sc_batch_reply(batch, index);
    }
    sc_batch_destroy(batch);
    return (sc_reply){.status = reply.status, .ttl = reply.ttl};
}

static bool is_answer(sc_reply reply)
{
    return reply.status == SC_REPLY_DONE || reply.status == SC_REPLY_NO;
}

bool sc_cluster_set_paused(const sc_cluster *cluster, bool paused)
{
    sc_operation operation = paused ? SC_OPERATION_SET : SC_OPERATION_DELETE;
    bool is_confirmed = true;
    for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++) {
        is_confirmed &=
            is_answer(ask(cluster, sc_clocks_server(cluster->clocks, i), operation, SC_SIGN_PAUSED));
    }
    return is_confirmed;
}

sc_server_signs sc_cluster_examine(const sc_cluster *cluster, sc_node *node)
{
    sc_reply paused = ask(cluster, node, SC_OPERATION_GET, SC_SIGN_PAUSED);
    sc_server_signs signs = {
        .answers = is_answer(paused), .keeps_journals = true, .is_paused = paused.status == SC_REPLY_DONE};
    if (signs.answers) {
        signs.has_follower = ask(cluster, node, SC_OPERATION_GET, SC_SIGN_FOLLOWER).status == SC_REPLY_DONE;
        sc_key key;
        sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, SC_CLOCK_CATALOG, &key);
        sc_batch *batch = sc_batch_create(cluster->pool);
        sc_journal_get(batch, (sc_journal){node, sc_key_text(&key), false}, NULL, 0);
        sc_batch_wait(batch);
        signs.keeps_journals = sc_batch_reply(batch, 0).status != SC_REPLY_UNKNOWN_COMMAND;
        sc_batch_destroy(batch);
    }
    return signs;
}

/* Without journals, all that shows of such a write is the token that it set beforehand. A writer's token
 * expires, and a reader's does not. */
bool sc_cluster_may_hide_write(const sc_cluster *cluster, sc_text clocks)
{
    if (sc_readings_know_all_writes(cluster->readings, clocks)) {
        return false;
    }
    sc_batch *batch = sc_batch_create(cluster->pool);
    size_t count = 0;
    for (sc_text name; sc_tables_next(&clocks, &name);) {
        sc_key key;
        sc_clocks_key(cluster->clocks, SC_KEY_CLOCK, name, &key);
        for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++, count++) {
            sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_GET,
                                              .node = sc_clocks_server(cluster->clocks, i),
                                              .key = sc_key_text(&key),
                                              .wants_ttl = true});
        }
    }
    sc_batch_wait(batch);
    bool is_found = false;
    for (size_t i = 0; i < count; i++) {
        sc_reply reply = sc_batch_reply(batch, i);
        is_found |= reply.status == SC_REPLY_DONE && reply.ttl >= 0;
    }
    sc_batch_destroy(batch);
    return is_found;
}
