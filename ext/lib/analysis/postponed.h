/* The names that a transaction has used while their records could not be loaded, each with what was done to
 * it. They are resolved just before the transaction ends: its locks have kept the definitions as they were,
 * and it no longer matters that reading MySQL's catalog opens the snapshot. */
#ifndef SC_ANALYSIS_POSTPONED_H
#define SC_ANALYSIS_POSTPONED_H

#include "lib/analysis/temporaries.h"
#include "lib/catalog/resolve.h"

/* A zeroed one is empty. It only grows at its end. */
typedef sc_buffer sc_postponed;

/* `schema` is the current one. */
void sc_postponed_add(sc_postponed *postponed, const sc_statement *statement, sc_text schema,
                      const sc_temporaries *temporaries);

/* Adds to the footprint what they may have written. */
void sc_postponed_resolve(sc_text postponed, sc_resolver resolver, sc_footprint *footprint);

typedef enum {
    SC_KEEPS_TRANSACTION,
    SC_MAY_END_TRANSACTION,
    SC_ENDS_TRANSACTION,
} sc_commitment;

/* By its own words: for a CALL, ask the footprint too. */
sc_commitment sc_commitment_of(const sc_statement *statement, bool autocommit_is_off, bool locks_tables);

#endif
