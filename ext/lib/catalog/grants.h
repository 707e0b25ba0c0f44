/* Works out from SHOW GRANTS how much of a table information_schema shows an account. It hides things
 * silently, and its own privilege tables leave out roles. A grant that is not sure is not held. */
#ifndef SC_CATALOG_GRANTS_H
#define SC_CATALOG_GRANTS_H

#include "lib/base/buffer.h"
#include "lib/base/map.h"

enum {
    SC_RIGHT_SELECT_SCHEMA = 1 << 0, /* no child table in its schema is hidden */
    SC_RIGHT_SELECT_TABLE = 1 << 1,  /* no column or index is */
    SC_RIGHT_TRIGGER = 1 << 2,       /* no trigger is */
    SC_RIGHT_PROCESS = 1 << 3,       /* it may read InnoDB's own list of foreign keys */
    SC_RIGHT_TEMPORARY = 1 << 4,     /* it may create temporary tables in its schema */
};

/* Set the first five and zero the rest. */
typedef struct {
    sc_text schema, table;
    bool mariadb;
    bool folds_names;     /* lower_case_table_names */
    bool partial_revokes; /* MySQL then takes % and _ literally */
    uint64_t hash;        /* of what the lines give, on any schema */
    unsigned global;
    unsigned revoked;
    unsigned on_table;
    bool has_roles;
    sc_map on_schema;
} sc_grants;

/* One line of SHOW GRANTS. */
void sc_grants_read(sc_grants *grants, sc_text text);

/* Returns SC_RIGHT_ flags, and frees what was kept. */
unsigned sc_grants_finish(sc_grants *grants);

#endif
