#include "lib/observe/survey.h"

static sc_server_state examine(const sc_cluster *cluster, sc_node *node)
{
    sc_server_state state = {.node = node};
    state.clock.answers =
        sc_summaries_read_totals(cluster, node, (sc_named_totals){sc_count_names, state.totals, SC_COUNTS});
    if (state.clock.answers) {
        sc_moment started = sc_pool_now(cluster->pool);
        sc_summaries_read_totals(cluster, node, (sc_named_totals){sc_count_names, &(uint64_t){0}, 1});
        state.trip = sc_pool_now(cluster->pool) - started;
    }
    state.is_local = sc_node_place(node) == SC_PLACE_LOOPBACK;
    return state;
}

void sc_survey(const sc_cluster *cluster, void (*visit)(void *context, const sc_server_state *state),
               void *context)
{
    sc_node *clock_servers[SC_CLOCK_SERVERS] = {0};
    sc_clocks_read(cluster->clocks, SC_TEXT(""), NULL);
    for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++) {
        clock_servers[i] = sc_clocks_server(cluster->clocks, i);
        sc_server_state state = examine(cluster, clock_servers[i]);
        state.keeps_clocks = true;
        state.clock = sc_clocks_server_state(cluster->clocks, i);
        visit(context, &state);
    }
    for (size_t i = 0; i < sc_ring_size(cluster->ring); i++) {
        sc_node *node = sc_ring_node(cluster->ring, i);
        if (node != clock_servers[0] && node != clock_servers[1]) {
            sc_server_state state = examine(cluster, node);
            visit(context, &state);
        }
    }
}
