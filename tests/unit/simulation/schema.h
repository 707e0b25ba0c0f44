/* What a MariaDB would answer to the cache's questions about its connection and the two tables. */
#ifndef TESTS_SIMULATION_SCHEMA_H
#define TESTS_SIMULATION_SCHEMA_H

#include "lib/mysql/database.h"

/* False for a statement that opens a snapshot, which it leaves to the caller. Any other that it does not
 * know ends the test. */
bool schema_answer(sc_text query, bool reads_committed, sc_row_visitor visit, void *context);

#endif
