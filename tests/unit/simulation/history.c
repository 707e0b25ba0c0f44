#include "history.h"

#include <assert.h>

static struct {
    contents tables;
    bool announced;
    sc_moment committed;
    sc_moment returned[DEFINITIONS + 1];
} versions[MOST_VERSIONS];

static size_t count;

void history_begin(const contents *first)
{
    count = 0;
    history_commit(first, false);
}

size_t history_latest(void)
{
    return count - 1;
}

const contents *history_at(size_t version)
{
    return &versions[version].tables;
}

size_t history_latest_by(sc_moment moment)
{
    size_t version = count - 1;
    while (version > 0 && versions[version].committed > moment) {
        version--;
    }
    return version;
}

size_t history_commit(const contents *tables, bool announced)
{
    assert(count < MOST_VERSIONS);
    versions[count].tables = *tables;
    versions[count].announced = announced;
    versions[count].committed = world_now();
    for (int table = 0; table <= DEFINITIONS; table++) {
        versions[count].returned[table] = INT64_MAX;
    }
    return count++;
}

void history_note_returned(const commits *returned, sc_moment moment)
{
    for (size_t version = 1; version < count; version++) {
        for (int table = 0; table <= DEFINITIONS; table++) {
            if ((returned->tables[version] >> table & 1) != 0 && moment < versions[version].returned[table]) {
                versions[version].returned[table] = moment;
            }
        }
    }
}

static bool redefines(size_t version)
{
    definitions after = versions[version].tables.defined;
    definitions before = versions[version - 1].tables.defined;
    return after.viewed != before.viewed || after.has_trigger != before.has_trigger;
}

bool history_was_defined_by(sc_moment moment)
{
    for (size_t version = 1; version < count; version++) {
        if (redefines(version) && versions[version].returned[DEFINITIONS] > moment) {
            return false;
        }
    }
    return true;
}

static bool had_returned(const page *reader, size_t version, int table)
{
    return versions[version].returned[table] <= reader->since ||
           (reader->learns && versions[version].announced && versions[version].committed <= reader->since);
}

/* Whether the page is owed the definition that the view had in this version. */
static bool is_owed_view(const page *reader, size_t version)
{
    while (version > 0 &&
           versions[version].tables.defined.viewed == versions[version - 1].tables.defined.viewed) {
        version--;
    }
    return version == 0 || had_returned(reader, version, DEFINITIONS) ||
           (reader->known.tables[version] >> DEFINITIONS & 1) != 0;
}

/* Whether the commit's changes to these tables alone changed the result. */
static bool matters(size_t version, unsigned tables, statement read)
{
    contents undone = versions[version].tables;
    for (int table = 0; table < TABLES; table++) {
        if ((tables >> table & 1) != 0) {
            memcpy(undone.rows[table], versions[version - 1].tables.rows[table], sizeof(undone.rows[table]));
        }
    }
    if ((tables >> DEFINITIONS & 1) != 0) {
        undone.defined = versions[version - 1].tables.defined;
    }
    result with = statement_evaluate(read, &versions[version].tables);
    result without = statement_evaluate(read, &undone);
    result before = statement_evaluate(read, &versions[version - 1].tables);
    return !results_equal(&with, &without) && !results_equal(&with, &before);
}

/* Why no state from before this commit will do, or NULL if one may. */
static const char *find_debt(const page *reader, size_t version, statement read)
{
    if (read.table == VIEW && !is_owed_view(reader, version)) {
        return NULL;
    }
    unsigned returned = 0;
    for (int table = 0; table <= DEFINITIONS; table++) {
        returned |= (unsigned)had_returned(reader, version, table) << table;
    }
    if (matters(version, returned, read)) {
        return "it is older than a write that had returned";
    }
    return matters(version, reader->known.tables[version], read)
               ? "it is older than what its page has written or seen"
               : NULL;
}

static bool shows(size_t version, statement read, const result *given)
{
    result true_result = statement_evaluate(read, &versions[version].tables);
    return results_equal(&true_result, given);
}

static void learn(page *reader, size_t seen)
{
    for (size_t version = 1; reader->learns && version <= seen; version++) {
        reader->known.tables[version] |= versions[version].announced ? ALL_TABLES : 0;
    }
}

/* A result can be true of several versions. It is taken for the earliest that the page may be given. */
const char *history_judge(page *reader, statement read, const result *given)
{
    size_t earliest = count;
    const char *debt = NULL;
    for (size_t version = count; debt == NULL && version-- > 0;) {
        earliest = shows(version, read, given) ? version : earliest;
        debt = version > 0 ? find_debt(reader, version, read) : NULL;
    }
    if (earliest < count) {
        learn(reader, earliest);
        return NULL;
    }
    for (size_t version = 0; version < count; version++) {
        if (shows(version, read, given)) {
            return debt;
        }
    }
    return "it was never committed";
}
