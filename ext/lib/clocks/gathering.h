/* Joins the bases of several reads into one that holds only while all of them do. A zeroed one is empty. */
#ifndef SC_CLOCKS_GATHERING_H
#define SC_CLOCKS_GATHERING_H

#include "lib/base/map.h"
#include "lib/notes/basis.h"

typedef struct {
    sc_tables clocks;
    sc_map by_clock;
} sc_gathering;

void sc_gathering_add(sc_gathering *gathering, sc_basis basis);

/* Replaces the contents of `basis`, and leaves the gathering empty. */
void sc_gathering_finish(sc_gathering *gathering, sc_owned_basis *basis);

/* Replaces the clocks and uses of `basis` with the two that every result has: the catalog's, for a DDL that
 * touches one of `subjects`, and the one for a write that may have changed anything. */
void sc_basis_begin(sc_owned_basis *basis, sc_text subjects);

#endif
