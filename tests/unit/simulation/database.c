#include "database.h"

#include "schema.h"

static const sc_moment USUAL_LATENCY = 100 * MICROSECOND;
static const sc_moment LONGEST_LATENCY = 100 * SC_MILLISECOND;

/* The promise covers a killed writer only if its statement commits within 5 s. */
static const sc_moment ORPHAN_LIFE = 4500 * SC_MILLISECOND;

uint64_t database_reads;

static const database_link *lock_holder;
static size_t last_change[TABLES][IDS]; /* versions */

void database_begin(void)
{
    contents first = {0};
    for (int table = 0; table < TABLES; table++) {
        first.rows[table][0] = (row){.exists = true, .kind = 0};
        first.rows[table][1] = (row){.exists = true, .kind = 1};
    }
    history_begin(&first);
    lock_holder = NULL;
    database_reads = 0;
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

result database_peek(const database_link *link, statement read)
{
    contents seen = *history_at(link->has_snapshot ? link->snapshot : history_latest());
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
            has_changed |= link->has_changed[table][id] && (table == read.table || read.verb == READ_JOINED);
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
    spend(&link->slowness);
    database_reads++;
    open_snapshot(link);
    result found = database_peek(link, read);
    TRACE("    database: %s reads \"%s\"", link->client->name, found.text);
    spend(&link->lateness);
    travel();
    return found;
}

static void end_transaction(database_link *link)
{
    lock_holder = lock_holder == link ? NULL : lock_holder;
    link->in_transaction = link->has_snapshot = false;
    memset(link->has_changed, 0, sizeof(link->has_changed));
}

static void roll_back(database_link *link)
{
    end_transaction(link);
    link->depended_on = (commits){0};
}

static void commit(database_link *link)
{
    spend(&link->slowness);
    bool is_prompt = world_now() - link->started < ORPHAN_LIFE;
    if (link->client->is_killed && !is_prompt) {
        roll_back(link);
    }
    size_t version = 0;
    for (int table = 0; table < TABLES; table++) {
        for (int id = 0; id < IDS; id++) {
            if (link->has_changed[table][id]) {
                version =
                    version != 0 ? version : history_commit(&link->written, link->announces && is_prompt);
                last_change[table][id] = version;
                link->depended_on.tables[version] = ALL_TABLES;
            }
        }
    }
    TRACE("    database: %s commits, and the version is %zu", link->client->name, history_latest());
    end_transaction(link);
}

static bool change(database_link *link, statement write)
{
    for (sc_moment pause = USUAL_LATENCY; lock_holder != NULL && lock_holder != link; pause += pause / 2) {
        world_sleep(pause < SC_SECOND ? pause : (pause = SC_SECOND));
    }
    if (lock_holder == NULL) {
        lock_holder = link;
        link->written = *history_at(history_latest());
    }
    bool changed = statement_apply(write, &link->written);
    link->has_changed[write.table][write.id] |= changed;
    if (!changed && write.verb == INSERT_IGNORE && !link->has_changed[write.table][write.id]) {
        link->depended_on.tables[last_change[write.table][write.id]] |= 1U << write.table;
    }
    return changed;
}

uint64_t database_execute(database_link *link, statement other)
{
    travel();
    bool changed = is_write(other) && change(link, other);
    if (other.verb == BEGIN) {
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

void database_disconnect(database_link *link)
{
    roll_back(link);
}

static bool answer_core(void *context, sc_text query, sc_row_visitor visit, void *visit_context)
{
    database_link *link = context;
    if (link->client->is_killed) {
        return false;
    }
    travel();
    TRACE("    database: the cache of %s asks %.*s", link->client->name,
          query.length < 60 ? (int)query.length : 60, query.data);
    bool only_begins = sc_text_equal(query, SC_TEXT("BEGIN"));
    link->in_transaction |= only_begins || sc_text_contains_folded(query, "start transaction");
    if (!only_begins && !schema_answer(query, link->reads_committed, visit, visit_context)) {
        open_snapshot(link);
    }
    travel();
    return true;
}

static void disconnect(void *link)
{
    database_disconnect(link);
}

sc_database database_for_core(database_link *link)
{
    return (sc_database){.query = answer_core, .link = link, .disconnect = disconnect};
}
