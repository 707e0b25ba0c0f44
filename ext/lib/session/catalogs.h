/* This worker's copies of catalogs. Each is fetched like an entry, under the catalog's clock, and then used
 * without a word to any server. Whoever relies on one checks afterwards that `generation` has not moved. */
#ifndef SC_SESSION_CATALOGS_H
#define SC_SESSION_CATALOGS_H

#include "lib/base/digest.h"
#include "lib/base/map.h"
#include "lib/catalog/catalog.h"
#include "lib/mysql/database.h"
#include "lib/session/lookup.h"

typedef struct sc_catalog_copy sc_catalog_copy;

/* A zeroed one is ready. */
typedef struct {
    sc_map copies;
    sc_catalog_copy *retired; /* replaced, but the resolver may still hold them */
    uint64_t generation;      /* moves when the catalog's clock is seen to have */
    sc_buffer stamp;          /* of that clock, for this generation */
    sc_moment checked;
    sc_map missing; /* tables that a reload did not bring */
    sc_moment missing_since;
    sc_map wanted; /* asked for in a transaction, where they could not be loaded */
    sc_lookup lookup;
} sc_catalogs;

typedef struct {
    sc_digest account;
    const sc_database *database; /* NULL when it may not be asked now */
    bool failed;                 /* set when it was asked and failed */
} sc_catalog_client;

/* NULL if it cannot be had. It lasts until sc_catalogs_tidy(). */
const sc_record *sc_catalogs_get(sc_engine *engine, sc_catalog_client *client, sc_text schema);

/* Loads the catalog again from the database, unless that was tried for this table lately. True if it did. */
bool sc_catalogs_look_for(sc_engine *engine, sc_catalog_client *client, sc_text schema, sc_text table);

/* Gets the catalogs that a transaction is likely to need, while the database may still be asked. */
void sc_catalogs_stock(sc_engine *engine, sc_catalog_client *client, sc_text schema);

/* Compares the catalog's clock with the generation, reading it unless a reading can be reused. */
void sc_catalogs_check(sc_engine *engine);

/* The same, given a stamp that begins with the catalog's clock. */
void sc_catalogs_compare(sc_catalogs *catalogs, sc_text stamp);

void sc_catalogs_tidy(sc_catalogs *catalogs);
void sc_catalogs_clear(sc_catalogs *catalogs);

#endif
