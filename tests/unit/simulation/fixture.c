#include "fixture.h"

#include "lib/base/memory.h"

worker reader, writer, other;

static int start_workers(void)
{
    sc_settings settings = usual_settings();
    worker_start(&writer, "the writer", 0, &settings);
    worker_start(&reader, "the reader", 1, &settings);
    worker_start(&other, "the other", 1, &settings);
    return 0;
}

int set_up_scene(void **state)
{
    (void)state;
    scene_begin(1, false);
    return start_workers();
}

int set_up_stock_scene(void **state)
{
    (void)state;
    scene_begin(1, false);
    for (unsigned server = 0; server < SERVERS; server++) {
        server_use_stock(server);
    }
    return start_workers();
}

int set_up_host_scene(void **state)
{
    set_up_scene(state);
    worker *workers[] = {&writer, &reader, &other};
    for (size_t i = 0; i < SC_COUNT(workers); i++) {
        sc_settings settings = workers[i]->settings;
        host_share_tier(workers[i]->process.host, LARGEST_TIER, &settings);
        worker_configure(workers[i], &settings);
    }
    return 0;
}

int tear_down_scene(void **state)
{
    (void)state;
    world_join();
    worker_stop(&writer);
    worker_stop(&reader);
    worker_stop(&other);
    scene_end();
    assert_string_equal(scene.violation, "");
    return 0;
}

void invalidate_tables(worker *self)
{
    sc_settings settings = self->settings;
    settings.invalidates_rows = false;
    worker_configure(self, &settings);
}

void cache_transactions(worker *self)
{
    sc_settings settings = self->settings;
    settings.caches_transactions = true;
    worker_configure(self, &settings);
}

void use_servers(worker *self, const char *servers, const char *clock_servers)
{
    sc_settings settings = self->settings;
    settings.servers = servers;
    settings.clock_servers = clock_servers;
    worker_configure(self, &settings);
}

bool hits(worker *self, statement read)
{
    uint64_t before = database_reads;
    worker_run(self, read);
    return database_reads == before;
}

bool hits_anew(worker *self, statement read)
{
    world_sleep(SC_MILLISECOND); /* for what was stored without waiting */
    worker_next_page(self);
    return hits(self, read);
}

void warm(worker *self, statement read)
{
    hits_anew(self, read);
    hits_anew(self, read);
    assert_true(hits_anew(self, read));
}

typedef struct {
    worker *runner;
    statement asked;
} order;

static void run_order(void *context)
{
    order *given = context;
    worker_next_page(given->runner);
    worker_run(given->runner, given->asked);
    free(given);
}

void begin_running(worker *self, statement asked)
{
    order *given = sc_allocate(sizeof(*given));
    *given = (order){self, asked};
    world_spawn(run_order, given);
}

void expect_anew(worker *self, statement read, const char *rows)
{
    worker_next_page(self);
    assert_string_equal(worker_run(self, read).text, rows);
}

void begin_slow_write(statement write)
{
    warm(&writer, ROW_OF_B(1));
    writer.link.slowness = 100 * SC_MILLISECOND;
    writer.link.lateness = SC_SECOND;
    begin_running(&writer, write);
    world_sleep(10 * SC_MILLISECOND);
}

void begin_slow_read_before_reading(void)
{
    warm(&reader, ROW(1));
    warm(&other, ROW(1));
    other.link.slowness = 20 * SC_MILLISECOND;
    begin_running(&other, ROW(0));
    world_sleep(2 * SC_MILLISECOND);
    assert_true(hits_anew(&reader, ROW(1)));
}

uint64_t waits_of(const worker *self)
{
    return sc_pool_count(self->engine->cluster.pool).waits;
}

void overwrite_feed(const worker *self, sc_board_topic topic)
{
    static const char zeros[1024];
    for (size_t written = 0; written < SC_BOARD_FEED_SIZE; written += sizeof(zeros)) {
        sc_feed_append(sc_board_feed(self->engine->board, topic), (sc_text){zeros, sizeof(zeros)});
    }
}

void take_reading(worker *self)
{
    process_enter(&self->process);
    assert_true(sc_clocks_read(self->engine->cluster.clocks, SC_TEXT(""), NULL));
}

void write_and_tick(statement write)
{
    worker_next_page(&writer);
    worker_run(&writer, write);
    worker_end_page(&writer);
}
