/* Reads a schema's catalog from information_schema. */
#ifndef SC_CORE_CATALOG_LOAD_H
#define SC_CORE_CATALOG_LOAD_H

#include "lib/base/buffer.h"
#include "lib/core/database.h"

/* Appends the bytes for sc_catalog_decode(). A schema that does not exist gives an empty catalog. It works
 * under any session settings and changes none. It may USE the current schema again. Call it outside
 * transactions. False if the database failed. */
bool sc_catalog_load(const sc_database *database, sc_text schema, sc_buffer *out);

#endif
