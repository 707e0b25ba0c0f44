/* A schedule has three acts with lulls between them, in which timers run out. The last act only reads, as a
 * later write would hide what an earlier one failed to invalidate. Each schedule leans on a few kinds of
 * trouble and leaves the others out, which reaches rare orders of events sooner than an even mix does. */
#include "schedule.h"

#include "lib/base/memory.h"

enum {
    MOST_WORKERS = 4,
    FAVOURITE_READS = 3,
    MOST_LOST_WRITES = 2,
};

typedef struct {
    worker worker;
    const char *name;
    sc_settings settings;
    bool reads_committed;
    bool is_running;
    unsigned writes_left; /* in this act */
} player;

static struct {
    mix mix;
    player players[MOST_WORKERS];
    size_t player_count;
    statement reads[FAVOURITE_READS];
    unsigned victim; /* the promise holds while any one server is at fault */
    bool has_faults, has_kills, races_to_insert;
    uint32_t delay_odds;
    unsigned losses_left;
    int qty;
} play;

static bool has_spare_clock_server(void)
{
    return play.mix != MIX_ONE_CLOCK_SERVER;
}

/* The fields that a verb does not use are zero, so that equal reads are equal statements. */
static statement random_read(void)
{
    verb chosen = (verb)world_below(READ_JOINED + 1);
    bool by_id = chosen == READ_ROW || chosen == READ_JOINED;
    statement read = {.verb = chosen};
    read.table = chosen == READ_JOINED ? 0 : (int)world_below(TABLES);
    read.id = by_id ? (int)world_below(IDS) : 0;
    read.kind = by_id ? 0 : (int)world_below(KINDS);
    return read;
}

static statement favourite_read(void)
{
    return play.reads[world_below(FAVOURITE_READS)];
}

/* Half of them aim at what is being read. */
static statement random_write(verb chosen)
{
    statement target = world_one_in(2) ? favourite_read() : random_read();
    statement write = {.verb = chosen, .qty = ++play.qty};
    write.table = target.verb == READ_JOINED ? (int)world_below(TABLES) : target.table;
    write.id = target.verb == READ_ROW || target.verb == READ_JOINED ? target.id : (int)world_below(IDS);
    write.kind = (int)world_below(KINDS);
    return write;
}

static statement any_write(void)
{
    static const verb verbs[] = {SET_QTY, SET_QTY, SET_QTY, SET_KIND, INSERT_IGNORE, DELETE_ROW};
    return random_write(verbs[world_below(SC_COUNT(verbs))]);
}

static void kill_worker(void *subject, size_t unused)
{
    (void)unused;
    player *victim = subject;
    if (victim->is_running) {
        worker_kill(&victim->worker);
    }
}

static sc_moment maybe_delay(void)
{
    return world_one_in(play.delay_odds) ? world_delay(5 * SC_MILLISECOND, 200 * SC_MILLISECOND) : 0;
}

static void endanger_commit(player *self)
{
    worker *runner = &self->worker;
    if (play.has_kills && world_one_in(3)) {
        runner->dies_in_next_write = true;
        runner->link.slowness += world_below(20) * SC_MILLISECOND;
    } else if (play.has_kills && world_one_in(3)) {
        world_at(world_now() + world_delay(SC_MILLISECOND, 10 * SC_MILLISECOND), kill_worker, self, 0);
    } else if (play.losses_left > 0 && !runner->link.in_transaction && world_one_in(2)) {
        runner->loses_next_write = true;
        play.losses_left--;
    }
    if (has_spare_clock_server() && world_one_in(32)) {
        runner->link.slowness = world_below(8000) * SC_MILLISECOND;
    }
}

static void run(player *self, statement asked)
{
    worker *runner = &self->worker;
    if (runner->process.is_killed) {
        return;
    }
    runner->link.slowness = maybe_delay();
    runner->link.lateness = maybe_delay();
    if (asked.verb == COMMIT || (is_write(asked) && !runner->link.in_transaction)) {
        endanger_commit(self);
    }
    worker_run(runner, asked);
    world_sleep(world_delay(50 * MICROSECOND, 100 * SC_MILLISECOND));
}

static void get_or_create(player *self)
{
    statement insert = random_write(INSERT_IGNORE);
    insert.table = play.races_to_insert ? play.reads[0].table : insert.table;
    insert.id = play.races_to_insert ? play.reads[0].id : insert.id;
    statement read = {READ_ROW, insert.table, insert.id, 0, 0};
    run(self, read);
    run(self, insert);
    run(self, read);
}

static void transact(player *self, bool writes)
{
    run(self, (statement){.verb = BEGIN});
    for (uint32_t steps = 2 + world_below(3); steps > 0; steps--) {
        bool reads = !writes || world_one_in(play.mix == MIX_TRANSACTIONS ? 2 : 8);
        run(self, reads ? favourite_read() : any_write());
    }
    run(self, (statement){.verb = world_one_in(6) ? ROLLBACK : COMMIT});
}

static void write_somehow(player *self)
{
    if (play.races_to_insert || world_one_in(8)) {
        get_or_create(self);
    } else if (world_one_in(3)) {
        transact(self, true);
    } else {
        run(self, any_write());
    }
}

static void start(player *self)
{
    worker_start(&self->worker, self->name, (unsigned)(self - play.players) % HOSTS, &self->settings);
    self->worker.link.reads_committed = self->reads_committed;
    self->is_running = true;
}

static void stop(player *self)
{
    self->is_running = false;
    worker_stop(&self->worker);
}

static void begin_page(player *self)
{
    sc_engine_end_request(self->worker.engine);
    world_sleep(world_delay(SC_MILLISECOND, 500 * SC_MILLISECOND));
    worker_next_page(&self->worker);
}

static void end_page(player *self)
{
    if (self->worker.process.is_killed) {
        stop(self);
        start(self);
    }
}

static void act(void *context)
{
    player *self = context;
    for (int pages = 3; pages > 0; pages--) {
        begin_page(self);
        for (uint32_t steps = 1 + world_below(3); steps > 0; steps--) {
            if (self->writes_left > 0 && world_one_in(2)) {
                self->writes_left--;
                write_somehow(self);
            } else if (play.mix == MIX_TRANSACTIONS && world_one_in(4)) {
                transact(self, false);
            } else {
                run(self, favourite_read());
            }
        }
        end_page(self);
    }
}

static void audit(void *context)
{
    player *self = context;
    begin_page(self);
    for (size_t i = 0; i < FAVOURITE_READS; i++) {
        run(self, play.reads[i]);
    }
}

static void change_condition(void *unused, size_t condition)
{
    (void)unused;
    server_become(play.victim, (server_condition)condition);
}

static void cause_fault(void *unused, size_t condition)
{
    change_condition(unused, condition);
    if (condition == SERVER_SOUND) {
        server_tell(play.victim, world_one_in(2) ? "flush_all" : "md " SC_DEFAULT_NAMESPACE ":clock:shop.a");
    }
    sc_moment length =
        world_one_in(3) ? world_delay(100 * MICROSECOND, SC_SECOND) : world_below(8000) * SC_MILLISECOND;
    world_at(world_now() + length, change_condition, NULL, SERVER_SOUND);
}

static void perform(void (*part)(void *player))
{
    static const int lulls_ms[] = {0, 0, 0, 1100, 2500, 5900, 7000, 7000, 13000, 61000};
    if (play.has_faults && !world_one_in(4)) {
        size_t condition = has_spare_clock_server() ? world_below(SERVER_CONDITIONS) : SERVER_DEAD;
        world_at(world_now() + world_below(20000) * MICROSECOND, cause_fault, NULL, condition);
    }
    for (player *each = play.players; each < play.players + play.player_count; each++) {
        each->writes_left = world_one_in(3) ? 0 : 1 + world_below(3);
        world_spawn(part, each);
    }
    world_join();
    world_sleep(lulls_ms[world_below(SC_COUNT(lulls_ms))] * SC_MILLISECOND);
}

static void cast(player *self, const char *name, bool is_first)
{
    sc_settings *settings = &self->settings;
    self->name = name;
    self->reads_committed = world_one_in(4);
    *settings = usual_settings();
    bool is_mixed = play.mix == MIX_BOTH || play.mix == MIX_ONE_CLOCK_SERVER;
    settings->invalidates_rows = is_mixed ? !world_one_in(3) : play.mix != MIX_TABLES;
    settings->caches_transactions = play.mix == MIX_TRANSACTIONS;
    settings->clock_servers = has_spare_clock_server() ? "" : "s0";
    settings->key_namespace = play.mix == MIX_UNSEEN_WRITER && is_first ? "other" : SC_DEFAULT_NAMESPACE;
    settings->clock_reuse_ms = world_one_in(6) ? 0 : settings->clock_reuse_ms;
    settings->lease_ms = world_one_in(16) ? settings->lease_ms : 30; /* long waits for the dead are dull */
    settings->local_size = world_one_in(6) ? 0 : settings->local_size;
    start(self);
}

static void choose_plot(void)
{
    for (size_t i = 0; i < FAVOURITE_READS; i++) {
        play.reads[i] = random_read();
    }
    play.races_to_insert = world_one_in(4);
    if (play.races_to_insert) {
        play.reads[0] = play.reads[1] = (statement){.verb = READ_ROW, .id = IDS - 1}; /* missing at first */
    }
    play.player_count = 2 + world_below(MOST_WORKERS - 1);
    play.delay_odds = 2 + world_below(6);
    play.victim = has_spare_clock_server() ? world_below(2 * SERVERS - 1) / 2 : 0;
    play.has_faults = world_one_in(2);
    play.has_kills = has_spare_clock_server() && world_one_in(3);
    play.losses_left = has_spare_clock_server() && world_one_in(6) ? MOST_LOST_WRITES : 0;
}

void schedule_run(mix chosen, uint64_t seed)
{
    static const char *const names[MOST_WORKERS] = {"A", "B", "C", "D"};
    scene_begin(seed * MIXES + chosen, true);
    memset(&play, 0, sizeof(play));
    play.mix = chosen;
    choose_plot();
    if (!has_spare_clock_server() && world_one_in(2)) {
        world_sleep(61 * SC_SECOND); /* until its journals count */
    }
    for (size_t i = 0; i < play.player_count; i++) {
        cast(&play.players[i], names[i], i == 0);
    }
    perform(act);
    perform(act);
    perform(audit);
    for (size_t i = 0; i < play.player_count; i++) {
        stop(&play.players[i]);
    }
    scene_end();
}
