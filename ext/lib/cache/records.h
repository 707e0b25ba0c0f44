/* This worker's copies of the catalog's records. Each is fetched like an entry, under the catalog's clock,
 * and then used without a word to any server. Whoever relies on some confirms them at its next reading. */
#ifndef SC_CACHE_RECORDS_H
#define SC_CACHE_RECORDS_H

#include "lib/base/digest.h"
#include "lib/cache/lookup.h"
#include "lib/catalog/record.h"

/* A zeroed one is empty. Both maps go by account and key. */
typedef struct {
    sc_map copies;
    sc_map setbacks; /* of the records that could not be loaded just then */
    uint64_t consultations;
} sc_copies;

void sc_copies_free(sc_copies *copies);

/* One statement's dealings with the copies. It holds keys and no pointers, since other statements may run
 * meanwhile. A zeroed one is ready. */
typedef struct {
    sc_copies *copies;
    sc_digest account;
    sc_moment now;
    uint64_t number;
    sc_buffer found, lacking; /* keys, as fields */
    sc_buffer absent;         /* likewise: those of which there is no copy at all */
    sc_map tried;             /* fetched for this statement already, or in vain */
    sc_buffer name;
} sc_consultation;

/* Starts over for another analysis of the same statement. The records are for use before the next wait. */
sc_records sc_consultation_begin(sc_consultation *consultation, sc_copies *copies, sc_digest account,
                                 sc_moment now);

/* The same records again, for going on with that analysis. */
sc_records sc_consultation_records(sc_consultation *consultation);

/* Adds to the lacking records those that were put off, and may be loadable on this occasion. */
void sc_consultation_catch_up(sc_consultation *consultation, sc_load_occasion occasion);

typedef struct {
    const sc_database *database; /* NULL when it may not be asked now */
    sc_load_occasion occasion;
    uint32_t ttl;
    bool is_shared; /* see sc_lookup */
    /* For a transaction that is about to end, so that its snapshot may be opened: where the catalog's clock
     * stood before that can have happened. What is loaded then is as old, and is not shared. */
    const sc_stamp *before_snapshot;
} sc_record_source;

/* Gets the lacking records from the cache servers or the database. False if the database failed. */
bool sc_consultation_fetch(sc_consultation *consultation, const sc_cluster *cluster, sc_record_source source);

/* Whether the database says that no absent record is a view's. */
bool sc_consultation_rule_out_views(const sc_consultation *consultation, const sc_database *database,
                                    const sc_dialect *dialect);

/* Holds the found records against the latest reading, and drops those that are outdated. The verdict is FRESH
 * (also if no server answered), UNDER_WAY while a DDL on one is announced, or CHANGED. */
sc_verdict_kind sc_consultation_confirm(sc_consultation *consultation, sc_readings *readings);

/* Adds the subjects of the found records. */
void sc_consultation_subjects(sc_consultation *consultation, sc_tables *subjects);

/* Makes it ready for another statement. */
void sc_consultation_end(sc_consultation *consultation);
void sc_consultation_free(sc_consultation *consultation);

#endif
