/* Finds a table or view whose name was given in another letter case. */
#ifndef SC_CATALOG_SPELLING_H
#define SC_CATALOG_SPELLING_H

#include "lib/base/buffer.h"
#include "lib/mysql/database.h"

/* Appends a field `schema`.`name` for each that the account can see. It reads all of the server's names, and
 * must not run in a transaction. False if the database failed. */
bool sc_spelling_find(const sc_database *database, sc_text schema, sc_text name, sc_buffer *found);

#endif
