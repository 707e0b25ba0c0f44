#include "follow/definition.h"

#include "lib/catalog/resolve.h"

enum {
    CHANGED = SC_NAME_REMOVED | SC_NAME_ALTERED,
    MOST_PLAIN_TABLES = 1000,
};

static const sc_record *no_record(void *context, sc_text key)
{
    (void)context, (void)key;
    return NULL;
}

static sc_text schema_of(const follow_query *query, const sc_name *name)
{
    return name->schema.length > 0 ? name->schema : query->schema;
}

static void put_name(sc_buffer *out, const follow_query *query, const sc_name *name)
{
    sc_buffer_put_field(out, schema_of(query, name));
    sc_buffer_put_field(out, name->name);
}

bool follow_definition_is_plain(const follow_query *query, const sc_name *name, const sc_map *plain)
{
    sc_buffer key = {0};
    put_name(&key, query, name);
    bool yes = sc_map_get(plain, sc_buffer_text(&key)) != NULL;
    sc_buffer_free(&key);
    return yes;
}

/* Whether it only creates tables, and alters or drops plain ones, as a job does with its scratch tables. */
static bool is_plain(const follow_query *query, const sc_statement *statement, sc_map *plain)
{
    /* CREATE TABLE IF NOT EXISTS is logged even if the table has been there for years. */
    bool creates = !sc_text_contains_folded(query->sql, "exists");
    bool yes = !statement->changes_keys;
    sc_buffer key = {0};
    for (size_t i = 0; yes && i < statement->name_count; i++) {
        const sc_name *name = &statement->names[i];
        sc_buffer_clear(&key);
        put_name(&key, query, name);
        bool is_known = sc_map_get(plain, sc_buffer_text(&key)) != NULL;
        yes = !(name->flags & SC_NAME_REDEFINED) && (is_known || !(name->flags & CHANGED));
        if (creates && !is_known && (name->flags & SC_NAME_CREATED)) {
            sc_map_put(plain, sc_buffer_text(&key), plain);
        }
    }
    sc_buffer_free(&key);
    if (!yes || plain->count > MOST_PLAIN_TABLES) {
        sc_map_free(plain, NULL);
    }
    return yes;
}

static void add_lost_tables(const follow_query *query, const sc_statement *statement, follow_writes *writes)
{
    for (size_t i = 0; i < statement->name_count; i++) {
        const sc_name *name = &statement->names[i];
        /* Only without the checks can a schema be dropped while keys of another refer to it. */
        bool leaves_keys = name->name.length == 0 && statement->changes_keys && !query->checks_keys;
        if ((name->flags & (CHANGED | SC_NAME_CREATED)) || leaves_keys) {
            put_name(&writes->lost, query, name);
        }
    }
}

/* DROP TRIGGER does not name the table, whose record forgets the trigger's name with the trigger. It can be
 * any in the schema. CREATE OR REPLACE TRIGGER names it, and cannot take a trigger from another. */
static void add_lost_trigger(const follow_query *query, const sc_statement *statement, follow_writes *writes)
{
    if (statement->name_count == 1 && statement->names[0].flags == SC_NAME_REDEFINED &&
        sc_text_contains_folded(query->sql, "trigger")) {
        sc_tables_add(&writes->lost_triggers, schema_of(query, &statement->names[0]), SC_TEXT(""));
    }
}

void follow_definition_add(const follow_query *query, const sc_statement *statement, sc_map *plain,
                           follow_writes *writes)
{
    sc_resolver resolver = {
        .records = {.find = no_record}, .schema = query->schema, .dialect = &query->dialect};
    sc_footprint footprint = {0};
    sc_resolve(&resolver, statement, &footprint);
    if (footprint.changes_catalog || (footprint.writes_unknown && !footprint.writes_only_if_view)) {
        writes->everything = writes->catalog = true;
        sc_footprint_free(&footprint);
        return;
    }
    if (footprint.writes_only_if_view) {
        /* The query of CREATE TABLE ... SELECT is left to the records, like any other. */
        follow_write read = follow_query_write(query, statement);
        follow_writes_add(writes, &read, (sc_text){NULL, 0});
    }
    sc_tables_add_all(&writes->touched, sc_buffer_text(&footprint.touched));
    if (!is_plain(query, statement, plain)) {
        writes->may_lose_effects = true;
        add_lost_tables(query, statement, writes);
        add_lost_trigger(query, statement, writes);
    }
    sc_footprint_free(&footprint);
}
