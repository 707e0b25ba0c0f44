/* A write's notes came from records that were confirmed before it. If a DDL has touched those since, or is
 * about to, the write is overtaken: the notes may be wrong, and a new trigger or key may change other tables.
 */
#ifndef SC_STATEMENT_OVERTAKING_H
#define SC_STATEMENT_OVERTAKING_H

#include "lib/statement/write.h"

typedef sc_verdict (*sc_judge)(sc_clocks *clocks, const sc_basis *basis, sc_rules rules);

bool sc_writes_are_overtaken(const sc_writes *writes, sc_clocks *clocks, sc_judge by);

/* Widens the changes if the write is overtaken, and says whether it did. */
bool sc_writes_allow_for_ddl(const sc_writes *writes, sc_clocks *clocks, sc_judge by, sc_changes *changes);

#endif
