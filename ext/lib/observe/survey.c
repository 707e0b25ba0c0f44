#include "lib/observe/survey.h"

/* One server at a time, so that each is waited for. */
static sc_server_state examine(const sc_cluster *cluster, sc_node *node, bool keeps_clocks)
{
    sc_server_state state = {
        .node = node, .keeps_clocks = keeps_clocks, .signs = sc_cluster_examine(cluster, node)};
    state.is_local = sc_node_place(node) == SC_PLACE_LOOPBACK;
    if (keeps_clocks && state.signs.answers) {
        sc_summaries_read_totals(cluster, node, (sc_named_totals){sc_count_names, state.totals, SC_COUNTS});
    }
    return state;
}

void sc_survey(const sc_cluster *cluster, void (*visit)(void *context, const sc_server_state *state),
               void *context)
{
    sc_node *clock_servers[SC_CLOCK_SERVERS] = {0};
    for (size_t i = 0; i < sc_clocks_server_count(cluster->clocks); i++) {
        clock_servers[i] = sc_clocks_server(cluster->clocks, i);
        sc_server_state state = examine(cluster, clock_servers[i], true);
        visit(context, &state);
    }
    for (size_t i = 0; i < sc_ring_size(cluster->ring); i++) {
        sc_node *node = sc_ring_node(cluster->ring, i);
        if (node != clock_servers[0] && node != clock_servers[1]) {
            sc_server_state state = examine(cluster, node, false);
            visit(context, &state);
        }
    }
}

static bool tick_all(const sc_cluster *cluster)
{
    return sc_cluster_tick(cluster, SC_CLOCKS_ALL) && !sc_clocks_owe(cluster->clocks);
}

/* Both tick while the sign is up: a pause for the readers that accept stale rows, and a resumption for
 * whatever was written unseen meanwhile. So the sign stays unless every server has taken that tick. */
bool sc_pause(const sc_cluster *cluster, bool paused)
{
    if (!paused) {
        return tick_all(cluster) && sc_cluster_set_paused(cluster, false);
    }
    bool is_confirmed = sc_cluster_set_paused(cluster, true);
    return tick_all(cluster) && is_confirmed;
}
