#include "worker.h"

#include "promises.h"

static const sc_moment OLDEST_KILLED_STATEMENT = 4 * SC_SECOND;

tally scene;

void scene_begin(uint64_t seed, bool jitter)
{
    scene = (tally){0};
    world_begin(seed, jitter);
    hosts_begin();
    network_begin();
    database_begin();
}

void scene_end(void)
{
    world_join();
    process_enter(NULL);
    network_end();
    scene.long_waits = database_long_waits;
    scene.broken_connections = network_losses;
}

static void trace_log(const char *message)
{
    TRACE("    log: %s", message);
}

sc_settings usual_settings(void)
{
    return (sc_settings){.servers = "s0,s1,s2",
                         .clock_servers = "",
                         .distribution = SC_DISTRIBUTION_MODULO,
                         .credentials = "",
                         .key_namespace = SC_DEFAULT_NAMESPACE,
                         .secret = "",
                         .exclude_tables = "",
                         .ttl = 300,
                         .timeout_ms = 250,
                         .lease_ms = 3000,
                         .clock_reuse_ms = 50,
                         .local_size = 1 << 20,
                         .invalidates_rows = true,
                         .log = trace_log};
}

void worker_log_in(worker *self, const char *user)
{
    process_enter(&self->process);
    database_link *link = &self->link;
    if (self->session != NULL) {
        database_disconnect(link);
        sc_session_destroy(self->session);
    }
    sc_engine_look_ahead(self->engine, 0);
    self->user = user;
    link->reads_committed = false;
    link->precision = link->has_account_of_host ? 2 : strcmp(user, "report") == 0 ? 3 : USUAL_PRECISION;
    link->wanted_precision = link->precision;
    link->wants_committed = false;
    link->reply_count = 0;
    sc_origin origin = {sc_text_of(link->route.address != NULL ? link->route.address : "127.0.0.1:3306"),
                        sc_text_of(user),
                        SC_TEXT("password"),
                        SC_TEXT("shop"),
                        SC_TEXT("utf8mb4"),
                        SC_TEXT("simulation"),
                        .logged_in = sc_transport_now(&self->process.transport)};
    self->session = sc_session_create(self->engine, &origin, database_for_core(link));
    sc_session_observe(self->session, database_status(link));
}

void worker_configure(worker *self, const sc_settings *settings)
{
    process_enter(&self->process);
    self->settings = *settings;
    self->link.announces = !server_is_stock(0) && !server_is_stock(1);
    sc_engine_configure(self->engine, settings);
}

void worker_start(worker *started, const char *name, unsigned host, const sc_settings *settings)
{
    *started = (worker){.link = {.client = &started->process, .route.is_proxied = world_rarely(4)}};
    process_start(&started->process, host, name);
    started->engine = sc_engine_create(&started->process.transport);
    worker_configure(started, settings);
    worker_next_page(started);
    worker_log_in(started, "app");
}

void worker_stop(worker *stopped)
{
    stopped->process.steps_to_fate = 0;
    worker_end_page(stopped);
    database_disconnect(&stopped->link);
    sc_session_destroy(stopped->session);
    sc_engine_destroy(stopped->engine);
    process_enter(NULL);
}

void worker_end_page(worker *self)
{
    process_enter(&self->process);
    if (self->is_in_page) {
        sc_engine_end_request(self->engine);
    }
    self->is_in_page = false;
}

void worker_next_page(worker *self)
{
    worker_end_page(self);
    TRACE("%s begins a page", self->process.name);
    self->is_in_page = true;
    self->page = (page){.since = world_now(), .learns = self->link.announces};
    sc_engine_begin_request(self->engine);
}

void worker_kill(worker *victim)
{
    database_link *link = &victim->link;
    bool is_too_late =
        !link->announces && victim->is_in_statement && world_now() - link->started > OLDEST_KILLED_STATEMENT;
    if (!victim->process.is_killed && !victim->loses_next_write && !is_too_late &&
        !link->is_beyond_announcement) {
        link->deadline = link->announces ? world_now() + LOSS_COVER : link->started + TIMER_COVER;
        process_kill(&victim->process);
        scene.kills++;
    }
}
