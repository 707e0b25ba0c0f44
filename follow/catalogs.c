#include "follow/catalogs.h"

#include "follow/log.h"
#include "lib/catalog/record.h"
#include "lib/freshness/clocks.h"

/* Bounds the harm of DDL that was kept out of the binlog. */
#define CATALOG_LIFE (300 * SC_SECOND)

enum {
    MOST_REPORTS = 100,
};

static const sc_record *catalog_of(void *context, sc_text schema)
{
    follow_catalogs *catalogs = context;
    sc_record *catalog = sc_map_get(&catalogs->by_schema, schema);
    if (catalog != NULL || catalogs->source->trouble->happened) {
        return catalog;
    }
    /* What made it forget its catalogs may have been a GRANT. */
    if (catalogs->by_schema.count == 0 && !follow_source_renew(catalogs->source)) {
        return NULL;
    }
    sc_database database = follow_source_database(catalogs->source);
    sc_buffer bytes = {0};
    if (sc_record_load(&database, schema, SC_LOAD_IN_AUTOCOMMIT, &bytes) != SC_LOAD_DONE) {
        follow_source_fail(catalogs->source, catalogs->source->mysql);
    } else if ((catalog = sc_record_decode(sc_buffer_text(&bytes))) != NULL) {
        sc_map_put(&catalogs->by_schema, schema, catalog);
    }
    sc_buffer_free(&bytes);
    return catalog;
}

static void report(follow_catalogs *catalogs, const char *reason)
{
    if (catalogs->source->trouble->happened || catalogs->reported.count >= MOST_REPORTS ||
        sc_map_get(&catalogs->reported, sc_text_of(reason)) != NULL) {
        return;
    }
    sc_map_put(&catalogs->reported, sc_text_of(reason), catalogs);
    follow_log("a write invalidates every table, because %s", reason);
    if (strstr(reason, " the SELECT ") != NULL || strstr(reason, " the TRIGGER ") != NULL) {
        follow_log(
            "to let it see what a write changes, run: GRANT SELECT, SHOW VIEW, TRIGGER ON *.* TO %.*s;",
            SC_TEXT_ARGUMENTS(sc_buffer_text(&catalogs->source->account)));
    }
}

void follow_catalogs_name_clocks(follow_catalogs *catalogs, const follow_changes *changes, sc_tables *clocks)
{
    if (changes->catalog || sc_now() >= catalogs->expiry) {
        follow_catalogs_forget(catalogs);
    }
    sc_footprint footprint = {0};
    if (!changes->catalog) {
        sc_resolver resolver = {.records = {catalog_of, catalogs},
                                .assume_no_hidden_effects = catalogs->assume_no_hidden_effects};
        follow_changes_resolve(changes, &resolver, &footprint);
    }
    if (footprint.writes_unknown) {
        report(catalogs, footprint.reason.message);
    }
    if (changes->everything || footprint.writes_unknown) {
        sc_tables_add_name(clocks, SC_CLOCK_EVERYTHING);
    } else {
        sc_buffer_append_text(clocks, sc_buffer_text(&footprint.writes));
    }
    if (changes->catalog || footprint.changes_catalog) {
        sc_tables_add_name(clocks, SC_CLOCK_CATALOG);
    }
    sc_footprint_free(&footprint);
}

static void destroy_catalog(void *catalog)
{
    sc_record_destroy(catalog);
}

void follow_catalogs_forget(follow_catalogs *catalogs)
{
    sc_map_free(&catalogs->by_schema, destroy_catalog);
    catalogs->expiry = sc_now() + CATALOG_LIFE;
}

void follow_catalogs_free(follow_catalogs *catalogs)
{
    follow_catalogs_forget(catalogs);
    sc_map_free(&catalogs->reported, NULL);
}
