/* A connection's temporary tables, which hide real ones of the same name from it alone.
 * Whether letter case matters depends on the server, so each question is answered on its own safe side. */
#ifndef SC_ANALYSIS_TEMPORARIES_H
#define SC_ANALYSIS_TEMPORARIES_H

#include "lib/base/map.h"
#include "lib/sql/statement.h"

/* A zeroed one is empty. */
typedef struct {
    sc_map certain;     /* by exact name */
    sc_map possible;    /* by folded name, with the number of its spellings */
    bool may_lack_some; /* that something unseen has made or renamed */
    bool has_link;      /* the rows of one may live in other tables, as those of a MERGE table do */
} sc_temporaries;

bool sc_temporaries_may_hold(const sc_temporaries *temporaries, sc_text schema, sc_text table);

/* Whether a write to this name may reach other tables. */
bool sc_temporaries_may_link(const sc_temporaries *temporaries, sc_text schema, sc_text table);

/* Whether the DDL surely concerns temporary tables alone. `schema` is the current one. */
bool sc_temporaries_cover(const sc_temporaries *temporaries, sc_text schema, const sc_statement *ddl);

/* Follows DDL that succeeded. False if it did something that cannot be followed. */
bool sc_temporaries_apply(sc_temporaries *temporaries, sc_text schema, const sc_statement *ddl);

/* Something unseen may have made or dropped some. */
void sc_temporaries_obscure(sc_temporaries *temporaries);

void sc_temporaries_free(sc_temporaries *temporaries);

#endif
