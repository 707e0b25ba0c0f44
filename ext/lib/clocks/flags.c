/* What every reading tells besides the clocks: an operator has paused the cache; hosts disagree on the clock
 * servers; a follower is up to date. */
#include "lib/clocks/trip.h"
#include "lib/memcached/keys.h"

enum {
    FOR_EVER = -1,
    CONFLICT_SECONDS = 5,
};

#define PAUSE_MEMORY (60 * SC_SECOND)

static unsigned flags_of(const sc_clock_server *server)
{
    return !server->answered ? 0 : server->uses_tokens ? server->tokens.flags : server->log.flags;
}

sc_clock_state sc_clocks_server_state(const sc_clocks *clocks, size_t index)
{
    const sc_clock_server *server = &clocks->servers[index];
    unsigned flags = flags_of(server);
    return (sc_clock_state){.answers = server->answered,
                            .keeps_log = !server->uses_tokens,
                            .is_paused = sc_flag_is_up(flags, SC_FLAG_PAUSED) &&
                                         !sc_flag_is_up(flags, SC_FLAG_RESUMED),
                            .has_conflict = sc_flag_is_up(flags, SC_FLAG_CONFLICT),
                            .has_follower = sc_flag_is_up(flags, SC_FLAG_FOLLOWER)};
}

sc_clock_state sc_clocks_state(const sc_clocks *clocks)
{
    sc_clock_state all = {.keeps_log = true, .is_paused = clocks->keeps_pause};
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_clock_state one = sc_clocks_server_state(clocks, i);
        all.answers |= one.answers;
        all.keeps_log &= one.keeps_log;
        all.is_paused |= one.is_paused;
        all.has_conflict |= one.has_conflict;
        all.has_follower |= one.has_follower;
    }
    return all;
}

/* Stock memcached may evict or flush a pause, and any server may restart. So a host that has just seen one
 * puts it back, unless it finds that it was ended. */
void sc_flags_keep_pause(sc_clocks *clocks)
{
    sc_board *board = sc_pool_board(clocks->pool);
    uint64_t key = ~clocks->board_key;
    clocks->keeps_pause = false;
    sc_clock_state state = sc_clocks_state(clocks);
    sc_posting seen = sc_board_read(board, key);
    if (state.is_paused) {
        sc_board_post(board, key, (sc_posting){1, clocks->read_at});
    } else if (state.answers && seen.number != 0 && clocks->read_at - seen.time < PAUSE_MEMORY) {
        clocks->keeps_pause =
            !sc_flag_is_up(flags_of(&clocks->servers[0]) | flags_of(&clocks->servers[1]), SC_FLAG_RESUMED);
        sc_message pause = {.kind = SC_MESSAGE_FLAG, .flag = SC_FLAG_PAUSED, .seconds = FOR_EVER};
        clocks->keeps_pause ? sc_trip_send(clocks, clocks->batch, &pause)
                            : sc_board_post(board, key, (sc_posting){0});
    }
}

/* Each is true if every server confirmed. */
static bool set_flag(sc_clocks *clocks, sc_flag flag, int64_t seconds)
{
    sc_trip trip = {.message = &(sc_message){.kind = SC_MESSAGE_FLAG, .flag = flag, .seconds = seconds}};
    sc_trip_run(clocks, &trip);
    sc_clocks_end_reuse(clocks);
    return trip.is_confirmed[0] && trip.is_confirmed[clocks->server_count - 1];
}

static bool tick_all(sc_clocks *clocks)
{
    return sc_clocks_tick_whole(clocks, SC_CLOCKS_ALL) && !sc_clocks_owe(clocks);
}

/* Both tick while it is paused: a pause for the readers that accept stale rows, and a resumption for whatever
 * was written unseen meanwhile. So the pause stays unless every server has taken that tick. */
bool sc_clocks_pause(sc_clocks *clocks, bool paused)
{
    if (!paused) {
        return tick_all(clocks) && set_flag(clocks, SC_FLAG_RESUMED, FOR_EVER) &&
               set_flag(clocks, SC_FLAG_PAUSED, 0);
    }
    bool is_confirmed = set_flag(clocks, SC_FLAG_PAUSED, FOR_EVER);
    is_confirmed &= set_flag(clocks, SC_FLAG_RESUMED, 0);
    return tick_all(clocks) && is_confirmed;
}

void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds)
{
    set_flag(clocks, SC_FLAG_FOLLOWER, seconds);
}

/* In both protocols, since it is not known which the server or those hosts speak. A token that is gone counts
 * as a tick. */
void sc_clocks_add_conflict(const sc_clocks *clocks, sc_batch *batch, sc_node *node, sc_text cause)
{
    sc_destination to = {batch, node, clocks->key_namespace};
    sc_key key;
    sc_key_from_name(&key, clocks->key_namespace, SC_KEY_CLOCK, SC_TEXT("conflict"));
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_SET,
                                      .node = node,
                                      .key = sc_key_text(&key),
                                      .value = cause,
                                      .ttl = CONFLICT_SECONDS});
    sc_key_from_name(&key, clocks->key_namespace, SC_KEY_CLOCK, SC_CLOCK_CATALOG);
    sc_batch_add(batch,
                 &(sc_request){.operation = SC_OPERATION_DELETE, .node = node, .key = sc_key_text(&key)});

    sc_changes all = {0};
    sc_changes_add_whole(&all, SC_CLOCKS_ALL);
    sc_log_add_message(
        to, &(sc_message){.kind = SC_MESSAGE_FLAG, .flag = SC_FLAG_CONFLICT, .seconds = CONFLICT_SECONDS});
    sc_log_add_message(to, &(sc_message){.kind = SC_MESSAGE_TICK, .changes = &all});
    sc_changes_free(&all);
}
