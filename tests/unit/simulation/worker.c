#include "worker.h"

#include <stdio.h>

#include "lib/analysis/codec.h"
#include "lib/base/memory.h"
#include "promises.h"

/* Stale rows may outlast a killed writer's commit by 6 s, and its announcement may have been slow. */
static const sc_moment ORPHAN_DELAY = 6200 * SC_MILLISECOND;
static const sc_moment OLDEST_KILLED_STATEMENT = 4 * SC_SECOND;

tally scene;

/* The latest version at the time when each read last reached the database. */
static size_t read_at[READ_JOINED + 1][VIEW + 1][IDS][KINDS];

void scene_begin(uint64_t seed, bool jitter)
{
    scene = (tally){0};
    memset(read_at, 0, sizeof(read_at));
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

static bool read_parameters(sc_text parameters, size_t count, sc_parameter_visitor visit, void *context)
{
    (void)visit, (void)context;
    return parameters.length == 0 && count == 0;
}

static bool read_result(sc_text rows, sc_cell_visitor visit, void *context)
{
    for (sc_text cells; sc_text_next_item(&rows, ';', &cells);) {
        size_t count = memchr(cells.data, ' ', cells.length) != NULL ? 2 : 1;
        sc_text cell;
        for (size_t column = 0; sc_text_next_item(&cells, ' ', &cell); column++) {
            if (!visit(context, column, count, sc_value_of_digits(cell))) {
                return false;
            }
        }
    }
    return true;
}

static const sc_codec CODEC = {read_parameters, read_result};

static uint16_t status_of(const worker *self)
{
    return SC_STATUS_AUTOCOMMIT | (self->link.in_transaction ? SC_STATUS_IN_TRANSACTION : 0);
}

void worker_log_in(worker *self, const char *user)
{
    process_enter(&self->process);
    database_link *link = &self->link;
    if (self->session != NULL) {
        database_disconnect(link);
        sc_session_destroy(self->session);
    }
    self->user = user;
    link->reads_committed = false;
    link->precision = link->has_account_of_host ? 2 : strcmp(user, "report") == 0 ? 3 : USUAL_PRECISION;
    sc_origin origin = {SC_TEXT("db:3306"),
                        sc_text_of(user),
                        SC_TEXT("password"),
                        SC_TEXT("shop"),
                        SC_TEXT("utf8mb4"),
                        SC_TEXT("simulation"),
                        .logged_in = sc_transport_now(&self->process.transport)};
    self->session = sc_session_create(self->engine, &origin, database_for_core(link));
    sc_session_observe(self->session, status_of(self));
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
    *started = (worker){.link.client = &started->process};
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

/* Definitions are no part of a snapshot, and a hit takes no lock that would hold them still. */
static bool snapshot_holds(const database_link *link, statement read, const result *given)
{
    for (size_t version = link->snapshot; version <= history_latest(); version++) {
        result held = database_peek(link, read, version);
        if (results_equal(&held, given)) {
            return true;
        }
    }
    return false;
}

static const char *find_violation(worker *self, statement read, const result *given)
{
    const database_link *link = &self->link;
    read.precision = link->precision;
    result own = database_peek(link, read, history_latest());
    if (link->in_transaction && !link->reads_committed) {
        return !link->has_snapshot                  ? "its transaction has no snapshot"
               : !snapshot_holds(link, read, given) ? "it is not what its transaction's snapshot holds"
                                                    : NULL;
    }
    /* Its lock has kept all other writers out since its first change. */
    bool shows_own_change = database_has_changed_tables_of(link, read);
    result committed = statement_evaluate(read, history_at(history_latest()));
    if (shows_own_change && (!results_equal(&own, &committed) || results_equal(&own, given))) {
        return results_equal(&own, given) ? NULL : "it lacks its transaction's own change";
    }
    return history_judge(&self->page, read, given);
}

void worker_judge(worker *self, statement read, const result *given, const char *source)
{
    const char *violation = self->process.is_killed ? NULL : find_violation(self, read, given);
    if (violation != NULL && scene.violation[0] == '\0') {
        snprintf(scene.violation, sizeof(scene.violation), "%s got \"%s\" for %s (%s): %s",
                 self->process.name, given->text, statement_sql(read).text, source, violation);
        TRACE("BROKEN: %s", scene.violation);
    }
}

static result take_hit(worker *self, statement read, sc_text bytes)
{
    result given;
    snprintf(given.text, sizeof(given.text), "%.*s", SC_TEXT_ARGUMENTS(bytes));
    const contents *then = history_at(read_at[read.verb][read.table][read.id][read.kind]);
    scene.hits++;
    scene.transaction_hits += self->link.in_transaction;
    int table = table_of(read, then);
    scene.renewals +=
        memcmp(then->rows[table], history_at(history_latest())->rows[table], sizeof(then->rows[0])) != 0;
    return given;
}

static result run_read(worker *self, statement read, sc_step step)
{
    result given = database_read(&self->link, read);
    sc_moment heard = world_now();
    read_at[read.verb][read.table][read.id][read.kind] = history_latest();
    sc_ending ending = {.status = status_of(self),
                        .result = step == SC_STEP_FILL ? sc_text_of(given.text) : (sc_text){0}};
    for (const char *end = given.text; (end = strchr(end, ';')) != NULL; end++) {
        ending.rows++;
    }
    worker_judge(self, read, &given, "from the database");
    process_step(&self->process);
    sc_session_end(self->session, &ending);
    self->page.since = heard;
    return given;
}

static void run_other(worker *self, statement other)
{
    database_link *link = &self->link;
    if (self->dies_in_next_write) {
        worker_kill(self);
    }
    uint64_t changed = database_execute(link, other);
    sc_moment heard = world_now();
    process_step(&self->process);
    scene.definitions += is_definition(other);
    scene.writes += is_write(other);
    scene.empty_writes += is_write(other) && changed == 0;
    sc_session_end(self->session,
                   &(sc_ending){.status = status_of(self), .is_ok_packet = true, .affected_rows = changed});
    self->page.since = is_write(other) ? heard : self->page.since;
    if (!link->in_transaction) {
        history_note_returned(&link->depended_on,
                              self->process.is_killed ? heard + ORPHAN_DELAY : world_now());
        for (size_t version = 0; version <= history_latest(); version++) {
            self->page.known.tables[version] |= link->depended_on.tables[version];
        }
        link->depended_on = (commits){0};
        scene.overtaken_writes += link->is_overtaken;
        scene.excused_writes += link->is_beyond_announcement;
        link->is_overtaken = link->is_beyond_announcement = false;
    }
}

typedef struct {
    process nobody;
    database_link link;
    statement write;
} stray;

static void commit_stray(void *context)
{
    stray *lost = context;
    world_sleep(world_rarely(3) ? world_below(55000) * SC_MILLISECOND
                                : world_delay(10 * SC_MILLISECOND, 20 * SC_SECOND));
    database_execute(&lost->link, lost->write);
    history_note_returned(&lost->link.depended_on, world_now());
    free(lost);
}

static void lose_write(worker *self, statement write)
{
    TRACE("%s loses its connection", self->process.name);
    stray *lost = sc_allocate(sizeof(*lost));
    *lost = (stray){.nobody.name = "a lost write",
                    .link = {.client = &lost->nobody,
                             .announces = self->link.announces,
                             .started = self->link.started,
                             .announced = self->link.announced,
                             .deadline = world_now() + LOSS_COVER},
                    .write = write};
    sc_session_end(self->session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
    world_spawn(commit_stray, lost);
    worker_log_in(self, self->user);
    self->loses_next_write = false;
    scene.lost_writes++;
}

void worker_begin_call(worker *self, const char *what)
{
    process_enter(&self->process);
    sc_moment oldest_reading = world_now() - self->settings.clock_reuse_ms * SC_MILLISECOND;
    self->page.since = oldest_reading > self->page.since ? oldest_reading : self->page.since;
    TRACE("%s: %s", self->process.name, what);
}

static void note_announcement(worker *self)
{
    const sc_announcement *made = LIST_FIRST(&self->engine->sessions)->announcement;
    self->link.announced =
        made->changes.count > 0 ? made->asked - host_clock_lead(self->process.host) : self->link.started;
}

result worker_run(worker *self, statement asked)
{
    sql text = statement_sql(asked);
    sc_query query = {.sql = sc_text_of(text.text),
                      .parameters = SC_TEXT(""),
                      .format = 's',
                      .codec = &CODEC,
                      .ttl = 300,
                      .memos = self->memos};
    worker_begin_call(self, text.text);
    self->link.started = world_now();
    self->is_in_statement = true;
    scene.reads += is_read(asked);

    sc_answer answer;
    result given = {""};
    sc_step step = sc_session_begin(self->session, &query, &answer);
    note_announcement(self);
    process_step(&self->process);
    if (step == SC_STEP_HIT) {
        given = take_hit(self, asked, answer.result);
        worker_judge(self, asked, &given, sc_report_reason(&self->engine->last));
    } else if (self->process.is_killed) {
        sc_session_end(self->session, &(sc_ending){.kind = SC_ENDING_ERROR});
    } else if (sc_session_may_defer(self->session) && world_one_in(2)) {
        sc_session_defer(self->session, query.sql, status_of(self));
    } else if (is_read(asked)) {
        given = run_read(self, asked, step);
    } else if (self->loses_next_write && is_write(asked) && !self->link.in_transaction) {
        lose_write(self, asked);
    } else {
        run_other(self, asked);
    }
    self->is_in_statement = false;
    TRACE("%s returns \"%s\": %s, %s", self->process.name, given.text,
          sc_outcome_name(self->engine->last.outcome), sc_report_reason(&self->engine->last));
    return given;
}
