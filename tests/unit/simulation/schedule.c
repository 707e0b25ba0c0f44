#include "schedule.h"

#include "lib/base/memory.h"

enum {
    MOST_WORKERS = 4,
    FAVOURITE_READS = 3,
    PAGES = 5,
    MOST_LOST_WRITES = 2,
};

typedef struct {
    worker worker;
    const char *name;
    sc_settings settings;
    bool reads_committed;
    bool is_running;
} player;

static struct {
    mix mix;
    player players[MOST_WORKERS];
    statement reads[FAVOURITE_READS];
    uint32_t write_odds;
    unsigned victim;   /* the promise holds while any one server is at fault */
    sc_moment act_two; /* the last two pages wait for it, so that timers run out before them */
    bool has_kills;
    int qty;
    unsigned lost_writes;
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

static void run(player *self, statement asked)
{
    worker *runner = &self->worker;
    if (runner->process.is_killed) {
        return;
    }
    bool commits = asked.verb == COMMIT || (is_write(asked) && !runner->link.in_transaction);
    if (commits && play.has_kills && world_one_in(4)) {
        world_at(world_now() + world_delay(SC_MILLISECOND, 10 * SC_MILLISECOND), kill_worker, self, 0);
    } else if (commits && play.has_kills && play.lost_writes < MOST_LOST_WRITES && world_one_in(16)) {
        runner->loses_next_write = true;
        play.lost_writes++;
    }
    runner->link.slowness =
        commits && has_spare_clock_server() && world_one_in(32) ? world_below(8000) * SC_MILLISECOND : 0;
    worker_run(runner, asked);
    world_sleep(world_delay(20 * MICROSECOND, 100 * SC_MILLISECOND));
}

static void get_or_create(player *self)
{
    statement insert = random_write(INSERT_IGNORE);
    insert.id = world_one_in(4) ? insert.id : IDS - 1; /* which is missing at first */
    statement read = {READ_ROW, insert.table, insert.id, 0, 0};
    run(self, read);
    run(self, insert);
    run(self, read);
}

static void transact(player *self)
{
    run(self, (statement){.verb = BEGIN});
    for (uint32_t steps = 2 + world_below(4); steps > 0; steps--) {
        run(self, world_one_in(play.mix == MIX_TRANSACTIONS ? 4 : 2) ? any_write() : favourite_read());
    }
    run(self, (statement){.verb = world_one_in(6) ? ROLLBACK : COMMIT});
}

static void serve_page(player *self)
{
    for (uint32_t steps = 1 + world_below(4); steps > 0; steps--) {
        if (play.mix == MIX_TRANSACTIONS && world_one_in(3)) {
            transact(self);
        } else if (!world_one_in(play.write_odds)) {
            run(self, favourite_read());
        } else if (world_one_in(2)) {
            run(self, any_write());
        } else if (world_one_in(2)) {
            get_or_create(self);
        } else {
            transact(self);
        }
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

static void live(void *context)
{
    player *self = context;
    start(self);
    for (int number = 0; number < PAGES; number++) {
        if (self->worker.process.is_killed) {
            stop(self);
            start(self);
        }
        sc_engine_end_request(self->worker.engine);
        sc_moment idle = number == PAGES - 2 && play.act_two > world_now() ? play.act_two - world_now() : 0;
        world_sleep(idle + world_delay(500 * MICROSECOND, SC_SECOND));
        worker_next_page(&self->worker);
        serve_page(self);
    }
    stop(self);
}

static void cause_fault(void)
{
    server_condition condition =
        has_spare_clock_server() ? (server_condition)world_below(SERVER_CONDITIONS) : SERVER_DEAD;
    if (condition == SERVER_SOUND) {
        server_tell(play.victim, world_one_in(2) ? "flush_all" : "md " SC_DEFAULT_NAMESPACE ":clock:shop.a");
        return;
    }
    server_become(play.victim, condition);
    world_sleep(world_one_in(2) ? world_delay(SC_MILLISECOND, SC_SECOND)
                                : world_below(3000) * SC_MILLISECOND);
    server_become(play.victim, SERVER_SOUND);
}

static void make_trouble(void *unused)
{
    (void)unused;
    world_sleep(world_below(30000) * MICROSECOND);
    cause_fault();
    sc_moment next = play.act_two + world_below(10000) * MICROSECOND;
    if (next > world_now() && world_one_in(2)) {
        world_sleep(next - world_now());
        cause_fault();
    }
}

static void cast(player *self, const char *name, bool is_first)
{
    sc_settings *settings = &self->settings;
    self->name = name;
    self->reads_committed = world_one_in(4);
    *settings = usual_settings();
    bool is_mixed = play.mix == MIX_BOTH || play.mix == MIX_ONE_CLOCK_SERVER;
    settings->invalidates_rows = is_mixed ? world_one_in(2) : play.mix != MIX_TABLES;
    settings->caches_transactions = play.mix == MIX_TRANSACTIONS;
    settings->clock_servers = has_spare_clock_server() ? "" : "s0";
    settings->key_namespace = play.mix == MIX_UNSEEN_WRITER && is_first ? "other" : SC_DEFAULT_NAMESPACE;
    settings->clock_reuse_ms = world_one_in(4) ? 0 : settings->clock_reuse_ms;
    settings->lease_ms = world_one_in(16) ? settings->lease_ms : 30; /* long waits for the dead are dull */
    settings->local_size = world_one_in(4) ? 0 : settings->local_size;
}

void schedule_run(mix chosen, uint64_t seed)
{
    static const char *const names[MOST_WORKERS] = {"A", "B", "C", "D"};
    static const int lulls_ms[] = {0, 0, 1100, 2500, 5900, 7000, 13000, 61000, 70000};
    scene_begin(seed * MIXES + chosen, true);
    memset(&play, 0, sizeof(play));
    play.mix = chosen;
    for (size_t i = 0; i < FAVOURITE_READS; i++) {
        play.reads[i] = random_read();
    }
    play.write_odds = 2 + world_below(6);
    play.victim = has_spare_clock_server() ? world_below(SERVERS) : 0;
    play.has_kills = has_spare_clock_server() && world_one_in(3);
    if (!has_spare_clock_server() && world_one_in(2)) {
        world_sleep(61 * SC_SECOND); /* until its journals count */
    }
    play.act_two = world_now() + lulls_ms[world_below(SC_COUNT(lulls_ms))] * SC_MILLISECOND;
    for (size_t i = 0, count = 2 + world_below(MOST_WORKERS - 1); i < count; i++) {
        cast(&play.players[i], names[i], i == 0);
        world_spawn(live, &play.players[i]);
    }
    if (world_one_in(2)) {
        world_spawn(make_trouble, NULL);
    }
    scene_end();
}
