/* What a MariaDB would answer to the cache's questions about its connection and the definitions. */
#ifndef TESTS_SIMULATION_SCHEMA_H
#define TESTS_SIMULATION_SCHEMA_H

#include "database.h"

typedef enum {
    SCHEMA_ANSWERED,
    SCHEMA_REFUSED,
    SCHEMA_OPENS_SNAPSHOT, /* which is left to the caller */
} schema_outcome;

/* A statement that it does not know ends the test. */
schema_outcome schema_answer(sc_text query, const database_link *link, sc_row_visitor visit, void *context);

#endif
