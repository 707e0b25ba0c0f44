/* Takes a worker's statements through its session to the database, as the extension's doors do. */
#include <stdio.h>

#include "lib/analysis/codec.h"
#include "lib/base/memory.h"
#include "lib/link/deferred.h"
#include "promises.h"
#include "worker.h"

/* Stale rows may outlast a killed writer's commit by 6 s, and its announcement may have been slow. */
static const sc_moment ORPHAN_DELAY = 6200 * SC_MILLISECOND;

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

static result take_hit(worker *self, statement read, sc_text bytes)
{
    result given;
    snprintf(given.text, sizeof(given.text), "%.*s", SC_TEXT_ARGUMENTS(bytes));
    const contents *then = history_at(scene.read_at[read.verb][read.table][read.id][read.kind]);
    scene.hits++;
    scene.host_hits += self->engine->last.reason == SC_REASON_FROM_HOST;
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
    scene.read_at[read.verb][read.table][read.id][read.kind] = history_latest();
    sc_ending ending = {.status = database_status(&self->link),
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
    sc_session_end(
        self->session,
        &(sc_ending){.status = database_status(&self->link), .is_ok_packet = true, .affected_rows = changed});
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
    self->link.wants_committed |= asked.verb == READ_COMMITTED;
    if (asked.verb == SET_PRECISION) {
        self->link.wanted_precision = asked.precision;
    }

    sc_answer answer;
    result given = {""};
    sc_step step = sc_session_begin(self->session, &query, &answer);
    note_announcement(self);
    process_step(&self->process);
    if (step == SC_STEP_HIT) {
        given = take_hit(self, asked, answer.result);
        worker_judge(self, asked, &given, sc_report_reason(&self->engine->last));
    } else if (step == SC_STEP_DEFERRED) {
        TRACE("%s does not wait for the database", self->process.name);
    } else if (self->process.is_killed || !sc_link_collect(sc_session_link(self->session))) {
        sc_session_end(self->session, &(sc_ending){.kind = SC_ENDING_ERROR});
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
