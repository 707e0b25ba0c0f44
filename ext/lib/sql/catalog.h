/* What one account can see of one schema: tables and engines, views, triggers, cascading keys, routines, grants. */
#ifndef SC_SQL_CATALOG_H
#define SC_SQL_CATALOG_H

#include "lib/base/buffer.h"

typedef struct sc_catalog sc_catalog;

/* From the bytes that sc_catalog_load() wrote, which may have come back damaged; then it returns NULL. */
sc_catalog *sc_catalog_decode(sc_text bytes);
void sc_catalog_destroy(sc_catalog *catalog);

#endif
