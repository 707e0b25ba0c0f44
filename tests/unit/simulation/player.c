#include "player.h"

#include "promises.h"

enum {
    MOST_STEPS = 80, /* of a statement, but for a worker's first */
};

/* NULL, or a writer that waits for another's statement to begin. */
static actor *lurker;

void player_start(player *self)
{
    worker_start(&self->worker, self->name, self->host, &self->settings);
    self->worker.link.has_account_of_host = self->has_account_of_host;
    worker_log_in(&self->worker, "app");
    self->is_running = true;
}

void player_stop(player *self)
{
    self->is_running = false;
    worker_stop(&self->worker);
}

static sc_moment up_to(sc_moment longest)
{
    return longest / 1024 * world_below(1024);
}

static void kill_soon(void *subject, size_t unused)
{
    (void)unused;
    player *victim = subject;
    if (victim->is_running) {
        worker_kill(&victim->worker);
    }
}

static void be_killed(process *self)
{
    worker_kill((worker *)self);
}

static void be_stopped(process *self)
{
    sc_moment length = world_one_in(2) ? world_delay(10 * SC_MILLISECOND, SC_SECOND) : up_to(LONGEST_STOP);
    TRACE("%s is stopped", self->name);
    scene.stops++;
    process_sleep(self, length);
    TRACE("%s is resumed", self->name);
}

static void tempt_fate(process *self)
{
    bool kills = plot.has_kills && world_one_in(24);
    if (kills || (plot.has_stops && world_one_in(8))) {
        self->fate = kills ? be_killed : be_stopped;
        self->steps_to_fate = 1 + world_below(MOST_STEPS);
    }
}

static sc_moment maybe_delay(void)
{
    return world_one_in(plot.delay_odds) ? world_delay(5 * SC_MILLISECOND, 200 * SC_MILLISECOND) : 0;
}

static void endanger_commit(player *self, statement asked)
{
    worker *runner = &self->worker;
    if (plot.has_kills && world_one_in(3)) {
        runner->dies_in_next_write = true;
        runner->link.slowness += up_to(world_one_in(2) ? 20 * SC_MILLISECOND : LOSS_COVER);
    } else if (plot.has_kills && world_one_in(3)) {
        world_at(world_now() + world_delay(SC_MILLISECOND, 10 * SC_MILLISECOND), kill_soon, self, 0);
    } else if (plot.losses_left > 0 && is_write(asked) && world_one_in(2)) {
        runner->loses_next_write = true;
        plot.losses_left--;
    }
    if (plot.has_lock_waits && world_one_in(4)) {
        runner->link.slowness = up_to(13 * SC_SECOND);
    }
}

static void pause_briefly(void)
{
    world_sleep(world_delay(50 * MICROSECOND, 100 * SC_MILLISECOND));
}

static void run(player *self, statement asked)
{
    worker *runner = &self->worker;
    if (runner->process.is_killed) {
        return;
    }
    runner->link.lag = 0;
    runner->link.slowness = maybe_delay();
    runner->link.lateness = maybe_delay();
    if (lurker != NULL && (is_write(asked) || asked.verb == COMMIT || world_one_in(3))) {
        world_wake(lurker);
        lurker = NULL;
        runner->link.lag = world_delay(3 * SC_MILLISECOND, 100 * SC_MILLISECOND);
    }
    if (asked.verb == COMMIT || is_definition(asked) || (is_write(asked) && !runner->link.in_transaction)) {
        endanger_commit(self, asked);
    }
    tempt_fate(&runner->process);
    worker_run(runner, asked);
    pause_briefly();
}

static void memoize(player *self, const recipe *code)
{
    worker *runner = &self->worker;
    if (!runner->process.is_killed) {
        runner->link.slowness = maybe_delay();
        runner->link.lateness = maybe_delay();
        tempt_fate(&runner->process);
        worker_memoize(runner, code);
        pause_briefly();
    }
}

static void get_or_create(player *self)
{
    statement insert = random_write(INSERT_IGNORE);
    insert.table = plot.races_to_insert ? plot.reads[0].table : insert.table;
    insert.id = plot.races_to_insert ? plot.reads[0].id : insert.id;
    statement read = {.verb = READ_ROW, .table = insert.table, .id = insert.id};
    run(self, read);
    run(self, insert);
    run(self, read);
}

static void transact(player *self, bool writes)
{
    run(self, (statement){.verb = BEGIN});
    for (uint32_t steps = 2 + world_below(3); steps > 0; steps--) {
        bool reads = !writes || world_one_in(self->settings.caches_transactions ? 2 : 8);
        run(self, reads ? favourite_read() : any_write());
    }
    run(self, (statement){.verb = world_one_in(6) ? ROLLBACK : COMMIT});
}

static void lurk(void)
{
    if (plot.has_ambushes && lurker == NULL && world_one_in(2)) {
        lurker = world_self();
        world_doze(300 * SC_MILLISECOND);
        lurker = lurker == world_self() ? NULL : lurker;
        world_sleep(world_delay(500 * MICROSECOND, 5 * SC_MILLISECOND));
    }
}

static void write_somehow(player *self)
{
    lurk();
    if (plot.mix == MIX_DEFINITIONS && world_one_in(3)) {
        run(self, any_definition());
    } else if (plot.races_to_insert || world_one_in(8)) {
        get_or_create(self);
    } else if (world_one_in(3)) {
        transact(self, true);
    } else {
        run(self, any_write());
    }
}

static void begin_page(player *self)
{
    worker_end_page(&self->worker);
    world_sleep(world_delay(SC_MILLISECOND, 500 * SC_MILLISECOND));
    if (plot.is_leisurely && self->writes_left == 0) {
        world_sleep(up_to(LOSS_COVER / 2));
    }
    worker_next_page(&self->worker);
    if (world_one_in(3)) {
        worker_log_in(&self->worker, plot.has_settings && world_one_in(4) ? "report" : "app");
    }
    if (self->reads_committed && !self->worker.link.reads_committed) {
        run(self, (statement){.verb = READ_COMMITTED});
    }
}

static void end_page(player *self)
{
    worker_end_page(&self->worker);
    self->worker.process.steps_to_fate = 0;
    bool is_replaced = plot.fills_both || plot.mix == MIX_FAILOVER;
    if (self->worker.process.is_killed || (is_replaced && world_one_in(3))) {
        player_stop(self);
        player_start(self);
    }
}

static void take_step(player *self)
{
    if (self->writes_left > 0 && world_one_in(2)) {
        self->writes_left--;
        write_somehow(self);
    } else if (self->settings.caches_transactions && world_one_in(4)) {
        transact(self, false);
    } else if (plot.has_settings && world_one_in(8)) {
        run(self, (statement){.verb = SET_PRECISION, .precision = USUAL_PRECISION + (int)world_below(2)});
    } else if (plot.has_memos && world_one_in(2)) {
        memoize(self, &plot.recipes[world_below(RECIPES)]);
    } else {
        run(self, favourite_read());
    }
}

void player_act(void *context)
{
    player *self = context;
    for (int pages = 3; pages > 0; pages--) {
        begin_page(self);
        for (uint32_t steps = 1 + world_below(3); steps > 0; steps--) {
            take_step(self);
        }
        end_page(self);
    }
}

void player_audit(void *context)
{
    player *self = context;
    begin_page(self);
    for (size_t i = 0; plot.has_memos && i < RECIPES; i++) {
        memoize(self, &plot.recipes[RECIPES - 1 - i]);
    }
    for (size_t i = 0; i < FAVOURITE_READS; i++) {
        run(self, plot.reads[i]);
    }
    end_page(self);
}

void player_visit(void *context)
{
    player *self = context;
    begin_page(self);
    run(self, any_read());
    end_page(self);
}
