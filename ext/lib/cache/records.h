/* The catalog's records. Each is looked up like any entry, under the catalog's clock, and then used without a
 * word to any server. Whoever relies on some confirms them at its next reading. */
#ifndef SC_CACHE_RECORDS_H
#define SC_CACHE_RECORDS_H

#include "lib/cache/lookup.h"
#include "lib/link/link.h"

/* A worker's. Both go by account and key. */
typedef struct {
    const sc_cluster *cluster;
    sc_local *memory;
    sc_map setbacks; /* of the records that could not be loaded just then */
    uint64_t analyses;
} sc_record_cache;

/* The first takes a zeroed one too, and leaves it empty. */
void sc_record_cache_reset(sc_record_cache *cache, const sc_cluster *cluster);
void sc_record_cache_free(sc_record_cache *cache);

/* The records that one statement uses. It holds keys and no pointers, since other statements may run
 * meanwhile. A zeroed one is ready. */
typedef struct {
    sc_record_cache *cache;
    sc_digest account;
    sc_moment now;
    uint64_t analysis;
    sc_buffer found, lacking; /* keys, as fields */
    sc_buffer absent;         /* likewise: those of which there is no copy at all */
    sc_map tried;             /* fetched for this statement already, or in vain */
    sc_buffer name;
} sc_record_set;

/* The first is for each statement, and the second for each analysis of it. */
void sc_record_set_begin(sc_record_set *set, sc_record_cache *cache, sc_moment now);
void sc_record_set_restart(sc_record_set *set, sc_digest account);
void sc_record_set_free(sc_record_set *set);

/* For use before the next wait. */
sc_records sc_record_set_records(sc_record_set *set);

/* Adds to the lacking records those that were put off, and may be loadable on this occasion. */
void sc_record_set_catch_up(sc_record_set *set, sc_load_occasion occasion);

typedef struct {
    const sc_database *database; /* NULL when it may not be asked now */
    sc_load_occasion occasion;
    bool is_shared; /* see sc_lookup */
    /* For a transaction that is about to end, so that its snapshot may be opened: where the catalog's clock
     * stood before that can have happened. What is loaded then is as old, and is not shared. */
    const sc_stamp *before_snapshot;
} sc_record_source;

/* Gets the lacking records from the cache servers or the database. False if the database failed. */
bool sc_record_set_fetch(sc_record_set *set, sc_record_source source);

/* In place of that: the lacking records are absent for the rest of the statement. */
void sc_record_set_forgo(sc_record_set *set);

/* Whether the database says that no absent record is a view's. */
bool sc_record_set_rule_out_views(const sc_record_set *set, const sc_link *link);

/* Holds the found records against the latest reading, and drops those that are outdated. The verdict is FRESH
 * (also if no server answered), UNDER_WAY while a DDL on one is announced, or CHANGED. */
sc_verdict_kind sc_record_set_confirm(sc_record_set *set);

/* Adds the subjects of the found records. */
void sc_record_set_subjects(sc_record_set *set, sc_tables *subjects);

#endif
