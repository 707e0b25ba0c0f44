#include "fixture.h"

#include "lib/base/memory.h"

worker reader, writer, other;

int set_up_scene(void **state)
{
    (void)state;
    sc_settings settings = usual_settings();
    scene_begin(1, false);
    worker_start(&writer, "the writer", 0, &settings);
    worker_start(&reader, "the reader", 1, &settings);
    worker_start(&other, "the other", 1, &settings);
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

void use_plain_clocks(worker *self)
{
    sc_settings settings = self->engine->settings;
    settings.invalidates_rows = self->link.announces = false;
    sc_engine_configure(self->engine, &settings);
}

void cache_transactions(worker *self)
{
    sc_settings settings = self->engine->settings;
    settings.caches_transactions = true;
    sc_engine_configure(self->engine, &settings);
}

void use_servers(worker *self, const char *servers, const char *clock_servers)
{
    sc_settings settings = self->engine->settings;
    settings.servers = servers;
    settings.clock_servers = clock_servers;
    sc_engine_configure(self->engine, &settings);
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
} errand;

static void run_errand(void *context)
{
    errand *given = context;
    worker_next_page(given->runner);
    worker_run(given->runner, given->asked);
    free(given);
}

void begin_running(worker *self, statement asked)
{
    errand *given = sc_allocate(sizeof(*given));
    *given = (errand){self, asked};
    world_spawn(run_errand, given);
}

uint64_t waits_of(const worker *self)
{
    return sc_pool_count(self->engine->cluster.pool).waits;
}
