/* Works out from SHOW GRANTS whether information_schema shows an account all of a schema's tables and
 * triggers. It hides them silently, and its own privilege tables leave out roles. When in doubt, a grant is
 * not held. */
#ifndef SC_CATALOG_GRANTS_H
#define SC_CATALOG_GRANTS_H

#include "lib/base/buffer.h"
#include "lib/base/map.h"

/* Set the first four and zero the rest. */
typedef struct {
    sc_text schema;
    bool folds_names;     /* lower_case_table_names */
    bool partial_revokes; /* MySQL then takes % and _ literally */
    sc_buffer *out;       /* gets SC_RECORD_GRANT records */
    unsigned global;
    unsigned revoked;
    sc_map grantees;
} sc_grants;

/* One line of SHOW GRANTS. */
void sc_grants_read(sc_grants *grants, sc_text text);

/* Writes the last records and frees what was kept. */
void sc_grants_finish(sc_grants *grants);

#endif
