#include "lib/session/engine.h"

#include <fnmatch.h>
#include <sodium.h>

#include "lib/base/memory.h"

sc_engine *sc_engine_create(const sc_transport *transport)
{
    if (sodium_init() < 0) {
        abort(); /* it fails only if a mutex does */
    }
    sc_engine *engine = sc_allocate(sizeof(*engine));
    engine->pool = sc_pool_create(transport);
    engine->batch = sc_batch_create(engine->pool);
    engine->local = sc_local_create();
    return engine;
}

static void leave_cluster(sc_engine *engine)
{
    sc_readings_destroy(engine->readings);
    sc_clocks_destroy(engine->clocks);
    if (engine->ring != NULL) {
        sc_ring_destroy(engine->ring);
    }
    engine->readings = NULL;
    engine->clocks = NULL;
    engine->ring = NULL;
    sc_catalogs_clear(&engine->catalogs);
}

static void join_cluster(sc_engine *engine)
{
    const sc_settings *settings = &engine->settings;
    sc_error error;
    engine->ring =
        sc_ring_create(engine->pool, sc_text_of(settings->servers), settings->distribution, &error);
    if (engine->ring != NULL && sc_ring_size(engine->ring) > 0) {
        engine->clocks = sc_clocks_create(engine->pool, settings);
    }
    if (engine->clocks == NULL) {
        leave_cluster(engine);
        return;
    }
    engine->readings = sc_readings_create(engine->pool, engine->clocks, settings);
}

void sc_engine_destroy(sc_engine *engine)
{
    leave_cluster(engine);
    sc_local_destroy(engine->local);
    sc_batch_destroy(engine->batch);
    sc_pool_destroy(engine->pool);
    sc_statement_free(&engine->statement);
    sc_footprint_free(&engine->footprint);
    sc_buffer *buffers[] = {&engine->setting_texts, &engine->excluded, &engine->last.clocks,
                            &engine->last.shape,    &engine->identity, &engine->stamp,
                            &engine->encoded,       &engine->unpacked};
    for (size_t i = 0; i < SC_COUNT(buffers); i++) {
        sc_buffer_free(buffers[i]);
    }
    free(engine);
}

/* Copies the texts into one buffer, followed by the other settings that cached data depends on,
 * so that one comparison tells whether any of them changed. */
static sc_buffer gather_texts(sc_settings *settings)
{
    const char **texts[] = {&settings->servers,       &settings->clock_servers, &settings->credentials,
                            &settings->key_namespace, &settings->secret,        &settings->exclude_tables};
    sc_buffer gathered = {0};
    for (size_t i = 0; i < SC_COUNT(texts); i++) {
        sc_buffer_append(&gathered, *texts[i], strlen(*texts[i]) + 1);
    }
    sc_buffer_put_number(&gathered, settings->distribution);
    sc_buffer_put_number(&gathered, settings->local_size);
    sc_buffer_put_number(&gathered, settings->assume_no_hidden_effects);
    const char *copy = gathered.data;
    for (size_t i = 0; i < SC_COUNT(texts); i++, copy += strlen(copy) + 1) {
        *texts[i] = copy;
    }
    return gathered;
}

static void read_exclusions(sc_engine *engine)
{
    sc_buffer_clear(&engine->excluded);
    for (sc_text rest = sc_text_of(engine->settings.exclude_tables), item;
         sc_text_next_item(&rest, ',', &item);) {
        sc_tables_add_written(&engine->excluded, item, SC_TEXT("*"));
    }
}

void sc_engine_configure(sc_engine *engine, const sc_settings *settings)
{
    sc_settings copy = *settings;
    sc_buffer texts = gather_texts(&copy);
    bool changed = !sc_text_equal(sc_buffer_text(&texts), sc_buffer_text(&engine->setting_texts));
    sc_buffer_free(&engine->setting_texts);
    engine->setting_texts = texts;
    engine->settings = copy;
    sc_pool_configure(engine->pool,
                      &(sc_pool_settings){copy.timeout_ms, copy.credentials, copy.log, copy.tls});
    if (changed) {
        leave_cluster(engine);
        join_cluster(engine);
        sc_local_reset(engine->local, copy.local_size);
        memset(&engine->admission, 0, sizeof(engine->admission));
        engine->secret = sc_digest_of(NULL, &(sc_text){copy.secret, strlen(copy.secret)}, 1);
        read_exclusions(engine);
    }
    if (engine->readings != NULL) {
        sc_readings_forget(engine->readings);
    }
}

void sc_engine_begin_request(sc_engine *engine)
{
    /* Not sooner: PHP destroys some tables, such as that of stream wrappers, after a request's last hook,
     * and lent strings can be their keys. */
    sc_local_take_back(engine->local);
    engine->totals = (sc_totals){0};
    engine->counters_before = sc_pool_count(engine->pool);
    engine->has_last = false;
    if (engine->readings != NULL) {
        sc_readings_begin_request(engine->readings);
    }
}

void sc_engine_end_request(sc_engine *engine)
{
    sc_pool_attend(engine->pool);
    sc_batch_clear(engine->batch);
    sc_buffer_clear(&engine->unpacked);
}

void sc_engine_end_reuse(sc_engine *engine)
{
    if (engine->readings != NULL) {
        sc_readings_forget(engine->readings);
    }
}

bool sc_engine_tick(sc_engine *engine, sc_text names)
{
    if (engine->readings == NULL) {
        return false;
    }
    engine->totals.ticks++;
    return sc_readings_tick(engine->readings, names);
}

sc_text sc_engine_find_excluded(const sc_engine *engine, sc_text tables)
{
    for (sc_text table; engine->excluded.length > 0 && sc_tables_next(&tables, &table);) {
        for (sc_text rest = sc_buffer_text(&engine->excluded), pattern; sc_tables_next(&rest, &pattern);) {
            if (fnmatch(pattern.data, table.data, FNM_NOESCAPE) == 0) {
                return table;
            }
        }
    }
    return SC_TEXT("");
}

void sc_engine_conclude(sc_engine *engine)
{
    engine->has_last = true;
    engine->totals.outcomes[engine->last.outcome]++;
    engine->totals.time += engine->last.time;
    if (engine->observer != NULL) {
        engine->observer(&engine->last);
    }
}
