/* A schedule has three acts with lulls between them, in which timers run out. The last act only reads, as a
 * later write would hide what an earlier one failed to invalidate. */
#include "schedule.h"

#include "lib/base/memory.h"
#include "player.h"

enum {
    MOST_PLAYERS = 4,
    EVERYONE = (1 << MOST_PLAYERS) - 1,
};

static player players[MOST_PLAYERS];
static size_t player_count;
static size_t tier_sizes[HOSTS]; /* the smallest holds about ten entries, so it wraps all the time */

static void change_condition(void *unused, size_t condition)
{
    (void)unused;
    server_become(plot.fills_both ? 0 : plot.victim, (server_condition)condition);
    if (plot.fills_both) {
        server_become(1, (server_condition)condition);
    }
}

static void cause_fault(void *unused, size_t condition)
{
    change_condition(unused, condition);
    if (condition == SERVER_SOUND) {
        server_tell(plot.victim, world_one_in(2) ? "flush_all" : "md " SC_DEFAULT_NAMESPACE ":clock:shop.a");
    }
    sc_moment length =
        world_one_in(3) ? world_delay(100 * MICROSECOND, SC_SECOND) : world_below(8000) * SC_MILLISECOND;
    world_at(world_now() + length, change_condition, NULL, SERVER_SOUND);
}

static void maybe_cause_fault(void)
{
    if ((plot.has_faults || plot.fills_both) && !world_one_in(4)) {
        size_t condition = plot.fills_both                    ? SERVER_FULL
                           : plot.mix == MIX_ONE_CLOCK_SERVER ? SERVER_DEAD
                           : world_one_in(4)                  ? SERVER_LOSSY
                                                              : world_below(SERVER_CONDITIONS);
        world_at(world_now() + world_below(20000) * MICROSECOND, cause_fault, NULL, condition);
    }
}

/* Both sets have a bit for each player. */
static void perform(void (*part)(void *player), unsigned performers, unsigned writers)
{
    maybe_cause_fault();
    for (size_t i = 0; i < player_count; i++) {
        players[i].writes_left = (writers >> i & 1) == 0 || world_one_in(3) ? 0 : 1 + world_below(3);
        if ((performers >> i & 1) != 0) {
            world_spawn(part, &players[i]);
        }
    }
    world_join();
}

static void lull(void)
{
    static const int lulls_ms[] = {0, 0, 0, 1100, 2500, 5900, 7000, 7000, 13000, 61000};
    world_sleep(lulls_ms[world_below(SC_COUNT(lulls_ms))] * SC_MILLISECOND);
}

static void play_plainly(void)
{
    for (int act = 0; act < 2; act++) {
        perform(player_act, EVERYONE, EVERYONE);
        lull();
    }
    perform(player_audit, EVERYONE, 0);
}

/* The first player, and all who share its debts. */
static unsigned find_debtors(void)
{
    unsigned debtors = 1;
    for (size_t i = 0; i < player_count; i++) {
        debtors |= (unsigned)(players[i].host == players[0].host) << i;
    }
    return debtors;
}

/* Others than the debtors are promised nothing until those have had the chance to pay. */
static void play_failover(void)
{
    unsigned debtors = find_debtors();
    perform(player_act, EVERYONE, EVERYONE);
    world_sleep(7 * SC_SECOND);
    perform(player_audit, EVERYONE, 0);
    server_become(plot.victim, world_one_in(2) ? SERVER_LOSSY : SERVER_CUT_OFF_FROM_FIRST_HOST);
    perform(player_act, debtors, debtors);
    server_become(plot.victim, SERVER_SOUND);
    bool is_paid = world_one_in(2);
    for (int visit = 0; is_paid && visit < 2; visit++) {
        world_sleep(25 * SC_SECOND);
        perform(player_visit, debtors, 0);
    }
    server_become(1 - plot.victim, world_one_in(2) ? SERVER_DEAD : SERVER_CUT_OFF);
    for (int audit = 0; audit < 2; audit++) {
        lull();
        perform(player_audit, is_paid ? EVERYONE : debtors, 0);
    }
}

static void cast(player *self, const char *name, bool has_accounts_by_host)
{
    bool is_first = self == players;
    *self = (player){.name = name, .host = is_first ? 0 : world_below(HOSTS), .settings = usual_settings()};
    self->reads_committed = world_one_in(3);
    self->has_account_of_host = has_accounts_by_host && self->host == 1;

    sc_settings *settings = &self->settings;
    bool is_mixed = plot.mix == MIX_BOTH || plot.mix == MIX_ONE_CLOCK_SERVER || plot.mix == MIX_STOCK;
    settings->invalidates_rows = is_mixed ? !world_one_in(3) : plot.mix != MIX_TABLES;
    settings->caches_transactions =
        plot.mix == MIX_TRANSACTIONS || (plot.mix != MIX_FAILOVER && world_one_in(8));
    settings->clock_servers = plot.mix == MIX_ONE_CLOCK_SERVER ? "s0" : "";
    settings->key_namespace = plot.mix == MIX_UNSEEN_WRITER && is_first ? "other" : SC_DEFAULT_NAMESPACE;
    settings->clock_reuse_ms = world_one_in(6) ? 0 : settings->clock_reuse_ms;
    settings->lease_ms = world_one_in(16) ? settings->lease_ms : 30; /* long waits for the dead are dull */
    settings->local_size = world_one_in(6) ? 0 : settings->local_size;
    if (tier_sizes[self->host] > 0 && !world_one_in(8)) {
        host_share_tier(self->host, tier_sizes[self->host], settings);
    }
    player_start(self);
}

static void choose_servers(void)
{
    bool has_stock = plot.mix == MIX_STOCK ||
                     ((plot.mix == MIX_DEFINITIONS || plot.mix == MIX_FAILOVER) && world_one_in(5));
    unsigned stock = !has_stock ? 0 : world_one_in(2) ? 7 : 1 + world_below(2); /* a bit for each server */
    for (unsigned server = 0; server < SERVERS; server++) {
        if ((stock >> server & 1) != 0) {
            server_use_stock(server);
        }
    }
    if (plot.mix == MIX_ONE_CLOCK_SERVER) {
        network_note_sole_clock_server();
    }
    if (world_one_in(2)) {
        world_sleep(61 * SC_SECOND); /* until the servers are no longer young */
    }
}

void schedule_run(mix chosen, uint64_t seed)
{
    static const char *const names[MOST_PLAYERS] = {"A", "B", "C", "D"};
    scene_begin(seed * MIXES + chosen, true);
    plot_choose(chosen);
    choose_servers();
    for (size_t host = 0; host < HOSTS; host++) {
        tier_sizes[host] = world_one_in(5) ? 0 : world_one_in(3) ? LARGEST_TIER / 10 : LARGEST_TIER;
    }
    player_count = 2 + world_below(MOST_PLAYERS - 1);
    bool has_accounts_by_host = plot.has_settings && world_one_in(2);
    for (size_t i = 0; i < player_count; i++) {
        cast(&players[i], names[i], has_accounts_by_host);
    }
    chosen == MIX_FAILOVER ? play_failover() : play_plainly();
    for (size_t i = 0; i < player_count; i++) {
        player_stop(&players[i]);
    }
    scene_end();
}
