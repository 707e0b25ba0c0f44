#include "database.h"

#include "lib/link/link.h"
#include "promises.h"
#include "schema.h"

static const sc_moment USUAL_LATENCY = 100 * MICROSECOND;
static const sc_moment LONGEST_LATENCY = 100 * SC_MILLISECOND;

uint64_t database_reads, database_long_waits;

static const database_link *lock_holder;
static size_t last_change[TABLES][IDS]; /* versions */
static sc_moment definition_sent;       /* the latest time when DDL that has run was sent */

void database_begin(void)
{
    contents first = {0};
    for (int table = 0; table < TABLES; table++) {
        first.rows[table][0] = (row){.exists = true, .kind = 0};
        first.rows[table][1] = (row){.exists = true, .kind = 1};
    }
    history_begin(&first);
    lock_holder = NULL;
    definition_sent = 0;
    database_reads = database_long_waits = 0;
    memset(last_change, 0, sizeof(last_change));
}

static void travel(void)
{
    world_sleep(world_delay(USUAL_LATENCY, LONGEST_LATENCY));
}

static void open_snapshot(database_link *link)
{
    if (link->in_transaction && !link->reads_committed && !link->has_snapshot) {
        link->has_snapshot = true;
        link->snapshot = history_latest();
        TRACE("    database: %s has a snapshot of version %zu", link->client->name, link->snapshot);
    }
}

result database_peek(const database_link *link, statement read, size_t defined_in)
{
    contents seen = *history_at(link->has_snapshot ? link->snapshot : history_latest());
    seen.defined = history_at(defined_in)->defined;
    read.precision = link->precision;
    for (int table = 0; table < TABLES; table++) {
        for (int id = 0; id < IDS; id++) {
            seen.rows[table][id] =
                link->has_changed[table][id] ? link->written.rows[table][id] : seen.rows[table][id];
        }
    }
    return statement_evaluate(read, &seen);
}

bool database_has_changed_tables_of(const database_link *link, statement read)
{
    bool has_changed = false;
    for (int table = 0; table < TABLES; table++) {
        for (int id = 0; id < IDS; id++) {
            has_changed |=
                link->has_changed[table][id] &&
                (table == table_of(read, history_at(history_latest())) || read.verb == READ_JOINED);
        }
    }
    return has_changed;
}

static void spend(sc_moment *delay)
{
    if (*delay > 0) {
        world_sleep(*delay);
    }
    *delay = 0;
}

result database_read(database_link *link, statement read)
{
    travel();
    spend(&link->lag);
    spend(&link->slowness);
    database_reads++;
    open_snapshot(link);
    database_link reader = *link;
    if (link->route.reads_lag > 0 && !link->in_transaction) {
        reader.has_snapshot = true;
        reader.snapshot = history_latest_by(world_now() - link->route.reads_lag);
    }
    result found = database_peek(&reader, read, history_latest());
    TRACE("    database: %s reads \"%s\"", link->client->name, found.text);
    spend(&link->lateness);
    travel();
    return found;
}

static void end_transaction(database_link *link)
{
    lock_holder = lock_holder == link ? NULL : lock_holder;
    link->in_transaction = link->has_snapshot = link->has_defined = false;
    memset(link->has_changed, 0, sizeof(link->has_changed));
}

static void roll_back(database_link *link)
{
    end_transaction(link);
    link->depended_on = (commits){0};
}

static bool is_announced(const database_link *link)
{
    return link->announces && !link->is_beyond_announcement && !network_may_lack_announcement(link->started);
}

static void commit(database_link *link)
{
    spend(&link->slowness);
    if (link->deadline != 0 && (world_now() >= link->deadline || link->is_beyond_announcement)) {
        roll_back(link);
    }
    size_t version = history_latest() + 1;
    bool has_changed = link->has_defined;
    for (int table = 0; table < TABLES; table++) {
        for (int id = 0; id < IDS; id++) {
            has_changed |= link->has_changed[table][id];
            last_change[table][id] = link->has_changed[table][id] ? version : last_change[table][id];
        }
    }
    if (has_changed) {
        link->depended_on.tables[history_commit(&link->written, is_announced(link))] = ALL_TABLES;
    }
    TRACE("    database: %s commits, and the version is %zu", link->client->name, history_latest());
    end_transaction(link);
}

static void lock(database_link *link)
{
    sc_moment asked = world_now();
    for (sc_moment pause = USUAL_LATENCY; lock_holder != NULL && lock_holder != link; pause += pause / 2) {
        world_sleep(pause < SC_SECOND ? pause : (pause = SC_SECOND));
    }
    database_long_waits += world_now() - asked > TIMER_COVER;
    if (lock_holder == NULL) {
        lock_holder = link;
        link->written = *history_at(history_latest());
    }
}

/* Of an overtaken write. A transaction announces only its commit, and tokens do not show DDL that is under
 * way. */
static bool escapes_announcement(const database_link *link)
{
    bool has_stalled = definition_sent > link->announced && world_now() - link->announced > OVERTAKING_COVER;
    return !link->announces || (!link->in_transaction && has_stalled);
}

static bool change(database_link *link, statement write, sc_moment sent)
{
    lock(link);
    contents before = link->written;
    bool changed = statement_apply(write, &link->written);
    if (is_definition(write)) {
        link->has_defined = changed;
        definition_sent = changed && sent > definition_sent ? sent : definition_sent;
        return false;
    }
    for (int table = 0; table < TABLES; table++) {
        bool differs = !rows_equal(before.rows[table][write.id], link->written.rows[table][write.id]);
        link->has_changed[table][write.id] |= differs;
        if (differs && table != write.table && !history_was_defined_by(link->started)) {
            link->is_overtaken = true;
            link->is_beyond_announcement |= escapes_announcement(link);
        }
    }
    if (!changed && write.verb == INSERT_IGNORE && !link->has_changed[write.table][write.id]) {
        link->depended_on.tables[last_change[write.table][write.id]] |= 1U << write.table;
    }
    return changed;
}

uint64_t database_execute(database_link *link, statement other)
{
    sc_moment sent = world_now();
    travel();
    spend(&link->lag);
    bool changed = (is_write(other) || is_definition(other)) && change(link, other, sent);
    if (other.verb == SET_PRECISION) {
        link->precision = other.precision;
    } else if (other.verb == READ_COMMITTED) {
        link->reads_committed = true;
    } else if (other.verb == BEGIN) {
        link->in_transaction = true;
    } else if (other.verb == ROLLBACK) {
        roll_back(link);
    } else if (other.verb == COMMIT || !link->in_transaction) {
        commit(link);
    }
    spend(&link->lateness);
    travel();
    return changed;
}

uint16_t database_status(const database_link *link)
{
    return SC_STATUS_AUTOCOMMIT | (link->in_transaction ? SC_STATUS_IN_TRANSACTION : 0);
}

void database_disconnect(database_link *link)
{
    roll_back(link);
}

static bool answer_core(void *context, sc_text query, sc_row_visitor visit, void *visit_context)
{
    database_link *link = context;
    process_step(link->client);
    if (link->client->is_killed) {
        return false;
    }
    travel();
    TRACE("    database: the cache of %s asks %.*s", link->client->name,
          query.length < 60 ? (int)query.length : 60, query.data);
    link->in_transaction |= sc_text_contains_folded(query, "start transaction");
    schema_outcome outcome = schema_answer(query, link, visit, visit_context);
    if (outcome == SCHEMA_OPENS_SNAPSHOT) {
        open_snapshot(link);
    }
    travel();
    process_step(link->client);
    return outcome != SCHEMA_REFUSED;
}

static void disconnect(void *link)
{
    database_disconnect(link);
}

static bool by_chance(void *link)
{
    (void)link;
    return world_one_in(2);
}

static bool may_defer(void *link, bool changes_context)
{
    (void)changes_context;
    return by_chance(link);
}

static bool send_deferred(void *context, sc_text sql)
{
    database_link *link = context;
    process_step(link->client);
    if (link->client->is_killed) {
        return false;
    }
    travel();
    TRACE("    database: %s sends %.*s", link->client->name, SC_TEXT_ARGUMENTS(sql));
    if (sc_text_contains_folded(sql, "precision")) {
        link->precision = sql.data[sql.length - 1] - '0';
    } else if (sc_text_contains_folded(sql, "read committed")) {
        link->reads_committed = true;
    } else if (sc_text_equal(sql, SC_TEXT("COMMIT")) || sc_text_equal(sql, SC_TEXT("ROLLBACK"))) {
        roll_back(link); /* so a write that ends this way is lost */
    } else {
        link->in_transaction = true;
    }
    if (sc_text_contains_folded(sql, "snapshot")) {
        open_snapshot(link);
    }
    link->replies[link->reply_count++] =
        SC_STATUS_AUTOCOMMIT | (link->in_transaction ? SC_STATUS_IN_TRANSACTION : 0);
    return true;
}

static bool receive_deferred(void *context, uint16_t *status)
{
    database_link *link = context;
    travel();
    process_step(link->client);
    *status = link->replies[0];
    memmove(link->replies, link->replies + 1, sizeof(link->replies) - sizeof(*status));
    return link->reply_count-- > 0;
}

static uint64_t connection_id(void *link)
{
    return ((const database_link *)link)->route.is_proxied ? 2 : 1;
}

sc_database database_for_core(database_link *link)
{
    return (sc_database){.query = answer_core,
                         .link = link,
                         .disconnect = disconnect,
                         .may_defer = may_defer,
                         .send = send_deferred,
                         .receive = receive_deferred,
                         .has_reply = by_chance,
                         .connection_id = connection_id};
}
