#include "lib/session/catalogs.h"

#include "lib/base/memory.h"
#include "lib/catalog/record.h"
#include "lib/session/engine.h"

enum {
    MOST_COPIES = 128,
    MOST_MISSING = 32, /* reloads for unknown names in each MISSING_TIME */
    MOST_WANTED = 8,
};

#define MISSING_TIME (10 * SC_SECOND)

/* The life of a copy that no clock stands behind. */
#define UNVOUCHED_LIFE (5 * SC_SECOND)

struct sc_catalog_copy {
    sc_record *catalog;
    uint64_t generation;
    sc_moment expires;
    sc_catalog_copy *next_retired;
};

static void destroy_copy(void *value)
{
    sc_catalog_copy *copy = value;
    sc_record_destroy(copy->catalog);
    free(copy);
}

void sc_catalogs_tidy(sc_catalogs *catalogs)
{
    while (catalogs->retired != NULL) {
        sc_catalog_copy *copy = catalogs->retired;
        catalogs->retired = copy->next_retired;
        destroy_copy(copy);
    }
    if (catalogs->copies.count > MOST_COPIES) {
        sc_map_free(&catalogs->copies, destroy_copy);
    }
}

void sc_catalogs_clear(sc_catalogs *catalogs)
{
    sc_catalogs_tidy(catalogs);
    sc_map_free(&catalogs->copies, destroy_copy);
    sc_map_free(&catalogs->missing, NULL);
    sc_map_free(&catalogs->wanted, NULL);
    sc_buffer_free(&catalogs->stamp);
    sc_lookup_free(&catalogs->lookup);
    catalogs->generation++;
}

void sc_catalogs_compare(sc_catalogs *catalogs, sc_text stamp)
{
    stamp.length = SC_STAMP_SIZE;
    catalogs->checked = sc_now();
    if (!sc_stamp_holds(sc_buffer_text(&catalogs->stamp), stamp)) {
        sc_buffer_assign(&catalogs->stamp, stamp);
        catalogs->generation++;
    }
}

void sc_catalogs_check(sc_engine *engine)
{
    sc_text name = SC_CLOCK_CATALOG;
    sc_readings_take(engine->readings, (sc_text){name.data, name.length + 1}, NULL, &engine->stamp);
    sc_catalogs_compare(&engine->catalogs, sc_buffer_text(&engine->stamp));
}

/* Sets the lookup's identity, which is also the copy's key. */
static sc_text identify(sc_catalogs *catalogs, const sc_catalog_client *client, sc_text schema)
{
    sc_buffer_assign(&catalogs->lookup.identity, sc_digest_text(&client->account));
    sc_buffer_append_text(&catalogs->lookup.identity, schema);
    return sc_buffer_text(&catalogs->lookup.identity);
}

static const sc_record *keep(sc_catalogs *catalogs, sc_text bytes, sc_moment expires)
{
    sc_record *catalog = sc_record_decode(bytes);
    if (catalog == NULL) {
        return NULL;
    }
    sc_text key = sc_buffer_text(&catalogs->lookup.identity);
    sc_catalog_copy *old = sc_map_get(&catalogs->copies, key);
    if (old != NULL) {
        old->next_retired = catalogs->retired;
        catalogs->retired = old;
    }
    sc_catalog_copy *copy = sc_allocate(sizeof(*copy));
    *copy = (sc_catalog_copy){.catalog = catalog, .generation = catalogs->generation, .expires = expires};
    sc_map_put(&catalogs->copies, key, copy);
    return catalog;
}

static const sc_record *load(sc_engine *engine, sc_catalog_client *client, sc_text schema, bool may_store)
{
    sc_catalogs *catalogs = &engine->catalogs;
    const sc_record *catalog = NULL;
    sc_buffer bytes = {0};
    if (sc_record_load(client->database, schema, SC_LOAD_IN_AUTOCOMMIT, &bytes) == SC_LOAD_DONE) {
        sc_entry entry = {.expires = sc_now() + UNVOUCHED_LIFE};
        if (may_store) {
            sc_lookup_store(engine, &catalogs->lookup, sc_buffer_text(&bytes), 0, &entry);
        }
        catalog = keep(catalogs, sc_buffer_text(&bytes), entry.expires);
    } else {
        sc_lookup_abandon(engine, &catalogs->lookup);
        client->failed = true;
    }
    sc_buffer_free(&bytes);
    return catalog;
}

static sc_lookup_status find(sc_engine *engine, sc_entry *entry)
{
    sc_lookup *lookup = &engine->catalogs.lookup;
    sc_tables_add_name(&lookup->clocks, SC_CLOCK_CATALOG);
    lookup->ttl = engine->settings.ttl;
    sc_lookup_status status = sc_lookup_find(engine, lookup, entry);
    sc_catalogs_compare(&engine->catalogs, sc_buffer_text(&lookup->stamp));
    return status;
}

/* For when what the cache servers hold will not do. */
static const sc_record *load_at_once(sc_engine *engine, sc_catalog_client *client, sc_text schema,
                                     sc_lookup_status status)
{
    sc_lookup *lookup = &engine->catalogs.lookup;
    bool may_store = status != SC_LOOKUP_NO_CLOCKS &&
                     !sc_readings_in_doubt(engine->readings, sc_buffer_text(&lookup->clocks));
    return load(engine, client, schema, may_store);
}

const sc_record *sc_catalogs_get(sc_engine *engine, sc_catalog_client *client, sc_text schema)
{
    sc_catalogs *catalogs = &engine->catalogs;
    sc_text key = identify(catalogs, client, schema);
    const sc_catalog_copy *copy = sc_map_get(&catalogs->copies, key);
    if (copy != NULL && copy->generation == catalogs->generation && sc_now() < copy->expires) {
        return copy->catalog;
    }

    sc_entry entry;
    bool may_load = client->database != NULL && !client->failed;
    sc_lookup_status status = find(engine, &entry);
    if (may_load && status != SC_LOOKUP_FOUND && status != SC_LOOKUP_NO_CLOCKS) {
        status = sc_lookup_claim(engine, &catalogs->lookup, &entry);
    }
    if (status == SC_LOOKUP_FOUND) {
        const sc_record *catalog = keep(catalogs, entry.result, entry.expires + SC_SECOND);
        return catalog == NULL && may_load ? load_at_once(engine, client, schema, status) : catalog;
    }
    if (may_load) {
        return load(engine, client, schema, status == SC_LOOKUP_ABSENT);
    }
    if (copy != NULL && copy->generation == catalogs->generation) {
        return copy->catalog; /* only old, which is better than none for the rest of a transaction */
    }
    if (catalogs->wanted.count < MOST_WANTED) {
        sc_map_put(&catalogs->wanted, key, catalogs);
    }
    return NULL;
}

bool sc_catalogs_look_for(sc_engine *engine, sc_catalog_client *client, sc_text schema, sc_text table)
{
    sc_catalogs *catalogs = &engine->catalogs;
    if (client->database == NULL || client->failed) {
        return false;
    }
    if (sc_now() - catalogs->missing_since > MISSING_TIME) {
        sc_map_free(&catalogs->missing, NULL);
        catalogs->missing_since = sc_now();
    }
    sc_digest name = sc_digest_of(NULL, (sc_text[]){identify(catalogs, client, schema), table}, 2);
    if (catalogs->missing.count >= MOST_MISSING ||
        sc_map_get(&catalogs->missing, sc_digest_text(&name)) != NULL) {
        return false;
    }
    sc_map_put(&catalogs->missing, sc_digest_text(&name), catalogs);
    sc_entry entry;
    return load_at_once(engine, client, schema, find(engine, &entry)) != NULL;
}

typedef struct {
    sc_engine *engine;
    sc_catalog_client *client;
} stocking;

static void stock_wanted(void *context, sc_text key, void *value)
{
    (void)value;
    const stocking *work = context;
    sc_text account = sc_digest_text(&work->client->account);
    if (memcmp(key.data, account.data, account.length) == 0) {
        sc_catalogs_get(work->engine, work->client,
                        (sc_text){key.data + account.length, key.length - account.length});
    }
}

void sc_catalogs_stock(sc_engine *engine, sc_catalog_client *client, sc_text schema)
{
    if (client->database == NULL) {
        return;
    }
    sc_map wanted = engine->catalogs.wanted;
    engine->catalogs.wanted = (sc_map){0};
    if (schema.length > 0) {
        sc_catalogs_get(engine, client, schema);
    }
    sc_map_each(&wanted, stock_wanted, &(stocking){engine, client});
    sc_map_free(&wanted, NULL);
}
